# Counts, values and the places of bad values, as the words of a message.

# A short description of any value, for a message.
describe <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (!is.atomic(x) || is.object(x)) {
    paste0("an object of class <", class(x)[1], ">")
  } else if (is.array(x)) {
    paste("a", paste(dim(x), collapse = " by "), mode(x), class(x)[1])
  } else if (length(x) != 1) {
    paste("a", mode(x), "vector of length", length(x))
  } else if (is.character(x)) {
    encodeString(x, quote = "\"")
  } else {
    format(x, digits = 15)
  }
}

format_count <- function(n) {
  formatC(n, format = "f", digits = 0, big.mark = ",", decimal.mark = ".")
}

count_of <- function(n, noun) {
  paste0(format_count(n), " ", noun, if (n != 1) "s")
}

# The first few different values, as one string.
list_values <- function(values) {
  values <- unique(as.vector(values))
  shown <- toString(vapply(utils::head(values, 5), describe, character(1)))
  hidden <- length(values) - 5
  if (hidden > 0) paste(shown, "and", format_count(hidden), "more") else shown
}

# Such as `row 3` or `column 2 ("width")`.
position <- function(noun, i, names = NULL) {
  name <- if (!is.null(names)) paste0(" (", describe(names[[i]]), ")")
  paste0(noun, " ", format(i, scientific = FALSE), name)
}

# Refuses a matrix or `dgCMatrix` with a missing or infinite entry.
check_finite <- function(x, arg) {
  if (!cpp_survey(stored_values(x))$is_finite) {
    abort_at_entry(x, function(v) !is.finite(v), "finite", arg)
  }
}

# Names the first entry of `x` that the function `is_bad` marks. `expected` says
# what values must be, and `advice` is a cli template that may use `arg`.
abort_at_entry <- function(x, is_bad, expected, arg, advice = NULL) {
  at <- which(is_bad(stored_values(x))) # nolint: object_usage_linter.
  abort_fermat("input", c(
    "{.arg {arg}} has {describe_first_entry(x, at)}.",
    i = "Every value must be {expected}, and {length(at)} {?is/are} not.",
    i = advice
  ))
}

# Such as `NA in row 3, column 2`, for the first row that has any of the stored
# values at the increasing positions `at`.
describe_first_entry <- function(x, at) {
  entries <- if (is_sparse(x)) {
    cbind(x@i[at] + 1L, findInterval(at - 1, x@p))
  } else {
    arrayInd(at, dim(x))
  }
  first <- entries[which.min(entries[, 1]), ]
  paste0(
    format(x[first[1], first[2]]), " in ",
    position("row", first[1], rownames(x)), ", ",
    position("column", first[2], colnames(x))
  )
}

# Names the first entry of a `dist` at which the logical `is_bad` holds.
abort_at_pair <- function(x, is_bad, arg) {
  at <- which.max(is_bad)
  before <- c(0, cumsum(as.double(seq(attr(x, "Size") - 1, 1))))
  i <- findInterval(at - 1, before)
  rows <- c(i, at - before[i] + i)
  rows <- lapply(rows, position, noun = "row", as.vector(attr(x, "Labels")))
  abort_fermat("input", c(
    "{.arg {arg}} has {format(.subset2(x, at))} between {rows[[1]]} and
     {rows[[2]]}.",
    i = "A distance cannot be missing, negative or infinite."
  ))
}
