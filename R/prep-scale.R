# The step `scale`. Before `pcs` it only learns, and the projection applies it.

scale_step <- list(
  is_on = function(prep) prep$scale || !is.null(prep$pcs),
  learn = function(data, prep, job) column_moments(data$read()),
  apply = function(data, prep, job) {
    x <- data$read()
    if (!is.null(prep$pcs)) {
      return(x)
    }
    weights <- column_weights(prep)
    if (is_sparse(x)) {
      # Centring would fill the matrix, and changes no length.
      x@x <- x@x * rep(weights, diff(x@p))
    } else {
      x <- t((t(x) - prep$learned$center) * weights)
    }
    check_prepared(x, job$arg)
  }
)

#' What each centred column is multiplied by
#' @noRd
column_weights <- function(prep) {
  sd <- prep$learned$sd
  if (prep$scale) ifelse(sd > 0, 1 / sd, 0) else rep(1, length(sd))
}

check_prepared <- function(x, arg) {
  if (!cpp_survey(stored_values(x))$is_finite) {
    abort_fermat("range", "Preparing {.arg {arg}} overflows the range of a
      double.")
  }
  x
}

#' Each column's `center` and `sd`, which is exactly 0 for a constant one
#' @noRd
column_moments <- function(x) {
  n <- nrow(x)
  moments <- summarize_columns(x, 2, function(values, n_zeros) {
    ends <- c(min(values), max(values), if (n_zeros > 0) 0)
    if (all(ends == ends[1])) {
      return(c(ends[1], 0))
    }
    # In this unit the squares stay in range.
    unit <- 2^floor(log2(max(abs(ends))))
    values <- values / unit
    center <- sum(values) / n
    squares <- sum((values - center)^2) + n_zeros * center^2
    c(center, sqrt(squares / (n - 1))) * unit
  })
  list(center = moments[1, ], sd = moments[2, ])
}
