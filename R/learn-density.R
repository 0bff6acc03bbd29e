#' Density from Fermat balls
#'
#' Estimates the density at each row, per unit of volume of the surface that the
#' data lies on.
#'
#' With \eqn{r} the rooted distance to the \eqn{m}-th Fermat neighbour and
#' \eqn{d} the intrinsic dimension, it is proportional to \eqn{m^{1/\alpha}
#' r^{-d}}, and scaled to the Kozachenko-Leonenko estimate of the entropy. Equal
#' rows raise it, but never to infinity. It is too high in the tails, and on the
#' Swiss roll no better than at `alpha = 1`; above 2 it is a little worse.
#'
#' @inheritParams fermat
#' @param x Data or a fit. For `plot()`, a result.
#' @param ... For `plot()`, named graphical parameters. Otherwise empty.
#' @param n_neighbors \eqn{m}, at least 2; more give a smoother estimate. `NULL`
#'   is 20, or fewer in small data.
#' @param intrinsic_dim \eqn{d}, or `NULL` to round [intrinsic_dim()].
#' @param k,metric,prep,search,disconnected,neighbors,reduction,dims,batch,data
#'   See [fermat()].
#' @param object,newdata A result, and new points on the same surface.
#' @param columns,map See [plot.fermat()].
#' @return A list of class `fermat_density`, with the `density`, which
#'   `fitted()` gives, and the `n_neighbors`, `intrinsic_dim`, `alpha`,
#'   `approximate` and `fit` used.
#' @references
#' Loftsgaarden, D. O. and Quesenberry, C. P. (1965). A nonparametric estimate
#' of a multivariate density function. *The Annals of Mathematical Statistics*,
#' 36(3), 1049-1051.
#'
#' Kozachenko, L. F. and Leonenko, N. N. (1987). Sample estimate of the entropy
#' of a random vector. *Problems of Information Transmission*, 23(2), 95-101.
#' @examples
#' set.seed(1)
#' roll <- swiss_roll(1000)
#' estimate <- fermat_density(roll$x)
#' estimate
#' cor(log(estimate$density), log(roll$density))
#' plot(estimate)
#' @export
fermat_density <- with_settings(function(x, alpha = 2, ..., n_neighbors = NULL,
                                         intrinsic_dim = NULL, settings,
                                         threads = NULL, progress = NULL) {
  check_dots(...)
  if (!is.null(n_neighbors)) {
    check_whole(n_neighbors, min = 2)
  }
  if (!is.null(intrinsic_dim)) {
    check_number(intrinsic_dim, min = 1, max = .Machine$integer.max)
  }
  run <- run_options(threads, progress)
  fit <- draft_of_several(x, settings, run)
  if (is.null(n_neighbors)) {
    n_neighbors <- min(20, ceiling(sqrt(fit$n_points)))
  }
  if (n_neighbors >= fit$n_points) {
    abort_fermat(
      "argument",
      "{.arg n_neighbors} must be below the number of distinct points,
       {fit$n_points}, not {n_neighbors}."
    )
  }
  d <- intrinsic_dim %||% max(1, round(estimate_dimension(fit, 10L, run)))
  fit <- connected_fit(fit, run)

  balls <- fermat_balls(fit, n_neighbors, run)
  log_shape <- -d * log(balls$radius)
  points <- spread_points(fit$n_points, 20000)
  entropy <- neighbor_entropy(fit, points, d, run)
  log_constant <- -entropy - mean(log_shape[points])
  density <- density_from_log(log_constant + log_shape + log(balls$crowding))
  new_learner("fermat_density", list(
    density = label_rows(density[fit$point_of_row], fit$labels),
    n_neighbors = as.integer(n_neighbors), intrinsic_dim = d,
    log_constant = log_constant
  ), fit)
})

# The ball of `count` distinct points around each distinct or new point: its
# `$radius`, and its `$crowding`, the rows a point in it over the rows a point
# in the whole sample.
fermat_balls <- function(fit, count, run, newdata = NULL) {
  copies <- tabulate(fit$point_of_row)
  has_copies <- fit$n_points < fit$n
  if (is.null(newdata)) fit <- points_as_rows(fit)
  among <- if (fit$n_points < fit$n) first_rows(fit)
  nearest <- nearest_rows(fit, count, run, among, newdata)
  crowding <- 1
  if (has_copies) {
    inside <- matrix(copies[fit$point_of_row[nearest$index]], ncol = count)
    if (is.null(newdata)) inside <- cbind(copies, inside)
    crowding <- rowMeans(inside) / mean(copies)
  }
  radius <- label_rows(nearest$distance[, count], rownames(nearest$distance))
  list(radius = check_positive_radii(radius), crowding = crowding)
}

# Only a `dist` can put distinct points at distance 0.
check_positive_radii <- function(radii) {
  if (any(radii == 0)) {
    abort_fermat("input", c(
      "A point of {.arg x} is at distance 0 from all its neighbours, although
       they are not equal to it, so its density would be infinite.",
      i = "Use a larger {.arg n_neighbors}, or merge those points."
    ))
  }
  radii
}

neighbor_entropy <- function(fit, points, d, run) {
  count <- min(5L, fit$n_points - 1L)
  lengths <- base_neighbors(fit, 24L, run, points)$distance
  radii <- lengths[, count]
  # Points that tie mark a grid, on which a ball's volume holds its centre, the
  # points inside and half of those on its surface.
  inside <- rowSums(lengths < radii * (1 - 1e-9))
  on <- rowSums(lengths <= radii * (1 + 1e-9)) - inside
  log_mass <- ifelse(on > 1, log(1 + inside + on / 2), digamma(count))
  log_unit_ball <- if (identical(fit$metric, "manhattan")) {
    d * log(2) - lgamma(d + 1)
  } else {
    d / 2 * log(pi) - lgamma(d / 2 + 1)
  }
  digamma(fit$n_points) + log_unit_ball +
    mean((d * log(radii) - log_mass)[radii > 0])
}

density_from_log <- function(log_density) {
  density <- exp(log_density)
  if (!all(is.finite(density) & density > 0)) {
    abort_fermat("range", c(
      "The density per unit of volume does not fit in a double.",
      i = "Rescale {.arg x}, or give a smaller {.arg intrinsic_dim}."
    ))
  }
  density
}

#' @rdname fermat_density
#' @export
predict.fermat_density <- function(object, newdata = NULL, ..., batch = NULL,
                                   threads = NULL, progress = NULL) {
  check_dots(...)
  newdata <- with_batch(newdata, batch)
  object <- open_learner(object, is_intact_density)
  run <- run_options(threads, progress)
  if (is.null(newdata)) {
    return(object$density)
  }
  balls <- fermat_balls(object$fit, object$n_neighbors, run, newdata)
  log_shape <- -object$intrinsic_dim * log(balls$radius)
  density_from_log(object$log_constant + log_shape + log(balls$crowding))
}

#' @export
fitted.fermat_density <- function(object, ...) {
  predict.fermat_density(object, NULL, ...)
}

#' @export
print.fermat_density <- function(x, ...) {
  result <- open_learner(x, is_intact_density)
  print_learner(result, "Fermat density", c(
    neighbours = result$n_neighbors,
    `intrinsic dimension` = result$intrinsic_dim,
    range = paste(signif(range(result$density), 3), collapse = " to ")
  ))
  invisible(x)
}

#' @rdname fermat_density
#' @export
plot.fermat_density <- function(x, ..., columns = NULL, map = NULL) {
  result <- open_learner(x, is_intact_density)
  plot_learner(
    result$fit, result$density, ...,
    columns = columns, map = map, key_title = "Density", key_log = TRUE
  )
  invisible(x)
}

is_intact_density <- function(x) {
  has_finite_rows(x$density, x$fit$n) && has_finite_rows(x$log_constant, 1) &&
    has_finite_rows(x$intrinsic_dim, 1) && has_finite_rows(x$n_neighbors, 1) &&
    are_indices(x$n_neighbors, x$fit$n_points - 1)
}
