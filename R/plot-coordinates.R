#' Where to draw the rows of a fit
#'
#' @param fit A fit.
#' @param columns The user's argument.
#' @return A matrix with a row for each row and two named columns.
#' @noRd
plot_coordinates <- function(fit, columns = NULL) {
  if (fit$metric == "precomputed" && !is.null(columns)) {
    abort_fermat("argument", "A fit from a {.cls dist} has no {.arg columns}.")
  }
  if (is.null(columns) && !has_coordinates(fit$space)) {
    xy <- scaling_coordinates(fit$space)
    names <- paste("Coordinate", 1:2)
  } else if (is.null(columns) && fit$space$n_columns > 2) {
    xy <- principal_coordinates(points_by_column(fit$space))
    names <- paste("Principal component", 1:2)
  } else {
    columns <- as_columns(columns, fit)
    xy <- column_values(fit, columns)
    names <- prepared_columns(fit)[columns] %||% paste("Column", columns)
  }
  xy <- cbind(unscale(xy, -fit$space$log2_scale), 0, 0)
  xy <- xy[fit$point_of_row, 1:2, drop = FALSE]
  colnames(xy) <- c(names, "")[1:2]
  xy
}

#' The names of the columns of a fit's space, or `NULL`
#' @noRd
prepared_columns <- function(fit) {
  learned <- fit$prep$learned
  if (!is.null(fit$prep$pcs)) {
    return(paste0("PC", seq_len(fit$prep$pcs)))
  }
  names <- fit$schema$columns[column_sources(learned, fit$schema)]
  if (is.null(names) || is.null(learned$shares)) {
    return(names)
  }
  levels <- lapply(learned$shares, function(shares) {
    if (is.null(shares)) "" else paste(":", names(shares))
  })
  paste0(names, unlist(levels))
}

as_columns <- function(columns, fit) {
  if (is.null(columns)) {
    return(seq_len(fit$space$n_columns))
  }
  found <- if (is.character(columns)) {
    match(columns, prepared_columns(fit))
  } else if (is.numeric(columns)) {
    match(columns, seq_len(fit$space$n_columns))
  }
  if (length(found) != 2) {
    abort_argument(columns, "two numbers or names", "columns", environment())
  }
  if (anyNA(found)) {
    abort_fermat("argument", "{.arg columns} has some that the data lacks:
      {list_values(columns[is.na(found)])}.")
  }
  found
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

#' Classical scaling of up to 200 points of a space; others are placed by them
#' @noRd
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
