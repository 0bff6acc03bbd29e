# The methods "propagate" and "nearest": the model, its held-out predictions and
# new points.

#' Spread the labels, and again without each fold of them
#'
#' @param stage A result of `label_stage()`.
#' @param links Its `stage_links()`, or `NULL` to follow the nearest label.
#' @param run A result of `run_options()`.
#' @return A list: the `averages` at each node, the `held_out` ones of each
#'   label, and the `propagation` that serves new points.
#' @noRd
propagate_labels <- function(stage, links, run) {
  response <- stage$response
  spreader <- if (is_classes(response)) spread_classes else spread_values
  if (is.null(links)) spreader <- spread_nearest
  sites <- label_sites(stage$fit, response)
  spread_from <- function(sites) spreader(stage$fit, links, sites, run)
  spread <- spread_from(sites)
  held_out <- held_out_scores(sites, is_classes(response), spread_from)
  mass <- tabulate(stage$node_of_row)
  propagation <- list(
    node_of_row = stage$node_of_row, scores = spread$scores,
    radius = links$radius, reach = spread$reach,
    n_unreached = sum(mass[spread$unreached])
  )
  averages <- spread$scores
  if (is_classes(response)) {
    sizes <- colSums(averages * mass)
    propagation$calibration <- learn_calibration(held_out, response, sizes)
    held_out <- calibrate(held_out, propagation$calibration)
    averages <- calibrate(averages, propagation$calibration)
    averages[sites$nodes, ] <- sites$means
  }
  list(averages = averages, held_out = held_out, propagation = propagation)
}

#' Each label's scores from the labels of the other folds
#'
#' Equal rows share a fold. Sites are dealt out in the order of their class or
#' value, and the only site of a class is never left out: its scores are `NA`.
#'
#' @param is_classes Flag.
#' @param spread_from Function of sites, which gives `$scores` at every node.
#' @noRd
held_out_scores <- function(sites, is_classes, spread_from) {
  key <- if (is_classes) max.col(sites$means, "first") else sites$means[, 1]
  others <- if (is_classes) tabulate(key)[key] - 1 else length(key) - 1
  judged <- order(key)
  judged <- judged[rep_len(others, length(key))[judged] > 0]
  n_folds <- if (is_classes) 5L else 10L
  scores <- array(NA_real_, dim(sites$means))
  for (fold in split(judged, seq_along(judged) %% n_folds)) {
    spread <- spread_from(without_sites(sites, fold))
    scores[fold, ] <- spread$scores[sites$nodes[fold], ]
  }
  scores[sites$of_label, , drop = FALSE]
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

#' The Gaussian that weighs the graph's links, scaled to sum to 1 in each row
#' @noRd
neighbor_weights <- function(distance) {
  reach <- distance[, ncol(distance)]
  weights <- exp(-4 * (distance / replace(reach, reach == 0, 1))^2)
  weights / rowSums(weights)
}

#' The mean of the nodes' `values`, a matrix, over each point's neighbours
#' @noRd
neighbor_mean <- function(nearest, node_of_row, values) {
  total <- 0
  for (j in seq_len(ncol(nearest$index))) {
    nodes <- node_of_row[nearest$index[, j]]
    total <- total + nearest$weights[, j] * values[nodes, , drop = FALSE]
  }
  total
}

#' @param fitted Matrix: the answer at each row.
#' @param nearest A result of `weighted_neighbors()`.
#' @noRd
predict_propagated <- function(object, fitted, nearest) {
  model <- object$propagation
  values <- neighbor_mean(nearest, model$node_of_row, model$scores)
  if (is_classes(object$response)) {
    values <- calibrate(values, model$calibration)
  }
  values[nearest$is_row, ] <- fitted[nearest$index[nearest$is_row, 1], ]
  label_rows(values, rownames(nearest$index))
}

is_intact_propagation <- function(x) {
  model <- x$propagation
  n_nodes <- if (is.list(model)) NROW(model$scores) else 0
  has_finite_rows(x$n_neighbors, 1) && n_nodes > 0 && all(
    are_indices(x$n_neighbors, x$fit$n),
    are_indices(model$node_of_row, n_nodes),
    length(model$node_of_row) == x$fit$n,
    has_finite_rows(model$scores, n_nodes),
    identical(ncol(model$scores), ncol(x$response$values)),
    !is_classes(x$response) || is_intact_class_spread(model, n_nodes)
  )
}

is_intact_class_spread <- function(model, n_nodes) {
  has_reach <- has_finite_rows(model$reach, n_nodes) &&
    length(model$radius) == n_nodes
  (has_reach || is.null(model$reach)) && is.list(model$calibration) &&
    has_finite_rows(model$calibration$power, 1) &&
    has_finite_rows(model$calibration$floor, NCOL(model$scores))
}
