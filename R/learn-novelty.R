# Novelty: how unlike the rest a row is. Each kind of evidence is measured as an
# `excess`, in units of the gap from the median row to the ninth decile, and the
# strongest counts. learn-discarded.R has what the distance cannot see.

# A model for `novelty_of_new()`, whose `rows` has each row's novelty, from 0 to
# 1. `data` is `NULL`, or the rows as they were read.
learn_novelty <- function(nn_graph, data, run) {
  fit <- nn_graph$fit
  count <- ncol(nn_graph$index)
  radius <- rowMeans(nn_graph$distance)
  sparse <- isolation(radius, nn_graph$index, radius)
  model <- list(
    n_neighbors = count, radius = radius, usual = usual_of(sparse$overall),
    usual_local = usual_of(sparse$local)
  )
  discarded <- learn_discarded(fit, data, run)
  # Equal rows are each other's neighbours, at no distance.
  copies <- pmin((nn_graph$mass - 1) / count, 1)
  excess <- isolation_excess(sparse, model)[fit$point_of_row]
  rows <- as_novelty(pmax(excess, discarded$excess)) *
    (1 - copies)[fit$point_of_row]
  rows[fit$prep$learned$blank] <- 1
  rows <- label_rows(rows, fit$labels)
  c(model, list(discarded = discarded$model, rows = rows))
}

# The novelty of new points, whose `weighted_neighbors()` are `nearest`. One
# that equals a row has that row's. No message is given about `newdata`, as the
# caller reads it too.
novelty_of_new <- function(model, fit, newdata, run, nearest = NULL) {
  suppressMessages(classes = "fermat_message", {
    nearest <- nearest %||%
      weighted_neighbors(fit, model$n_neighbors, newdata, run)
    hidden <- discarded_of_new(model$discarded, fit, newdata, run)
    unmatched <- unmatched_of_new(fit, newdata, run)
  })
  # Another batch differs in what is discarded, so that must be twice as plain.
  if (!is.null(unmatched)) hidden <- pmax(unmatched, hidden - 4)
  points <- values_at(fit$point_of_row, nearest$index)
  sparse <- isolation(rowMeans(nearest$distance), points, model$radius)
  novelty <- as_novelty(pmax(isolation_excess(sparse, model), hidden))
  # A change in what the preparation discards leaves the point where it was.
  is_row <- nearest$is_row & as_novelty(hidden) < 0.5
  novelty[is_row] <- model$rows[nearest$index[is_row, 1]]
  novelty[blank_new_rows(fit, newdata, run)] <- 1
  label_rows(novelty, rownames(nearest$index))
}

# Says which new points are far outside the sample, and were `given` a class or
# a cluster all the same. Long tails have novel rows of their own, so a point
# must be well past the third most novel row; the first two may be mistakes.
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

# The log of a point's `own` radius, its mean distance to its `neighbors`, less
# that of their mean radius, as `local`, and less half of it, as `overall`. The
# radius alone would blame every sparse group, and the whole ratio would miss
# outliers that are each other's neighbours.
isolation <- function(own, neighbors, radius) {
  logs <- function(x) log(pmax(x, .Machine$double.xmin))
  around <- logs(rowMeans(values_at(radius, neighbors)))
  list(overall = logs(own) - around / 2, local = logs(own) - around)
}

# Where groups differ in density, the overall gap is too wide to show a point
# far from a tight one. The local ratio shows it, but must be twice as plain.
isolation_excess <- function(sparse, model) {
  pmax(
    excess_over(sparse$overall, model$usual),
    excess_over(sparse$local, model$usual_local) - 4
  )
}

# The median of some logs, and the gap to their ninth decile, which is stored as
# `step`. On a grid there is none, and 5% still means nothing.
usual_of <- function(logs) {
  at <- stats::quantile(logs, c(0.5, 0.9), names = FALSE, type = 1)
  c(middle = at[1], step = max(at[2] - at[1], 0.05))
}

excess_over <- function(logs, usual) {
  (logs - usual[["middle"]]) / usual[["step"]]
}

# One half at four gaps, which are five deviations of a normal.
as_novelty <- function(excess) stats::plogis(excess - 4)
