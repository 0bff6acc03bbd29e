#' Fit the graph behind the Fermat distance
#'
#' The Fermat distance between two points is the cost of the cheapest path
#' through the sample, where a step of length \eqn{l} costs \eqn{l^\alpha}.
#' `fermat()` finds the few steps that such paths can need. The fit then answers
#' queries without an n by n matrix.
#'
#' @section Exact and restricted distances:
#' With `k = NULL` any two points may be a step, and distances equal those of
#' Floyd-Warshall on the complete graph to a relative 1e-10. The fit takes
#' near-linear time for dense coordinates of low intrinsic dimension, where it
#' walks a kd-tree. If a trial shows that comparing all pairs is faster, it
#' takes quadratic time, and says how long before a long run.
#'
#' With a number `k`, a step is allowed when either end is among the other's `k`
#' nearest distinct points. All points tied with the `k`-th count, so the order
#' of the rows never matters. `alpha = 1` then gives the distance of Isomap, and
#' a `k` that reaches every other point gives an exact fit.
#'
#' `k = "auto"` is \eqn{\lceil 4 \log n \rceil} for \eqn{n} distinct points.
#' Groisman et al. prove that a multiple of \eqn{\log n} is exact with high
#' probability, but the multiple grows with the dimension: 4 suits surfaces, and
#' leaves many distances too long in ten dimensions.
#'
#' @section Approximate search:
#' On wide data, finding the `k` nearest exactly takes quadratic time.
#' `search = "approximate"` takes near-linear time: it groups the points into
#' k-means cells, and compares each only with those of its nearest cells.
#'
#' The fit finds the exact neighbours of 1,000 points, and searches more cells
#' until their *recall*, the share that is found, is three standard errors above
#' 0.98. It stores that recall and prints it. If that takes half of the cells,
#' as with a few thousand points or with noise in many dimensions, the search is
#' exact and the recall is 1.
#'
#' Lengths are measured in double precision, so a missed neighbour only puts the
#' next nearest in its place. Components are joined by the shortest links that
#' the search finds. Smoothing, new points and the learners use the same search.
#' It draws no random numbers, and the order of the rows does not matter.
#'
#' It needs dense coordinates, with the Euclidean, Manhattan, cosine or
#' correlation metric. A `dist`, the other metrics and sparse data are searched
#' exactly, with a message. `pcs` in [fermat_prep()] makes sparse data dense.
#'
#' `search = "auto"` is exact for up to 20,000 distinct points, and for up to 3
#' columns, where a kd-tree serves. Beyond that it is approximate wherever it
#' can be, takes `k = NULL` to mean `k = 15`, and says so.
#'
#' @section Equal rows:
#' Equal rows are one point: they are at distance 0, and count once in `k`. In a
#' `dist`, two rows are equal only when all their distances are. Any other zero
#' is a step that costs nothing.
#'
#' @section Sparse data:
#' A sparse `Matrix` stays sparse, unless it has 16 columns or fewer: a kd-tree
#' then needs the coordinates in full.
#'
#' @param x The data: a numeric matrix or vector, a data frame, a sparse
#'   `Matrix`, a [DelayedMatrix][fermat_disk] or a `dist`, with a row for each
#'   point. A `dist` need not obey the triangle inequality. Or a one-sided
#'   formula that picks the columns of `data`,
#'   or a fit from [fermat()], whose settings then hold.
#' @eval settings_help()
#' @param ... Must be empty. Later arguments must be named.
#' @param threads A whole number, or `NULL` for the default in [fermat-package].
#' @param progress `TRUE` or `FALSE`: whether a long call shows a progress bar.
#'   `NULL` shows it except in R Markdown.
#'
#' @return A list of class `fermat`, which `saveRDS()` keeps whole. A fit whose
#'   settings, data or graph were edited is refused. These fields are for
#'   reading:
#'   * `alpha`, `k`, `metric`, `disconnected`: the settings. `k` is `NULL` in an
#'     exact fit, and `metric` is `"precomputed"` for a `dist`.
#'   * `search`: `"exact"` or `"approximate"`, as it was done. An approximate
#'     fit also has its measured `recall`.
#'   * `prep`: the steps of [fermat_prep()] that were taken, with what they
#'     learned.
#'   * `n`, `n_points`, `n_components`: the numbers of rows, of distinct points
#'     and of connected pieces.
#'   * `labels`: the row names, or `NULL`.
#'
#'   `summary()` adds `n_edges`, `mean_degree` and `lengths`, the quartiles of
#'   the lengths of the edges.
#' @seealso [fermat_dist()], [fermat_cross()], [fermat_pairs()],
#'   [fermat_path()], [fermat_knn()], [fermat_edges()], [fermat_add()],
#'   [plot.fermat()]
#' @inherit fermat-package references
#' @examples
#' fit <- fermat(iris[, 1:4])
#' summary(fit)
#' fermat_pairs(fit, from = 1, to = c(2, 51, 101))
#'
#' # Setosa is far from the other species, so a restricted graph falls apart.
#' fermat(iris[, 1:4], k = 5)
#'
#' wide <- matrix(rnorm(5000 * 5), ncol = 5) %*% matrix(rnorm(5 * 30), 5)
#' fermat(wide, k = 15, search = "approximate")
#' @export
fermat <- with_settings(function(x, alpha = 3, k = NULL, ..., settings,
                                 threads = NULL, progress = NULL) {
  check_dots(...)
  run <- run_options(threads, progress)
  finish_fit(as_draft(x, settings, run), run)
})
