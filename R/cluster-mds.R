# K-means on the embedding, cut where one eigenvalue most exceeds the next. The
# search starts at n_clusters - 1 axes, which that many clusters may need.
cluster_mds <- function(fit, n_clusters, approximate, run) {
  n_axes <- min(n_clusters + 10, fit$n_points - 1)
  scaling <- scale_fit(fit, n_axes, approximate, run)
  variance <- colSums((scaling$points / scaling$map$unit)^2)
  axes <- seq_len(eigengap_dimension(variance, n_clusters - 1))
  points <- scaling$points[, axes, drop = FALSE]
  rows <- if (fit$n_points > 20000) {
    coarse_rows(fit, max(20000, n_clusters), run)$rows
  } else {
    distinct_rows(fit)
  }
  centers <- kmeans_centers(points[rows, , drop = FALSE], n_clusters, run)
  cluster <- nearest_center(points, centers)
  list(
    cluster = cluster, medoids = central_rows(points, cluster, n_clusters),
    approximate = scaling$approximate
  )
}

eigengap_dimension <- function(values, least) {
  n_positive <- sum(values > 0)
  least <- max(least, 1)
  if (n_positive < length(values) || n_positive <= least) {
    return(max(n_positive, 1))
  }
  sizes <- seq(least, n_positive - 1)
  sizes[which.max(values[sizes] / values[sizes + 1])]
}
