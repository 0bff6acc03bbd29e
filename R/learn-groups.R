# Reads `group`: the rows that are held out together.

#' A result of `labeled_data()` with each row's `group`. A column that holds the
#' groups is no predictor.
#'
#' @param settings The list that `with_settings()` makes.
#' @noRd
with_groups <- function(data, group, settings) {
  if (is.null(group)) {
    return(data)
  }
  if (!all(is.atomic(group), !is.complex(group), length(dim(group)) < 2)) {
    expected <- "a vector with a value for each row, or the name of a column"
    abort_argument(group, expected, "group", environment())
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

#' `NULL`, or a number for each row's group
#'
#' @param group As `with_groups()` gives it.
#' @noRd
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
