# A classifier's novelty. Besides being unlike the rest (learn-novelty.R), a
# point is novel if no labelled class reaches it.

#' @param object An opened classifier. One of format 2 knows only the reach.
#' @param newdata `NULL` for the rows, or the user's new points.
#' @return Numbers from 0 to 1.
#' @noRd
predict_novelty <- function(object, newdata, run) {
  fit <- object$fit
  model <- object$models[[1]]
  degree <- object$n_neighbors
  if (is.null(model)) degree <- usual_degree(fit, object$response)
  if (is.null(model$reach) || !is.null(model[["map"]])) {
    model <- kept(
      object, "reach", list(fit, object$response, degree, object$on_cells),
      reach_of_labels(object, degree, run)
    )
  }
  odd <- object[["novelty_model"]]
  if (is.null(newdata)) {
    reach <- label_rows(model$reach[model$node_of_row], fit$labels)
    return(either_novelty(reach, odd$rows))
  }
  nearest <- weighted_neighbors(fit, degree, newdata, run)
  reach <- label_rows(reach_at_new(model, nearest), rownames(nearest$index))
  unlike <- if (!is.null(odd)) novelty_of_new(odd, fit, newdata, run, nearest)
  either_novelty(reach, unlike)
}

# A class without labels may have a low novelty that is still the highest. So
# that ordinary rows do not hide it, the odds of being `unlike` are squared.
either_novelty <- function(reach, unlike) {
  pmax(reach_novelty(reach), stats::plogis(2 * stats::qlogis(unlike %||% 0)))
}

# One half where the walks come half as often as one that has spread evenly.
reach_novelty <- function(reach) 1 / (1 + (2 * reach)^2)

# What novelty needs of a propagation, for the other methods.
reach_of_labels <- function(object, n_neighbors, run) {
  fit <- object$fit
  response <- object$response
  graph <- neighbor_graph(fit, n_neighbors, run)
  size <- stage_size(fit, response, object$on_cells)
  stage <- label_stage(fit, response, graph, size, run)
  links <- stage_links(stage, graph)
  visits <- class_visits(links, label_sites(stage$fit, stage$response), run)
  list(
    node_of_row = stage$node_of_row, reach = row_max(visits),
    radius = links$radius
  )
}

# A new point has its neighbours' reach, less the further it is from them than
# they are from theirs. At 1.6 times as far its novelty passes one half,
# however well they are reached.
reach_at_new <- function(model, nearest) {
  around <- neighbor_mean(
    nearest, model$node_of_row, cbind(model$reach, model$radius)
  )
  remoteness <- pmax(rowMeans(nearest$distance) / around[, 2], 1)
  reach <- 1 / (1 / around[, 1] + (remoteness^4 - 1) / 3)
  own <- model$node_of_row[nearest$index[nearest$is_row, 1]]
  replace(reach, nearest$is_row, model$reach[own])
}
