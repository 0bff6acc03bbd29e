# The choice of alpha, and of K-medoids' weights, for the methods without a
# tree. Partitions are judged on base neighbours, which no alpha changes.

# Gives a result of `choose_alpha()`. `task$weights` may be "auto".
tune_clustering <- function(fit, alphas, task, run) {
  sample <- sample_fit(fit, clustering_sample(fit, task, run), run)
  # In the order of the points, so that the order of the rows breaks no tie.
  ordered <- order(sample$point_of_row)
  sample <- seal_fit(points_as_rows(sample, sample$point_of_row[ordered]), run)
  judge <- clustering_judge(sample, task$n_clusters, run)
  has_gap <- !is.null(judge$gap)
  if (task$method == "kmedoids") {
    spacing <- row_spacing(sample, first_rows(sample), run)
    task$spacing <- spacing[sample$point_of_row]
    if (task$weights == "auto") {
      # The other weightings take a small far group for outliers, and among
      # heavy ties every row that is not repeated.
      tries_equal <- has_gap || judge$has_ties
      task$weights <- setdiff(kmedoids_weights, if (!tries_equal) "equal")
      # More starts where they are cheap, so that luck does not choose alpha.
      task$n_starts <- length(task$weights) * min(max(3000 %/% sample$n, 2), 8)
    }
  }
  trials <- lapply(alphas, function(alpha) {
    try_alpha(with_fixed_seed(
      scored_clusterings(with_alpha(sample, alpha, run), task, judge, run)
    ))
  })
  # Below this cut on the fading links, some partition follows gaps.
  is_clean <- min(unlist(lapply(trials, `[[`, "fading")), Inf) < 0.005
  criterion <- if (is_clean) "both" else "plain"
  if (judge$has_ties && !has_gap) criterion <- "compact"
  trials <- lapply(trials, function(trial) {
    if (!is.null(trial$error)) {
      return(trial)
    }
    model <- trial$models[[which.min(trial[[criterion]])]]
    model$cluster[ordered] <- model$cluster
    model$medoids <- ordered[model$medoids]
    list(model = model, score = min(trial[[criterion]]))
  })
  choose_alpha(fit, sample, alphas, criteria[[criterion]], trials)
}

criteria <- c(
  plain = "normalised cut", both = "normalised cut across gaps",
  compact = "base distance to the medoids"
)

# The rows to tune on: all, or a sample that keeps small far groups if the
# final search has enough of the rows to find them again.
clustering_sample <- function(fit, task, run) {
  size <- max(tuning_rows, 20 * task$n_clusters)
  if (fit$n <= size || isFALSE(task$approximate)) {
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

# What judges the clusterings of a fit's points at every alpha.
clustering_judge <- function(fit, n_clusters, run) {
  neighbors <- reference_neighbors(fit, run)
  distance <- neighbors$distance
  mass <- point_masses(fit)
  fading <- exp(-2 * local_squares(neighbors, ceiling(ncol(distance) / 2)))
  ties <- distance[, -1] <= distance[, -ncol(distance)] * (1 + 1e-9)
  list(
    plain = link_matrix(neighbors$index, 1, mass),
    # The same links, which fade when they are long for their place.
    fading = link_matrix(neighbors$index, pmax(fading, 1e-100), mass),
    gap = gap_clusters(fit, n_clusters, run)[first_rows(fit)],
    # In scores or categories, unlike a rounded shape, the space between two
    # values looks like a gap, so a cut says nothing.
    has_ties = fit$n_points < 0.85 * fit$n && isTRUE(mean(ties) > 0.25) &&
      !lies_in_three(valley_axes(fit, run)$points)
  )
}

# The rows' clusters if a wide gap parts them into `n_clusters`, or else `NULL`.
# A gap is wide if it is half as long again as every step that is needed within
# a cluster, or three times as long if a cluster has under eight rows, which
# chance often parts from a tail. Rows alone or in pairs get 0.
gap_clusters <- function(fit, n_clusters, run) {
  tree <- linkage_tree(with_alpha(fit, Inf, run), "single", NULL, run)
  splits <- tree_splits(tree, 3, tabulate(tree$leaf))
  heights <- tree$height[length(tree$order) - splits$rank[n_clusters - 1:0]]
  if (n_clusters > 1 && isTRUE(heights[1] > 1.5 * heights[2])) {
    cluster <- cut_splits(tree, splits, n_clusters)[tree$leaf]
    if (min(tabulate(cluster)) >= 8 || heights[1] > 3 * heights[2]) cluster
  }
}

# The `models` of `find_clusters()`, and their scores by each of `criteria`.
scored_clusterings <- function(fit, task, judge, run) {
  models <- find_clusters(fit, task, run)
  clusters <- lapply(models, function(model) model$cluster[first_rows(fit)])
  # The normalised cut: the mean share of a cluster's links that leave it. An
  # empty cluster has the worst, 1.
  cuts <- lapply(judge[c("plain", "fading")], function(links) {
    vapply(clusters, function(cluster) {
      between <- links_between(links, cluster, task$n_clusters)
      volume <- Matrix::rowSums(between)
      Matrix::diag(between) <- 0
      mean(ifelse(volume > 0, Matrix::rowSums(between) / volume, 1))
    }, numeric(1))
  })
  # The fading links alone would cut a thin curve wherever chance left a hole.
  cuts$both <- sqrt(cuts$plain * cuts$fading)
  # A group of three at a wide gap has few links of its own. Capping its score
  # lets it beat any cut through a cluster, yet lose to a cleaner gap.
  grouping <- function(x) match(x[judge$gap > 0], x[judge$gap > 0])
  at_gap <- !is.null(judge$gap) &
    vapply(lapply(clusters, grouping), identical, NA, grouping(judge$gap))
  for (name in c("fading", "both")) {
    cuts[[name]][at_gap] <- pmin(cuts[[name]][at_gap], 1e-4)
  }
  compact <- if (judge$has_ties) {
    vapply(models, function(model) {
      if (anyNA(model$medoids)) {
        return(Inf)
      }
      lengths <- lengths_to(fit$space, fit$point_of_row[model$medoids], run)
      own <- lengths[cbind(fit$point_of_row, model$cluster)]
      unscale(mean(own), -fit$space$log2_scale)
    }, numeric(1))
  }
  c(list(models = models, compact = compact), cuts)
}
