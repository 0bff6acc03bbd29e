# Leading eigenvectors of a symmetric matrix that is known by its products.
#
# One run of the Lanczos method is not enough. It finds one copy of a repeated
# eigenvalue, and no digit of those far below the largest, which one outlier can
# make huge. So each round keeps what it resolved well, and the next searches
# the rest of the space from another start, in that part's own scale.

# The `count` largest `values`, decreasing, and their `vectors`, of the n by n
# matrix that `multiply` applies to a vector. `tolerance` bounds each residual,
# relative to its round's scale.
top_eigen <- function(multiply, n, count, tolerance) {
  if (n <= 4 * lanczos_size(count)) {
    full <- eigen(matrix(apply(diag(n), 2, multiply), n), symmetric = TRUE)
    return(leading_pairs(full$values, full$vectors, count))
  }
  found <- list(values = numeric(), vectors = matrix(0, n, 0))
  noise <- 0
  repeat {
    rest <- remaining_operator(multiply, found$vectors, noise)
    # Products round by this much, whatever is taken out of them afterwards.
    noise <- max(noise, 100 * .Machine$double.eps * rest$scale)
    wanted <- count - length(found$values)
    if (wanted <= 0) {
      # Stop unless a rough search, which can only underestimate, finds more.
      largest <- lanczos(rest, 1, max(1e-4, noise / rest$scale))$values
      if (largest <= found$values[count] + 1e-6 * rest$scale + 100 * noise) {
        return(leading_pairs(found$values, found$vectors, count))
      }
    }
    more <- lanczos(rest, max(wanted, 1), max(tolerance, noise / rest$scale))
    is_resolved <- more$values >= 1e-4 * rest$scale
    if (!is_resolved[1]) is_resolved[] <- TRUE
    found <- leading_pairs(
      c(found$values, more$values[is_resolved]),
      cbind(found$vectors, more$vectors[, is_resolved])
    )
  }
}

lanczos_size <- function(count) max(2 * count + 1, 30)

leading_pairs <- function(values, vectors, count = length(values)) {
  kept <- order(values, decreasing = TRUE)[seq_len(count)]
  list(values = values[kept], vectors = vectors[, kept, drop = FALSE])
}

# The matrix outside the span of `known`, applied in its own `scale` and shifted
# by 1. The shift lets an eigenvalue of 0 meet a relative tolerance, and sets it
# above the known directions.
remaining_operator <- function(multiply, known, noise) {
  outside <- function(v) drop(v - known %*% crossprod(known, v))
  # Irregular, and no draw from the user's random numbers.
  start <- outside(sin(seq_len(nrow(known))^2 * sqrt(ncol(known) + 2)))
  v <- start
  for (i in 1:4) {
    v <- outside(multiply(v / max(sqrt(sum(v^2)), .Machine$double.xmin)))
  }
  scale <- max(sqrt(sum(v^2)), 100 * noise, .Machine$double.xmin)
  list(scale = scale, start = start, multiply = function(v) {
    v <- outside(v)
    outside(multiply(v)) / scale + v
  })
}

lanczos <- function(operator, count, tolerance) {
  n <- length(operator$start)
  # RSpectra fails if it starts on an eigenvector, as it must when all
  # eigenvalues tie. One more dimension, of eigenvalue 0, rules that out.
  multiply <- function(v, args) c(operator$multiply(v[-(n + 1)]), 0)
  start <- c(operator$start, sqrt(mean(operator$start^2)))
  # It warns of vectors that did not converge, and leaves them out.
  found <- suppressWarnings(RSpectra::eigs_sym(
    multiply, count,
    which = "LA", n = n + 1,
    opts = list(ncv = lanczos_size(count), tol = tolerance, initvec = start)
  ))
  if (length(found$values) < count) {
    abort_fermat("range", c(
      "Only {length(found$values)} of {count} eigenvectors converged.",
      i = "Ask for fewer, or try another {.arg alpha} or
           {.code approximate = TRUE}."
    ))
  }
  list(
    values = (found$values - 1) * operator$scale,
    vectors = found$vectors[-(n + 1), , drop = FALSE]
  )
}

# An eigenvector has no sign of its own: makes its largest entry positive.
fix_signs <- function(vectors) {
  largest <- cbind(max.col(t(abs(vectors)), "first"), seq_len(ncol(vectors)))
  sweep(vectors, 2, sign(vectors[largest]), "*")
}
