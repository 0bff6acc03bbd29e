# The links by which the tuning judges a partition. They join base neighbours,
# and not those of the learners' graph, so that no alpha changes them.

#' @param index An integer matrix of each point's neighbours.
#' @param weight A number for each entry of `index`, or one for all.
#' @param mass The number of rows at each point, which are linked to each other.
#' @noRd
link_matrix <- function(index, weight, mass) {
  each <- seq_len(nrow(index))
  from <- rep_len(each, length(index))
  to <- c(index)
  weight <- c(weight) * sqrt(as.double(mass[from]) * mass[to])
  Matrix::sparseMatrix(
    c(from, to, each), c(to, from, each),
    x = c(weight, weight, 2 * mass * pmin(mass - 1, ncol(index))),
    dims = rep(length(each), 2)
  )
}

#' Links to the 10 nearest points, which fade when they are long for their place
#'
#' @param neighbors A result of `base_neighbors()` for all points.
#' @param mass As in `link_matrix()`.
#' @noRd
fading_links <- function(neighbors, mass) {
  columns <- seq_len(min(10, ncol(neighbors$index)))
  index <- neighbors$index[, columns, drop = FALSE]
  distance <- neighbors$distance[, columns, drop = FALSE]
  scale <- distance[, ceiling(ncol(index) / 2)]
  stretch <- (distance / scale) * (distance / scale[c(index)])
  stretch[distance == 0] <- 0
  link_matrix(index, pmax(exp(-2 * stretch), 1e-100), mass)
}

# The share of each cluster's links that leave it, averaged. An empty cluster
# has the worst, 1.
normalized_cut <- function(links, cluster, n_clusters) {
  between <- links_between(links, cluster, n_clusters)
  volume <- Matrix::rowSums(between)
  Matrix::diag(between) <- 0
  mean(ifelse(volume > 0, Matrix::rowSums(between) / volume, 1))
}
