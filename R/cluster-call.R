#' Cluster with the Fermat distance
#'
#' `fermat_cluster(x)` prepares the data as it comes, and finds groups of rows
#' and their number. What you give, such as `n_clusters` or `alpha`, fixes that
#' one thing. `fermat_cluster(result, n)` cuts a result's tree again.
#'
#' # The rule
#'
#' The clusters are what most subsamples agree on. They depend on no seed, and
#' for coordinates not on the order of the rows.
#'
#' 1. **Grow.** On each of 32 subsamples of 85%, Ward's method joins groups that
#'    touch, by the rooted distance at alpha 3. Its leaves are 700 cells of the
#'    graph of 15 neighbours, or more where groups are many. They have random
#'    weights, and sparse ones weigh less. A cost is divided by the root of
#'    0.001 plus the share of links between the two groups, and strays and small
#'    far groups join early. To save time, over 8,400 points get 8 subsamples,
#'    and over 1,400 leaves get 4.
#' 2. **Test.** No join may cross a valley of density. The rows of two groups
#'    are counted along Fisher's line, or along paths through 20,000 cells if
#'    the data is flat: three axes hold 99% of its variance. In one group the
#'    log of those counts is concave, and a valley is real if they fall below
#'    that by 2.25 standard errors. The test needs 5 rows a side, reads about
#'    1,000, and spreads a rounded value over its interval. Where the density
#'    may not fall to half, a better border is sought across the main axes, and
#'    the groups join if they share half the links that chance would give, or
#'    are one flat shape whose log density has an interquartile range under 0.6.
#' 3. **Agree.** Average linkage joins the leaves by the level at which the
#'    middle half of the trees part them.
#' 4. **Count.** Flat data is cut at its valleys. Otherwise each cut into up to
#'    50 clusters scores its modularity, times its silhouette (whose root is
#'    taken for 30 measurements or more), times its adjusted Rand index with the
#'    trees' cuts at every valley, over its number to the power 0.1. Of the five
#'    leading numbers, the best on average in the trees wins, unless it has 0.95
#'    of the index of the finer cut that step 2 left, which is then kept.
#' 5. **Doubt.** Without valleys, k-means must part the rows better, by 2
#'    standard deviations, than it parts 20 reference clouds with the same
#'    margins and rank correlations, or more of them for a close call.
#'    Otherwise there is one cluster.
#' 6. **Polish.** Where no valley parts two clusters, k-groups on the rooted
#'    distance sets their border. Rows at any border then move to the group that
#'    their neighbours lead to. Every cut is nested in the coarser ones.
#'
#' @inheritParams fermat
#' @param x The data, as for [fermat()]; a fit, whose settings are then used; or
#'   a result of this function.
#' @param n_clusters `NULL`, or a whole number, at most that of the distinct
#'   points. Of several, up to 10,000, the nearest to the default is taken.
#' @param alpha A number of at least 1, or `"auto"`. A fit keeps its own alpha
#'   unless you pass `"auto"`.
#' @param ... For `plot()`, arguments of [graphics::plot()]. Otherwise empty.
#' @param method A string: `"auto"`, or `"kmedoids"`, `"spectral"` or `"mds"`;
#'   see [fermat_cluster_methods].
#' @param within With a result as `x`, the clusters to split further. Each is
#'   clustered on its own, into `n_clusters` if that is given, with the
#'   preparation learned anew. Its first piece keeps its number.
#' @param min_size The fewest rows in an automatic cluster. Those of a smaller
#'   group join their nearest row.
#' @param weights For K-medoids, a string; see [fermat_cluster_methods].
#' @param approximate `FALSE` forbids the short cuts that size would bring:
#'   cells of rows, and an approximate search unless you ask for one. `TRUE`
#'   makes a named method take its short cut at any size.
#' @return A list of class `fermat_cluster`:
#'   * `cluster`: an integer for each row, in the order of the first rows, or
#'     `NA` for a row with no value at all.
#'   * `levels`: a matrix of nested partitions from coarse to fine, of which
#'     `cluster` is one. `evidence` has the weakest valley of each, in standard
#'     errors, and the least factor by which its density surely falls.
#'   * `medoids`: a row at the centre of each cluster.
#'   * `stability`: each cluster's mean Jaccard index with its best match in the
#'     subsamples, or `NA` for a single cluster. Trust those above 0.85.
#'   * `strength`: for each row, the share of its cluster that stays with it in
#'     the subsamples.
#'   * `novelty`: from 0 to 1, how unlike all others a row is. Over 0.5 is an
#'     outlier's.
#'   * `n_clusters`, `method`, `alpha`, `prep`, `search`: what was used, which
#'     gives the same clusters if passed back. `approximate` says whether any
#'     short cut was taken.
#'   * `fit`, and `data`: the rows as they were read, for `summary()`, `plot()`
#'     and `within`. Set `data` to `NULL` to save a smaller result.
#'
#'   `predict()` gives a new point the cluster with the largest share of its
#'   neighbours. `fitted()` gives `cluster`.
#' @seealso [summary.fermat_cluster()], [fermat_hclust()], [fermat_prep()]
#' @examples
#' groups <- fermat_cluster(faithful)
#' groups
#' plot(groups)
#' predict(groups, data.frame(eruptions = 3, waiting = 68), type = "prob")
#'
#' flowers <- fermat_cluster(iris[1:4])
#' table(fermat_cluster(flowers, 2, within = 2)$cluster, iris$Species)
#' @export
fermat_cluster <- with_settings(function(
    x, n_clusters = NULL, alpha = "auto", ..., method = "auto", within = NULL,
    min_size = NULL, weights = NULL, approximate = NULL, prep = "auto",
    search = "auto", settings, threads = NULL, progress = NULL) {
  check_dots(...)
  check_supplied(x, "x")
  allowed <- check_counts(n_clusters)
  check_method(method, weights, names(cluster_methods))
  check_optional_flag(approximate)
  min_size <- check_min_size(min_size, method)
  run <- run_options(threads, progress)
  if (inherits(x, "fermat_cluster")) {
    check_tree_alone(settings, method, approximate)
    result <- open_clustering(x, "x")
    if (is.null(within)) {
      return(cut_again(result, allowed, min_size %||% result$min_size, run))
    }
    return(split_within(result, allowed, min_size, within, run))
  }
  if (!is.null(within)) {
    abort_fermat("argument", "{.arg within} needs a clustering as {.arg x}.")
  }
  if (is.null(allowed)) note_small_k(k)
  if (method != "auto") {
    return(partition(x, settings, run, list(
      n_clusters = allowed, method = method, weights = weights,
      approximate = approximate
    )))
  }
  input <- tree_input(x, settings, allowed, approximate, run)
  cluster_by_consensus(input, allowed, min_size, approximate, run)
})

partition_methods <- c("kmedoids", "spectral", "mds")

cluster_methods <- c(
  auto = "clustering", kmedoids = "K-medoids clustering",
  spectral = "spectral clustering", mds = "MDS and k-means clustering"
)

#' The `fit` that a tree is grown on, and any `data` as it was read
#'
#' @param allowed A result of `check_counts()`.
#' @noRd
tree_input <- function(x, settings, allowed, approximate, run) {
  is_open <- is_alpha_open(x, settings)
  draft <- learner_draft(x, settings, run, approximate, cluster_rule$alpha)
  check_enough_points(draft, allowed)
  # The pieces of a graph whose `k` the user did not set are no news.
  fit <- suppressMessages(
    connected_fit(draft, run),
    if (was_given(settings, "k")) character() else "fermat_message_connected"
  )
  if (is_open) fit <- with_alpha(fit, cluster_rule$alpha, run)
  list(fit = fit, data = draft[["data"]])
}

#' @param input A list of a connected `fit`, and any `data` as it was read.
#' @noRd
cluster_by_consensus <- function(input, allowed, min_size, approximate, run) {
  fit <- input$fit
  graph <- cluster_graph(fit, run)
  tree <- consensus_tree(graph, input$data, 2 * allowed[1], approximate, run)
  graph$weights <- NULL
  collect_garbage(fit$n)
  novelty <- learn_novelty(graph, input$data, run)
  rm(graph)
  collect_garbage(fit$n)
  fields <- cut_fields(tree, fit, allowed, min_size %||% 1L, run)
  new_clustering(fields, fit, input$data, novelty)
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
    graph <- cluster_graph(with_alpha(fit, cluster_rule$alpha, run), run)
    tree <- consensus_tree(graph, input$data, NULL, NULL, run)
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
  found <- search$model %||% find_clusters(fit, task, run)
  check_none_empty(found$medoids)
  graph <- cluster_graph(fit, run)
  data <- input$data
  new_clustering(c(found, list(
    stability = partition_stability(fit, found$cluster, task, run),
    strength = row_strength(graph, found$cluster),
    levels = level_matrix(list(found$cluster)),
    evidence = no_evidence(task$n_clusters),
    method = task$method, tuning = search$tuning
  )), fit, data, learn_novelty(graph, data, run))
}

#' @param fields A list with at least `cluster`, `medoids`, `stability`,
#'   `strength`, `levels` and `method`, and a `tree` or the flag `approximate`.
#' @param data The rows as they were read, or `NULL`.
#' @param novelty A result of `learn_novelty()`.
#' @noRd
new_clustering <- function(fields, fit, data, novelty) {
  on_cells <- fields$approximate %||% is_on_leaves(fields$tree, fit)
  fields$approximate <- NULL
  fields <- with_choices(number_by_first_row(fields), fit)
  # A blank row was filled in to have a place, but its cluster is not known.
  blank <- setdiff(fit$prep$learned$blank, fields$medoids)
  if (length(blank) > 0) {
    fields$blank_clusters <- fields$cluster[blank]
    fields$cluster[blank] <- fields$levels[blank, ] <- NA
    fields$strength[blank] <- NA
  }
  for (name in c("cluster", "levels", "strength")) {
    fields[[name]] <- label_rows(fields[[name]], fit$labels)
  }
  new_learner("fermat_cluster", Filter(Negate(is.null), c(fields, list(
    novelty = novelty$rows, novelty_model = novelty,
    data = if (!is_on_disk(data)) data
  ))), fit, on_cells)
}

# The clusters without names, in which a blank row has that of its place.
placed_clusters <- function(result, cluster = result$cluster) {
  replace(unname(cluster), is.na(cluster), result$blank_clusters)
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

# A clustering's fields with the choices that its medoids and fit imply.
with_choices <- function(fields, fit) {
  fields[c("n_clusters", "prep", "search")] <- list(
    length(fields$medoids), check_prep(fit$prep, "prep"), fit$search
  )
  fields
}
