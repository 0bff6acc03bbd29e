# Where in the user's data a bad value stands.

#' @param x A matrix or `dgCMatrix`.
#' @noRd
check_finite <- function(x, arg) {
  if (!cpp_survey(stored_values(x))$is_finite) {
    abort_at_entry(x, function(v) !is.finite(v), "finite", arg)
  }
}

#' @param x A `dist`.
#' @param is_bad Logical: a value for each entry.
#' @noRd
abort_at_pair <- function(x, is_bad, arg) {
  abort_fermat("input", c(
    "{.arg {arg}} has {describe_first_pair(x, is_bad)}.",
    i = "A distance cannot be missing, negative or infinite."
  ))
}

#' Such as `NA between row 1 and row 3`
#'
#' @param x A `dist`.
#' @param is_bad Logical: a value for each entry.
#' @noRd
describe_first_pair <- function(x, is_bad) {
  at <- which.max(is_bad)
  before <- c(0, cumsum(as.double(seq(attr(x, "Size") - 1, 1))))
  i <- findInterval(at - 1, before)
  labels <- as.vector(attr(x, "Labels"))
  paste(
    format(.subset2(x, at)), "between", position("row", i, labels), "and",
    position("row", at - before[i] + i, labels)
  )
}

#' Name the first row, and in it the first column, that has a bad value
#'
#' @param x A matrix or `dgCMatrix`.
#' @param is_bad Function of a numeric vector.
#' @param expected String: what values must be.
#' @param advice `NULL`, or a string: a cli template that may use `arg`.
#' @noRd
abort_at_entry <- function(x, is_bad, expected, arg, advice = NULL) {
  at <- which(is_bad(stored_values(x))) # nolint: object_usage_linter.
  abort_fermat("input", c(
    "{.arg {arg}} has {describe_first_entry(x, at)}.",
    i = "Every value must be {expected}, and {length(at)} {?is/are} not.",
    i = advice
  ))
}

#' Such as `NA in row 3, column 2`
#'
#' @param x A matrix or `dgCMatrix`.
#' @param at Increasing positions among the stored values.
#' @noRd
describe_first_entry <- function(x, at) {
  cells <- if (is_sparse(x)) {
    cbind(x@i[at] + 1L, findInterval(at - 1, x@p))
  } else {
    arrayInd(at, dim(x))
  }
  first <- cells[which.min(cells[, 1]), ]
  paste0(
    format(x[first[1], first[2]]), " in ",
    position("row", first[1], rownames(x)), ", ",
    position("column", first[2], colnames(x))
  )
}
