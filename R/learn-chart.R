# A chart gives the points of any space a few coordinates, for the methods that
# need directions. It is an empty list where the space's own columns, up to
# `most`, serve. Otherwise it is a classical scaling of pivots in up to `size`
# coordinates, which places each point by its lengths to them and is exact for
# Euclidean data of low rank.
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
  weights <- -t(weights) * unit / 2
  list(shape = "square", scale = unit, points = pivots, weights = weights)
}

# A Euclidean space of a chart's coordinates, times any `map`, a matrix with a
# column for each. The `new_points` of `space` go along.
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
  with_new_points(
    c(place(space, 0L), list(metric = "euclidean", log2_scale = 0)),
    if (!is.null(space$new_points)) place(space$new_points, space$n_points)
  )
}

# `NULL`, or a fit of the same points in the columns that were projected. The
# usual components keep the columns that vary together, and may drop just those
# that the labels follow. `data` is `NULL`, or the rows as they were read.
unprojected_fit <- function(fit, data, run) {
  prep <- fit$prep
  width <- NROW(prep$learned$rotation)
  is_wanted <- all(
    isTRUE(prep$pcs == prep_rule$components), !is.null(data), prep$smooth == 0,
    !isTRUE(prep$counts), is.null(prep$learned$batches), width <= 400,
    width * fit$n <= 1e8
  )
  if (is_wanted) {
    fit$prep["pcs"] <- list(NULL)
    points <- replay_prep(fit, sample_reader(data, run), run, "x")
    points <- select_points(points, first_rows(fit))
    points <- rescale_points(points, fit$space$log2_scale)
    space <- c(points, fit$space[c("metric", "log2_scale")])
    seal_fit(with_parts(fit, space = space), run)
  }
}

# A fit's points in an order that ignores that of the rows. Those of a `dist`
# alone follow the rows, and are sorted.
points_in_order <- function(fit, run) {
  points <- seq_len(fit$n_points)
  if (fit$space$kind == "table") order(sparseness(fit, points, run)) else points
}

# A number for each of `points` that depends only on the base distance.
sparseness <- function(fit, points, run) {
  signif(rowMeans(base_neighbors(fit, 3L, run, points)$distance), 10)
}
