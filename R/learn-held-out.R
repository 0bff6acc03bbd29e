# Held-out predictions: what a model says of each labelled row without its
# label. Inside, they are a matrix like the response's values, with a row of
# `NA` for a label that cannot be judged.

#' The response's loss over the labels that were judged, or `NA`
#' @noRd
held_out_loss <- function(response, held_out) {
  judged <- !is.na(held_out[, 1])
  if (!any(judged)) {
    return(NA_real_)
  }
  response_loss(response, held_out[judged, , drop = FALSE], judged)
}

#' The public form: a class or a number for each labelled row
#' @noRd
held_out_field <- function(response, held_out, labels) {
  rownames(held_out) <- labels[response$rows]
  if (is_classes(response)) {
    return(likeliest_class(held_out, response))
  }
  label_rows(c(held_out), rownames(held_out))
}

#' The accuracy or RMSE of an opened result's held-out predictions, and the
#' number `n` of labels behind it. The score of none is `NA`.
#' @noRd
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

#' The line of `print()`, as a named string
#' @noRd
held_out_detail <- function(x) {
  if (is.null(x$held_out)) {
    name <- paste("leave-one-out", x$response$loss)
    return(stats::setNames(signif(min(x$cv$score), 3), name))
  }
  found <- held_out_score(x)
  left <- length(x$held_out) - found$n
  is_classes <- is_classes(x$response)
  text <- if (found$n > 0) {
    paste0(
      signif(found$score, 3), ", from ", count_of(found$n, "label"),
      if (left > 0) paste0(" (", left, " more alone in a class)")
    )
  } else if (is_classes) {
    "unknown, as no class has a second labelled point"
  } else {
    "unknown, as there is no second labelled point"
  }
  name <- paste("held-out", if (is_classes) "accuracy" else "RMSE")
  stats::setNames(text, name)
}
