# Checks new rows against a fit, and prepares them as its sample was. It gives
# their number `n`, which may be 0, their `labels`, and `points` of the kind and
# scale of the fit's own.
as_new_points <- function(fit, newdata, run, arg = caller_arg(newdata)) {
  force(arg)
  data <- read_like_sample(newdata, fit, arg, run)
  points <- if (fit$metric == "precomputed") {
    new_lengths(fit, data$read(), arg)
  } else {
    in_scale_of(replay_prep(fit, data, run, arg), fit$space, arg)
  }
  list(n = data$n, labels = data$covariates$label, points = points)
}

# New points of a fit from a `dist` are their lengths to each of its points.
new_lengths <- function(fit, x, arg) {
  check_finite(x, arg)
  x <- as.matrix(x)
  # Row by row, so that no point is judged by the others of its batch.
  for (row in which(rowSums(x < 0) > 0)) x[row, ] <- without_noise(x[row, ])
  if (any(x < 0)) abort_at_entry(x, function(v) v < 0, "0 or more", arg)
  first <- first_rows(fit)
  lengths <- t(x[, first, drop = FALSE])
  # A step to any of several equal rows reaches them all.
  for (row in setdiff(seq_len(fit$n), first)) {
    point <- fit$point_of_row[row]
    lengths[point, ] <- pmin(lengths[point, ], x[, row])
  }
  as_points(lengths)
}

# The new rows that have no value at all, in the columns that the fit reads.
blank_new_rows <- function(fit, newdata, run) {
  data <- quietly(read_like_sample(newdata, fit, "newdata", run))
  learned <- fit$prep$learned
  if (!is_lazy(data) && has_coordinates(fit$space)) {
    x <- data$read()
    if (!is.null(learned$na_codes)) x <- without_codes(x, learned$na_codes)
    if (anyNA(stored_values(x))) {
      blank_rows(x[, learned$kept %||% TRUE, drop = FALSE])
    }
  }
}
