# Novelty: how unlike the rest a row is. Each kind of evidence is measured as an
# `excess`, in units of the step from the median row to the ninth decile, and
# the strongest counts. learn-discarded.R has what the distance cannot see.

#' @param graph A result of `neighbor_graph()`.
#' @param data The rows as they were read, or `NULL`.
#' @return A list that `novelty_of_new()` reads, whose `$rows` is the novelty of
#'   each row, from 0 to 1.
#' @noRd
learn_novelty <- function(graph, data, run) {
  fit <- graph$fit
  count <- ncol(graph$index)
  radius <- rowMeans(graph$distance)
  sparse <- isolation(radius, graph$index, radius)
  model <- list(
    n_neighbors = count, radius = radius, usual = usual_of(sparse$overall),
    usual_local = usual_of(sparse$local)
  )
  discarded <- learn_discarded(fit, data, run)
  # Equal rows are each other's neighbours, at no distance.
  copies <- pmin((graph$mass - 1) / count, 1)
  excess <- pmax(
    isolation_excess(sparse, model)[fit$point_of_row], discarded$excess
  )
  rows <- as_novelty(excess) * (1 - copies)[fit$point_of_row]
  rows[fit$prep$learned$blank] <- 1
  c(model, list(
    discarded = discarded$model, rows = label_rows(rows, fit$labels)
  ))
}

#' The novelty of new points. One that equals a row has that row's.
#'
#' @param model A result of `learn_novelty()`.
#' @param fit The fit of the graph that it read.
#' @param newdata The user's new points.
#' @param nearest Their `weighted_neighbors()`, as many as the model's.
#' @return Numbers from 0 to 1. No message is given about `newdata`, as the
#'   caller reads it too.
#' @noRd
novelty_of_new <- function(model, fit, newdata, run, nearest = NULL) {
  suppressMessages(classes = "fermat_message", {
    nearest <- nearest %||%
      weighted_neighbors(fit, model$n_neighbors, newdata, run)
    hidden <- discarded_of_new(model$discarded, fit, newdata, run)
    unmatched <- unmatched_of_new(fit, newdata, run)
  })
  # Another batch differs in what is discarded, so that must be twice as plain.
  if (!is.null(unmatched)) hidden <- pmax(unmatched, hidden - 4)
  points <- array(fit$point_of_row[nearest$index], dim(nearest$index))
  sparse <- isolation(rowMeans(nearest$distance), points, model$radius)
  novelty <- as_novelty(pmax(isolation_excess(sparse, model), hidden))
  own <- model$rows[nearest$index[, 1]]
  # A change in what the preparation discards leaves the point where it was.
  is_row <- nearest$is_row & as_novelty(hidden) < 0.5
  novelty[is_row] <- own[is_row]
  novelty[blank_new_rows(fit, newdata, run)] <- 1
  label_rows(novelty, rownames(nearest$index))
}

#' Say which new points are far outside the sample
#'
#' Long tails have novel rows of their own. So a point must be well past the
#' sample's third most novel row, as the first two may be mistakes.
#'
#' @param novelty A result of `novelty_of_new()`.
#' @param model The one that gave it.
#' @param given String: what they got all the same, such as `"cluster"`.
#' @noRd
note_novel <- function(novelty, model, given) {
  rank <- max(length(model$rows) - 2, 1)
  seen <- stats::qlogis(sort(unname(model$rows), partial = rank)[rank])
  odd <- which(novelty > stats::plogis(min(max(seen, 0), 12) + 4))
  if (length(odd) > 0) {
    inform_fermat("novel", c(
      "{.arg newdata} has {length(odd)} row{?s} far outside the sample, whose
       {given} means little: {list_values(names(odd) %||% odd)}.",
      i = "See {.code predict(type = \"novelty\")}."
    ))
  }
}

#' The log of a point's radius less that of its neighbours' radii, as `local`,
#' and less half of it, as `overall`
#'
#' The radius alone would blame every sparse group, and the whole ratio would
#' miss outliers that are each other's neighbours.
#'
#' @param own Numbers: each point's mean distance to its neighbours.
#' @param neighbors Matrix: those neighbours, as positions in `radius`.
#' @noRd
isolation <- function(own, neighbors, radius) {
  logs <- function(x) log(pmax(x, .Machine$double.xmin))
  around <- logs(rowMeans(values_at(radius, neighbors)))
  list(overall = logs(own) - around / 2, local = logs(own) - around)
}

# Where groups differ in density, the overall step is too long to show a point
# far from a tight one. The local ratio shows it, but must be twice as plain.
isolation_excess <- function(sparse, model) {
  pmax(
    excess_over(sparse$overall, model$usual),
    excess_over(sparse$local, model$usual_local) - 4
  )
}

# The median of some logs, and the step to their ninth decile.
# On a grid there is no step, and a difference of 5% still means nothing.
usual_of <- function(logs) {
  at <- stats::quantile(logs, c(0.5, 0.9), names = FALSE, type = 1)
  c(middle = at[1], step = max(at[2] - at[1], 0.05))
}

excess_over <- function(logs, usual) {
  (logs - usual[["middle"]]) / usual[["step"]]
}

# One half at four steps, which are five deviations of a normal.
as_novelty <- function(excess) stats::plogis(excess - 4)

# Whether `model` is a result of `learn_novelty()` on `fit`.
is_intact_novelty <- function(model, fit) {
  is.list(model) && all(
    are_indices(model$n_neighbors, fit$n_points),
    has_finite_rows(model$radius, fit$n_points),
    has_finite_rows(model$usual, 2), has_finite_rows(model$rows, fit$n)
  )
}
