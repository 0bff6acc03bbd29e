#' The Fermat distance between all rows
#'
#' The cost of the cheapest path through the sample between each two rows, where
#' a step of length \eqn{l} costs \eqn{l^\alpha}, as a `dist`. The columns are
#' taken as they are unless you give `prep`.
#'
#' @section In other tools:
#' Use `root = TRUE` for `pam()`, `hclust()`, scaling, t-SNE and UMAP. It keeps
#' the paths and neighbours and is still a metric, but one outlier no longer
#' dominates a sum, and it has the data's scale, which some tools silently need.
#'
#' In `hclust()`, use `"ward.D2"`. Complete linkage, the default, and average
#' linkage split off outliers, and can do worse than with [dist()]. Single
#' linkage gives the same tree at every alpha.
#'
#' The distance shrinks where sampling is dense, so a group with more rows looks
#' tighter. Never pass it to `vegan::betadisper()`; `vignette("fermat")` has the
#' rates of error.
#'
#' @inheritParams fermat
#' @param x Data, a fit, or an index from [fermat_landmarks()].
#' @param root `TRUE` gives the distance to the power `1 / alpha`, as
#'   `alpha = Inf` always does.
#' @param normalize `TRUE` multiplies by \eqn{n^{(\alpha - 1) / d}} for \eqn{n}
#'   distinct points, before any root, so that the distance converges; see
#'   [fermat_mu()].
#' @param intrinsic_dim That \eqn{d}, or `NULL` to round [intrinsic_dim()]. The
#'   result has it as an attribute.
#' @param estimator For an index, a string; see [fermat_landmarks()].
#' @param k,metric,prep,search,disconnected,neighbors,reduction,dims,batch,data
#'   See [fermat()].
#' @return A `dist`, of \eqn{4 n^2} bytes. A dense graph needs as much again,
#'   and the estimators `"upper"` and `"mean"` several times that.
#' @inherit fermat-package references
#' @examples
#' set.seed(1)
#' roll <- swiss_roll(500)
#' d <- fermat_dist(roll$x, root = TRUE)
#' table(cutree(hclust(d, "ward.D2"), 4), roll$cluster)
#'
#' # Two short steps cost less than one long one: 1 + 1 against 2^3.
#' fermat_dist(c(a = 0, b = 1, c = 2))
#' @export
fermat_dist <- with_settings(function(x, alpha = 3, k = NULL, ...,
                                      root = FALSE, normalize = FALSE,
                                      intrinsic_dim = NULL, settings,
                                      estimator = NULL, threads = NULL,
                                      progress = NULL) {
  check_dots(...)
  check_supplied(x)
  check_units(root, normalize, intrinsic_dim, settings$alpha)
  run <- run_options(threads, progress)
  if (inherits(x, c("fermat", "fermat_landmarks"))) {
    queried <- open_queried(x, estimator, "x")
    check_no_conflict(queried$fit, settings)
    check_dist_size(queried$fit$n)
  } else {
    check_no_estimator(estimator)
    queried <- list(fit = add_graph(
      as_draft(x, settings, run, check_dist_size), run,
      for_all_pairs = TRUE
    ))
  }
  units <- distance_units(queried$fit, root, normalize, intrinsic_dim, run)
  if (!inherits(queried$fit, "fermat") && !is.null(queried$fit$graph)) {
    # Frees the coordinates of wide data before the result is made.
    queried$fit[c("space", "prep")] <- list(queried$fit$space["metric"], NULL)
  }
  all_distances(queried, units, run)
})

#' @param queried A result of `open_queried()`.
#' @param units A result of `distance_units()`.
#' @noRd
all_distances <- function(queried, units, run) {
  fit <- queried$fit
  answer(queried, units, function(engine) {
    call_core(cpp_dist(engine, fit$point_of_row, fit$labels, units, run))
  })
}

check_dist_size <- function(n) {
  check_size(
    8 * choose(n, 2), paste("A `dist` of", format_count(n), "points"),
    "A fit from {.fn fermat} needs no matrix: query it with {.fn fermat_knn},
     {.fn fermat_cross} or {.fn fermat_pairs}, cluster it with
     {.fn fermat_cluster}, or visit it in blocks with {.fn fermat_apply}."
  )
}
