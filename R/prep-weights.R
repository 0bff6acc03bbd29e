# The automatic weights of coarse columns: factors, flags and short scales.
#
# At full weight such a column cuts every group into slices, one for each of its
# values. So it keeps only the share of its weight that the other columns
# confirm, by predicting it. Even with none, a change of value stays as long as
# the step to a near neighbour, so that labels can still follow it.

# As many as a rating scale has.
most_coarse_values <- 10

#' A weight for each input column
#'
#' @param at Integer: the coarse input columns.
#' @param trial A result of `run_steps()`, without weights or projection.
#' @param job As a step has it.
#' @noRd
coarse_weights <- function(at, trial, job) {
  x <- as.matrix(trial$data$read())
  sources <- column_sources(trial$prep$learned, job$schema)
  # Two levels are this far apart, as two rows typically are in a scaled column.
  level_gap <- sqrt(2)
  gaps <- vapply(at, function(j) {
    if (is_nominal(job$schema)[j]) level_gap else usual_gap(x[, sources == j])
  }, numeric(1))
  full <- pmin(1, level_gap / gaps)
  weights <- replace(rep(1, job$schema$n_columns), at, full)
  # Among so many columns, none can cut by itself.
  if (ncol(x) > min(200, nrow(x) / 2)) {
    return(signif(weights, 2))
  }
  covariance <- stats::cov(x)
  shares <- vapply(at, function(j) {
    explained_share(covariance, sources == j, nrow(x))
  }, numeric(1))
  # Neighbours are sought among the columns that bear on any other.
  weights[at] <- full * (shares > 0)
  weighted <- x * rep(weights[sources], each = nrow(x))
  least <- neighbor_radius(weighted, 3L, job$run) / gaps
  weights[at] <- pmin(full, pmax(full * sqrt(shares), least))
  signif(weights, 2)
}

#' The share of some columns' variance that a regression on the others explains
#' beyond chance, which is the mean share of noise and three of its deviations
#'
#' @param covariance A matrix.
#' @param is_own Logical: a value for each column.
#' @param n Integer: the number of rows.
#' @noRd
explained_share <- function(covariance, is_own, n) {
  if (all(is_own)) {
    return(0)
  }
  others <- qr(covariance[!is_own, !is_own, drop = FALSE])
  cross <- covariance[!is_own, is_own, drop = FALSE]
  explained <- sum(qr.coef(others, cross) * cross, na.rm = TRUE)
  chance <- min(0.99, (others$rank + 3 * sqrt(2 * others$rank)) / n)
  max(0, (explained / sum(diag(covariance)[is_own]) - chance) / (1 - chance))
}
