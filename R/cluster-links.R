# Graphs of links between neighbouring points, as symmetric sparse matrices, and
# what they say about a partition of the points.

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

#' How many Fermat neighbours a row is linked to
#' @noRd
link_count <- function(fit) {
  as.integer(min(max(round(sqrt(fit$n) / 2), 5), 14, fit$n - 1))
}

#' Three times as many Fermat neighbours as `link_count()`, to choose from
#' @noRd
link_candidates <- function(fit, run) {
  nearest_rows(fit, min(3L * link_count(fit), fit$n - 1L), run)
}

#' Links between Fermat neighbours, without the pull of hubs
#'
#' In many dimensions a few central points are near to everything, and tie all
#' clusters together. So the candidates are ranked by their distance in units of
#' their own spacing. A link weighs one over its rank.
#'
#' @param fit A fit or an exact draft.
#' @param mass As in `link_matrix()`.
#' @param run A result of `run_options()`.
#' @param nearest A result of `link_candidates()`.
#' @noRd
hubless_links <- function(fit, mass, run, nearest = link_candidates(fit, run)) {
  distance <- nearest$distance
  first_ten <- seq_len(min(10, ncol(distance)))
  spacing <- rowMeans(distance[, first_ten, drop = FALSE])
  ranked <- order(row(distance), distance / spacing[c(nearest$index)])
  index <- matrix(nearest$index[ranked], fit$n, byrow = TRUE)
  index <- index[, seq_len(link_count(fit)), drop = FALSE]
  link_matrix(index, 1 / col(index), mass)
}

#' The `volume` of each cluster's links, and the part of it that is `cut`
#' @noRd
cluster_cuts <- function(links, cluster, n_clusters = max(cluster)) {
  between <- links_between(links, cluster, n_clusters)
  volume <- Matrix::rowSums(between)
  Matrix::diag(between) <- 0
  list(volume = volume, cut = Matrix::rowSums(between))
}

#' The share of each cluster's links that leave it. An empty one has the worst,
#' 1.
#' @noRd
leaks <- function(links, cluster, n_clusters) {
  cuts <- cluster_cuts(links, cluster, n_clusters)
  ifelse(cuts$volume > 0, cuts$cut / cuts$volume, 1)
}

normalized_cut <- function(links, cluster, n_clusters) {
  mean(leaks(links, cluster, n_clusters))
}

#' One minus the modularity, at a resolution of one half
#'
#' Unlike the normalised cut, it forgives a cluster for having fewer points than
#' a point has neighbours. Its second term keeps all from being one cluster.
#' @noRd
modularity_loss <- function(links, cluster, n_clusters) {
  cuts <- cluster_cuts(links, cluster, n_clusters)
  total <- sum(cuts$volume)
  sum(cuts$cut) / total + sum((cuts$volume / total)^2) / 2
}

#' Merge pieces, the two most linked first, until `n_clusters` are left
#'
#' Links count against the geometric mean of the two volumes, so the halves of a
#' large cluster join before a small cluster joins its neighbour.
#'
#' @param piece An integer for each point, with none left out.
#' @param links A result of `link_matrix()`.
#' @noRd
merge_pieces <- function(piece, links, n_clusters) {
  between <- as.matrix(links_between(links, piece))
  volume <- rowSums(between)
  diag(between) <- -Inf
  cluster <- seq_along(volume)
  affinity <- between / sqrt(outer(volume, volume))
  for (step in seq_len(length(volume) - n_clusters)) {
    pair <- arrayInd(which.max(affinity), dim(affinity))
    kept <- min(pair)
    gone <- max(pair)
    cluster[cluster == gone] <- kept
    volume[kept] <- sum(volume[pair])
    joined <- between[, kept] + between[, gone]
    between[, kept] <- between[kept, ] <- joined
    affinity[, kept] <- affinity[kept, ] <- joined / sqrt(volume * volume[kept])
    between[gone, ] <- affinity[, gone] <- affinity[gone, ] <- -Inf
  }
  match(cluster, unique(cluster))[piece]
}

#' Move points to the cluster that three steps along the links lead to
#'
#' This is kernel k-means, so a large cluster does not swallow a small one. It
#' stops before it would empty a cluster.
#'
#' @param cluster An integer for each point, with none left out.
#' @param links A result of `link_matrix()`.
#' @noRd
polish_clusters <- function(cluster, links) {
  n <- length(cluster)
  n_clusters <- max(cluster)
  degree <- Matrix::rowSums(links)
  for (round in seq_len(10)) {
    reach <- Matrix::sparseMatrix(seq_len(n), cluster, x = 1)
    for (step in 1:3) reach <- links %*% reach / degree
    reach <- Matrix::mat2triplet(reach)
    volume <- c(rowsum(degree, cluster))
    is_own <- reach$j == cluster[reach$i]
    kept <- c(rowsum((reach$x * degree[reach$i])[is_own], reach$j[is_own]))
    if (length(kept) < n_clusters) break
    closeness <- (2 * reach$x - (kept / volume)[reach$j]) / volume[reach$j]
    ranked <- order(closeness)
    moved <- replace(cluster, reach$i[ranked], reach$j[ranked])
    empties <- any(tabulate(moved, n_clusters) == 0)
    if (empties || identical(moved, cluster)) break
    cluster <- moved
  }
  cluster
}
