# K-medoids on the rooted distance: on the whole `dist`, or on cells.

kmedoids_exact_rows <- 10000

# The weightings that `weights = "auto"` tries, and then the classical one.
robust_weights <- c("trimmed", "density")
kmedoids_weights <- c(robust_weights, "equal")

# A clustering for each of `task$weights`. Besides the fields that
# find_clusters() describes, `task` may bring each row's `$spacing` and the
# number of starts, `$n_starts`.
cluster_kmedoids <- function(fit, task, run) {
  approximate <- task$approximate %||%
    (fit$n > kmedoids_exact_rows || !fits_in_memory(8 * choose(fit$n, 2)))
  find_medoids <- if (approximate) cell_medoids else exact_medoids
  Map(function(medoids, weights) {
    medoids <- sort(medoids)
    nearest <- nearest_rows(fit, 1L, run, among = medoids)
    cluster <- match(nearest$index, medoids)
    # A `dist` can put distinct points at distance 0, and so tie two medoids.
    cluster[medoids] <- seq_along(medoids)
    list(
      cluster = cluster, medoids = medoids, cost = mean(nearest$distance),
      weights = weights, approximate = approximate
    )
  }, find_medoids(fit, task, run), task$weights)
}

# Both robust weightings keep outliers from winning a medoid: one ignores the
# sparsest rows, and the other counts each row's cost in its own spacing, with a
# floor so that a clump of near-duplicates cannot outweigh the rest.
row_weights <- function(fit, rows, task, run) {
  if (identical(task$weights, "equal")) {
    return(matrix(1, length(rows)))
  }
  spacing <- task$spacing[rows] %||% row_spacing(fit, rows, run)
  vapply(task$weights, function(weights) {
    switch(weights,
      equal = rep(1, length(rows)),
      trimmed = spacing <= stats::quantile(spacing, 0.9, type = 1),
      density = density_weights(spacing)
    )
  }, numeric(length(rows)))
}

density_weights <- function(spacing) {
  if (!any(spacing > 0)) {
    return(rep(1, length(spacing)))
  }
  least <- stats::median(spacing[spacing > 0]) / 4
  least / pmax(spacing, least)
}

row_spacing <- function(fit, rows, run) {
  points <- fit$point_of_row[rows]
  mass <- point_masses(fit)
  point_spacing(reference_neighbors(fit, run, points), mass[points], mass)
}

#' The base distance from some points to their tenth nearest row
#'
#' Repeats count, the points' own too: a repeated row is a dense place.
#'
#' @param neighbors A result of `base_neighbors()`.
#' @param own,mass The number of rows at those points, and at every point.
#' @noRd
point_spacing <- function(neighbors, own, mass) {
  spacing <- numeric(length(own))
  seen <- own - 1
  for (j in seq_len(min(10, ncol(neighbors$index)))) {
    spacing[seen < 10] <- neighbors$distance[seen < 10, j]
    seen <- seen + mass[neighbors$index[, j]]
  }
  spacing
}

exact_medoids <- function(fit, task, run) {
  weights <- row_weights(fit, seq_len(fit$n), task, run)
  starts <- random_starts(distinct_rows(fit), task$n_clusters, task$n_starts)
  call_core(cpp_kmedoids(rooted_dist(fit, run), weights, starts, run))
}

# Swaps among the centres of large cells, priced on those of small ones with
# distances through the whole graph. While the small cells hold few rows, a
# second round offers those nearest to each medoid.
cell_medoids <- function(fit, task, run) {
  n_clusters <- task$n_clusters
  # Each candidate costs a search of the graph.
  n_candidates <- max(min(1000, 2.56e8 %/% fit$n), 256, 10 * n_clusters)
  n_clients <- max(10000, 10 * n_clusters)
  room <- affordable_side(n_clients)^2
  if (min(n_clients, fit$n) * (n_candidates + n_clusters) > room) {
    n_candidates <- max(min(n_candidates, floor(sqrt(room) / 2)), n_clusters)
    n_clients <- room %/% (n_candidates + n_clusters) - n_clusters
  }
  cells <- coarsen(plain_graph(fit, run), max(n_clients, n_clusters, 2), run)
  clients <- first_rows(fit)[cells$center]
  weights <- row_weights(fit, clients, task, run) * cells$mass
  larger <- coarsen(cells, max(n_candidates, 2), run)
  candidates <- first_rows(fit)[larger$center]
  costs <- rooted_cross(fit, clients, candidates, run)
  starts <- random_starts(seq_along(candidates), n_clusters, task$n_starts)
  found <- call_core(cpp_kmedoids(costs, weights, starts, run))
  if (length(candidates) == fit$n_points || fit$n > 10 * length(clients)) {
    return(lapply(found, function(best) candidates[best]))
  }

  n_nearest <- n_candidates / n_clusters
  Map(function(best, weighting) {
    to_medoids <- costs[, best, drop = FALSE]
    nearest <- utils::head(apply(to_medoids, 2, order), n_nearest)
    offered <- union(candidates[best], clients[nearest])
    offered[call_core(cpp_kmedoids(
      rooted_cross(fit, clients, offered, run),
      weights[, weighting, drop = FALSE], matrix(seq_len(n_clusters)), run
    ))[[1]]]
  }, found, seq_along(found))
}

# The weightings share the starts out. There are four unless `count` says more.
random_starts <- function(candidates, n_clusters, count = NULL) {
  matrix(replicate(count %||% 4, draw(candidates, n_clusters)), n_clusters)
}
