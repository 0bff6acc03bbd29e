#' Density on the data's surface
#'
#' Estimates the density at each row, per unit of volume of the surface that the
#' data lies on.
#'
#' It is a local likelihood estimate. A point's Fermat neighbours get Gaussian
#' weights, are laid flat on the surface's tangent plane, and are fitted with a
#' log density that is `"quadratic"`, or `"round"`, which does better at sharp
#' edges. That shape and the number of neighbours are those under which held-out
#' points are likeliest. Equal rows raise the density, but never to infinity.
#'
#' The paths keep the neighbours on their own fold of a curve or a surface. Data
#' that fills all its columns, whatever their units, has no folds: the paths add
#' nothing, `alpha` has no effect, and the density integrates to about 1 in
#' those units. `plot()` then draws a curve for one column, and for two the
#' contours that hold given shares of the rows.
#'
#' @inheritParams fermat
#' @param x Data or a fit. For `plot()`, a result.
#' @param ... For `plot()`, named graphical parameters. Otherwise empty.
#' @param n_neighbors At least 2; more give a smoother estimate. The number of
#'   distinct points gives the smoothest by far, which suits one bell. `NULL`
#'   chooses, from shorter lists above 7,000 points.
#' @param intrinsic_dim The surface's dimension, or `NULL` to round
#'   [intrinsic_dim()], of the scaled columns if they fill their space.
#' @param k,metric,prep,search,disconnected,neighbors,reduction,dims,batch,data
#'   See [fermat()].
#' @param object,newdata A result, and new points on the same surface.
#' @param columns,map See [plot.fermat()].
#' @return A list of class `fermat_density`, with the `density`, which
#'   `fitted()` gives; the `n_neighbors`, `shape`, `intrinsic_dim`, `alpha`,
#'   `approximate` and `fit` used; and the held-out log likelihood of the
#'   `choices`, up to a constant.
#' @references
#' Loader, C. R. (1996). Local likelihood density estimation. *The Annals of
#' Statistics*, 24(4), 1602-1618.
#' @examples
#' plot(fermat_density(faithful))
#'
#' set.seed(1)
#' roll <- swiss_roll(1000)
#' estimate <- fermat_density(roll$x)
#' estimate
#' cor(log(estimate$density), log(roll$density))
#' @export
fermat_density <- with_settings(function(x, alpha = 2, ..., n_neighbors = NULL,
                                         intrinsic_dim = NULL, settings,
                                         threads = NULL, progress = NULL) {
  check_dots(...)
  if (!is.null(n_neighbors)) n_neighbors <- check_whole(n_neighbors, min = 2)
  if (!is.null(intrinsic_dim)) {
    check_number(intrinsic_dim, min = 1, max = .Machine$integer.max)
  }
  run <- run_options(threads, progress)
  fit <- draft_of_several(x, settings, run)
  if (isTRUE(n_neighbors > fit$n_points)) {
    abort_fermat("argument", "{.arg n_neighbors} must be at most the number of
      distinct points, {fit$n_points}, not {n_neighbors}.")
  }
  model <- learn_surface(fit, intrinsic_dim, run)
  fit <- connected_fit(fit, run)
  fields <- learn_density(model, fit, n_neighbors, run)
  new_learner("fermat_density", fields, fit)
})

#' @rdname fermat_density
#' @export
predict.fermat_density <- function(object, newdata = NULL, ..., batch = NULL,
                                   threads = NULL, progress = NULL) {
  check_dots(...)
  newdata <- with_batch(newdata, batch)
  object <- open_density(object)
  run <- run_options(threads, progress)
  if (is.null(newdata)) {
    return(object$density)
  }
  if (object$shape == "ball") {
    return(ball_density(object, newdata, run))
  }
  new <- as_new_points(object$fit, newdata, run)
  label_rows(local_density(object, new$points, run), new$labels)
}

#' @export
fitted.fermat_density <- function(object, ...) {
  predict.fermat_density(object, NULL, ...)
}

#' @export
print.fermat_density <- function(x, ...) {
  result <- open_density(x)
  print_learner(result, "Fermat density", c(
    neighbours = format_count(result$n_neighbors),
    `shape around each point` = result$shape,
    `intrinsic dimension` = result$intrinsic_dim,
    density = paste(signif(range(result$density), 3), collapse = " to ")
  ))
  invisible(x)
}

open_density <- function(object, arg = caller_arg(object)) {
  open_labeled(object, arg, function(x) {
    is_ball <- identical(x$shape, "ball")
    all(
      has_finite_rows(x$density, x$fit$n), is_number(x$intrinsic_dim),
      is_number(x$log_constant), is_number(x$n_neighbors),
      are_indices(x$n_neighbors, x$fit$n_points - is_ball),
      is_ball || rlang::is_string(x$shape, density_shapes) &&
        is_intact_chart(x$chart, x$fit$space, x$whitening)
    )
  }, function(old) replace(old, "shape", "ball"))
}
