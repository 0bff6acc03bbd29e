# Counts, places and values as the words of a message.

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
