# What the search for valleys reads (`src/valley_terrain.h`). Points are
# gathered in nodes, for paths, and nodes in leaves, for Ward's method.

least_nodes <- 20000

#' @param graph A result of `neighbor_graph()`.
#' @param n_leaves Number: how many leaves to make, if there are as many points.
#' @param run A result of `run_options()`.
#' @return A list. Besides what C++ reads, it has the point at each
#'   `leaf_center`.
#' @noRd
terrain_of <- function(graph, n_leaves, run) {
  fit <- graph$fit
  nodes <- coarsen(graph, max(least_nodes, 2 * n_leaves), run)
  leaves <- coarsen(nodes, n_leaves, run)
  # A fit numbers its points in their own order, and `cell_fit()` keeps to it.
  center <- sort(nodes$center)
  node <- match(nodes$center, center)[nodes$cell]
  nodes$center <- center
  node_fit <- cell_fit(nodes, run)
  near <- base_lists_of(node_fit, run)
  leaf_nodes <- match(leaves$center, center)
  distances <- rooted_cross(node_fit, leaf_nodes, leaf_nodes, run)

  axes <- valley_axes(fit, run)
  places <- axes$points[, center, drop = FALSE]
  leaf <- leaves$cell[center]
  mass <- c(rowsum(graph$mass, node))
  is_repeated <- graph$mass[center] > 1 & mass == graph$mass[center]
  grain <- grain_of(places, near, is_repeated)
  dimension <- growth_dimension(near)
  flat <- nrow(places) <= 3 || dimension <= 4 && lies_in_three(places)
  # Noise and sparse tails weigh little in Ward's method. In many dimensions a
  # dense place is more often one of ties than a core, so it weighs no more.
  least <- if (flat) 0 else stats::median(grain$spacing)
  weight <- mass * density_weights(pmax(grain$spacing, least))
  unit <- max(distances, .Machine$double.xmin)
  links <- links_between(graph$weights, leaves$cell, soft = TRUE, run = run)
  c(grain[c("reach", "spacing")], list(
    points = axes$points, column_blur = axes$rounding / 2,
    point_blur = grain$blur[node], mass = graph$mass, node = node,
    center = center, leaf = leaf, leaf_center = leaves$center,
    steps = steps_between(node_fit, near, run), is_flat = flat,
    log_density = log(mass) - dimension * log(pmax(grain$spacing, 1e-300)),
    distances = distances / unit, unit = unit,
    usual_distance = stats::quantile(distances, 0.25, names = FALSE) / unit,
    links = as.matrix(links),
    weight = c(rowsum(weight, leaf))
  ))
}

#' How much room each node stands for
#'
#' A row on a grid stands for its cell, which ends at the near neighbours. But
#' if the nearest has nearer ones of its own, it is a place apart and no cell.
#'
#' @param places A matrix with a column for each node.
#' @param near A result of `base_lists_of()`.
#' @param is_repeated A flag for each node.
#' @return A list: the `reach` along a path and the `blur` along a line, and the
#'   `spacing`, which measures density.
#' @noRd
grain_of <- function(places, near, is_repeated) {
  distance <- near$distance
  last <- ncol(distance)
  third <- min(3, last)
  within_cell <- function(step) pmin(step, step[near$index[, 1]])
  step <- sqrt(colSums((places - places[, near$index[, third]])^2))
  has_ties <- rowSums(
    distance[, -1, drop = FALSE] <= distance[, -last, drop = FALSE] * (1 + 1e-9)
  ) > 0
  is_on_grid <- is_repeated | has_ties
  # Where rows are sparse, their neighbours are many cells away.
  usual <- stats::quantile(step[is_on_grid], 0.25, names = FALSE)
  step <- pmin(step, usual, na.rm = TRUE)
  reach <- distance[, third]
  list(
    reach = ifelse(is_repeated, within_cell(reach), reach),
    blur = is_on_grid * within_cell(step) / 2, spacing = distance[, last]
  )
}

#' Each point's base neighbours, at distances in the space's own scale
#' @noRd
base_lists_of <- function(fit, run) {
  near <- reference_neighbors(fit, run)
  near$distance <- unscale(near$distance, fit$space$log2_scale)
  near
}

#' The edges of a connected graph, and those to each point's base neighbours
#'
#' The first cross every gap, and the second show the whole of a border.
#' @noRd
steps_between <- function(fit, near, run) {
  edges <- fit$graph %||% with_alpha(fit, Inf, run)$graph
  list(
    from = c(edges$from, row(near$index)), to = c(edges$to, near$index),
    length = c(edges$length, near$distance)
  )
}

#' Few coordinates for each point: its own, or else those of a classical scaling
#' of the base distance
#'
#' @return A list of `points`, a matrix with a column for each in the space's
#'   scale, and the step of each coordinate's `rounding`.
#' @noRd
valley_axes <- function(fit, run) {
  space <- fit$space
  n_axes <- prep_rule$components
  if (has_dense_coordinates(space) && space$n_columns <= 2 * n_axes) {
    return(list(points = space$values, rounding = rounding_of(fit, run)))
  }
  pivots <- spread(seq_len(space$n_points), 4 * n_axes)
  lengths <- lengths_to(space, pivots, run)
  n_axes <- min(n_axes, length(pivots) - 1)
  scaling <- classical_scaling(
    stats::as.dist(lengths[pivots, ]), length(pivots), n_axes
  )
  points <- place_points(scaling$map, lengths)
  points <- points[, seq_len(max(sum(scaling$eig > 0), 1)), drop = FALSE]
  list(points = t(points), rounding = numeric(ncol(points)))
}

#' The step of each prepared column, in the space's scale. A component has those
#' of the levels that it mixes.
#' @noRd
rounding_of <- function(fit, run) {
  learned <- fit$prep$learned
  if (is.null(fit$prep$pcs) || is.null(learned$is_level)) {
    some <- some_points(fit$space, prep_rule$typical_rows)
    return(profile_columns(t(some$values), run)$step)
  }
  gaps <- column_weights(fit$prep) * (learned$shapes$unit %||% 1)
  steps <- sqrt(colSums((learned$rotation * gaps * learned$is_level)^2))
  unscale(steps, fit$space$log2_scale)
}

#' The dimension around each point: in d, a ball with twice the points is
#' 2^(1 / d) times as wide. It is 1 for too few points, and at most 100.
#'
#' @param near A result of `base_lists_of()`.
#' @noRd
growth_dimension <- function(near) {
  k <- ncol(near$distance)
  half <- ceiling(k / 2)
  growth <- log(near$distance[, k] / near$distance[, half])
  dimension <- log(k / half) / mean(growth[is.finite(growth)])
  if (is.na(dimension)) 1 else min(dimension, 100)
}

#' Whether three dimensions hold 99% of the variance of some columns
#' @noRd
lies_in_three <- function(points) {
  variances <- svd(points - rowMeans(points), 0, 0)$d^2
  sum(utils::head(variances, 3)) >= 0.99 * sum(variances)
}
