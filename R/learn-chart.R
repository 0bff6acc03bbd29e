# A chart gives the points of any space a few coordinates, for the steps that
# need directions. It is an empty list where the space's own columns serve.
# Otherwise it is a classical scaling of pivots, which places each point by its
# lengths to them and is exact for Euclidean data of low rank.

#' @param size Integer: the most coordinates from pivots.
#' @param most Integer: the most of the space's own.
#' @noRd
learn_chart <- function(fit, size, run, most = size) {
  space <- fit$space
  if (has_coordinates(space) && space$n_columns <= most) {
    return(list())
  }
  pivots <- spread(points_in_order(fit, run), 300)
  lengths <- lengths_to(select_points(space, pivots), seq_along(pivots), run)
  unit <- max(lengths, .Machine$double.xmin)
  products <- -(lengths / unit)^2 / 2
  products <- t(products - rowMeans(products))
  axes <- eigen(products - rowMeans(products), symmetric = TRUE)
  kept <- seq_len(min(size, max(sum(axes$values > 1e-8), 1)))
  weights <- t(axes$vectors[, kept]) / sqrt(pmax(axes$values[kept], 1e-8))
  list(
    shape = "square", scale = unit, points = pivots,
    weights = -t(weights) * unit / 2
  )
}

#' A Euclidean space of a chart's coordinates, times a matrix if there is one
#'
#' @param space The space that the chart is of. Its `new_points` go along.
#' @param map `NULL`, or a matrix with a column for each coordinate.
#' @noRd
charted_space <- function(chart, space, run, map = NULL) {
  place <- function(points, before) {
    at <- before + seq_len(points$n_points)
    points <- as_points(if (length(chart) == 0) {
      as.matrix(points_by_column(points))
    } else {
      t(call_core(cpp_kernel_sum(space, chart, chart, at, run)))
    })
    if (is.null(map)) {
      return(points)
    }
    as_points(call_core(cpp_project(points, numeric(ncol(map)), map, run)))
  }
  new <- space$new_points
  with_new_points(
    c(place(space, 0L), list(metric = "euclidean", log2_scale = 0)),
    if (!is.null(new)) place(new, space$n_points)
  )
}

#' A fit of the same points in the columns that were projected, or `NULL`
#'
#' The usual components serve the graph. But they keep the columns that vary
#' together, and may drop just those that the labels follow.
#'
#' @param data The rows as they were read, or `NULL`.
#' @noRd
unprojected_fit <- function(fit, data, run) {
  prep <- fit$prep
  width <- NROW(prep$learned$rotation)
  is_wanted <- all(
    isTRUE(prep$pcs == prep_rule$components), !is.null(data), prep$smooth == 0,
    !isTRUE(prep$counts), is.null(prep$learned$batches), width <= 400,
    width * fit$n <= 1e8
  )
  if (!is_wanted) {
    return(NULL)
  }
  fit$prep["pcs"] <- list(NULL)
  points <- replay_prep(fit, sample_reader(data, run), run, "x")
  points <- select_points(points, first_rows(fit))
  space <- c(
    rescale_points(points, fit$space$log2_scale),
    fit$space[c("metric", "log2_scale")]
  )
  seal_fit(with_parts(fit, space = space), run)
}

# A fit's points in an order that ignores that of the rows. Only a `dist` keeps
# the rows' own.
points_in_order <- function(fit, run) {
  points <- seq_len(fit$n_points)
  if (fit$space$kind == "table") order(sparseness(fit, points, run)) else points
}

# A number for each of `points` that depends only on the base distance.
sparseness <- function(fit, points, run) {
  signif(rowMeans(base_neighbors(fit, 3L, run, points)$distance), 10)
}

# Whether C++ can place points by `chart` and then by `map`.
is_intact_chart <- function(chart, space, map = NULL) {
  width <- if (length(chart) == 0) space$n_columns else NCOL(chart$weights)
  is.list(chart) &&
    (is.null(map) || is.matrix(map) && has_finite_rows(t(map), width)) &&
    if (length(chart) == 0) {
      has_coordinates(space)
    } else {
      is_intact_kernel(chart) && is_intact_sum(chart, space$n_points, width)
    }
}

is_intact_kernel <- function(kernel) {
  rlang::is_string(kernel$shape) && is_number(kernel$scale) && kernel$scale > 0
}

# Whether `cpp_kernel_sum()` can read `solved`, and gives `width` columns.
is_intact_sum <- function(solved, n_points, width) {
  is.list(solved) && are_indices(solved$points, n_points) &&
    has_finite_rows(solved$weights, length(solved$points)) &&
    identical(ncol(solved$weights), width)
}
