# Which column of new points is which column of the sample. Throughout, `have`
# is the names in the new points and `names` those in the sample.

# The sample's columns of `x`, by name where both sides have names.
match_columns <- function(x, names, arg) {
  have <- if (length(dim(x)) == 2) colnames(x)
  if (is.null(names) || is.null(have) || identical(have, names)) {
    return(x)
  }
  at <- find_names(blank_if_na(have), blank_if_na(names), arg)
  select_columns(x, at)
}

# The position in `have` of each of `names`.
find_names <- function(have, names, arg) {
  # Blank or repeated names may differ for the same columns, as between
  # `cbind(x, 1)` and `cbind(z, 1)`, or once `data.frame()` has made them
  # unique. They go by position unless a name speaks against it.
  if (!are_keys(names) && length(have) == length(names)) {
    is_shared <- nzchar(have) & have %in% names
    is_kept <- !nzchar(have) | startsWith(have, names) |
      startsWith(have, make.names(names))
    if (!any(is_shared) || all(is_kept, have[is_shared] == names[is_shared])) {
      return(seq_along(have))
    }
  }
  check_has_columns(have, names, "the fit", arg)
  known <- which(have %in% names)
  if (identical(have[known], names)) {
    return(known)
  }
  if (anyDuplicated(names)) {
    abort_fermat("input", c(
      "The fit has several columns named
       {list_values(names[duplicated(names)])}, which cannot be told apart in
       {.arg {arg}}.",
      i = "Give the columns in the fit's order, or fit with unique names."
    ))
  }
  check_unique_columns(have, names, arg)
  match(names, have)
}

check_has_columns <- function(have, names, owner, arg) {
  if (!all(names %in% have)) {
    abort_fermat("input", "{.arg {arg}} is missing columns of {owner}:
      {list_values(setdiff(names, have))}.")
  }
}

check_unique_columns <- function(have, names, arg) {
  repeated <- intersect(names, have[duplicated(have)])
  if (length(repeated) > 0) {
    abort_fermat("input", "{.arg {arg}} has several columns named
      {list_values(repeated)}.")
  }
}

# Which of the sample's `width` columns are read from new rows: not those that
# the preparation leaves out, nor those that new counts lack.
used_columns <- function(have, names, width, prep) {
  if (is.null(have) || !are_keys(names)) {
    return(seq_len(width))
  }
  used <- prep$learned$kept %||% seq_len(width)
  is_there <- names[used] %in% have
  if (isTRUE(prep$counts) && any(is_there)) used[is_there] else used
}

# `width` columns of zeros, with those of `x` at the increasing positions `at`.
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

# The positions of the `columns` that `fermat_prep()` got as names or numbers.
find_columns <- function(columns, schema, arg) {
  known <- seq_len(schema$n_columns)
  if (is.character(columns)) known <- schema$columns
  if (!all(columns %in% known)) {
    abort_fermat("argument", "{.arg {arg}} of {.arg prep} has columns that
      {.arg x} lacks: {list_values(setdiff(columns, known))}.")
  }
  which(known %in% columns)
}

are_keys <- function(names) {
  !is.null(names) && !anyDuplicated(names) && all(nzchar(blank_if_na(names)))
}

blank_if_na <- function(names) replace(names, is.na(names), "")
