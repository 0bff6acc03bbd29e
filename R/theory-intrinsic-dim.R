#' Estimate the intrinsic dimension
#'
#' The dimension of the surface that the data lies on, from how fast the base
#' distances to neighbours grow: Levina and Bickel's estimator, pooled over all
#' points as MacKay and Ghahramani (2005) proposed. Near twins, such as a row
#' and its rounded copy, count once. Noise raises the estimate, and above about
#' ten dimensions it is too low.
#'
#' @inheritParams fermat
#' @param x Data or a fit.
#' @param n_neighbors At least 2. More give less variance and more bias.
#' @param metric,prep,search,reduction,dims,batch,data See [fermat()].
#' @return A positive number, not rounded.
#' @references
#' Levina and Bickel (2004). Maximum likelihood estimation of intrinsic
#' dimension. *Advances in Neural Information Processing Systems*, 17.
#' @examples
#' intrinsic_dim(swiss_roll(2000)$x)
#' @export
intrinsic_dim <- with_settings(function(x, ..., n_neighbors = 10, settings,
                                        threads = NULL, progress = NULL) {
  check_dots(...)
  n_neighbors <- check_whole(n_neighbors, min = 2)
  run <- run_options(threads, progress)
  estimate_dimension(as_draft(x, settings, run), n_neighbors, run)
}, except = c("alpha", "k", "disconnected", "neighbors"))

# A growth is the log of a point's outer radius over a positive inner one. At
# dimension d growths are exponential with mean 1 / d. A few near twins could
# outweigh all the rest, so each round keeps one point of each group of twins.
estimate_dimension <- function(fit, n_neighbors, run) {
  space <- fit$space
  repeat {
    n <- space$n_points
    # A `dist` keeps the order of its rows, on which a sample would then depend.
    sources <- spread_points(n, if (space$kind == "table") n else 5000)
    nearest <- base_lists(space, sources, n_neighbors, run)
    radii <- matrix(nearest$length, ncol = length(sources))
    inner <- radii[-nrow(radii), , drop = FALSE]
    outer <- rep(radii[nrow(radii), ], each = nrow(inner))
    growth <- (log(outer) - log(inner))[inner > 0]
    if (length(growth) == 0) break
    is_twin <- twin_test(space, growth, run)
    if (!any(is_twin(radii))) break
    nearest <- base_lists(space, seq_len(n), n_neighbors, run)
    steps <- c(list(from = rep(1:n, nearest$count)), nearest[c("to", "length")])
    steps <- lapply(steps, `[`, is_twin(matrix(nearest$length, ncol = n)))
    kept <- which(!duplicated(call_core(cpp_components(n, steps))))
    space <- index_space(select_points(space, kept), fit$settings, run)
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

# A function that tells which entries of a matrix of radii, with a column for
# each point, are so small beside the outer radius that they lead to twins.
twin_test <- function(space, growth, run) {
  # One sample in a thousand has a larger growth by chance.
  by_chance <- stats::median(growth) / log(2) * log(1000 * length(growth))
  share <- min(1e-3, exp(-by_chance))
  few <- select_points(space, spread_points(space$n_points, 32))
  few$index <- NULL
  lengths <- base_lists(few, seq_len(few$n_points), few$n_points, run)$length
  function(radii) {
    outer <- rep(radii[nrow(radii), ], each = nrow(radii))
    radii > 0 & radii < pmax(share * outer, 1e-9 * stats::median(lengths))
  }
}
