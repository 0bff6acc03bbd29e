#' The Fermat distance between all rows
#'
#' The cost of the cheapest path through the sample between each two rows, where
#' a step of length \eqn{l} costs \eqn{l^\alpha}. The columns are taken as they
#' are unless you give `prep`.
#'
#' @section In other tools:
#' Use `root = TRUE` for `pam()`, `hclust()`, scaling, t-SNE and UMAP. It is a
#' metric with the same neighbours, in the data's scale, where no outlier
#' dominates a sum. In `hclust()`, use `"ward.D2"`: complete and average linkage
#' split off outliers, and single linkage ignores alpha.
#'
#' A group with more rows looks tighter, so never pass the distance to
#' `vegan::betadisper()`; see `vignette("fermat")`.
#'
#' @inheritParams fermat
#' @param x Data, a fit, or an index from [fermat_landmarks()].
#' @param root `TRUE` gives the distance to the power `1 / alpha`, as
#'   `alpha = Inf` always does.
#' @param normalize `TRUE` multiplies by \eqn{n^{(\alpha - 1) / d}} for \eqn{n}
#'   distinct points, before any root, so that it converges; see [fermat_mu()].
#' @param intrinsic_dim That \eqn{d}, or `NULL` to round [intrinsic_dim()]. The
#'   result has it as an attribute.
#' @param estimator For an index, a string; see [fermat_landmarks()].
#' @param k,metric,prep,search,disconnected,neighbors,reduction,dims,batch,data
#'   See [fermat()].
#' @return A `dist`, of \eqn{4 n^2} bytes. A dense graph needs as much again,
#'   and the estimators `"upper"` and `"mean"` several times that.
#' @inherit fermat-package references
#' @examples
#' # Two short steps cost less than one long one: 1 + 1 against 2^3.
#' fermat_dist(c(a = 0, b = 1, c = 2))
#'
#' d <- fermat_dist(iris[1:4], root = TRUE)
#' table(cutree(hclust(d, "ward.D2"), 3), iris$Species)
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

all_distances <- function(queried, units, run) {
  answer(queried, units, function(engine) {
    cpp_dist(engine, queried$fit$point_of_row, queried$fit$labels, units, run)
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

# How a query is to return its distances, as `as_units()` in C++ reads it.
distance_units <- function(fit, root, normalize = FALSE, intrinsic_dim = NULL,
                           run = NULL) {
  check_units(root, normalize, intrinsic_dim, fit$alpha)
  units <- list(
    root = root, log2_length = fit$space$log2_scale, log2_factor = 0,
    intrinsic_dim = NULL
  )
  if (normalize) {
    d <- intrinsic_dim %||% max(1, round(estimate_dimension(fit, 10L, run)))
    units$log2_factor <- (fit$alpha - 1) / d * log2(fit$n_points)
    units$intrinsic_dim <- d
  }
  units
}

check_units <- function(root, normalize, intrinsic_dim, alpha) {
  check_flag(root)
  check_flag(normalize)
  if (normalize && identical(alpha, Inf)) {
    abort_fermat("argument", "{.arg normalize} needs a finite {.arg alpha}.")
  }
  is_positive <- is_number(intrinsic_dim) && is.finite(intrinsic_dim) &&
    intrinsic_dim > 0
  if (!is.null(intrinsic_dim) && !is_positive) {
    abort_argument(intrinsic_dim, "a positive number or NULL", "intrinsic_dim")
  }
}
