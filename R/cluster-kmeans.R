# K-means on an embedding, for the spectral and MDS clusterings.

# Lloyd's iterations, from centres that FasterPAM picks under the
# squared distance: random starts rarely place dozens of centres well.
kmeans_centers <- function(points, n_clusters, run) {
  unit <- max(abs(points), .Machine$double.xmin)
  points <- points / unit
  seeds <- points[draw(seq_len(nrow(points)), max(1000, n_clusters)), ,
                  drop = FALSE]
  centers <- seeds[call_core(cpp_kmedoids(
    stats::dist(seeds)^2, matrix(1, nrow(seeds)),
    random_starts(seq_len(nrow(seeds)), n_clusters), run
  ))[[1]], , drop = FALSE]
  cluster <- nearest_center(points, centers)
  for (iteration in seq_len(50)) {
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

# The row nearest to the mean of each cluster, or NA for an empty cluster.
central_rows <- function(points, cluster, n_clusters) {
  members <- split(seq_along(cluster), factor(cluster, seq_len(n_clusters)))
  unit <- max(abs(range(points)), .Machine$double.xmin)
  vapply(members, function(rows) {
    own <- t(points[rows, , drop = FALSE]) / unit
    rows[which.min(colSums((own - rowMeans(own))^2))][1]
  }, integer(1), USE.NAMES = FALSE)
}
