# What fermat_classifier() and fermat_regression() share: their arguments, the
# choice of method, and the fields, checks and printing of their results.

#' The checked arguments that say how to learn
#' @noRd
label_task <- function(method, methods, n_neighbors, approximate) {
  method <- check_choice(method, methods)
  if (!is.null(n_neighbors)) n_neighbors <- check_whole(n_neighbors)
  check_optional_flag(approximate)
  list(method = method, n_neighbors = n_neighbors, approximate = approximate)
}

#' @param data A result of `labeled_data()`.
#' @param read_response `class_response` or `numeric_response`.
#' @param task A result of `label_task()`.
#' @param settings A list of the settings that the user gave.
#' @param run A result of `run_options()`.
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
  alpha <- if (!input$tune) fit$alpha
  delayedAssign("plain", plain_graph(input$fit, run))
  tuning <- NULL
  if (task$method == "vote" && input$tune) {
    tuning <- tune_averaging(
      fit, default_alphas(), response, task$n_neighbors, task$approximate, run,
      plain
    )$tuning
    alpha <- tuning$alpha
  }
  model <- choose_model(
    fit, response, candidate_models(fit, response, task, alpha),
    stage_size(fit, response, task$approximate), run, plain
  )
  fit <- model$fit
  fields <- c(model[c("n_neighbors", "cv", "method")], list(
    response = response, on_cells = model$stage$on_cells,
    held_out = held_out_field(response, model$held_out, fit$labels),
    prep = fit$prep, search = fit$search, k = fit$k
  ))
  if (is_classes(response)) {
    fields <- c(fields, odd_rows_and_labels(model, response, input$data, run))
  }
  fields$tuning <- tuning
  fields$choices <- model$choices
  fields$propagation <- model$propagation
  note_unreached(model$propagation$n_unreached %||% 0)
  averages <- model$averages[model$stage$node_of_row, , drop = FALSE]
  list(
    fit = fit, fields = fields, averages = label_rows(averages, fit$labels),
    on_cells = fields$on_cells || isTRUE(tuning$approximate)
  )
}

#' A classifier's `doubt` and `novelty_model`
#'
#' @param model A result of `choose_model()`.
#' @param data The rows as they were read, or `NULL`.
#' @noRd
odd_rows_and_labels <- function(model, response, data, run) {
  fit <- model$fit
  degree <- model$n_neighbors
  if (model$method == "vote") degree <- usual_degree(fit, response)
  graph <- model[["graph"]] %||% neighbor_graph(fit, degree, run)
  list(
    doubt = label_doubt(graph, response, model$held_out),
    novelty_model = learn_novelty(graph, data, run)
  )
}

#' Compare `y` with a table or cells before they are prepared, which takes long
#' @noRd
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
  if (is_propagated(object)) {
    nearest <- weighted_neighbors(object$fit, object$n_neighbors, newdata, run)
    values <- predict_propagated(object, fitted, nearest)
  } else {
    values <- predict_averages(object, fitted, newdata, run)
  }
  odd <- object[["novelty_model"]]
  if (!is.null(odd)) {
    novelty <- novelty_of_new(odd, object$fit, newdata, run, nearest)
    note_novel(novelty, odd, "class")
  }
  values
}

# A result from before there were methods has none, and votes.
is_propagated <- function(x) !is.null(x$method) && !identical(x$method, "vote")

is_intact_labeling <- function(x) {
  is_intact_response(x$response, x$fit$n) &&
    length(x$held_out) %in% c(0, length(x$response$rows)) &&
    if (is_propagated(x)) {
      is_intact_propagation(x)
    } else {
      are_indices(x$n_neighbors, length(x$response$rows))
    }
}

#' The lines of `print()` that both learners have, as named strings
#' @noRd
labeling_details <- function(x) {
  tried <- if (!is.null(x$choices)) {
    paste0(" (chosen with alpha and neighbours from ", nrow(x$choices), ")")
  }
  n_unreached <- x$propagation$n_unreached %||% 0
  c(
    method = paste0(x$method %||% "vote", tried),
    search = if (!is.null(x$choices) || x$fit$search != "exact") {
      paste0(x$fit$search, if (!is.null(x$fit$k)) paste(", k =", x$fit$k))
    },
    neighbours = x$n_neighbors,
    `labelled rows` = format_count(length(x$response$rows)),
    `rows that no label reaches` = if (n_unreached > 0) {
      format_count(n_unreached)
    },
    held_out_detail(x)
  )
}

#' Colour the rows by their answers, and ring the labelled ones unless all are
#'
#' The dots keep graphical parameters from matching these arguments in part.
#' @noRd
plot_labeling <- function(.result, .answers, .labels, .title, ...) {
  rows <- .result$response$rows
  plot_learner(
    .result$fit, .answers, ...,
    key_title = .title, marked = if (length(rows) < .result$fit$n) rows,
    marked_by = .labels
  )
}
