# From class shares to probabilities. A calibration is a `power` that sharpens
# or softens the shares, and a `floor` for each class. Neither changes which
# class is the likeliest.

#' @param held_out Matrix: each label's shares, computed without it, or `NA`.
#' @param response A result of `class_response()`.
#' @param sizes Numbers: the estimated size of each class.
#' @noRd
learn_calibration <- function(held_out, response, sizes) {
  counts <- colSums(response$values)
  # After m labels, the rule of succession leaves 1 / (m + 2) to the unforeseen.
  floor <- (counts > 0) / sum(counts > 0) / (sum(counts) + 2)
  judged <- which(!is.na(held_out[, 1]))
  if (length(judged) == 0) {
    # The shares from single labels are too even, by about this much.
    return(list(power = 2, floor = floor))
  }
  shares <- held_out[judged, , drop = FALSE]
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

is_intact_calibration <- function(calibration, n_classes) {
  is.list(calibration) && has_finite_rows(calibration$power, 1) &&
    has_finite_rows(calibration$floor, n_classes)
}
