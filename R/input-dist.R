# Distances that the user has measured, and what is mistaken for them.

is_valid_dist <- function(x) {
  n <- attr(x, "Size")
  is_number(n) && all(
    typeof(x) %in% c("double", "integer", "logical"),
    n >= 0, n == round(n), length(x) == n * (n - 1) / 2,
    length(attr(x, "Labels")) %in% c(0, n)
  )
}

#' Set to 0 the negative lengths that are only rounding noise
#'
#' Noise is what `all.equal()` would overlook in a typical length, which one
#' outlier does not change, or else the last digits of the longest.
#'
#' @param lengths Finite doubles.
#' @noRd
without_noise <- function(lengths) {
  positive <- lengths[lengths > 0]
  if (length(positive) == 0) {
    return(lengths)
  }
  noise <- max(1.5e-8 * stats::median(positive), 1e-14 * max(positive))
  replace(lengths, lengths < 0 & lengths >= -noise, 0)
}

# proxy's similarities have the shape, and even the class, of distances.
check_not_similarity <- function(x, arg) {
  if (inherits(x, c("simil", "crosssimil", "pairsimil"))) {
    abort_fermat("input", c(
      "{.arg {arg}} holds similarities, which grow as distances shrink.",
      i = "Measure distances with {.fn proxy::dist}, or convert a {.cls simil}
           with {.fn proxy::as.dist}."
    ))
  }
  if (isS4(x) && inherits(x, c("Graph", "Neighbor"))) {
    abort_fermat("input", c(
      "{.arg {arg}} is a graph of Seurat's, and has no coordinates.",
      i = "Pass the Seurat object. A {.cls Neighbor} can be its
           {.arg neighbors}."
    ))
  }
}

#' Point out a matrix of distances, even if it was rounded or iterated
#'
#' @param x A matrix or `dgCMatrix`.
#' @noRd
note_if_distance_matrix <- function(x) {
  if (nrow(x) != ncol(x) || nrow(x) == 1) {
    return(invisible())
  }
  largest <- function(x) cpp_survey(stored_values(x))$largest
  noise <- 1e-4 * largest(x)
  is_like_distances <- is.finite(noise) &&
    isTRUE(all(abs(Matrix::diag(x)) <= noise)) &&
    largest(x - Matrix::t(x)) <= noise
  if (is_like_distances) {
    inform_fermat("square", c(
      "{.arg x} is square and symmetric with a zero diagonal, and its rows are
       taken as coordinates.",
      i = "If it holds distances, pass it through {.fn as.dist}."
    ))
  }
}
