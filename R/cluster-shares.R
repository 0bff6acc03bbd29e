# How firmly a point belongs to each cluster: the cluster's share of the point's
# neighbours, weighed as the graph's links are. A row is its own neighbour.

#' @param nearest A list of the matrices `index`, of rows, and `weights`.
#' @param cluster An integer for each row.
#' @return A sparse matrix with a row for each point and a column for each
#'   cluster.
#' @noRd
cluster_shares <- function(nearest, cluster) {
  index <- nearest$index
  Matrix::sparseMatrix(
    c(row(index)), unname(cluster)[c(index)],
    x = c(nearest$weights), dims = c(nrow(index), max(cluster))
  )
}

# The lists that `weighted_neighbors()` would give to some of a graph's points.
own_neighbors <- function(graph, points) {
  kept <- seq_len(ncol(graph$index) - 1)
  index <- cbind(points, graph$index[points, kept, drop = FALSE])
  index[] <- first_rows(graph$fit)[c(index)]
  distance <- cbind(0, graph$distance[points, kept, drop = FALSE])
  list(index = index, weights = neighbor_weights(distance))
}

# Each row's share in its own cluster.
row_strength <- function(graph, cluster) {
  cluster <- unname(cluster)
  of_point <- cluster[first_rows(graph$fit)]
  strength <- by_row_blocks(graph$fit$n_points, function(points) {
    listed <- values_at(of_point, graph$index[points, , drop = FALSE])
    is_mixed <- rowSums(listed != of_point[points]) > 0
    if (!any(is_mixed)) {
      return(rep(1, length(points)))
    }
    nearest <- own_neighbors(graph, points[is_mixed])
    theirs <- values_at(cluster, nearest$index)
    shares <- rowSums(nearest$weights * (theirs == theirs[, 1]))
    replace(rep(1, length(points)), is_mixed, pmin(shares, 1))
  }, combine = c, size = 1e5)
  label_rows(strength[graph$fit$point_of_row], graph$fit$labels)
}
