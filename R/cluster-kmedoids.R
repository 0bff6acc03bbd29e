# K-medoids on the rooted distance: on the whole `dist`, or on supernodes.

kmedoids_exact_rows <- 10000
kmedoids_weights <- c("trimmed", "density", "equal")

# A clustering for each of `task$weights`, which share the distances. `task` may
# also bring each row's `spacing`, and `n_starts`.
cluster_kmedoids <- function(fit, task, run) {
  approximate <- task$approximate %||%
    (fit$n > kmedoids_exact_rows || !fits_in_memory(8 * choose(fit$n, 2)))
  found <- if (approximate) {
    coarse_medoids(fit, task, run)
  } else {
    weights <- row_weights(fit, seq_len(fit$n), task, run)
    starts <- random_starts(distinct_rows(fit), task$n_clusters, task$n_starts)
    call_core(cpp_kmedoids(rooted_dist(fit, run), weights, starts, run))
  }
  Map(function(medoids, weights) {
    nearest <- nearest_rows(fit, 1L, run, among = medoids)
    cluster <- match(nearest$index, medoids)
    # A `dist` can put distinct points at distance 0, and so tie two medoids.
    cluster[medoids] <- seq_along(medoids)
    list(
      cluster = cluster, medoids = medoids, cost = mean(nearest$distance),
      weights = weights, approximate = approximate
    )
  }, lapply(found, sort), task$weights)
}

# A column for each weighting. Two keep outliers from winning a medoid: one
# ignores the sparsest rows, and one counts each row's cost in its own spacing.
row_weights <- function(fit, rows, task, run) {
  if (identical(task$weights, "equal")) {
    return(matrix(1, length(rows)))
  }
  spacing <- task$spacing[rows] %||% row_spacing(fit, rows, run)
  cbind(
    equal = 1, trimmed = spacing <= stats::quantile(spacing, 0.9, type = 1),
    density = density_weights(spacing)
  )[, task$weights, drop = FALSE]
}

# The floor keeps a clump of near-duplicates from outweighing the rest.
density_weights <- function(spacing) {
  if (!any(spacing > 0)) {
    return(rep(1, length(spacing)))
  }
  least <- stats::median(spacing[spacing > 0]) / 4
  least / pmax(spacing, least)
}

# The base distance from some rows to their tenth nearest row. Repeats count, a
# row's own too: a repeated row is a dense place.
row_spacing <- function(fit, rows, run) {
  points <- fit$point_of_row[rows]
  neighbors <- reference_neighbors(fit, run, points)
  mass <- point_masses(fit)
  spacing <- numeric(length(rows))
  seen <- mass[points] - 1
  for (j in seq_len(ncol(neighbors$index))) {
    spacing[seen < 10] <- neighbors$distance[seen < 10, j]
    seen <- seen + mass[neighbors$index[, j]]
  }
  spacing
}

# The medoids are chosen among candidates, the centres of large supernodes, to
# serve clients, the centres of small ones. Distances go through the whole
# graph, and each candidate costs a search of it.
coarse_medoids <- function(fit, task, run) {
  n_clusters <- task$n_clusters
  n_candidates <- max(min(1000, 2.56e8 %/% fit$n), 256, 10 * n_clusters)
  n_clients <- max(10000, 10 * n_clusters)
  room <- affordable_side(n_clients)^2
  if (min(n_clients, fit$n) * (n_candidates + n_clusters) > room) {
    n_candidates <- max(min(n_candidates, floor(sqrt(room) / 2)), n_clusters)
    n_clients <- room %/% (n_candidates + n_clusters) - n_clusters
  }
  coarse <- coarsen(plain_graph(fit, run), max(n_clients, n_clusters, 2), run)
  clients <- first_rows(fit)[coarse$center]
  weights <- row_weights(fit, clients, task, run) * coarse$mass
  coarser <- coarsen(coarse, max(n_candidates, 2), run)
  candidates <- first_rows(fit)[coarser$center]
  costs <- cross_rows(fit, clients, candidates, run)
  starts <- random_starts(seq_along(candidates), n_clusters, task$n_starts)
  found <- call_core(cpp_kmedoids(costs, weights, starts, run))
  if (length(candidates) == fit$n_points || fit$n > 10 * length(clients)) {
    return(lapply(found, function(best) candidates[best]))
  }
  # Clients stand for few rows, so a second round offers those near each medoid.
  Map(function(best, weighting) {
    by_cost <- apply(costs[, best, drop = FALSE], 2, order)
    nearest <- utils::head(by_cost, n_candidates / n_clusters)
    offered <- union(candidates[best], clients[nearest])
    offered[call_core(cpp_kmedoids(
      cross_rows(fit, clients, offered, run),
      weights[, weighting, drop = FALSE], matrix(seq_len(n_clusters)), run
    ))[[1]]]
  }, found, seq_along(found))
}

# A column of medoids for each start. The weightings share the starts out.
random_starts <- function(candidates, n_clusters, count = NULL) {
  matrix(replicate(count %||% 4, draw(candidates, n_clusters)), n_clusters)
}
