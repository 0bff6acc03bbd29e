#' Cluster with the Fermat distance
#'
#' `fermat_cluster(x)` prepares the data, and finds groups of rows and their
#' number. What you give, such as `n_clusters`, fixes that one thing.
#' `fermat_cluster(result, n)` cuts a result's tree again.
#'
#' # The rule
#'
#' The clusters are what most subsamples agree on. They depend on no seed, and
#' for coordinates not on the order of the rows. The rule always chooses
#' alpha 3.
#'
#' 1. **Grow.** Neighbouring rows are gathered in 700 leaves, or more where
#'    groups are many. On each of up to 32 subsamples, Ward's method joins
#'    groups that touch, by the rooted distance.
#' 2. **Test.** No join may cross a valley of density: a dip of 2.25 standard
#'    errors in the count of rows from one group to the other. That needs 5 rows
#'    a side. A shallow valley is ignored within one evenly filled shape, or
#'    between groups that share many neighbours.
#' 3. **Agree.** One tree joins the leaves as most subsamples do.
#' 4. **Count.** Data of up to three dimensions is cut at its valleys. Otherwise
#'    cuts into up to 50 clusters compete by modularity, silhouette and
#'    agreement with the valleys, which may still part more.
#' 5. **Doubt.** Without valleys, k-means must part the rows clearly better than
#'    it parts random clouds with the same margins and rank correlations.
#'    Otherwise there is one cluster.
#' 6. **Polish.** Rows at a border move to the cluster that their neighbours
#'    lead to. Every cut is nested in the coarser ones.
#'
#' @inheritParams fermat
#' @param x Data, as for [fermat()]; a fit, whose settings are then used; or a
#'   result of this function.
#' @param n_clusters `NULL`, or a whole number, at most that of the distinct
#'   points. Of several, the nearest to the default is taken.
#' @param alpha A number of at least 1, or `"auto"`: the learner chooses alpha,
#'   and prints and stores its choice. A fit keeps its own unless you pass
#'   `"auto"`.
#' @param ... For `plot()`, arguments of [graphics::plot()]. Otherwise empty.
#' @param method,weights `"auto"`, or a method and its weights from
#'   [fermat_cluster_methods].
#' @param within With a result as `x`, the clusters to split further. Each is
#'   prepared and clustered on its own, into `n_clusters` if that is given. Its
#'   first piece keeps its number.
#' @param min_size The fewest rows in an automatic cluster. Those of a smaller
#'   group join their nearest row.
#' @param approximate `FALSE` forbids the short cuts for large data: gathering
#'   rows, and an approximate search unless you ask for one. `TRUE` makes a
#'   named method gather rows at any size.
#' @return A list of class `fermat_cluster`:
#'   * `cluster`, which `fitted()` gives: an integer for each row, or `NA` for a
#'     row with no values. Clusters are numbered by their first rows.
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
#'   * `n_clusters`, `method`, `alpha`, `prep`, `search`: the choices, which
#'     give the same clusters if passed back.
#'   * `approximate`: whether any short cut was taken.
#'   * `fit`, and `data`: the rows as read, for `summary()`, `plot()` and
#'     `within`. Set `data` to `NULL` to save a smaller result.
#'
#'   `predict()` gives a new point the cluster with the largest share of its
#'   neighbours.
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
  if (!is.null(min_size) && method != "auto") {
    abort_fermat("argument", "{.arg min_size} needs {.code method = \"auto\"}.")
  }
  if (!is.null(min_size)) min_size <- check_whole(min_size)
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

# Each method, with its title in a printout.
cluster_methods <- c(
  auto = "clustering", kmedoids = "K-medoids clustering",
  spectral = "spectral clustering", mds = "MDS and k-means clustering"
)
partition_methods <- setdiff(names(cluster_methods), "auto")

# The connected `fit` that a tree is grown on, and any `data` as it was read.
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

# `input` is as from `tree_input()`. The neighbour graph is the largest object
# here, so each part of it is freed after its last use.
cluster_by_consensus <- function(input, allowed, min_size, approximate, run) {
  fit <- input$fit
  nn_graph <- cluster_graph(fit, run)
  tree <- consensus_tree(nn_graph, input$data, run, 2 * allowed[1], approximate)
  nn_graph$weights <- NULL
  collect_garbage(fit$n)
  novelty <- learn_novelty(nn_graph, input$data, run)
  rm(nn_graph)
  collect_garbage(fit$n)
  fields <- cut_fields(tree, fit, allowed, min_size %||% 1L, run)
  new_clustering(fields, fit, input$data, novelty)
}

# Gives what is called `allowed` elsewhere: the sorted numbers of clusters that
# the user accepts, or `NULL` for any.
check_counts <- function(n_clusters) {
  if (!is.numeric(n_clusters) || length(n_clusters) < 2) {
    return(if (!is.null(n_clusters)) check_whole(n_clusters))
  }
  if (length(n_clusters) > 10000) {
    abort_fermat("argument", "{.arg n_clusters} may offer at most 10,000
      numbers, not {format_count(length(n_clusters))}.")
  }
  sort(unique(vapply(n_clusters, check_whole, integer(1), arg = "n_clusters")))
}

check_method <- function(method, weights, methods) {
  check_choice(method, methods)
  if (!is.null(weights)) check_choice(weights, c("auto", kmedoids_weights))
  if (!is.null(weights) && method != "kmedoids") {
    abort_fermat("argument", "{.arg weights} apply to {.val kmedoids} only.")
  }
}

check_enough_points <- function(fit, allowed) {
  if (isTRUE(allowed[1] > fit$n_points)) {
    abort_fermat("argument", "{.arg n_clusters} is
      {if (length(allowed) > 1) 'at least ' else ''}{allowed[1]}, but {.arg x}
      has only {fit$n_points} distinct points.")
  }
}

# Refuse what would have shaped the tree of a clustering that is given as `x`.
check_tree_alone <- function(settings, method, approximate) {
  given <- c(
    attr(settings, "given"),
    method = method != "auto", approximate = !is.null(approximate)
  )
  if (any(given)) {
    abort_fermat("argument", "{.arg {names(which(given))[1]}} cannot be given
      with a clustering, whose tree is grown already.")
  }
}

note_small_k <- function(k) {
  if (is_number(k) && k < automatic_k) {
    inform_fermat("k", c(
      "{.arg k} is not the number of clusters: it limits each row's steps to its
       {k} nearest neighbours.",
      i = "For {k} cluster{?s}, use {.code n_clusters = {k}}."
    ))
  }
}
