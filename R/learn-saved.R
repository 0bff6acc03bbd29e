# How a learner's result is checked and brought to today's format.

# Raise this when a saved result of the present layout would be misread.
learner_format <- 4L

# `has_fields` says whether a result of any format is intact, and `migrate`
# gives one of an older format what it lacks.
open_learner <- function(object, has_fields, migrate = identity,
                         arg = caller_arg(object)) {
  fault <- function(saved, opened) {
    is_intact <- rlang::is_bool(opened$approximate) && has_fields(opened)
    first_failure("list of fields" = is_intact)
  }
  # Before format 4, a learner from labels held its formula apart from its fit,
  # and novelty had no local part.
  migrate_all <- function(old) {
    if (!is.null(old$predictors)) {
      schema <- replace(old$fit$schema, "predictors", old["predictors"])
      draft <- with_parts(old$fit, schema = schema)
      old$fit <- seal_fit(draft, run_options(progress = FALSE))
      old$predictors <- NULL
    }
    if (!is.null(old$novelty_model)) {
      old$novelty_model$usual_local <- c(middle = Inf, step = 1)
    }
    migrate(old)
  }
  open_saved(object, arg, learner_format, fault, migrate_all, holds = list(
    fit = open_held_fit, tuning = \(x, arg) if (!is.null(x)) open_tuning(x, arg)
  ))
}

open_tuning <- function(tuning, arg = "x") {
  open_saved(tuning, arg, learner_format, function(x, opened) {
    first_failure(
      "table of scores" = is.data.frame(x$scores) && is.numeric(x$scores$score),
      "choice" = x$alpha %in% x$scores$alpha && rlang::is_bool(x$approximate)
    )
  })
}

# A density from before format 4 has the shape "ball"; see `ball_density()`.
open_density <- function(object, arg = caller_arg(object)) {
  open_learner(object, function(x) {
    is_ball <- x$format < 4 || identical(x$shape, "ball")
    all(
      has_finite_rows(x$density, x$fit$n), is_number(x$intrinsic_dim),
      is_number(x$log_constant), is_number(x$n_neighbors),
      are_indices(x$n_neighbors, x$fit$n_points - is_ball),
      is_ball || rlang::is_string(x$shape, density_shapes) &&
        is_intact_chart(x$chart, x$fit$space, x$whitening)
    )
  }, function(old) replace(old, "shape", "ball"), arg)
}

# A classifier or a regression. It is checked as it will be once migrated.
open_labeling <- function(object, arg = caller_arg(object)) {
  open_learner(object, function(x) {
    is.list(x$response) && are_indices(x$response$rows, x$fit$n) &&
      is.matrix(x$response$values) &&
      has_finite_rows(x$response$values, length(x$response$rows)) &&
      is_intact_labeling(if (x$format < 4) migrate_labeling(x) else x)
  }, migrate_labeling, arg)
}

# Format 1 only voted, kept no held-out predictions, and was `approximate` only
# when coarse. Until format 4 there was one model, the `propagation`.
migrate_labeling <- function(old) {
  old$method <- old[["method"]] %||% "vote"
  old$on_cells <- old[["on_cells"]] %||% old$approximate
  old$held_out <- old[["held_out"]] %||%
    held_out_field(old$response, old$response$values * NA, old$fit$labels)
  if (is.list(old$propagation)) {
    old$models <- list(c(old$propagation, weight = 1))
  }
  old[c("propagation", "choices")] <- NULL
  old
}

is_intact_labeling <- function(x) {
  n_labels <- length(x$response$rows)
  has_answers <- if (inherits(x, "fermat_classifier")) {
    all(
      has_finite_rows(x$probabilities, x$fit$n),
      identical(ncol(x$probabilities), length(x$response$levels)),
      identical(ncol(x$probabilities), ncol(x$response$values)),
      rlang::is_bool(x$response$ordered),
      is.null(x$novelty_model) || is_intact_novelty(x$novelty_model, x$fit)
    )
  } else {
    has_finite_rows(x$fitted, x$fit$n)
  }
  is_vote <- identical(x$method, "vote")
  all(
    has_answers, length(x$held_out) == n_labels, rlang::is_bool(x$on_cells),
    rlang::is_string(x$method), is_number(x$n_neighbors),
    are_indices(x$n_neighbors, if (is_vote) n_labels else x$fit$n),
    is_vote || length(x$models) > 0 &&
      all(vapply(x$models, is_intact_model, logical(1), x))
  )
}

is_intact_model <- function(model, x) {
  width <- ncol(x$response$values)
  space <- open_held_fit(x$unprojected %||% x$fit, "object")$space
  is.list(model) && is_number(model$weight) && all(
    space$n_points == x$fit$n_points,
    is.null(model[["map"]]) || is_intact_chart(x$chart, space, model$map),
    !is_classes(x$response) || is.list(model$calibration) && all(
      has_finite_rows(model$calibration$power, 1),
      has_finite_rows(model$calibration$floor, width)
    ),
    if (is.list(model$kernel)) {
      is_number(model$unit) &&
        is_intact_kernel(model$kernel, x$fit$n_points, width)
    } else {
      is_intact_spread(model, x$fit$n, width)
    }
  )
}

is_intact_spread <- function(model, n_rows, width) {
  n_nodes <- NROW(model$scores)
  all(
    are_indices(model$node_of_row, n_nodes),
    length(model$node_of_row) == n_rows, has_finite_rows(model$scores, n_nodes),
    identical(ncol(model$scores), width),
    is.null(model$reach) ||
      has_finite_rows(model$reach, n_nodes) && length(model$radius) == n_nodes
  )
}

is_intact_kernel <- function(kernel, n_points, width) {
  landmarks <- kernel$landmarks
  has_finite_rows(kernel$mean, width) &&
    length(kernel$sums) == 1 + length(landmarks) &&
    all(vapply(kernel$sums, is_intact_sum, TRUE, kernel, n_points, width)) &&
    (is.null(landmarks) ||
       length(landmarks) >= 3 && are_indices(landmarks, n_points))
}

# Whether C++ can place points by `chart` and then by `map`.
is_intact_chart <- function(chart, space, map) {
  width <- if (length(chart) == 0) space$n_columns else NCOL(chart$weights)
  is.list(chart) &&
    (is.null(map) || is.matrix(map) && has_finite_rows(t(map), width)) &&
    if (length(chart) == 0) {
      has_coordinates(space)
    } else {
      is_intact_sum(chart, chart, space$n_points, width)
    }
}

# Whether `cpp_kernel_sum()` can read both lists, and gives `width` columns.
is_intact_sum <- function(solved, kernel, n_points, width) {
  is.list(solved) && is_number(kernel$scale) && all(
    kernel$scale > 0, rlang::is_string(kernel$shape),
    are_indices(solved$points, n_points),
    has_finite_rows(solved$weights, length(solved$points)),
    identical(ncol(solved$weights), width)
  )
}

is_intact_novelty <- function(model, fit) {
  is.list(model) && all(
    are_indices(model$n_neighbors, fit$n_points),
    has_finite_rows(model$radius, fit$n_points),
    has_finite_rows(model$usual, 2), has_finite_rows(model$rows, fit$n)
  )
}
