#' Cluster with the Fermat distance
#'
#' `fermat_cluster(x)` finds groups of rows and their number, and chooses the
#' preparation, the search, alpha and the method. Given `n_clusters` alone it
#' runs K-medoids; add `method = "auto"` to let it choose the method too.
#'
#' @inheritSection fermat_cluster_methods The automatic choice
#'
#' @inheritParams fermat
#' @param x A numeric matrix, data frame, sparse `Matrix`, `dist`, or a fit from
#'   [fermat()], whose settings are then used.
#' @param n_clusters A whole number, at most the number of distinct points.
#'   Several, such as `5:12`, are a range to look in. `NULL` looks from 1 to 60.
#' @param alpha A number of at least 1, or `"auto"` to choose it. A fit keeps
#'   its own alpha unless you pass `"auto"`.
#' @param ... For `plot()`, arguments of [graphics::plot()]. Otherwise empty.
#' @param method A string: `"auto"`, or one of the methods in
#'   [fermat_cluster_methods]: `"ward"`, `"dense_ward"`, `"merged_ward"`,
#'   `"single"`, `"layout"`, `"kmedoids"`, `"spectral"` or `"mds"`. With all but
#'   the last three, `prep` and `search` are `"auto"` unless you give them.
#' @param weights For K-medoids, a string: `"equal"`, `"trimmed"`, `"density"`
#'   or `"auto"`. `NULL` means `"auto"` when alpha is chosen automatically. At a
#'   given alpha it means `"equal"`, the cost that [cluster::pam()] minimises.
#' @param approximate `TRUE` for the route that samples, `FALSE` for the one
#'   that does not, or `NULL` to let the number of rows and the option
#'   `fermat.max_bytes` decide.
#' @return A list of class `fermat_cluster`:
#'   * `cluster`: an integer from 1 to `n_clusters` for each row. Clusters
#'     are numbered in the order of their first rows.
#'   * `medoids`: the row at the centre of each cluster. For `"spectral"` and
#'     `"mds"` it is the row nearest to the cluster's mean in the embedding.
#'   * `stability`: for each cluster, from 0 to 1, its Jaccard index with the
#'     most similar cluster of a resample, averaged over 8 resamples. Trust
#'     those above 0.85; one near 0.6 or below is a piece of something else. A
#'     resample has four fifths of the rows, and at most about 800 (300 for the
#'     methods without a tree), so fine structure in large data scores low.
#'   * `n_clusters`, `method`, `alpha`, `prep`, `search`, `approximate`: what
#'     was used. Passing the first five back gives the same clusters.
#'   * `counts`: if the number was chosen, a data frame of each `n_clusters` and
#'     its `score`, the best first.
#'   * `candidates`: for the methods with a tree, a data frame of each `method`
#'     and `alpha` that was tried, and its `score`; lower is better.
#'   * `cost`, `weights`: for K-medoids, the unweighted mean of the rooted
#'     distances to the medoids, and the weighting that the search used.
#'   * `tuning`: for the methods without a tree, the [fermat_tune()] result, if
#'     anything was chosen.
#'   * `fit`: the fit at that alpha, with its preparation.
#'
#'   `predict()` gives the cluster of each new point: that of the nearest
#'   medoid for K-medoids, and otherwise of the nearest row. `fitted()` gives
#'   `cluster`.
#' @seealso [fermat_cluster_methods], [fermat_hclust()]
#' @examples
#' set.seed(1)
#' roll <- swiss_roll(500)
#' groups <- fermat_cluster(roll$x)
#' groups
#' table(groups$cluster, roll$cluster)
#' plot(groups)
#' plot(groups, which = "counts")
#' predict(groups, swiss_roll(8)$x)
#'
#' # K-medoids
#' fermat_cluster(roll$x, 4)
#' @export
fermat_cluster <- with_settings(function(
    x, n_clusters = NULL, alpha = "auto", ...,
    method = if (length(n_clusters) == 1) "kmedoids" else "auto",
    weights = NULL, approximate = NULL,
    prep = if (isTRUE(method %in% partition_methods)) "none" else "auto",
    search = if (isTRUE(method %in% partition_methods)) "exact" else "auto",
    settings, threads = NULL, progress = NULL) {
  check_dots(...)
  counts <- check_counts(n_clusters)
  check_method(method, weights, c("auto", names(cluster_methods)))
  check_optional_flag(approximate)
  run <- run_options(threads, progress)
  task <- list(
    n_clusters = counts, method = method, weights = weights,
    approximate = approximate
  )
  route <- if (method %in% partition_methods) partition else cluster_by_tree
  result <- route(x, alpha, settings, task, run)
  fit <- result$fit
  fields <- number_by_first_row(Filter(Negate(is.null), result$fields))
  fields$cluster <- label_rows(fields$cluster, fit$labels)
  new_learner(
    "fermat_cluster", with_choices(fields, fit), fit, result$approximate
  )
})

partition_methods <- c("kmedoids", "spectral", "mds")

cluster_methods <- c(
  kmedoids = "K-medoids clustering", spectral = "spectral clustering",
  mds = "MDS and k-means clustering", ward = "Ward clustering",
  dense_ward = "density-weighted Ward clustering",
  merged_ward = "Ward clustering with merged pieces",
  single = "single-linkage clustering", layout = "Ward clustering in a layout"
)

#' A clustering by one of `partition_methods`, as `cluster_by_tree()` gives it
#' @noRd
partition <- function(x, alpha, settings, task, run) {
  input <- learner_input(x, settings, run, task$approximate, function(draft) {
    check_enough_points(draft, task$n_clusters)
  })
  fit <- input$fit
  count <- if (length(task$n_clusters) != 1) {
    automatic <- list(method = "auto", n_clusters = task$n_clusters)
    asked <- structure(list(alpha = "auto"), given = c(alpha = TRUE))
    open <- open_models(fit, "auto", asked, automatic, run)
    choose_count(open, task$n_clusters, run)
  }
  task$n_clusters <- count$n_clusters %||% task$n_clusters
  task$weights <- task$weights %||% if (input$tune) "auto" else "equal"
  search <- NULL
  if (input$tune || task$weights == "auto") {
    alphas <- if (input$tune) default_alphas() else fit$alpha
    search <- tune_clustering(fit, alphas, task, run)
    fit <- with_alpha(fit, search$tuning$alpha, run)
    task$weights <- search$tuning$weights
  }
  result <- search$model %||% find_clusters(fit, task, run)
  check_none_empty(result$medoids)
  fields <- c(result[names(result) != "approximate"], list(
    stability = partition_stability(fit, result$cluster, task, run),
    method = task$method, tuning = search$tuning, counts = count$counts
  ))
  list(fields = fields, fit = fit, approximate = result$approximate)
}

# `task` is a list of `n_clusters`, `method`, `weights` and `approximate`.
find_clusters <- function(fit, task, run) {
  switch(task$method,
    kmedoids = cluster_kmedoids(fit, task, run)[[1]],
    spectral = cluster_spectral(fit, task$n_clusters, task$approximate, run),
    mds = cluster_mds(fit, task$n_clusters, task$approximate, run)
  )
}

number_by_first_row <- function(clustering) {
  seen <- unique(clustering$cluster)
  clustering$cluster <- match(clustering$cluster, seen)
  clustering$medoids <- clustering$medoids[seen]
  clustering$stability <- clustering$stability[seen]
  clustering
}

#' A clustering's fields with the choices that its medoids and fit imply
#' @noRd
with_choices <- function(fields, fit) {
  fields[c("n_clusters", "prep", "search")] <- list(
    length(fields$medoids), check_prep(fit$prep, "prep"), fit$search
  )
  fields
}
