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
    x, n_clusters = NULL, alpha = "auto", ..., method = "auto", within = NULL,
    weights = NULL, approximate = NULL,
    prep = if (identical(method, "auto")) "auto" else "none",
    search = if (identical(method, "auto")) "auto" else "exact",
    settings, threads = NULL, progress = NULL) {
  check_dots(...)
  check_supplied(x, "x")
  allowed <- check_counts(n_clusters)
  check_method(method, weights, names(cluster_methods))
  check_optional_flag(approximate)
  run <- run_options(threads, progress)
  if (inherits(x, "fermat_cluster")) {
    check_tree_alone(settings, method, approximate)
    result <- open_clustering(x, "x")
    if (is.null(within)) {
      return(cut_again(result, allowed, run))
    }
    return(split_within(result, allowed, within, run))
  }
  if (!is.null(within)) {
    abort_fermat("argument", "{.arg within} needs a clustering as {.arg x}.")
  }
  if (method != "auto") {
    return(partition(x, settings, run, list(
      n_clusters = allowed, method = method, weights = weights,
      approximate = approximate
    )))
  }
  fit <- tree_fit(x, settings, allowed, approximate, run)
  data <- rows_as_read(x, settings, fit)
  cluster_by_valleys(fit, data, allowed, approximate, run)
})

partition_methods <- c("kmedoids", "spectral", "mds")

cluster_methods <- c(
  auto = "clustering", kmedoids = "K-medoids clustering",
  spectral = "spectral clustering", mds = "MDS and k-means clustering"
)

# Large enough for paths to keep out of valleys, and small enough for lengths to
# count as well as gaps.
tree_alpha <- 3

#' The fit that a tree is grown on
#'
#' @param x,approximate The user's values.
#' @param allowed A result of `check_counts()`.
#' @noRd
tree_fit <- function(x, settings, allowed, approximate, run) {
  is_open <- is_alpha_open(x, settings)
  draft <- learner_draft(x, settings, run, approximate, tree_alpha)
  check_enough_points(draft, allowed)
  # The pieces of a graph whose `k` the user did not set are no news.
  fit <- suppressMessages(
    connected_fit(draft, run),
    if (was_given(settings, "k")) character() else "fermat_message_connected"
  )
  if (is_open) with_alpha(fit, tree_alpha, run) else fit
}

#' The user's rows before any preparation, or `NULL` for a fit or a `dist`
#' @noRd
rows_as_read <- function(x, settings, fit) {
  if (!inherits(x, c("fermat", "dist"))) {
    quietly(read_sample(unlabeled_data(x, settings$data)$x, fit$settings)$x)
  }
}

#' @param data A result of `rows_as_read()`.
#' @noRd
cluster_by_valleys <- function(fit, data, allowed, approximate, run) {
  graph <- cluster_graph(fit, run)
  tree <- valley_tree(graph, allowed, approximate, run)
  new_clustering(
    c(cut_fields(tree, graph, allowed, run), list(method = "auto", tree = tree)),
    graph, data, learn_novelty(graph, data, run)
  )
}

#' A clustering by one of `partition_methods`
#'
#' @param task As in `find_clusters()`, with any result of `check_counts()`.
#' @noRd
partition <- function(x, settings, run, task) {
  input <- learner_input(x, settings, run, task$approximate, function(draft) {
    check_enough_points(draft, task$n_clusters)
  })
  fit <- input$fit
  if (length(task$n_clusters) != 1) {
    graph <- cluster_graph(with_alpha(fit, tree_alpha, run), run)
    tree <- valley_tree(graph, NULL, NULL, run)
    allowed <- task$n_clusters[task$n_clusters <= fit$n_points]
    task$n_clusters <- nearest_count(allowed, tree)
  }
  task$weights <- task$weights %||% if (input$tune) "auto" else "equal"
  search <- NULL
  if (input$tune || task$weights == "auto") {
    alphas <- if (input$tune) default_alphas() else fit$alpha
    search <- tune_clustering(fit, alphas, task, run)
    fit <- with_alpha(fit, search$tuning$alpha, run)
    task$weights <- search$tuning$weights
  }
  found <- search$model %||% find_clusters(fit, task, run)
  check_none_empty(found$medoids)
  graph <- cluster_graph(fit, run)
  data <- rows_as_read(x, settings, fit)
  new_clustering(c(found, list(
    stability = partition_stability(fit, found$cluster, task, run),
    levels = level_matrix(list(found$cluster)),
    evidence = data.frame(
      n_clusters = task$n_clusters, evidence = NA_real_, fall = NA_real_
    ),
    method = task$method, tuning = search$tuning
  )), graph, data, learn_novelty(graph, data, run))
}

#' @param fields A list with at least `cluster`, `medoids`, `stability`,
#'   `levels` and `method`, and either a `tree` or the flag `approximate`.
#' @param graph A result of `cluster_graph()`.
#' @param data A result of `rows_as_read()`.
#' @param novelty A result of `learn_novelty()`.
#' @noRd
new_clustering <- function(fields, graph, data, novelty) {
  fit <- graph$fit
  on_cells <- fields$approximate %||% is_on_leaves(fields$tree, fit)
  fields$approximate <- NULL
  fields <- with_choices(number_by_first_row(fields), fit)
  fields$cluster <- label_rows(fields$cluster, fit$labels)
  fields$levels <- label_rows(fields$levels, fit$labels)
  new_learner("fermat_cluster", Filter(Negate(is.null), c(fields, list(
    strength = row_strength(graph, fields$cluster), novelty = novelty$rows,
    novelty_model = novelty, data = data
  ))), fit, on_cells)
}

is_on_leaves <- function(tree, fit) length(tree$order) < fit$n_points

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
