# Coordinates for the cells of a space that has none (`search/chart.h`).

n_pivots <- 128
most_chart_columns <- 32

#' A linear map from a point's lengths to some pivots to its coordinates
#'
#' It is the classical scaling of the lengths' square roots. Those of Manhattan,
#' Jaccard and complete Gower lengths are Euclidean, so the map is a projection,
#' and near points stay near. Where that fails, the search takes more cells.
#'
#' @param space A space of at least 2 points that is not a table.
#' @return A list of the `pivots`, counted from 0, and a matrix of `weights`
#'   with a row for each.
#' @noRd
pivot_chart <- function(space, run) {
  pivots <- spread(seq_len(space$n_points), n_pivots)
  lengths <- lengths_to(select_points(space, pivots), seq_along(pivots), run)
  means <- rowMeans(lengths)
  axes <- eigen(outer(means, means, `+`) - mean(means) - lengths, TRUE)
  values <- pmax(axes$values, .Machine$double.xmin)
  count <- min(max(sum(values > 1e-9 * values[1]), 1), most_chart_columns)
  kept <- seq_len(count)
  list(
    pivots = pivots - 1L,
    weights = t(t(axes$vectors[, kept, drop = FALSE]) / sqrt(values[kept]))
  )
}
