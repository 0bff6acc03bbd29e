# The methods "propagate" and "nearest": the model, and new points.

#' A function that spreads the labels `kept`, and gives that model
#'
#' @param graph `NULL`, or the fit's `neighbor_graph()`.
#' @inheritParams learn_blend
#' @noRd
label_spreader <- function(fit, labels, task, graph, run) {
  spreader <- if (is_classes(labels)) spread_classes else spread_values
  if (task$method == "nearest") spreader <- spread_nearest
  graph <- graph %||% neighbor_graph(fit, task$n_neighbors, run)
  size <- stage_size(fit, labels, task$approximate)
  stage <- label_stage(fit, labels, graph, size, run)
  links <- stage_links(stage, graph)
  function(kept) {
    sites <- label_sites(stage$fit, some_labels(stage$response, kept))
    spread <- spreader(stage$fit, links, sites, run)
    list(
      node_of_row = stage$node_of_row, scores = spread$scores,
      radius = links$radius, reach = spread$reach, on_cells = stage$on_cells,
      n_unreached = sum(tabulate(stage$node_of_row)[spread$unreached])
    )
  }
}

# A fit of the same rows at the points of a `charted_space()`, whose steps are
# just enough for the graph of neighbours.
fit_in_space <- function(fit, space, task, run) {
  settings <- changed_settings(
    fit, metric = "euclidean", disconnected = "connect", k = task$n_neighbors
  )
  quietly({
    merged <- merge_points(as_points(space$values), "euclidean", settings, run)
    finish_fit(with_parts(
      fit,
      settings = settings, space = index_space(merged$space, settings, run),
      point_of_row = merged$point_of_row[fit$point_of_row], graph = NULL
    ), run)
  })
}

# What `neighbor_mean()` needs of the new points in a `charted_space()`.
learned_neighbors <- function(object, space, run) {
  count <- min(object$n_neighbors, space$n_points)
  lists <- base_lists(space, space$new_points, count, run)
  by_row <- function(x) matrix(x, ncol = count, byrow = TRUE)
  list(
    index = by_row(first_rows(object$fit)[lists$to]),
    weights = neighbor_weights(by_row(lists$length))
  )
}

#' The nearest distinct rows to new points, with their `$weights`
#'
#' @return A result of `nearest_rows()`, with the `$weights` of each list, which
#'   sum to 1, and the flags `$is_row` of the points that equal their nearest.
#' @noRd
weighted_neighbors <- function(fit, n_neighbors, newdata, run) {
  count <- min(n_neighbors, fit$n_points)
  among <- if (fit$n_points < fit$n) first_rows(fit)
  nearest <- nearest_rows(fit, count, run, among, newdata)
  # A formula's terms may round differently when they are replayed.
  is_row <- nearest$distance[, 1] <= 1e-12 * nearest$distance[, count]
  weights <- neighbor_weights(nearest$distance)
  c(nearest, list(weights = weights, is_row = is_row))
}

# The Gaussian that weighs the graph's links, scaled to sum to 1 in each row.
neighbor_weights <- function(distance) {
  reach <- distance[, ncol(distance)]
  weights <- exp(-4 * (distance / replace(reach, reach == 0, 1))^2)
  weights / rowSums(weights)
}

# The mean of the nodes' `values`, a matrix, over each point's neighbours.
neighbor_mean <- function(nearest, node_of_row, values) {
  total <- 0
  for (j in seq_len(ncol(nearest$index))) {
    nodes <- node_of_row[nearest$index[, j]]
    total <- total + nearest$weights[, j] * values[nodes, , drop = FALSE]
  }
  total
}

is_intact_spread <- function(model, n_rows, width) {
  n_nodes <- NROW(model$scores)
  all(
    are_indices(model$node_of_row, n_nodes),
    length(model$node_of_row) == n_rows, has_finite_rows(model$scores, n_nodes),
    identical(ncol(model$scores), width),
    is.null(model$reach) ||
      has_finite_rows(model$reach, n_nodes) && length(model$radius) == n_nodes
  )
}
