# Values that the user gives for the rows, such as `y`, and that name them.

by_position_hint <- "To go by position, drop the names, as {.fn unname} does."

# `values` in the order of the names `rows`, with `NA` for rows that it lacks.
# It goes by position if its names put no row in another place.
by_row_name <- function(values, rows, arg) {
  given <- names_given(values)
  if (min(length(given), length(rows)) == 0) {
    return(values)
  }
  is_given <- rows %in% given
  if (!any(is_given)) {
    if (!anyDuplicated(given)) note_unmatched_names(given, arg)
    return(values)
  }
  is_as_long <- length(given) == length(rows)
  if (is_as_long && all(rows == given | !is_given, na.rm = TRUE)) {
    return(values)
  }
  is_nested <- any(all(is_given), all(given %in% rows))
  if (!is_nested || anyDuplicated(given) + anyDuplicated(rows) > 0) {
    abort_fermat("argument", c(
      "{.arg {arg}} is named by rows of {.arg x} in another order, but some
       names are repeated or match no row.",
      i = by_position_hint
    ))
  }
  values[match(rows, given)]
}

names_given <- function(values) {
  if (is.atomic(values) && NCOL(values) == 1) {
    if (is.matrix(values)) rownames(values) else names(values)
  }
}

note_unmatched_names <- function(given, arg) {
  inform_fermat("names", c(
    "{.arg {arg}} goes by position, as its names are not those of any row:
     {list_values(given)}.",
    i = by_position_hint
  ))
}

# The same for rows without names, if `values` is named by their numbers in
# another order and the user sees those numbers (`is_numbered`). The rows may
# have been numbered anew since, so a message says what was done.
by_row_number <- function(values, is_numbered, arg) {
  given <- names_given(values)
  at <- match(as.character(seq_along(given)), given)
  if (anyNA(at) || !is.unsorted(at)) {
    return(values)
  }
  if (!is_numbered) {
    note_unmatched_names(given, arg)
    return(values)
  }
  inform_fermat("names", c(
    "{.arg {arg}} is named by row numbers in another order, and is matched to
     them.",
    i = by_position_hint
  ))
  values[at]
}

# `values` in the order of the rows of the user's data `x`. Of data without row
# names, only a plain data frame shows its rows' numbers.
by_rows_of <- function(values, x, arg) {
  rows <- row_names_of(x)
  if (!is.null(rows)) {
    return(by_row_name(values, rows, arg))
  }
  is_plain <- is.data.frame(x) && !inherits(x, c("tbl", "data.table"))
  by_row_number(values, is_plain, arg)
}

# A vector or matrix with a value for each of a fit's rows, in their order.
in_order_of_rows <- function(values, fit, arg) {
  if (NROW(values) != fit$n) {
    abort_fermat("argument", "{.arg {arg}} is for {NROW(values)} row{?s}, and
      {.arg x} has {fit$n}.")
  }
  at <- seq_len(fit$n)
  names(at) <- if (is.matrix(values)) rownames(values) else names(values)
  if (is.null(fit$labels)) at <- by_row_number(at, TRUE, arg)
  at <- by_row_name(at, fit$labels, arg)
  if (is.matrix(values)) values[at, , drop = FALSE] else values[at]
}

# The names of the rows of the user's data, without reading its values.
row_names_of <- function(x) {
  check_readable(x, "x")
  if (inherits(x, c("fermat", "fermat_prepared"))) {
    if (is.list(x)) x[["labels"]]
  } else if (is_cells(x)) {
    colnames(x)
  } else if (is.data.frame(x)) {
    if (.row_names_info(x) > 0) rownames(x)
  } else {
    attr(x, "Labels") %||% rownames(x) %||% names(x)
  }
}

# What has the rows: `x`, or the data of that formula.
data_of <- function(x, settings) {
  if (inherits(x, "formula")) settings[["data"]] else x
}
