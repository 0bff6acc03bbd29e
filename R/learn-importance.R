#' Each input column's share of how the learned kernel fit varies
#'
#' That is the mean square of the fit's slope along the column, times the
#' column's variance, both as prepared. A factor has the sum of its levels.
#'
#' @param chart,charted A chart of the fit, and its `charted_space()`.
#' @param products `NULL`, or those of `fit_metric()`.
#' @return Named numbers, the largest first, or `NULL` without columns to rank.
#' @noRd
column_importance <- function(fit, chart, charted, products) {
  if (is.null(products) || fit$space$kind == "table") {
    return(NULL)
  }
  at <- spread(seq_len(fit$n_points), max(2e7 %/% fit$space$n_columns, 100))
  points <- charted$values[, at, drop = FALSE]
  some <- replace(fit, "space", list(select_points(fit$space, at)))
  some$schema$coding <- NULL
  values <- column_values(some, seq_len(fit$space$n_columns))
  values <- scale(values, scale = FALSE)
  values[is.na(values)] <- 0
  variances <- colMeans(values^2)
  # How the chart's coordinates move with each column.
  axes <- diag(nrow(points))
  if (length(chart) > 0) {
    axes <- t(qr.coef(qr(scale(t(points), scale = FALSE)), values))
    axes[is.na(axes)] <- 0
  }
  learned <- fit$prep$learned
  if (!is.null(fit$prep$pcs)) {
    axes <- learned$rotation %*% axes
    variances <- (learned$sd * column_weights(fit$prep))^2
  }
  parts <- pmax(rowSums((axes %*% products) * axes), 0) * variances
  if (!isTRUE(sum(parts) > 0 && sum(parts) < Inf)) {
    return(NULL)
  }
  shares <- rowsum(parts / sum(parts), column_sources(learned, fit$schema))
  names <- user_names(fit$schema)[as.integer(rownames(shares))]
  sort(stats::setNames(c(shares), names), decreasing = TRUE)
}
