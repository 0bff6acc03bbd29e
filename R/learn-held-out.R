# Held-out predictions: what a model says of each labelled row without its
# label. Inside, they are a matrix like the response's values, with a row of
# `NA` for a label that cannot be judged.

# A result of `labeled_data()` with each row's `group`: the rows that are held
# out together. A column that holds the groups is no predictor.
with_groups <- function(data, group, settings) {
  if (is.null(group)) {
    return(data)
  }
  if (!all(is.atomic(group), !is.complex(group), length(dim(group)) < 2)) {
    expected <- "a vector with a value for each row, or the name of a column"
    abort_argument(group, expected, "group")
  }
  x <- data$x
  table <- data[["data"]] %||% x
  if (!is_column_name(group)) {
    return(c(data, list(group = by_rows_of(group, table, "group"))))
  }
  if (is_cells(x)) table <- cell_access(x)$columns(x)
  is_table <- any(is.matrix(table), is.data.frame(table), is_cells(x))
  if (!is_table || sum(colnames(table) == group) != 1) {
    abort_fermat("argument", "{.arg group} must have a value for each row, or
      name one column of the data, not {describe(group)}.")
  }
  data$group <- if (is.matrix(table)) table[, group] else table[[group]]
  if (inherits(x, "formula")) {
    data$x[[2]] <- call("-", x[[2]], as.name(group))
  } else if (!group %in% batch_column(settings)) {
    data$x <- without_batch_column(x, list(batch = group))
  }
  data
}

# `NULL`, or a number for each row's group.
as_groups <- function(group, fit, response) {
  if (is.null(group)) {
    return(NULL)
  }
  if (length(group) != fit$n) {
    abort_fermat("argument", "{.arg group} has {length(group)} value{?s}, but
      {.arg x} has {fit$n} rows.")
  }
  labeled <- group[response$rows]
  if (anyNA(labeled)) {
    abort_fermat("argument", "{.arg group} is missing for labelled
      {position('row', response$rows[is.na(labeled)][1], fit$labels)}.")
  }
  if (length(unique(labeled)) < 2) {
    abort_fermat("argument", "{.arg group} must part the labelled rows into at
      least 2 groups, not 1.")
  }
  match(group, unique(group))
}

# The response in an order that ignores that of the rows, with each label's
# `place` in the given order; its `fold`, which is `NA` if no other fold has its
# class; the fold that it `leaves_with`; and, without groups, a number that its
# `twins` share, which are the equal labels of equal rows.
dealt_labels <- function(fit, response, group, run) {
  points <- fit$point_of_row[response$rows]
  is_class <- is_classes(response)
  key <- if (is_class) label_classes(response) else c(response$values)
  # Folds that followed any feature of the rows would share its chance patterns.
  rank <- match(points, points[order(sparseness(fit, points, run), points)])
  place <- order(key, (rank * ((rank * sqrt(2)) %% 1)) %% 1, rank)
  labels <- c(some_labels(response, place), list(place = place))
  points <- points[place]
  labels$twins <- cumsum(c(TRUE, diff(points) != 0 | diff(key[place]) != 0))
  # A group shares a fold. So do equal rows, unless some differ in their labels:
  # they are then replicates, such as new rows will be, and no mere copies.
  unit <- group[labels$rows] %||%
    if (max(labels$twins) > length(unique(points))) place else points
  unit <- match(unit, unique(unit))
  n_folds <- if (max(unit) > 300 || is_class && is.null(group)) 5L else 10L
  fold <- unit %% n_folds
  class <- label_classes(labels)
  n_folds_of <- tabulate(class[!duplicated(n_folds * class + fold)])
  labels$fold <- replace(fold, n_folds_of[class] < 2, NA)
  labels$leaves_with <- if (is.null(group)) labels$fold else fold
  if (!is.null(group)) labels$twins <- NULL
  labels
}

some_labels <- function(response, at) {
  response$rows <- response$rows[at]
  response$values <- response$values[at, , drop = FALSE]
  response
}

# A list of each model's predictions of `dealt_labels()` from the other folds,
# or `NULL` if none can be judged. `predict(kept, points)` gives a list of each
# model's matrix at `points`, as learned from the labels `kept`.
held_out_scores <- function(labels, fit, predict) {
  folds <- split(seq_along(labels$rows), labels$fold)
  if (length(folds) == 0) {
    return(NULL)
  }
  found <- lapply(unname(folds), function(at) {
    kept <- !labels$leaves_with %in% labels$fold[at[1]]
    predict(kept, fit$point_of_row[labels$rows[at]])
  })
  lapply(seq_along(found[[1]]), function(model) {
    scores <- labels$values * NA
    scores[unlist(folds), ] <- do.call(rbind, lapply(found, `[[`, model))
    scores
  })
}

# The Brier score or RMSE over the labels that were judged, or `NA`.
held_out_loss <- function(response, held_out) {
  judged <- !is.na(held_out[, 1])
  if (!any(judged)) {
    return(NA_real_)
  }
  errors <- (held_out - response$values)[judged, , drop = FALSE]
  if (is_classes(response)) {
    return(sum(errors^2) / nrow(errors))
  }
  # LAPACK's norm does not overflow on the squares.
  norm(errors, "F") / sqrt(nrow(errors))
}

# The public form: a class or a number for each labelled row.
held_out_field <- function(response, held_out, labels) {
  if (is_classes(response)) held_out <- likeliest_class(held_out, response)
  stats::setNames(c(held_out), labels[response$rows])
}

# An opened result's held-out accuracy or RMSE, or `NA`, from `n` labels.
held_out_score <- function(x) {
  judged <- !is.na(x$held_out)
  score <- if (is_classes(x$response) && any(judged)) {
    mean((as.integer(x$held_out) == label_classes(x$response))[judged])
  } else {
    held_out_loss(x$response, matrix(x$held_out))
  }
  list(score = score, n = sum(judged))
}
