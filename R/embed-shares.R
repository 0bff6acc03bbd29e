# How much of the distances a classical scaling shows.

#' The shares of the axes, and of the negative eigenvalues
#'
#' All eigenvalues sum to the trace, so only the negative ones are needed. They
#' grow with the number of rows, and are scaled up from the sample's.
#'
#' @param scaling A result of `scale_fit()`.
#' @return A list of `explained` and `negative`.
#' @noRd
scaling_shares <- function(scaling) {
  products <- -scaling$sample^2 / 2
  products <- products - rowMeans(products)
  products <- sweep(products, 2, colMeans(products))
  values <- eigen(products, symmetric = TRUE, only.values = TRUE)$values
  negative <- -sum(values[values < -scaling_noise * values[1]]) *
    nrow(scaling$points) / length(values)
  shown <- colSums((scaling$points / scaling$map$unit)^2)
  positive <- max(scaling$trace + negative, sum(shown), .Machine$double.xmin)
  list(
    explained = shown / (positive + negative),
    negative = negative / (positive + negative)
  )
}

#' Say so if axes are 0 only because the usual distances are lost in rounding
#'
#' @param scaling A result of `scale_fit()`.
#' @noRd
inform_if_swamped <- function(scaling) {
  squares <- scaling$sample[scaling$sample > 0]^2
  if (isTRUE(stats::median(squares) < 100 * scaling_noise * scaling$trace)) {
    inform_fermat("precision", c(
      "Some axes are 0: the largest distances are so far above the others that
       those are lost in rounding.",
      i = "Remove the outliers, which are at the ends of the first axis, or use
           {.fn fermat_embed}."
    ))
  }
}

# Part of a `dist` of `n` rows, as a matrix of `rows` by `columns`.
dist_entries <- function(values, n, rows, columns) {
  low <- outer(as.double(rows), columns, pmin)
  high <- outer(rows, columns, pmax)
  at <- (low - 1) * (2 * n - low) / 2 + high - low
  ifelse(low < high, values[pmax(at, 1)], 0)
}
