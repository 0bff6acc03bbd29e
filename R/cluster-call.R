#' Cluster with the Fermat distance
#'
#' `fermat_cluster(x)` prepares the data as it comes, and finds groups of rows
#' and their number. What you give, such as `n_clusters` or `alpha`, fixes that
#' one thing. `fermat_cluster(result, n)` cuts a result's tree again.
#'
#' # The rule
#'
#' Two groups are distinct if the density falls between them by more than one
#' group would show by chance. Noise therefore gives one cluster.
#'
#' 1. **Grow.** Ward's method joins neighbouring groups by the rooted distance
#'    at alpha 3, unless a valley lies between them. It starts from 700 cells of
#'    the rows, or more where groups are many. Sparse rows weigh less, so that
#'    noise takes no cluster.
#' 2. **Test.** The rows of two groups are counted along a line across their
#'    border, or along paths if the data lies in three dimensions, where groups
#'    curve. In one group the log of those counts is concave. A valley is real
#'    if they fall below that by 2.25 standard errors, after allowing for the
#'    places tried, which about one cloud in twenty does. A rounded value is
#'    spread over its interval. The test needs 5 rows a side, and reads about
#'    1,000, so that ripples in large data do not count.
#' 3. **Mend.** Long groups side by side join before a valley can show, so each
#'    group is also tried across its three main axes. Rows at a border then move
#'    to the group that their neighbours lead to. This is the finest level.
#' 4. **Simplify.** Groups join if the density may not fall to half between
#'    them, and they share half the links that chance would give, or are parts
#'    of one flat shape of even density. This is the default.
#'
#' The tree's other joins go by Ward's cost, with closely linked groups first,
#' and small far ones early. So with `n_clusters`, distinct groups come out
#' before any group is cut. The result depends on no seed, and for coordinates
#' not on the order of the rows.
#'
#' Distrust one cluster in a few hundred rows of overlapping groups, and many
#' clusters along a curve in many dimensions. A continuum has no valleys: give
#' `n_clusters` to divide one.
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
#' @param weights For K-medoids, a string; see [fermat_cluster_methods].
#' @param approximate `FALSE` forbids the short cuts that size would bring:
#'   cells of rows, and an approximate search unless you ask for one. `TRUE`
#'   makes a named method take its short cut at any size.
#' @return A list of class `fermat_cluster`:
#'   * `cluster`: an integer for each row, in the order of the first rows.
#'   * `levels`: a matrix of nested partitions from coarse to fine, of which
#'     `cluster` is one. `evidence` has the weakest valley of each, in standard
#'     errors, and the least factor by which its density surely falls.
#'   * `medoids`: a row at the centre of each cluster.
#'   * `stability`: for each cluster, the chance that another sample would show
#'     it too. Trust those above 0.85.
#'   * `strength`, `novelty`: for each row, from 0 to 1, the share of its
#'     neighbours in its cluster, and how unlike all other rows it is. A novelty
#'     over 0.5 is an outlier's.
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
    weights = NULL, approximate = NULL,
    prep = "auto", search = "auto", settings, threads = NULL, progress = NULL) {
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
  if (is.null(allowed) && is_number(k) && k < automatic_k) {
    inform_fermat("k", c(
      "{.arg k} is not the number of clusters: it limits each row's steps to its
       {k} nearest neighbours.",
      i = "For {k} cluster{?s}, use {.code n_clusters = {k}}."
    ))
  }
  if (method != "auto") {
    return(partition(x, settings, run, list(
      n_clusters = allowed, method = method, weights = weights,
      approximate = approximate
    )))
  }
  input <- tree_input(x, settings, allowed, approximate, run)
  cluster_by_valleys(input$fit, input$data, allowed, approximate, run)
})

partition_methods <- c("kmedoids", "spectral", "mds")

cluster_methods <- c(
  auto = "clustering", kmedoids = "K-medoids clustering",
  spectral = "spectral clustering", mds = "MDS and k-means clustering"
)

# Large enough for paths to keep out of valleys, and small enough for lengths to
# count as well as gaps.
tree_alpha <- 3

#' The `fit` that a tree is grown on, and any `data` as it was read
#'
#' @param x,approximate The user's values.
#' @param allowed A result of `check_counts()`.
#' @noRd
tree_input <- function(x, settings, allowed, approximate, run) {
  is_open <- is_alpha_open(x, settings)
  draft <- learner_draft(x, settings, run, approximate, tree_alpha)
  check_enough_points(draft, allowed)
  # The pieces of a graph whose `k` the user did not set are no news.
  fit <- suppressMessages(
    connected_fit(draft, run),
    if (was_given(settings, "k")) character() else "fermat_message_connected"
  )
  if (is_open) fit <- with_alpha(fit, tree_alpha, run)
  list(fit = fit, data = draft[["data"]])
}

#' @param data The rows as they were read, or `NULL`.
#' @noRd
cluster_by_valleys <- function(fit, data, allowed, approximate, run) {
  graph <- cluster_graph(fit, run)
  tree <- valley_tree(graph, allowed, approximate, run)
  # The links are large, and only a cut below the valleys reads them again.
  if (is.null(allowed)) graph$weights <- NULL
  collect_garbage(fit$n)
  fields <- cut_fields(tree, graph, allowed, run)
  graph$weights <- NULL
  collect_garbage(fit$n)
  novelty <- learn_novelty(graph, data, run)
  collect_garbage(fit$n)
  new_clustering(fields, graph, data, novelty)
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
  data <- input$data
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
#' @param data The rows as they were read, or `NULL`.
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
    novelty_model = novelty, data = if (!is_on_disk(data)) data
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
