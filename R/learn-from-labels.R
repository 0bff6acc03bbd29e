# What fermat_classifier() and fermat_regression() share: their arguments, the
# choice of method, and the fields, checks and printing of their results.

# The checked arguments that say how to learn.
label_task <- function(method, methods, n_neighbors, learn_metric,
                       approximate) {
  method <- check_choice(method, c("auto", "blend", "propagate", methods))
  if (!is.null(n_neighbors)) n_neighbors <- check_whole(n_neighbors)
  check_optional_flag(learn_metric)
  check_optional_flag(approximate)
  if (method == "vote" && isTRUE(learn_metric)) {
    abort_fermat("argument", "{.arg learn_metric} cannot be {.code TRUE} with
      {.code method = \"vote\"}.")
  }
  list(
    method = if (method == "auto") "blend" else method,
    n_neighbors = n_neighbors, learn_metric = learn_metric,
    approximate = approximate
  )
}

#' @param data A result of `labeled_data()`.
#' @param read_response `class_response` or `numeric_response`.
#' @param task A result of `label_task()`.
#' @param settings A list of the settings that the user gave.
#' @return A list of the `fit`, the `fields` that both learners keep, the flag
#'   `on_cells`, and the matrix of `averages` at every row.
#' @noRd
learn_from_labels <- function(data, read_response, task, settings, run) {
  settings$data <- data$data
  data$y <- labels_of_rows(data$y, data$x, settings)
  response <- read_response(data$y, length(data$y))
  check_row_count(data$x, data$y, settings)
  if (task$method == "vote") check_vote_count(task$n_neighbors, response)
  check_degree(task, length(data$y), "rows")
  input <- learner_input(data$x, settings, run, task$approximate, \(draft) {
    check_label_count(data$y, draft$n)
    check_degree(task, draft$n_points, "distinct points")
  })
  fit <- input$fit
  group <- as_groups(data$group, fit, response)
  delayedAssign("labels", dealt_labels(input$fit, response, group, run))
  if (task$method == "vote") {
    model <- learn_vote(
      fit, response, task, input$tune, if (!is.null(group)) labels, run
    )
    fit <- model$fit
    degree <- usual_degree(fit, response)
    delayedAssign("graph", neighbor_graph(fit, degree, run))
  } else {
    if (input$tune) fit <- with_alpha(fit, usual_alpha(response, task), run)
    task$n_neighbors <- task$n_neighbors %||% usual_degree(fit, response)
    delayedAssign("graph", neighbor_graph(fit, task$n_neighbors, run))
    model <- learn_blend(
      fit, labels, task, graph, unprojected_fit(fit, input$data, run), run
    )
    model$held_out[labels$place, ] <- model$held_out
    model$fields$n_neighbors <- task$n_neighbors
  }
  fields <- c(task[c("method", "learn_metric")], model$fields, list(
    response = response,
    held_out = held_out_field(response, model$held_out, fit$labels),
    n_groups = if (!is.null(group)) length(unique(group[response$rows])),
    prep = fit$prep, search = fit$search, k = fit$k
  ))
  if (is_classes(response)) {
    fields$doubt <- label_doubt(graph, response, model$held_out)
    fields$novelty_model <- learn_novelty(graph, input$data, run)
  }
  note_unreached(count_unreached(fields))
  averages <- model$averages[fit$point_of_row, , drop = FALSE]
  list(
    fit = fit, fields = fields, averages = label_rows(averages, fit$labels),
    on_cells = fields$on_cells || isTRUE(fields$tuning$approximate)
  )
}

# Alpha 2 follows curved classes. It also breaks the graph into strands, along
# which numbers interpolate badly.
usual_alpha <- function(response, task) {
  if (task$method == "nearest") untuned_alpha else 1 + is_classes(response)
}

# Compare `y` with a table or cells before they are prepared, which takes long.
check_row_count <- function(x, y, settings) {
  if (is_cells(x) || !inherits(x, "dist") && length(dim(x)) == 2) {
    sketch <- sketched_cells(x, settings)
    check_label_count(y, if (is.null(sketch)) count_rows(x) else length(sketch))
  }
}

check_degree <- function(task, count, what) {
  if (task$method != "vote" && isTRUE(task$n_neighbors >= count)) {
    abort_fermat("argument", "{.arg n_neighbors} must be less than the {count}
      {what} of {.arg x}, not {task$n_neighbors}.")
  }
}

# The rows that no label reaches, if spreading has a say.
count_unreached <- function(x) {
  first <- x$models[[1]]
  if (isTRUE(first$weight > 0)) first$n_unreached %||% 0 else 0
}

note_unreached <- function(n_rows) {
  if (n_rows > 0) {
    inform_fermat("unreached", c(
      "No label reaches {n_rows} row{?s} through the graph of neighbours, so
       {?it follows its/they follow their} nearest label.",
      i = "{.fn fermat_select} says which rows to label next."
    ))
  }
}

#' @param object An opened result.
#' @param fitted Matrix: its answer at each row.
#' @noRd
predict_from_labels <- function(object, fitted, newdata, run) {
  nearest <- NULL
  if (object$method == "vote") {
    values <- predict_averages(object, fitted, newdata, run)
  } else {
    nearest <- weighted_neighbors(object$fit, object$n_neighbors, newdata, run)
    values <- predict_blend(object, fitted, nearest, newdata, run)
  }
  odd <- object[["novelty_model"]]
  if (!is.null(odd)) {
    novelty <- novelty_of_new(odd, object$fit, newdata, run, nearest)
    note_novel(novelty, odd, "class")
  }
  values
}

# A classifier or a regression in today's format.
open_labeling <- function(object, arg = caller_arg(object)) {
  has_own <- if (inherits(object, "fermat_classifier")) {
    is_intact_classifier
  } else {
    function(x) has_finite_rows(x$fitted, x$fit$n)
  }
  open_labeled(object, arg, function(x) {
    is_intact_response(x$response, x$fit$n) && all(
      length(x$held_out) == length(x$response$rows), rlang::is_bool(x$on_cells),
      rlang::is_string(x$method), is_number(x$n_neighbors), has_own(x),
      if (identical(x$method, "vote")) {
        are_indices(x$n_neighbors, length(x$response$rows))
      } else {
        are_indices(x$n_neighbors, x$fit$n) && length(x$models) > 0 &&
          all(vapply(x$models, is_intact_model, logical(1), x))
      }
    )
  }, migrate_labeling)
}

# The lines of `print()` that both learners have, as named strings.
labeling_details <- function(x) {
  used <- x$choices[x$choices$weight > 0, ]
  n_unreached <- count_unreached(x)
  c(
    method = x$method,
    models = if (NROW(x$choices) > 1 || any(used$learned)) {
      toString(paste0(
        round(100 * used$weight), "% ", used$method,
        ifelse(used$learned, " (learned metric)", "")
      ))
    },
    k = x$fit$k,
    neighbours = x$n_neighbors,
    `labelled rows` = format_count(length(x$response$rows)),
    `rows that no label reaches` = if (n_unreached > 0) {
      format_count(n_unreached)
    },
    held_out_detail(x)
  )
}

# Colour the rows by their answers, and ring the labelled ones unless all are.
# The dots keep graphical parameters from matching these arguments in part.
plot_labeling <- function(.result, .answers, .labels, .title, ...) {
  rows <- .result$response$rows
  plot_learner(
    .result$fit, .answers, ...,
    key_title = .title, marked = if (length(rows) < .result$fit$n) rows,
    marked_by = .labels
  )
}
