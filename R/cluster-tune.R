# The choice of alpha, and of K-medoids' weights, for the methods without a
# tree.

#' @param alphas Sorted numbers.
#' @param task As in `find_clusters()`. Its weights may be `"auto"`.
#' @return As `search_alphas()`.
#' @noRd
tune_clustering <- function(fit, alphas, task, run) {
  n_clusters <- task$n_clusters
  sample <- sample_fit(fit, clustering_sample(fit, task, run), run)
  # In the order of the points, so that the order of the rows breaks no tie.
  ordered <- order(sample$point_of_row)
  sample <- seal_fit(points_as_rows(sample, sample$point_of_row[ordered]), run)
  judge <- clustering_judge(sample, n_clusters, run)
  task$spacing <- judge$spacing[sample$point_of_row]
  if (task$method == "kmedoids" && task$weights == "auto") {
    # The robust weightings take a small far group for outliers, and among heavy
    # ties every row that is not repeated.
    tries_equal <- !is.null(judge$gap) || judge$is_coarse
    task$weights <- c(robust_weights, if (tries_equal) "equal")
    # More starts where they are cheap, so that luck does not choose alpha.
    task$n_starts <- length(task$weights) * min(max(3000 %/% sample$n, 2), 8)
  }
  trials <- lapply(alphas, function(alpha) {
    try_alpha(with_fixed_seed(
      candidate_clusterings(with_alpha(sample, alpha, run), task, judge, run)
    ))
  })
  fading <- unlist(lapply(trials, `[[`, "fading"))
  criterion <- if (min(fading, Inf) < clean_cut) "both" else "plain"
  if (judge$is_coarse && is.null(judge$gap)) criterion <- "compact"
  choose_alpha(fit, sample, alphas, criteria[[criterion]], lapply(
    trials, function(trial) {
      if (!is.null(trial$error)) {
        return(trial)
      }
      scores <- trial[[criterion]]
      model <- trial$models[[which.min(scores)]]
      model$cluster[ordered] <- model$cluster
      model$medoids <- ordered[model$medoids]
      list(model = model, score = min(scores))
    }
  ))
}

# Below this cut on the fading links, a partition follows gaps.
clean_cut <- 0.005
# The most that the clusters at a wide gap score. A group of three has few links
# of its own, yet should beat any cut through a cluster, and lose to a cleaner
# gap between large ones.
gap_score <- 1e-4
criteria <- c(
  plain = "normalised cut", both = "normalised cut across gaps",
  compact = "base distance to the medoids"
)

# The rows to tune on: all, or a sample that keeps small far groups if the
# final search has enough of the rows to find them again.
clustering_sample <- function(fit, task, run) {
  size <- max(
    tuning_rows, 20 * task$n_clusters, if (isFALSE(task$approximate)) Inf
  )
  if (fit$n <= size) {
    return(seq_len(fit$n))
  }
  rows <- spread(order(fit$point_of_row), size)
  # Every point, if the sample could have too few for the clusters.
  if (length(unique(fit$point_of_row[rows])) < max(task$n_clusters, 2)) {
    rows <- union(rows, spread(first_rows(fit), size))
  }
  if (fit$n <= 1e5) {
    reach <- nearest_rows(fit, 1L, run, among = rows)$distance
    rows <- union(rows, order(-reach)[seq_len(30)])
  }
  sort(rows)
}

#' What judges the clusterings of a fit's points at every alpha
#'
#' @return A list of the `plain` and `fading` links, each point's `spacing` and
#'   first row, in `rows`, the `gap` of `gap_clusters()`, and `is_coarse`.
#' @noRd
clustering_judge <- function(fit, n_clusters, run) {
  neighbors <- reference_neighbors(fit, run)
  mass <- point_masses(fit)
  tree <- linkage_tree(with_alpha(fit, Inf, run), "single", NULL, run)
  list(
    plain = link_matrix(neighbors$index, 1, mass),
    fading = fading_links(neighbors, mass),
    spacing = point_spacing(neighbors, mass, mass), rows = first_rows(fit),
    gap = gap_clusters(tree, n_clusters)[first_rows(fit)],
    is_coarse = is_coarse(fit, neighbors, run)
  )
}

# Whether a fit is of scores or categories.
# Many rows repeat and many lengths tie, and not because a shape was rounded.
# Every step between two values then looks like a gap, so a cut says nothing.
is_coarse <- function(fit, neighbors, run) {
  distance <- neighbors$distance
  ties <- distance[, -1] <= distance[, -ncol(distance)] * (1 + 1e-9)
  fit$n_points < 0.85 * fit$n && isTRUE(mean(ties) > 0.25) &&
    !lies_in_three(valley_axes(fit, run)$points)
}

#' One clustering, or one for each of K-medoids' weightings, which share a
#' search
#'
#' @return A list of the `models`, and their scores by each of `criteria`.
#' @noRd
candidate_clusterings <- function(fit, task, judge, run) {
  models <- if (task$method == "kmedoids") {
    cluster_kmedoids(fit, task, run)
  } else {
    list(find_clusters(fit, task, run))
  }
  clusters <- lapply(models, function(model) model$cluster[judge$rows])
  cuts <- lapply(judge[c("plain", "fading")], function(links) {
    vapply(clusters, normalized_cut, 1, links = links, task$n_clusters)
  })
  at_gap <- vapply(clusters, follows_gap, logical(1), judge$gap)
  # The fading links alone would cut a thin curve wherever chance left a hole.
  cuts$both <- sqrt(cuts$plain * cuts$fading)
  for (name in c("fading", "both")) {
    cuts[[name]][at_gap] <- pmin(cuts[[name]][at_gap], gap_score)
  }
  compact <- if (judge$is_coarse) vapply(models, base_cost, 1, fit, run)
  c(list(models = models, compact = compact), cuts)
}

# The mean base distance from the rows to their clusters' medoids.
base_cost <- function(model, fit, run) {
  if (anyNA(model$medoids)) {
    return(Inf)
  }
  lengths <- lengths_to(fit$space, fit$point_of_row[model$medoids], run)
  own <- lengths[cbind(fit$point_of_row, model$cluster)]
  unscale(mean(own), -fit$space$log2_scale)
}

# Whether two partitions agree, but for the strays of `gap`.
follows_gap <- function(cluster, gap) {
  placed <- gap > 0
  !is.null(gap) &&
    identical(match(cluster[placed], cluster[placed]),
              match(gap[placed], gap[placed]))
}
