# Layouts of the neighbour graph by UMAP's forces (`links/layout.h`). They obey
# `set.seed()`, and do not depend on the number of threads.

# So many supernodes are laid out first, where an epoch is cheap.
layout_supernodes <- 2000

# A centred matrix of nodes by `n_dims`.
graph_layout <- function(nn_graph, n_dims, forces, run) {
  coarse <- coarsen(nn_graph, layout_supernodes, run)
  # The start is as wide as a finished map. From a narrower one, groups push
  # their way out past each other, and related ones are parted.
  places <- 30 * unrolled_places(coarse, n_dims, run)
  if (length(coarse$mass) < length(nn_graph$mass)) {
    places <- apply_forces(coarse, places, forces, run)
    # Each node starts at the mean place of its neighbours' supernodes.
    places <- places[coarse$supernode, , drop = FALSE]
    places <- as.matrix(nn_graph$weights %*% places) / nn_graph$degree
  }
  apply_forces(nn_graph, places, forces, run)
}

# `LayoutOptions` of the C++ code, but for the seed.
layout_forces <- function(min_dist, repulsion, epochs) {
  # UMAP's curve of likeness: 1 up to `min_dist`, and then an exponential.
  d <- seq(0, 3, length.out = 300)
  wanted <- exp(-pmax(d - min_dist, 0))
  shape <- exp(stats::optim(c(0, 0), function(p) {
    sum((1 / (1 + exp(p[1]) * d^(2 * exp(p[2]))) - wanted)^2)
  })$par)
  list(
    a = shape[1], b = shape[2], repulsion = repulsion, first_rate = 1,
    epochs = epochs
  )
}

apply_forces <- function(nn_graph, start, forces, run) {
  # Rounding hides the last digits, which a layout would magnify, and the noise
  # parts nodes that start at one place.
  start <- round(start, 1) + stats::runif(length(start), -0.05, 0.05)
  forces$seed <- sample.int(.Machine$integer.max, 1)
  places <- t(call_core(cpp_layout(nn_graph$weights, t(start), forces, run)))
  sweep(places, 2, colMeans(places))
}

# Places from -1 to 1 for the supernodes, by pivot MDS (Brandes and Pich 2006)
# of the lengths of optimal paths. That unrolls a surface, which a scaling of
# the rooted distance would bend.
unrolled_places <- function(coarse, n_dims, run) {
  fit <- coarse_fit(coarse, run)
  if (is.null(fit$graph)) fit <- with_alpha(fit, Inf, run)
  pivots <- draw(seq_len(fit$n_points), max(32, 2 * n_dims))
  lengths <- vapply(pivots, function(pivot) {
    forest <- path_forest(fit, pivot, run)
    along <- function(x) call_core(cpp_sum_from_sources(forest, x))
    steps <- pmin(forest$step / usual_step(forest), 1e30)
    # Of a path's jumps the longest counts most, so the groups of one family are
    # near, however many lie between them. Past 30 usual steps it counts by its
    # logarithm, or an outlier would take an axis.
    longest <- along(steps^4)^(1 / 4)
    (along(pmin(steps, 1)) + 90 * asinh(longest / 30))[fit$point_of_row]
  }, numeric(fit$n))
  products <- (lengths / max(lengths, .Machine$double.xmin))^2
  products <- sweep(products, 2, colMeans(products))
  found <- svd(products - rowMeans(products))
  axes <- rep_len(seq_along(found$d), n_dims)
  places <- sweep(
    fix_signs(found$u[, axes, drop = FALSE]), 2, sqrt(found$d[axes]), "*"
  )
  reach <- max(stats::quantile(abs(places), 0.99), .Machine$double.xmin)
  pmin(pmax(places / reach, -1), 1)
}
