# How far the blend trusts each of its models. `held_out` is a list of each
# model's matrix of held-out scores, with `NA` where a label was not judged.

# Each model's `loss` and `weight`, and its `parts` for `blended()`. For
# classes, `sizes` lists each model's estimate of their sizes.
learn_weights <- function(held_out, labels, sizes) {
  parts <- rep(list(list()), length(held_out))
  for (i in seq_along(sizes)) {
    calibration <- learn_calibration(held_out[[i]], labels, sizes[[i]])
    held_out[[i]] <- calibrate(held_out[[i]], calibration)
    parts[[i]]$calibration <- calibration
  }
  weight <- least_square_weights(held_out, labels)
  list(
    loss = vapply(held_out, held_out_loss, numeric(1), response = labels),
    weight = weight, parts = Map(c, parts, weight = weight)
  )
}

# Weights of 0 or more that sum to 1, of least squared error. Ten imagined
# labels pull them together, so that few labels cannot mislead.
least_square_weights <- function(held_out, labels) {
  n <- length(held_out)
  errors <- do.call(cbind, lapply(held_out, \(x) c(x / 2 - labels$values / 2)))
  errors <- errors[!is.na(errors[, 1]), , drop = FALSE]
  if (!any(errors != 0)) {
    return(rep(1 / n, n))
  }
  squares <- crossprod(errors / max(abs(errors)))
  n_labels <- nrow(errors) / ncol(labels$values)
  squares <- squares + diag(10 * min(diag(squares)) / n_labels + 1e-9, n)
  used <- seq_len(n)
  repeat {
    weights <- solve(squares[used, used], rep(1, length(used)), tol = 0)
    weights <- weights / sum(weights)
    if (min(weights) >= 0.01) break
    used <- used[-which.min(weights)]
  }
  replace(numeric(n), used, weights)
}

# The sum of the models' `scores`, by the `weight` and `calibration` of each.
blended <- function(scores, parts) {
  Reduce(`+`, Map(function(x, part) {
    if (!is.null(part$calibration)) x <- calibrate(x, part$calibration)
    part$weight * x
  }, scores, parts))
}

# A calibration turns class shares into probabilities. Its `power` sharpens or
# softens them, and each class gets a `floor`. The likeliest class stays so.
learn_calibration <- function(shares, response, sizes) {
  counts <- colSums(response$values)
  # After m labels, the rule of succession leaves 1 / (m + 2) to the unforeseen.
  floor <- (counts > 0) / sum(counts > 0) / (sum(counts) + 2)
  judged <- which(!is.na(shares[, 1]))
  if (length(judged) == 0) {
    # The shares from single labels are too even, by about this much.
    return(list(power = 2, floor = floor))
  }
  shares <- shares[judged, , drop = FALSE]
  class <- label_classes(response)[judged]
  # Labels stand for their class's rows, whatever proportion they were drawn in.
  weights <- ((sizes + 1) / counts)[class]
  weights <- weights * sum(weights) / sum(weights^2)
  loss <- function(log_power) {
    calibration <- list(power = exp(log_power), floor = floor)
    right <- calibrate(shares, calibration)[cbind(seq_along(class), class)]
    # A normal prior keeps a few labels that are all right from giving 0 and 1.
    2 * log_power^2 - sum(weights * log(right))
  }
  list(power = exp(stats::optimize(loss, c(-3, 3))$minimum), floor = floor)
}

calibrate <- function(shares, calibration) {
  sharpen(shares, calibration$power) * (1 - sum(calibration$floor)) +
    rep(calibration$floor, each = nrow(shares))
}

# Each row to a power, scaled to sum to 1. A row of zeros gives `NaN`.
sharpen <- function(x, power) {
  x <- (x / row_max(x))^power
  x / rowSums(x)
}
