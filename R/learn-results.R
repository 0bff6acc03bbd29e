# The methods that classifiers and regressions share.

#' @export
fitted.fermat_regression <- function(object, ...) {
  stats::predict(object, NULL, ...)
}

#' @export
fitted.fermat_classifier <- fitted.fermat_regression

#' @export
print.fermat_regression <- function(x, ...) {
  result <- open_labeling(x)
  used <- result$choices[result$choices$weight > 0, ]
  unreached <- count_unreached(result)
  details <- c(
    method = result$method,
    models = if (NROW(result$choices) > 1 || any(used$learned)) {
      metric <- ifelse(used$learned, " (learned metric)", "")
      toString(paste0(round(100 * used$weight), "% ", used$method, metric))
    },
    k = result$fit$k, neighbours = result$n_neighbors,
    `labelled rows` = format_count(length(result$response$rows)),
    `rows that no label reaches` = if (unreached > 0) format_count(unreached)
  )
  found <- held_out_score(result)
  left <- length(result$held_out) - found$n
  score <- paste0(
    signif(found$score, 3), ", from ", count_of(found$n, "label"),
    if (!is.null(result$n_groups)) paste(" in", result$n_groups, "groups"),
    if (left > 0) paste0(" (", left, " more could not be held out)")
  )
  if (found$n == 0) score <- "unknown, as no label was held out"
  if (is_classes(result$response)) {
    sizes <- paste0(levels(result$class), " (", table(result$class), ")")
    print_learner(result, "Fermat classification", c(
      details, `held-out accuracy` = score, classes = format_head(sizes, 6)
    ))
  } else {
    details["held-out RMSE"] <- score
    print_learner(result, "Fermat regression", details)
  }
  invisible(x)
}

#' @export
print.fermat_classifier <- print.fermat_regression

#' @rdname fermat_regression
#' @export
plot.fermat_regression <- function(x, ..., columns = NULL, map = NULL) {
  result <- open_labeling(x)
  labels <- result$response
  is_class <- is_classes(labels)
  given <- if (is_class) likeliest_class(labels$values, labels)
  # The labelled rows are ringed, unless all are labelled.
  plot_learner(
    result$fit, if (is_class) result$class else result$fitted, ...,
    columns = columns, map = map, marked_by = given %||% c(labels$values),
    marked = if (length(labels$rows) < result$fit$n) labels$rows,
    key_title = if (is_class) "Class" else "Fitted"
  )
  invisible(x)
}

#' @rdname fermat_classifier
#' @export
plot.fermat_classifier <- plot.fermat_regression
