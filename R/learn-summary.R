#' How far to trust a regression or a classifier
#'
#' Gives the held-out errors, and the columns that matter.
#'
#' A column's importance is its share of the kernel fit's squared slopes, in
#' units of its spread. Columns that vary together share it. It needs columns
#' and a learned metric.
#'
#' @param object A result of [fermat_regression()] or [fermat_classifier()].
#' @param x Its summary.
#' @param n_columns The most columns to show.
#' @param type `"columns"`, `"errors"` or `"classes"`.
#' @param ... For `plot()`, named graphical parameters.
#' @return A list of class `summary.fermat_labels`, with the data frames:
#'   * `errors`: the RMSE or share wrong, beside that of always answering with
#'     the mean or the commonest class.
#'   * `classes`: each one's error, and what it was most often `taken_for`.
#'   * `columns`: each `column` and its `importance`.
#'   * `held_out`: each label as `observed` and as `predicted`.
#' @examples
#' found <- summary(fermat_classifier(Species ~ ., iris))
#' found
#' tidy(found)
#' plot(found)
#' @export
summary.fermat_regression <- function(object, ...) {
  check_dots(...)
  result <- open_labeling(object)
  response <- result$response
  judged <- !is.na(result$held_out)
  predicted <- unname(result$held_out[judged])
  classes <- NULL
  if (is_classes(response)) {
    observed <- likeliest_class(response$values, response)[judged]
    counts <- table(observed, predicted)
    sizes <- as.vector(rowSums(counts))
    diag(counts) <- 0
    missed <- as.vector(rowSums(counts))
    plain <- "commonest class"
    error <- c(sum(missed), sum(sizes) - max(sizes)) / sum(sizes)
    rival <- replace(response$levels[max.col(counts, "first")], missed == 0, NA)
    classes <- data.frame(
      class = response$levels, n_labels = sizes, error = missed / sizes,
      taken_for = rival
    )[sizes > 0, ]
  } else {
    observed <- response$values[judged]
    n <- length(observed)
    plain <- "mean"
    # The mean of the other labels is n / (n - 1) times as far as that of all.
    loss <- held_out_loss(response, ifelse(cbind(judged), mean(observed), NA))
    error <- c(held_out_score(result)$score, loss * n / (n - 1))
  }
  errors <- data.frame(model = c("fermat", plain), error)
  if (!any(judged)) errors$error <- NA_real_
  structure(list(
    errors = errors, classes = classes, columns = data.frame(
      column = as.character(names(result$importance)),
      importance = as.double(result$importance)
    ),
    held_out = data.frame(observed, predicted), n_groups = result$n_groups
  ), class = "summary.fermat_labels")
}

#' @rdname summary.fermat_regression
#' @export
summary.fermat_classifier <- summary.fermat_regression

#' @rdname summary.fermat_regression
#' @export
print.summary.fermat_labels <- function(x, ..., n_columns = 8) {
  columns <- utils::head(x$columns, check_whole(n_columns))
  errors <- x$errors$error
  is_numbers <- is.null(x$classes)
  writeLines(paste0(
    "Fermat ", if (is_numbers) "regression" else "classification",
    ", judged on ", count_of(nrow(x$held_out), "held-out label"),
    if (!is.null(x$n_groups)) paste(" in", x$n_groups, "groups")
  ))
  if (!anyNA(errors)) {
    writeLines(paste0(
      if (is_numbers) "  RMSE: " else "  share wrong: ", signif(errors[1], 3),
      ", against ", signif(errors[2], 3), " for the ", x$errors$model[2],
      if (is_numbers && errors[2] > 0) {
        sprintf(" (R-squared %.3f)", 1 - (errors[1] / errors[2])^2)
      }
    ))
  }
  columns$importance <- round(columns$importance, 3)
  for (table in list(x$classes, columns)) {
    if (NROW(table) == 0) next
    writeLines("")
    print(table, digits = 3, row.names = FALSE, na.print = "")
  }
  invisible(x)
}

#' @rdname summary.fermat_regression
#' @export
tidy.summary.fermat_labels <- function(x, ..., type = "columns") {
  check_dots(...)
  tables <- c("columns", "errors", if (!is.null(x$classes)) "classes")
  tidy_table(as.list(x[[check_choice(type, tables)]]))
}
