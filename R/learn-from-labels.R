# What fermat_classifier() and fermat_regression() share: their arguments, the
# choice of method, and the fields and predictions of their results.

# The checked arguments that say how to learn. `own` are a learner's methods.
label_task <- function(method, own, n_neighbors, learn_metric, approximate) {
  method <- check_choice(method, c("auto", "blend", "propagate", own))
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

# A classifier or a regression, as `read_response` is `class_response` or
# `numeric_response`. `data` is a result of `with_groups()`.
learn_from_labels <- function(data, read_response, task, settings, run) {
  # 1. Read the labels, the data and the groups.
  settings$data <- data$data
  y <- labels_of_rows(data$y, data$x, settings)
  response <- read_response(y, length(y))
  input <- labeled_input(data$x, y, response, task, settings, run)
  fit <- input$fit
  is_class <- is_classes(response)
  group <- as_groups(data$group, fit, response)
  # 2. Learn. The folds and the neighbour graph are made only if they are used.
  delayedAssign("labels", dealt_labels(input$fit, response, group, run))
  delayedAssign("nn_graph", neighbor_graph(fit, degree, run))
  degree <- usual_degree(fit, response)
  if (task$method == "vote") {
    folds <- if (!is.null(group)) labels
    model <- learn_vote(fit, response, task, input$tune, folds, run)
    fit <- model$fit
  } else {
    # Alpha 2 follows curved classes. It also breaks the neighbour graph into
    # strands, along which numbers interpolate badly.
    alpha <- if (task$method == "nearest") untuned_alpha else 1 + is_class
    if (input$tune) fit <- with_alpha(fit, alpha, run)
    degree <- task$n_neighbors %||% degree
    task$n_neighbors <- degree
    model <- learn_blend(
      fit, labels, task, nn_graph, unprojected_fit(fit, input$data, run), run
    )
    model$held_out[labels$place, ] <- model$held_out
    model$fields$n_neighbors <- degree
  }
  # 3. Gather the result.
  fields <- c(task[c("method", "learn_metric")], model$fields, list(
    response = response,
    held_out = held_out_field(response, model$held_out, fit$labels),
    n_groups = if (!is.null(group)) length(unique(group[response$rows])),
    prep = fit$prep, search = fit$search, k = fit$k
  ))
  averages <- model$averages[fit$point_of_row, , drop = FALSE]
  averages <- label_rows(averages, fit$labels)
  if (is_class) {
    colnames(averages) <- response$levels
    class <- likeliest_class(averages, response)
    fields <- c(list(class = class, probabilities = averages), fields)
    fields$doubt <- label_doubt(nn_graph, response, model$held_out)
    fields$novelty_model <- learn_novelty(nn_graph, input$data, run)
  } else {
    fields <- c(list(fitted = averages[, 1]), fields)
  }
  if (count_unreached(fields) > 0) {
    inform_fermat("unreached", c(
      "No label reaches {count_unreached(fields)} row{?s} through the neighbour
       graph, so {?it follows its/they follow their} nearest label.",
      i = "{.fn fermat_select} says which rows to label next."
    ))
  }
  class <- if (is_class) "fermat_classifier" else "fermat_regression"
  is_coarse <- any(fields$on_cells, fields$tuning$approximate)
  new_learner(class, fields, fit, is_coarse)
}

# `learner_input()`, with the counts of labels and neighbours checked against
# it. Where they can be, they are also checked before the long preparation.
labeled_input <- function(x, y, response, task, settings, run) {
  if (is_cells(x) || !inherits(x, "dist") && length(dim(x)) == 2) {
    sketch <- sketched_cells(x, settings)
    check_label_count(y, if (is.null(sketch)) count_rows(x) else length(sketch))
  }
  is_vote <- task$method == "vote"
  if (is_vote && isTRUE(task$n_neighbors > length(response$rows))) {
    abort_fermat("argument", "{.arg n_neighbors} is {task$n_neighbors}, but
      {.arg y} has only {length(response$rows)} label{?s}.")
  }
  check_degree <- function(count, what) {
    if (!is_vote && isTRUE(task$n_neighbors >= count)) {
      abort_fermat("argument", "{.arg n_neighbors} must be less than the {count}
        {what} of {.arg x}, not {task$n_neighbors}.")
    }
  }
  check_degree(length(y), "rows")
  learner_input(x, settings, run, task$approximate, function(draft) {
    check_label_count(y, draft$n)
    check_degree(draft$n_points, "distinct points")
  })
}

# The rows that no label reaches, if spreading has a say.
count_unreached <- function(x) {
  first <- x$models[[1]]
  if (isTRUE(first$weight > 0)) first$n_unreached %||% 0 else 0
}

# `fitted` is the matrix of an opened result's answers at its rows.
predict_from_labels <- function(object, fitted, newdata, run) {
  nearest <- NULL
  if (object$method == "vote") {
    values <- predict_vote(object, fitted, newdata, run)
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
