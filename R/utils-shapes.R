# Tests of the shape of an object's fields.

# The name of the first argument that is not `TRUE`; later ones may rely on it.
first_failure <- function(...) {
  for (i in seq_len(...length())) {
    if (!isTRUE(...elt(i))) {
      return(...names()[i])
    }
  }
}

# Whether `x` is `size` integers from `min` to `max`.
are_integers <- function(x, size, min, max = .Machine$integer.max) {
  is.integer(x) && length(x) == size && !anyNA(x) &&
    (size == 0 || min(x) >= min && max(x) <= max)
}

# Whether `x` is `size` finite doubles, which may have to be lengths.
are_doubles <- function(x, size = length(x), lengths = FALSE) {
  if (!is.double(x) || length(x) != size) {
    return(FALSE)
  }
  survey <- cpp_survey(x)
  survey$is_finite && !(lengths && survey$has_negative)
}

are_names <- function(x, size) {
  is.null(x) || is.character(x) && length(x) == size
}

# Whether `x` is one or more whole numbers from 1 to `n`.
are_indices <- function(x, n) {
  length(x) > 0 && length(n) == 1 && rlang::is_integerish(x, finite = TRUE) &&
    all(x >= 1 & x <= n)
}

# Whether `x` is a finite vector or matrix with `n` rows.
has_finite_rows <- function(x, n) {
  is.numeric(x) && isTRUE(NROW(x) == n) && all(is.finite(x))
}
