# How well each cluster of a method without a tree comes back when the rows are
# resampled.

n_resamples <- 8

#' Each cluster's Jaccard index with its best match, averaged over resamples
#'
#' A resample has four fifths of each cluster, or less to keep to about `size`.
#'
#' @param cluster An integer for each row, with none left out.
#' @param size Number.
#' @param recluster Function of sorted rows, which gives their clusters.
#' @param ordered The rows, in the order in which to draw from them.
#' @noRd
cluster_stability <- function(cluster, size, recluster,
                              ordered = seq_along(cluster)) {
  n_clusters <- max(cluster)
  if (n_clusters == 1) {
    return(NA_real_)
  }
  members <- split(ordered, cluster[ordered])
  sizes <- lengths(members)
  least <- min(max(size %/% (2 * n_clusters), 2), 10)
  share <- pmax(sizes * size / length(cluster), least)
  counts <- ceiling(pmin(0.8 * sizes, share))
  with_fixed_seed(rowMeans(replicate(n_resamples, {
    rows <- sort(unlist(Map(draw, members, counts), use.names = FALSE))
    best_jaccard(cluster[rows], recluster(rows))
  })))
}

# For each cluster of `original`, its largest Jaccard index with one of `other`.
best_jaccard <- function(original, other) {
  shared <- Matrix::mat2triplet(Matrix::sparseMatrix(original, other, x = 1))
  either <- tabulate(original)[shared$i] + tabulate(other)[shared$j] - shared$x
  as.vector(tapply(shared$x / either, shared$i, max))
}

#' @param task As in `find_clusters()`.
#' @noRd
partition_stability <- function(fit, cluster, task, run) {
  task$approximate <- NULL
  task$n_starts <- 2
  cluster_stability(cluster, 300, function(rows) {
    find_clusters(sample_fit(fit, rows, run), task, run)$cluster
  }, order(fit$point_of_row))
}
