# Values that the user gives for the rows, such as `y`, and that name them.

#' `values` in the order of the rows, if both have names
#'
#' Rows that it does not name get `NA`. Names that put no row in another place
#' say nothing, and it then goes by position.
#'
#' @param values The user's value.
#' @param rows `NULL`, or the rows' names.
#' @param arg String.
#' @noRd
by_row_name <- function(values, rows, arg) {
  given <- names_given(values)
  if (length(given) == 0 || length(rows) == 0) {
    return(values)
  }
  if (!any(rows %in% given)) {
    if (!anyDuplicated(given)) note_unmatched_names(given, arg)
    return(values)
  }
  if (are_in_place(given, rows)) {
    return(values)
  }
  is_nested <- any(all(rows %in% given), all(given %in% rows))
  if (!is_nested || anyDuplicated(given) + anyDuplicated(rows) > 0) {
    abort_fermat("argument", c(
      "{.arg {arg}} is named by rows of {.arg x} in another order, but some
       names are repeated or match no row.",
      i = "To match by position, use {.code unname({arg})}."
    ))
  }
  values[match(rows, given)]
}

names_given <- function(values) {
  if (is.atomic(values) && NCOL(values) == 1) {
    if (is.matrix(values)) rownames(values) else names(values)
  }
}

are_in_place <- function(given, rows) {
  length(given) == length(rows) &&
    all(rows == given | !rows %in% given, na.rm = TRUE)
}

note_unmatched_names <- function(given, arg) {
  inform_fermat("names", c(
    "{.arg {arg}} goes by position, as its names are not those of any row:
     {list_values(given)}.",
    i = "If that is right, use {.code unname({arg})}."
  ))
}

#' The same for rows without names, if `values` has their numbers as its names,
#' in another order
#'
#' Only a plain data frame shows those numbers as row names. Its rows may have
#' been numbered anew since, so a message says what was done.
#'
#' @param x The user's data.
#' @noRd
by_row_number <- function(values, x, arg) {
  given <- names_given(values)
  at <- match(as.character(seq_along(given)), given)
  if (anyNA(at) || !is.unsorted(at) || !is.null(row_names_of(x))) {
    return(values)
  }
  if (!is.data.frame(x) || inherits(x, c("tbl", "data.table"))) {
    note_unmatched_names(given, arg)
    return(values)
  }
  inform_fermat("names", c(
    "{.arg {arg}} is named by row numbers in another order, and is matched to
     them.",
    i = "To match by position, use {.code unname({arg})}."
  ))
  values[at]
}

#' The names of the rows of the user's data, without reading its values
#' @noRd
row_names_of <- function(x) {
  check_readable(x, "x")
  if (inherits(x, "fermat")) {
    open_fit(x, "x")$labels
  } else if (is_cells(x)) {
    colnames(x)
  } else if (is.data.frame(x)) {
    if (.row_names_info(x) > 0) rownames(x)
  } else {
    attr(x, "Labels") %||% rownames(x) %||% names(x)
  }
}

#' `y` in the order of the rows, and for the cells of a sketch alone if only
#' they are used
#'
#' @param y,x The user's values.
#' @param settings The list that `with_settings()` makes.
#' @noRd
labels_of_rows <- function(y, x, settings) {
  if (inherits(x, "formula")) x <- settings[["data"]]
  y <- by_row_name(by_row_number(y, x, "y"), row_names_of(x), "y")
  cells <- sketched_cells(x, settings)
  if (!is.null(cells) && is.atomic(y) && length(y) == ncol(x)) y[cells] else y
}
