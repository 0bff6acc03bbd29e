# What results from labels and densities held before format 4.

# `open_learner()` for a result whose older formats `migrate` completes, so
# that `is_intact` need know only today's.
open_labeled <- function(object, arg, is_intact, migrate) {
  open_learner(object, function(x) {
    is_intact(if (x$format < learner_format) migrate(x) else x)
  }, migrate, arg)
}

# Format 1 only voted, kept no held-out predictions, and was `approximate` only
# on cells. Until format 4 there was one model, the `propagation`.
migrate_labeling <- function(old) {
  if (!is_intact_response(old$response, old$fit$n)) {
    return(old)
  }
  old$method <- old[["method"]] %||% "vote"
  old$on_cells <- old[["on_cells"]] %||% old$approximate
  old$held_out <- old[["held_out"]] %||%
    held_out_field(old$response, old$response$values * NA, old$fit$labels)
  if (is.list(old$propagation)) {
    old$models <- list(c(old$propagation, weight = 1))
  }
  old[c("propagation", "choices")] <- NULL
  old
}

# A saved density of the shape `"ball"` at new points. It falls as a power of
# the distance to the last neighbour, and rises with the copies among them.
ball_density <- function(object, newdata, run) {
  fit <- object$fit
  count <- object$n_neighbors
  among <- if (fit$n_points < fit$n) first_rows(fit)
  nearest <- nearest_rows(fit, count, run, among, newdata)
  copies <- point_masses(fit)
  inside <- matrix(copies[fit$point_of_row[nearest$index]], ncol = count)
  label_rows(density_from_log(
    object$log_constant + log(rowMeans(inside) / mean(copies)) -
      object$intrinsic_dim * log(nearest$distance[, count])
  ), rownames(nearest$index))
}
