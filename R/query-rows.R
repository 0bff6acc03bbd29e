# Row numbers from the user's numbers or names.
as_rows <- function(rows, fit, arg = caller_arg(rows)) {
  check_supplied(rows, arg)
  if (is.character(rows) || is.factor(rows)) {
    return(rows_by_name(as.character(rows), fit$labels, arg))
  }
  if (!is.numeric(rows) || length(dim(rows)) > 1) {
    abort_fermat("argument", c(
      "{.arg {arg}} must be row numbers or row names, not {describe(rows)}.",
      i = if (length(dim(rows)) > 1) {
        "For coordinates, use {.arg new_from} or {.arg new_to} of
         {.fn fermat_cross}."
      }
    ))
  }
  at <- as_doubles(rows, arg)
  # The numbers count all cells of an object, of which a reduction may have few.
  covered <- fit$schema$cells$rows
  if (!is.null(covered)) {
    if (!all(at %in% covered)) {
      abort_fermat("argument", "{.arg {arg}} has cells that the reduction lacks:
        {list_values(setdiff(at, covered))}.")
    }
    return(match(at, covered))
  }
  bad <- at[is.na(at) | at < 1 | at > fit$n | at != round(at)]
  if (length(bad) > 0) {
    abort_fermat("argument", "{.arg {arg}} must be rows from 1 to {fit$n}, not
      {list_values(bad)}.")
  }
  as.integer(at)
}

rows_by_name <- function(names, labels, arg) {
  rows <- match(names, labels, incomparables = NA)
  if (anyNA(rows)) {
    abort_fermat("argument", c(
      "{.arg {arg}} names unknown rows: {list_values(names[is.na(rows)])}.",
      i = if (is.null(labels)) "The data has no row names."
    ))
  }
  repeated <- intersect(names, labels[duplicated(labels)])
  if (length(repeated) > 0) {
    abort_fermat("argument", c(
      "{.arg {arg}} uses names that several rows have:
       {list_values(repeated)}.",
      i = "Use row numbers."
    ))
  }
  rows
}
