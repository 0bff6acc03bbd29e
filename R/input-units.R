# Columns of the units package. A unit is a list of the symbols in its
# `numerator` and its `denominator`.

#' @param x A frame, or any other value, which has no units.
#' @return `NULL` if no column has a unit, or else a list with a unit or `NULL`
#'   for each.
#' @noRd
column_units <- function(x) {
  if (!is.data.frame(x)) {
    return(NULL)
  }
  units <- lapply(unname(as.list(x)), function(column) {
    if (inherits(column, "units")) attr(column, "units")
  })
  if (any(lengths(units) > 0)) units
}

format_unit <- function(unit) {
  above <- paste(unit$numerator, collapse = "*")
  paste(c(if (nzchar(above)) above else "1", unit$denominator), collapse = "/")
}

#' Convert new points to the units of the sample
#'
#' @param x A frame, or any other value.
#' @param units A result of `column_units()` for the sample.
#' @noRd
in_units <- function(x, units, arg) {
  have <- column_units(x)
  if (is.null(have) && is.null(units) || NROW(x) == 0) {
    return(x)
  }
  have <- have %||% vector("list", length(units))
  units <- units %||% vector("list", length(have))
  if (length(have) != length(units)) {
    return(x)
  }
  note_plain_numbers(have, units, colnames(x), arg)
  for (j in which(lengths(have) > 0 & lengths(units) > 0)) {
    column <- position("column", j, names(x))
    x[[j]] <- convert_unit(x[[j]], have[[j]], units[[j]], column, arg)
  }
  x
}

#' @param values A vector of class `units`.
#' @param from,to Units.
#' @param column,arg Strings: where the values stand.
#' @noRd
convert_unit <- function(values, from, to, column, arg) {
  if (identical(from, to)) {
    return(values)
  }
  rlang::check_installed("units", "to convert between units.")
  rlang::try_fetch(
    units::set_units(values, to, mode = "standard"),
    error = function(e) {
      abort_fermat("input", "In {.arg {arg}}, {column} is in
        {format_unit(from)}, which cannot be converted to the fit's
        {format_unit(to)}.")
    }
  )
}

#' Say what is assumed where only one side of a column has a unit
#'
#' @param have,units Lists of a unit or `NULL`, for new points and the sample.
#' @param names `NULL` or character: the columns'.
#' @noRd
note_plain_numbers <- function(have, units, names, arg) {
  j <- which((lengths(have) > 0) != (lengths(units) > 0))[1]
  if (is.na(j)) {
    return(invisible())
  }
  inform_fermat("units", if (is.null(have[[j]])) {
    "In {.arg {arg}}, {position('column', j, names)} has no unit, and is taken
     to be in the fit's {format_unit(units[[j]])}."
  } else {
    "In {.arg {arg}}, {position('column', j, names)} is in
     {format_unit(have[[j]])}. The fit has no unit for it, so the numbers are
     taken as they are."
  })
}
