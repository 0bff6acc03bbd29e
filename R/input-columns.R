# Which column of new points is which column of the sample.

#' Select the sample's columns by name, where both sides have names
#'
#' @param x A frame, or any other value.
#' @param names `NULL` or character: the sample's.
#' @noRd
match_columns <- function(x, names, arg) {
  is_frame <- is.data.frame(x)
  have <- if (is_frame) names(x) else if (length(dim(x)) == 2) colnames(x)
  if (is.null(names) || is.null(have) || identical(have, names)) {
    return(x)
  }
  at <- column_positions(blank_if_na(have), blank_if_na(names), arg)
  if (is_frame) {
    return(new_frame(as.list(x)[at], .row_names_info(x, 0L)))
  }
  x[, at, drop = FALSE]
}

#' The sample's columns that are read from new rows
#'
#' Those that the preparation leaves out are not, and counts may lack some.
#'
#' @param have,names `NULL` or character: the names in new rows and the sample.
#' @param width Integer: the number of the sample's columns.
#' @param prep A learned preparation.
#' @noRd
used_columns <- function(have, names, width, prep) {
  if (is.null(have) || !are_keys(names)) {
    return(seq_len(width))
  }
  used <- prep$learned$kept %||% seq_len(width)
  is_there <- names[used] %in% have
  if (isTRUE(prep$counts) && any(is_there)) used[is_there] else used
}

#' A matrix or `dgCMatrix` of `width` columns: those of `x`, and zeros
#'
#' @param at Increasing integers: where the columns of `x` go.
#' @param names `NULL` or character: the names of all columns.
#' @noRd
spread_columns <- function(x, at, width, names) {
  if (length(at) == width) {
    return(x)
  }
  dimnames <- list(rownames(x), names)
  if (is_sparse(x)) {
    p <- c(0L, cumsum(replace(integer(width), at, diff(x@p))))
    return(new_sparse(x@i, p, x@x, c(nrow(x), width), dimnames))
  }
  all <- matrix(0, nrow(x), width, dimnames = dimnames)
  all[, at] <- x
  all
}

#' The positions of the columns that an argument of `fermat_prep()` names
#'
#' @param columns `NULL`, names or numbers.
#' @param schema A list of the data's `n_columns` and their names, `columns`.
#' @noRd
find_columns <- function(columns, schema, arg) {
  known <- if (is.character(columns)) schema$columns
  known <- known %||% if (!is.character(columns)) seq_len(schema$n_columns)
  unknown <- setdiff(columns, known)
  if (length(unknown) > 0) {
    abort_fermat("argument", "{.arg {arg}} of {.arg prep} has columns that
      {.arg x} lacks: {list_values(unknown)}.")
  }
  which(known %in% columns)
}

are_keys <- function(names) {
  !is.null(names) && !anyDuplicated(names) && all(nzchar(blank_if_na(names)))
}

blank_if_na <- function(names) replace(names, is.na(names), "")

#' @param have,names Character: the names in new points and in the sample.
#' @return Integer: the position in `have` of each of `names`.
#' @noRd
column_positions <- function(have, names, arg) {
  if (!are_keys(names) && are_columns_in_place(have, names)) {
    return(seq_along(have))
  }
  absent <- setdiff(names, have)
  if (length(absent) > 0) {
    abort_fermat("input", "{.arg {arg}} is missing columns of the fit:
      {list_values(absent)}.")
  }
  known <- which(have %in% names)
  if (identical(have[known], names)) {
    return(known)
  }
  repeated <- names[duplicated(names)]
  if (length(repeated) > 0) {
    abort_fermat("input", c(
      "The fit has several columns named {list_values(repeated)}, which cannot
       be told apart in {.arg {arg}}.",
      i = "Give the columns in the fit's order, or fit with unique names."
    ))
  }
  repeated <- intersect(names, have[duplicated(have)])
  if (length(repeated) > 0) {
    abort_fermat("input", "{.arg {arg}} has several columns named
      {list_values(repeated)}.")
  }
  match(names, have)
}

# Whether no name speaks against matching the columns by position.
# Names may differ, as between `cbind(x, 1)` and `cbind(z, 1)`, or after
# `data.frame()` has made them unique.
are_columns_in_place <- function(have, names) {
  if (length(have) != length(names)) {
    return(FALSE)
  }
  is_shared <- nzchar(have) & have %in% names
  is_kept <- !nzchar(have) | startsWith(have, names) |
    startsWith(have, make.names(names))
  !any(is_shared) || all(is_kept, have[is_shared] == names[is_shared])
}
