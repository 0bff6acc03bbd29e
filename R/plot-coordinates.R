#' Where to draw the rows of a fit
#'
#' @inheritParams plot_learner
#' @return A matrix with a row for each row and two named columns. One from
#'   `column_view()` has that function's attributes.
#' @noRd
plot_coordinates <- function(fit, columns = NULL, data = NULL, apart = NULL) {
  if (!is.null(columns)) {
    return(column_view(fit, as_columns(columns, fit), data))
  }
  space <- fit$space
  if (has_coordinates(space) && space$n_columns <= 2) {
    return(flat_view(fit, data))
  }
  xy <- if (has_coordinates(space)) {
    points <- points_by_column(space)
    at_rows(principal_coordinates(points), fit, "Principal component")
  } else {
    at_rows(scaling_coordinates(space), fit, "Coordinate")
  }
  n_groups <- sum(tabulate(as.integer(apart)) > 0)
  if (n_groups < 2 || fit$n_points < 3) xy else view_apart(xy, fit, apart)
}

#' @param xy A matrix of up to two columns, with a row for each point of `fit`,
#'   in the scale of its space.
#' @param name String: what the axes are called, before their numbers.
#' @noRd
at_rows <- function(xy, fit, name, log2_scale = fit$space$log2_scale) {
  xy <- cbind(unscale(xy, -log2_scale), 0, 0)
  xy <- xy[fit$point_of_row, 1:2, drop = FALSE]
  `colnames<-`(xy, paste(name, 1:2))
}

#' @param points A result of `points_by_column()`.
#' @noRd
principal_coordinates <- function(points) {
  if (!is_sparse(points)) points <- points - rowMeans(points)
  is_small <- !is_sparse(points) && min(dim(points)) <= 16
  axes <- svd(if (is_small) points else leading_span(points), nu = 2, nv = 0)$u
  # An axis has no sign of its own.
  axes <- apply(axes, 2, function(axis) axis * sign(axis[which.max(abs(axis))]))
  project(points, axes)
}

#' The centred coordinates of points along some axes
#'
#' @param points A result of `points_by_column()`.
#' @param axes A matrix with a column for each axis.
#' @noRd
project <- function(points, axes) {
  scale(t(as.matrix(t(axes) %*% points)), scale = FALSE)
}

#' A narrow matrix with the leading principal axes of the points
#'
#' By subspace iteration, which keeps sparse points sparse. `RSpectra::svds()`
#' fails when variances tie, and gives wrong axes for data of a tiny scale or of
#' rank 1.
#'
#' @param points A result of `points_by_column()`.
#' @noRd
leading_span <- function(points) {
  n <- ncol(points)
  span <- function(scores) {
    basis <- svd(scores, nv = 0)$u
    as.matrix(points %*% scale(basis, scale = FALSE))
  }
  axes <- span(outer(seq_len(n), 1:8, function(i, j) sin(i^2 * sqrt(j))))
  for (i in 1:20) axes <- span(project(points, axes))
  axes
}

# Classical scaling of up to 200 points of a space; others are placed by them.
scaling_coordinates <- function(space) {
  pivots <- spread_points(space$n_points, 200)
  lengths <- lengths_to(space, pivots)
  unit <- max(lengths, .Machine$double.xmin)
  products <- -(lengths / unit)^2 / 2
  products <- sweep(products, 2, colMeans(products[pivots, , drop = FALSE]))
  products <- products - rowMeans(products)
  axes <- eigen(products[pivots, , drop = FALSE], symmetric = TRUE)
  kept <- utils::head(which(axes$values > 1e-12), 2)
  scaled <- t(t(axes$vectors[, kept, drop = FALSE]) / sqrt(axes$values[kept]))
  unit * products %*% scaled
}
