#' Fit the graph behind the Fermat distance
#'
#' The Fermat distance between two points is the cost of the cheapest path
#' through the sample, where a step of length \eqn{l} costs \eqn{l^\alpha}.
#' `fermat()` finds the few steps that such paths can need. The fit then answers
#' queries without an n by n matrix.
#'
#' @section Exact and restricted distances:
#' With `k = NULL`, distances equal those of Floyd-Warshall on the complete
#' graph to a relative 1e-10. The fit takes near-linear time in low intrinsic
#' dimension. Otherwise it is quadratic, and announces a long run.
#'
#' With a number `k`, a step is allowed when either end is among the other's `k`
#' nearest distinct points, with all that tie. `alpha = 1` then gives Isomap's
#' distance. `k = "auto"` is \eqn{\lceil 4 \log n \rceil}, for \eqn{n} distinct
#' points, which suits surfaces but leaves many distances too long in ten
#' dimensions.
#'
#' Equal rows are one point. In a `dist`, rows are equal only when all their
#' distances are, and any other zero is a step that costs nothing. A sparse
#' `Matrix` stays sparse, unless it is narrow or its [metric][fermat_metrics]
#' fills it.
#'
#' @section Approximate search:
#' `search = "approximate"` compares each point only with those of its nearest
#' k-means cells. These are drawn in a chart of lengths to pivots if the metric
#' has no coordinates. It searches more cells until its *recall*, the share of
#' true neighbours found for a sample of points, is surely above 0.98, and turns
#' exact if that saves little. A missed neighbour only puts the next in its
#' place. New points and the learners use the same search. Neither the seed nor
#' the order of the rows matters.
#'
#' It serves every metric. A `dist`, and sparse data under the Euclidean or
#' cosine metric, are searched exactly, with a message.
#'
#' @param x The data, with a row for each point: a matrix, vector, data frame,
#'   sparse `Matrix`, [DelayedMatrix][fermat_disk] or [object of
#'   cells][fermat_cells]; a `dist`, which need not be a metric; a one-sided
#'   formula; or a fit, whose settings then hold.
#' @eval settings_help()
#' @param ... Must be empty.
#' @param threads,progress See [fermat-package].
#' @return A list of class `fermat`, which `saveRDS()` keeps. Read these fields,
#'   but edit none, or the fit is refused:
#'   * `alpha`, `k`, `metric`, `disconnected`, `search`, `prep`: what was used,
#'     and the `recall` of an approximate search.
#'   * `n`, `n_points`, `n_components`: the numbers of rows, distinct points and
#'     connected pieces.
#'   * `labels`: the row names.
#'
#'   `summary()` adds `n_edges`, `mean_degree` and the edges' `lengths`.
#' @seealso [fermat_cross()], [fermat_path()], [fermat_knn()], [plot.fermat()]
#' @inherit fermat-package references
#' @examples
#' fit <- fermat(iris[, 1:4])
#' summary(fit)
#' fermat_pairs(fit, from = 1, to = c(2, 51, 101))
#'
#' # Setosa is far from the other species, so a restricted graph falls apart.
#' fermat(iris[, 1:4], k = 5)
#' @export
fermat <- with_settings(function(x, alpha = 3, k = NULL, ..., settings,
                                 threads = NULL, progress = NULL) {
  check_dots(...)
  run <- run_options(threads, progress)
  finish_fit(as_draft(x, settings, run), run)
})
