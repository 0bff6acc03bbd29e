# What all learners share: their input, their search, and their result.

# Whether a learner is to choose alpha. A fit keeps its own unless the user
# wrote `"auto"`.
is_alpha_open <- function(x, settings) {
  check_supplied(x, "x")
  alpha <- settings$alpha
  if (is.character(alpha) && !identical(alpha, "auto")) {
    abort_argument(alpha, "a number or \"auto\"", "alpha")
  }
  is.character(alpha) &&
    (!inherits(x, "fermat") || was_given(settings, "alpha"))
}

# A learner's `x` as a draft, or the fit that it is. `approximate` is the user's
# value, and `open_alpha` the number that stands for `"auto"` in the draft.
learner_draft <- function(x, settings, run, approximate = NULL,
                          open_alpha = NULL) {
  if (identical(settings$alpha, "auto") && !is.null(open_alpha)) {
    settings$alpha <- open_alpha
    attr(settings, "given")["alpha"] <- FALSE
  }
  if (!inherits(x, "fermat")) settings <- learner_search(settings, approximate)
  # A learner prints its choices, and need not announce them.
  is_first("switch", run)
  draft <- draft_of_several(x, settings, run)
  # Learners read only near neighbours. In over 3 columns the exact graph costs
  # more than all the rest, and their results are no better for it.
  space <- draft$space
  is_dear <- !inherits(x, "fermat") && all(
    draft$settings$search == "auto", is.null(space$index),
    is.null(draft$candidates), can_index(space),
    !has_kd_tree(space, draft$settings), space$n_points > 3000
  )
  if (!is_dear) {
    return(draft)
  }
  k <- draft$settings$k %||% automatic_k
  settings <- changed_settings(draft, k = k, search = "approximate")
  space <- index_space(space, settings, run)
  c(with_parts(draft, settings = settings, space = space), draft["data"])
}

draft_of_several <- function(x, settings, run) {
  draft <- as_draft(x, settings, run)
  if (draft$n_points < 2) {
    abort_fermat("input", "{.arg x} must have at least 2 distinct points,
      not 1.")
  }
  draft
}

# The settings with the search that `approximate` allows, and the `k` it needs.
learner_search <- function(settings, approximate) {
  if (isFALSE(approximate) && identical(settings$search, "auto")) {
    settings$search <- "exact"
  }
  if (identical(settings$search, "approximate") && is.null(settings$k)) {
    settings$k <- automatic_k
  }
  settings
}

# A list of the `fit`, the flag `tune` if its alpha is still to be chosen, and
# any `data` as it was read. `check` gets the draft before its graph is built.
learner_input <- function(x, settings, run, approximate, check = identity) {
  tune <- is_alpha_open(x, settings)
  draft <- learner_draft(x, settings, run, approximate, open_alpha = 1)
  check(draft)
  data <- draft[["data"]]
  if (tune && !inherits(draft, "fermat")) {
    # Until it is chosen, the alpha that is cheapest to fit.
    draft <- with_alpha(draft, if (is_metric(draft$space)) 1 else Inf, run)
  }
  list(fit = connected_fit(draft, run), tune = tune, data = data)
}

connected_fit <- function(draft, run) {
  fit <- finish_fit(draft, run)
  if (fit$n_components > 1) {
    abort_fermat("disconnected", c(
      "Cannot learn from infinite distances: the graph has {fit$n_components}
       components, and {.code disconnected = \"inf\"} keeps them apart.",
      i = "Use {.code disconnected = \"connect\"} or a larger {.arg k}."
    ))
  }
  fit
}

check_optional_flag <- function(x, arg = caller_arg(x)) {
  if (!is.null(x)) check_flag(x, arg = arg)
}

# The first row of each distinct point, in the order of the rows. Random draws
# use it, so that they do not depend on how a fit orders its points.
distinct_rows <- function(fit) sort(first_rows(fit))

# `is_coarse` says that some part worked on supernodes or landmarks.
new_learner <- function(class, fields, fit, is_coarse = FALSE) {
  structure(class = class, c(fields, list(
    alpha = fit$alpha, approximate = is_coarse || fit$search != "exact",
    fit = fit, format = learner_format
  )))
}

rooted_dist <- function(fit, run) {
  check_dist_size(fit$n)
  all_distances(list(fit = fit), distance_units(fit, root = TRUE), run)
}

# Rows `from`, or else the new points, against the rows `to`. NULL is all rows.
cross_rows <- function(fit, from, to, run, newdata = NULL, root = TRUE) {
  sources <- if (is.null(newdata)) {
    row_side(fit, from)
  } else {
    as_new_points(fit, newdata, run)
  }
  sides <- list(sources, row_side(fit, to))
  cross_sides(list(fit = fit), sides, distance_units(fit, root), run)
}
