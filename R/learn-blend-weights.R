# How far the blend trusts each of its models.

#' @param held_out A list of each model's held-out scores, or `NA`.
#' @param sizes For classes, a list of each model's sizes of them.
#' @return A list: each model's `loss` and `weight`, and its `parts` for
#'   `blended()`.
#' @noRd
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

# Weights of 0 or more that sum to 1, of least squared error.
# Ten imagined labels pull them together, so that few labels cannot mislead.
least_square_weights <- function(held_out, labels) {
  n <- length(held_out)
  errors <- do.call(cbind, lapply(held_out, function(values) {
    c(values / 2 - labels$values / 2)
  }))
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

#' @param scores A list of each model's matrix.
#' @param parts A list of each one's `weight` and any `calibration`.
#' @noRd
blended <- function(scores, parts) {
  Reduce(`+`, Map(function(x, part) {
    calibration <- part$calibration
    part$weight * if (is.null(calibration)) x else calibrate(x, calibration)
  }, scores, parts))
}
