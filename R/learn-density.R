#' Density on the data's surface
#'
#' Estimates the density at each row, per unit of volume of the surface that the
#' data lies on.
#'
#' It is a local likelihood estimate: a point's Fermat neighbours are laid on
#' the tangent plane and fitted with a log density that is `"quadratic"`, or
#' `"round"` for sharp edges. Held-out likelihood chooses that shape and the
#' number of neighbours. Equal rows never make the density infinite.
#'
#' The paths keep neighbours on their own fold of a surface. If the data fills
#' all its columns, `alpha` has no effect, the density integrates to about 1,
#' and `plot()` draws a curve for one column or contours for two.
#'
#' @inheritParams fermat
#' @param x Data or a fit. For `plot()`, a result.
#' @param ... For `plot()`, named graphical parameters.
#' @param n_neighbors From 2 to the number of distinct points; more give a
#'   smoother estimate, and all suit one bell. `NULL` chooses.
#' @param intrinsic_dim The surface's dimension, or `NULL` to estimate it.
#' @param k,metric,prep,search,disconnected,neighbors,reduction,dims,batch,data
#'   See [fermat()].
#' @param object,newdata A result, and new points on the same surface.
#' @param columns,map See [plot.fermat()].
#' @return A list of class `fermat_density`, with the `density`; the
#'   `n_neighbors`, `shape`, `intrinsic_dim`, `alpha`, `approximate` and `fit`
#'   used; and the relative log likelihood of the `choices`.
#' @references
#' Loader, C. R. (1996). Local likelihood density estimation. *The Annals of
#' Statistics*, 24(4), 1602-1618.
#' @examples
#' plot(fermat_density(faithful))
#'
#' set.seed(1)
#' roll <- swiss_roll(1000)
#' cor(log(fitted(fermat_density(roll$x))), log(roll$density))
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

# A density from before format 4, at new points. It falls as a power of the
# distance to the last neighbour, and rises with the copies among them.
ball_density <- function(object, newdata, run) {
  count <- object$n_neighbors
  nearest <- weighted_neighbors(object$fit, count, newdata, run)
  copies <- point_masses(object$fit)
  inside <- values_at(copies[object$fit$point_of_row], nearest$index)
  label_rows(density_from_log(
    object$log_constant + log(rowMeans(inside) / mean(copies)) -
      object$intrinsic_dim * log(nearest$distance[, count])
  ), rownames(nearest$index))
}
