#' Estimate the intrinsic dimension
#'
#' The dimension of the surface that the data lies on, from how fast the base
#' distances to a point's neighbours grow. It is Levina and Bickel's estimator,
#' with one likelihood for all points, as MacKay and Ghahramani proposed.
#'
#' Near twins, such as a row and its rounded copy, count once. Noise as large as
#' the gaps between neighbours raises the estimate. Above ten dimensions or so
#' it is too low.
#'
#' @inheritParams fermat
#' @param x Data or a fit.
#' @param n_neighbors At least 2. More give less variance and more bias.
#' @param metric,prep,search,reduction,dims,batch,data
#'   See [fermat()].
#' @return A positive number, not rounded.
#' @references
#' Levina, E. and Bickel, P. J. (2004). Maximum likelihood estimation of
#' intrinsic dimension. *Advances in Neural Information Processing Systems*, 17.
#'
#' MacKay, D. J. C. and Ghahramani, Z. (2005). Comments on 'Maximum likelihood
#' estimation of intrinsic dimension' by E. Levina and P. Bickel.
#' @examples
#' set.seed(1)
#' intrinsic_dim(swiss_roll(2000)$x)
#' @export
intrinsic_dim <- with_settings(function(x, ..., n_neighbors = 10, settings,
                                        threads = NULL, progress = NULL) {
  check_dots(...)
  n_neighbors <- check_whole(n_neighbors, min = 2)
  run <- run_options(threads, progress)
  estimate_dimension(as_draft(x, settings, run), n_neighbors, run)
}, except = c("alpha", "k", "disconnected", "neighbors"))

#' @param n_neighbors Integer.
#' @noRd
estimate_dimension <- function(fit, n_neighbors, run) {
  space <- fit$space
  repeat {
    n <- space$n_points
    # A `dist` keeps the order of its rows, on which a sample would then depend.
    sources <- spread_points(n, if (space$kind == "table") n else 5000)
    radii <- matrix(
      base_lists(space, sources, n_neighbors, run)$length,
      ncol = length(sources)
    )
    growth <- radius_growth(radii)
    is_twin <- twin_test(space, growth, run)
    if (!any(is_twin(radii))) break
    space <- without_twins(space, is_twin, n_neighbors, run)
    space <- index_space(space, fit$settings, run)
    if (space$n_points == n) break
  }
  if (!any(growth > 1e-8)) {
    abort_fermat("input", c(
      "Cannot estimate the intrinsic dimension: the data needs at least 3
       distinct points, with neighbours at different distances.",
      i = "Where the dimension is needed, give {.arg intrinsic_dim}."
    ))
  }
  1 / mean(growth)
}

#' The log of each outer radius over each positive inner one
#'
#' At dimension d these are exponential with mean 1 / d, so that a few near
#' twins can outweigh all the rest.
#'
#' @param radii A matrix with the lengths to each source's neighbours.
#' @noRd
radius_growth <- function(radii) {
  inner <- radii[-nrow(radii), , drop = FALSE]
  outer <- rep(radii[nrow(radii), ], each = nrow(inner))
  (log(outer) - log(inner))[inner > 0]
}

#' A function that tells which entries of a matrix of radii lead to twins
#'
#' @param growth A result of `radius_growth()`.
#' @noRd
twin_test <- function(space, growth, run) {
  if (length(growth) == 0) {
    return(function(radii) FALSE)
  }
  # One sample in a thousand has a larger growth by chance.
  by_chance <- stats::median(growth) / log(2) * log(1000 * length(growth))
  share <- min(1e-3, exp(-by_chance))
  few <- select_points(space, spread_points(space$n_points, 32))
  few$index <- NULL
  typical <- stats::median(
    base_lists(few, seq_len(few$n_points), few$n_points, run)$length
  )
  function(radii) {
    outer <- rep(radii[nrow(radii), ], each = nrow(radii))
    radii > 0 & radii < pmax(share * outer, 1e-9 * typical)
  }
}

# A space with one point of each group of twins.
without_twins <- function(space, is_twin, n_neighbors, run) {
  each <- seq_len(space$n_points)
  nearest <- base_lists(space, each, n_neighbors, run)
  steps <- which(is_twin(matrix(nearest$length, ncol = length(each))))
  group <- call_core(cpp_components(space$n_points, list(
    from = rep(each, nearest$count)[steps], to = nearest$to[steps],
    length = nearest$length[steps]
  )))
  select_points(space, which(!duplicated(group)))
}
