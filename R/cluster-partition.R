#' Named methods of clustering
#'
#' [fermat_cluster()] also runs three classical methods on the rooted distance.
#' They choose alpha by [fermat_tune()], and the number of clusters by the
#' automatic rule.
#'
#' * `"kmedoids"` minimises `cost`, the mean distance to the medoids, by
#'   FasterPAM. A new point joins the nearest medoid.
#' * `"spectral"` runs k-means on the eigenvectors of a locally scaled neighbour
#'   graph. Avoid `alpha = Inf`, at which most neighbours tie.
#' * `"mds"` runs k-means on the leading axes of [fermat_mds()].
#'
#' In the last two, equal rows count once, and a new point joins the nearest
#' row. `stability` comes from 8 subsamples of up to 300 rows, and `strength` is
#' the share of a row's neighbours in its cluster.
#'
#' At a large `alpha`, classical K-medoids (`weights = "equal"`) may spend a
#' medoid on outliers. `"trimmed"` leaves out the sparsest tenth of the rows,
#' `"density"` weighs sparse rows less, and `"auto"` chooses. The default is
#' `"auto"` when alpha is chosen, and otherwise `"equal"`.
#'
#' @references
#' Schubert, E. and Rousseeuw, P. J. (2021). Fast and eager k-medoids
#' clustering. *Information Systems*, 101, 101804.
#'
#' Zelnik-Manor, L. and Perona, P. (2004). Self-tuning spectral clustering.
#' *Advances in Neural Information Processing Systems*, 17.
#' @name fermat_cluster_methods
NULL

# A clustering by one of `partition_methods`. Here and in the methods, `task` is
# a list of the user's `n_clusters`, `method`, `weights` and `approximate`.
partition <- function(x, settings, run, task) {
  input <- learner_input(x, settings, run, task$approximate, function(draft) {
    check_enough_points(draft, task$n_clusters)
  })
  fit <- input$fit
  # 1. Settle what the user left open: the number, the weights and alpha.
  if (length(task$n_clusters) != 1) {
    nn_graph <- cluster_graph(with_alpha(fit, cluster_rule$alpha, run), run)
    tree <- consensus_tree(nn_graph, input$data, run)
    allowed <- task$n_clusters[task$n_clusters <= fit$n_points]
    task$n_clusters <- nearest_count(allowed, tree$n_usual)
  }
  task$weights <- task$weights %||% if (input$tune) "auto" else "equal"
  search <- NULL
  if (input$tune || task$weights == "auto") {
    alphas <- if (input$tune) default_alphas() else fit$alpha
    search <- tune_clustering(fit, alphas, task, run)
    fit <- with_alpha(fit, search$tuning$alpha, run)
    task$weights <- search$tuning$weights
  }
  # 2. Cluster, unless the tuning has done so on all rows.
  found <- search$model %||% find_clusters(fit, task, run)[[1]]
  if (anyNA(found$medoids)) {
    abort_fermat("argument", c(
      "The embedding separates only {sum(!is.na(found$medoids))} of the
       {length(found$medoids)} clusters that {.arg n_clusters} asks for.",
      i = "Ask for fewer, or use {.code method = \"kmedoids\"}."
    ))
  }
  nn_graph <- cluster_graph(fit, run)
  new_clustering(c(found, list(
    stability = partition_stability(fit, found$cluster, task, run),
    strength = row_strength(nn_graph, found$cluster),
    levels = level_matrix(list(found$cluster)),
    evidence = no_evidence(task$n_clusters),
    method = task$method, tuning = search$tuning
  )), fit, input$data, learn_novelty(nn_graph, input$data, run))
}

# A list of one clustering, or of one for each of K-medoids' `task$weights`.
find_clusters <- function(fit, task, run) {
  switch(task$method,
    kmedoids = cluster_kmedoids(fit, task, run),
    spectral = list(cluster_spectral(fit, task, run)),
    mds = list(cluster_mds(fit, task, run))
  )
}

# Each cluster's Jaccard index with its best match, averaged over 8 subsamples.
# One has four fifths of each cluster, or less to keep to about `size` rows.
partition_stability <- function(fit, cluster, task, run) {
  if (max(cluster) == 1) {
    return(NA_real_)
  }
  size <- 300
  task$approximate <- NULL
  task$n_starts <- 2
  ordered <- order(fit$point_of_row)
  members <- split(ordered, cluster[ordered])
  least <- min(max(size %/% (2 * max(cluster)), 2), 10)
  share <- pmax(lengths(members) * size / fit$n, least)
  counts <- ceiling(pmin(0.8 * lengths(members), share))
  with_fixed_seed(rowMeans(replicate(8, {
    rows <- sort(unlist(Map(draw, members, counts), use.names = FALSE))
    found <- find_clusters(sample_fit(fit, rows, run), task, run)[[1]]
    best_jaccard(cluster[rows], found$cluster)
  })))
}

# For each cluster of `original`, its largest Jaccard index with one of `other`.
best_jaccard <- function(original, other) {
  shared <- Matrix::mat2triplet(Matrix::sparseMatrix(original, other, x = 1))
  either <- tabulate(original)[shared$i] + tabulate(other)[shared$j] - shared$x
  as.vector(tapply(shared$x / either, shared$i, max))
}

# Each row's share in its own cluster. Only a point that lists a neighbour of
# another cluster can have less than 1, so only those are weighed.
row_strength <- function(nn_graph, cluster) {
  fit <- nn_graph$fit
  of_point <- cluster[first_rows(fit)]
  strength <- by_row_blocks(fit$n_points, function(points) {
    listed <- values_at(of_point, nn_graph$index[points, , drop = FALSE])
    is_mixed <- rowSums(listed != of_point[points]) > 0
    shares <- rep(1, length(points))
    if (any(is_mixed)) {
      nearest <- own_neighbors(nn_graph, points[is_mixed])
      theirs <- values_at(cluster, nearest$index)
      shares[is_mixed] <- rowSums(nearest$weights * (theirs == theirs[, 1]))
    }
    pmin(shares, 1)
  }, combine = c, size = 1e5)
  label_rows(strength[fit$point_of_row], fit$labels)
}
