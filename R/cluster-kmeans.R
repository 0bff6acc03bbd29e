# The methods "mds" and "spectral": k-means on an embedding.

cluster_mds <- function(fit, task, run) {
  n_clusters <- task$n_clusters
  n_axes <- min(n_clusters + 10, fit$n_points - 1)
  scaling <- scale_fit(fit, n_axes, task$approximate, run)
  variance <- colSums((scaling$points / scaling$map$unit)^2)
  # That many clusters may need `n_clusters - 1` axes.
  axes <- seq_len(eigengap_dimension(variance, n_clusters - 1))
  rows <- if (fit$n_points > 20000) {
    coarse_rows(fit, max(20000, n_clusters), run)$rows
  } else {
    distinct_rows(fit)
  }
  points <- scaling$points[, axes, drop = FALSE]
  centers <- kmeans_centers(points[rows, , drop = FALSE], n_clusters, run)
  c(clusters_around(points, centers), approximate = scaling$approximate)
}

# The dimension, from `least` on, whose eigenvalue most exceeds the next.
eigengap_dimension <- function(values, least) {
  n_positive <- sum(values > 0)
  least <- max(least, 1)
  if (n_positive < length(values) || n_positive <= least) {
    return(max(n_positive, 1))
  }
  sizes <- seq(least, n_positive - 1)
  sizes[which.max(values[sizes] / values[sizes + 1])]
}

spectral_exact_rows <- 20000

# Ng, Jordan and Weiss (2002). The approximate route clusters the centres of
# supernodes, and every other row joins the one nearest in the whole graph.
cluster_spectral <- function(fit, task, run) {
  n_clusters <- task$n_clusters
  approximate <- task$approximate %||% (fit$n > spectral_exact_rows)
  rows <- distinct_rows(fit)
  if (approximate) {
    rows <- coarse_rows(fit, max(5000, 20 * n_clusters), run)$rows
  }
  # Fewer than a cluster of average size holds, or every cluster would be cut.
  n_neighbors <- as.integer(max(1, min(15, length(rows) %/% n_clusters - 1)))
  neighbors <- nearest_rows(sample_fit(fit, rows, run), n_neighbors, run)
  embedding <- spectral_embedding(neighbors, n_clusters)
  anchors <- rows[embedding$rows]
  centers <- kmeans_centers(embedding$points, n_clusters, run)
  found <- clusters_around(embedding$points, centers)
  anchor_of_row <- match(fit$point_of_row, fit$point_of_row[anchors])
  if (anyNA(anchor_of_row)) anchor_of_row <- nearest_of(fit, anchors, run)
  list(
    cluster = found$cluster[anchor_of_row], medoids = anchors[found$medoids],
    approximate = approximate
  )
}

# The leading eigenvectors with rows scaled to length 1, and the `rows` they
# cover. Each component repeats the eigenvalue 1, which Lanczos' method misses,
# so those vectors are written down and the solver looks only for the rest. Of
# more components than clusters, the largest are kept.
spectral_embedding <- function(neighbors, n_clusters) {
  component <- call_core(cpp_neighbor_components(neighbors$index))
  kept <- utils::head(order(-tabulate(component)), n_clusters)
  rows <- which(component %in% kept)
  vectors <- outer(component[rows], kept, "==") + 0
  if (length(kept) < n_clusters) {
    affinity <- local_affinity(neighbors)
    root_degree <- sqrt(Matrix::rowSums(affinity))
    known <- vectors * root_degree
    known <- sweep(known, 2, sqrt(colSums(known^2)), "/")
    # The shift by 1 keeps the wanted eigenvalues clear of 0, near which the
    # solver's relative tolerance cannot be met.
    multiply <- function(v) {
      as.vector(affinity %*% (v / root_degree)) / root_degree + v -
        3 * drop(known %*% crossprod(known, v))
    }
    rest <- top_eigen(multiply, length(rows), n_clusters - length(kept), 1e-7)
    vectors <- cbind(known, rest$vectors)
  }
  list(points = vectors / sqrt(rowSums(vectors^2)), rows = rows)
}

# The floor keeps a few outliers from forming what is numerically a component.
local_affinity <- function(neighbors) {
  squares <- local_squares(neighbors, min(10, ncol(neighbors$index)))
  link_matrix(neighbors$index, pmax(exp(-squares), 0.01))
}

# d^2 / (s_i s_j) between neighbours i and j, where s is a point's distance to
# its neighbour of that `rank` (Zelnik-Manor and Perona 2004).
local_squares <- function(neighbors, rank) {
  distance <- neighbors$distance
  scale <- distance[, rank]
  squares <- (distance / scale) * (distance / scale[c(neighbors$index)])
  replace(squares, distance == 0, 0)
}

# A symmetric matrix with a `weight` for each entry of the lists `index`, or one
# for all. The `mass` rows at a point are also linked to each other.
link_matrix <- function(index, weight, mass = rep(1, nrow(index))) {
  each <- seq_len(nrow(index))
  from <- c(row(index))
  to <- c(index)
  weight <- c(weight) * sqrt(as.double(mass[from]) * mass[to])
  Matrix::sparseMatrix(
    c(from, to, each), c(to, from, each),
    x = c(weight, weight, 2 * mass * pmin(mass - 1, ncol(index)))
  )
}

# Lloyd's algorithm, from centres that FasterPAM picks under the squared
# distance: random starts rarely place dozens of centres well. Here and below,
# points are divided by a `unit` so that their squares stay in range.
kmeans_centers <- function(points, n_clusters, run) {
  unit <- max(abs(points), .Machine$double.xmin)
  points <- points / unit
  seeds <- draw(seq_len(nrow(points)), max(1000, n_clusters))
  costs <- stats::dist(points[seeds, , drop = FALSE])^2
  starts <- random_starts(seq_along(seeds), n_clusters)
  best <- call_core(cpp_kmedoids(costs, matrix(1, length(seeds)), starts, run))
  centers <- points[seeds[best[[1]]], , drop = FALSE]
  cluster <- nearest_center(points, centers)
  for (round in seq_len(50)) {
    sizes <- tabulate(cluster, n_clusters)
    centers[sizes > 0, ] <- rowsum(points, cluster) / sizes[sizes > 0]
    previous <- cluster
    cluster <- nearest_center(points, centers)
    if (identical(cluster, previous)) break
  }
  unname(centers) * unit
}

nearest_center <- function(points, centers) {
  unit <- max(abs(range(points)), abs(centers), .Machine$double.xmin)
  centers <- centers / unit
  offsets <- rowSums(centers^2) / 2
  by_row_blocks(nrow(points), function(rows) {
    closeness <- tcrossprod(points[rows, , drop = FALSE] / unit, centers)
    max.col(closeness - rep(offsets, each = length(rows)), "first")
  }, combine = c)
}

# Each row's `cluster`, and as `medoids` the row nearest to the mean of each
# cluster, or `NA` for an empty one.
clusters_around <- function(points, centers) {
  cluster <- nearest_center(points, centers)
  members <- split(seq_along(cluster), factor(cluster, seq_len(nrow(centers))))
  unit <- max(abs(range(points)), .Machine$double.xmin)
  list(cluster = cluster, medoids = vapply(members, function(rows) {
    own <- t(points[rows, , drop = FALSE]) / unit
    rows[which.min(colSums((own - rowMeans(own))^2))][1]
  }, integer(1), USE.NAMES = FALSE))
}
