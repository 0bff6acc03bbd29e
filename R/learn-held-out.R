# Held-out predictions: what a model says of each labelled row without its
# label. Inside, they are a matrix like the response's values, with a row of
# `NA` for a label that cannot be judged.

#' The response in an order that ignores that of the rows, dealt into folds
#'
#' A group shares a fold. So do equal rows, unless some differ in their labels:
#' they are then replicates, such as new rows will be, and no mere copies.
#'
#' @param group `NULL`, or a value for each row.
#' @return A response that also has each label's `fold`, which is `NA` if no
#'   other fold has its class; the fold that it `leaves_with`; its `place` in
#'   the given order; and, without groups, a number that its `twins` share.
#' @noRd
dealt_labels <- function(fit, response, group, run) {
  points <- fit$point_of_row[response$rows]
  is_class <- is_classes(response)
  key <- if (is_class) label_classes(response) else c(response$values)
  # Folds that followed any feature of the rows would share its chance patterns.
  rank <- match(points, points[order(sparseness(fit, points, run), points)])
  place <- order(key, (rank * ((rank * sqrt(2)) %% 1)) %% 1, rank)
  labels <- c(some_labels(response, place), list(place = place))
  points <- points[place]
  key <- key[place]
  labels$twins <- cumsum(c(TRUE, diff(points) != 0 | diff(key) != 0))
  unit <- group[labels$rows] %||%
    if (max(labels$twins) > length(unique(points))) place else points
  unit <- match(unit, unique(unit))
  n_folds <- if (max(unit) > 300 || is_class && is.null(group)) 5L else 10L
  fold <- unit %% n_folds
  class <- if (is_class) key else rep(1L, length(key))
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

#' Each model's predictions of each label from the other folds
#'
#' @param labels A result of `dealt_labels()`.
#' @param predict Function of the labels to keep and some points, which gives a
#'   list of each model's matrix at those.
#' @return A list of matrices, or `NULL` if no label can be judged.
#' @noRd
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

# Labels that only the order of the rows tells apart share their predictions.
among_twins <- function(held_out, labels) {
  twins <- labels$twins %||% seq_along(labels$rows)
  means <- rowsum(held_out / tabulate(twins)[twins], twins)
  unname(means)[twins, , drop = FALSE]
}

# The response's loss over the labels that were judged, or `NA`.
held_out_loss <- function(response, held_out) {
  judged <- !is.na(held_out[, 1])
  if (!any(judged)) {
    return(NA_real_)
  }
  response_loss(response, held_out[judged, , drop = FALSE], judged)
}

# The public form: a class or a number for each labelled row.
held_out_field <- function(response, held_out, labels) {
  rownames(held_out) <- labels[response$rows]
  if (is_classes(response)) {
    return(likeliest_class(held_out, response))
  }
  label_rows(c(held_out), rownames(held_out))
}

# The accuracy or RMSE of an opened result's held-out predictions, and the
# number `n` of labels behind it. The score of none is `NA`.
held_out_score <- function(x) {
  judged <- !is.na(x$held_out)
  score <- if (!any(judged)) {
    NA_real_
  } else if (is_classes(x$response)) {
    mean((as.integer(x$held_out) == label_classes(x$response))[judged])
  } else {
    held_out_loss(x$response, matrix(x$held_out))
  }
  list(score = score, n = sum(judged))
}

# The line of `print()`, as a named string.
held_out_detail <- function(x) {
  found <- held_out_score(x)
  left <- length(x$held_out) - found$n
  text <- if (found$n > 0) {
    paste0(
      signif(found$score, 3), ", from ", count_of(found$n, "label"),
      if (!is.null(x$n_groups)) paste(" in", x$n_groups, "groups"),
      if (left > 0) paste0(" (", left, " more could not be held out)")
    )
  } else {
    "unknown, as no label was held out"
  }
  name <- paste("held-out", if (is_classes(x$response)) "accuracy" else "RMSE")
  stats::setNames(text, name)
}
