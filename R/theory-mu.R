#' The constant in the limit of the Fermat distance
#'
#' As the sample grows, the normalised distance tends to \eqn{\mu(\alpha, d)}
#' times the least integral of \eqn{f^{(1 - \alpha) / d}} along a curve, where
#' \eqn{f} is the density; see `vignette("principle")`.
#'
#' It is exact on a line and at `alpha = 1`, and otherwise simulated. A finite
#' `n` biases it upwards, more so at a large `d` or `alpha`: compare two values
#' of `n`. Below `alpha = 2`, or in many dimensions, it takes quadratic time.
#'
#' @inheritParams fermat
#' @param alpha A finite number, at least 1.
#' @param d The dimension, from 1 to 16.
#' @param n,n_samples The points in a simulated sample, and the samples.
#' @return A number, with its standard error in the attribute `se`.
#' @examples
#' fermat_mu(3, d = 1) # gamma(alpha + 1)
#' fermat_mu(2, d = 2, n = 5000)
#' @export
fermat_mu <- function(alpha, d, ..., n = 50000, n_samples = 8, threads = NULL,
                      progress = NULL) {
  check_dots(...)
  alpha <- check_number(alpha, min = 1)
  if (alpha == Inf) abort_argument(alpha, "finite", "alpha")
  d <- check_whole(d, max = 16)
  n <- check_whole(n, min = 10)
  n_samples <- check_whole(n_samples, min = 2)
  run <- run_options(threads, progress)
  if (d == 1 || alpha == 1) {
    if (lgamma(alpha + 1) > log(.Machine$double.xmax)) {
      abort_fermat("range", "At this {.arg alpha}, the constant overflows.")
    }
    return(structure(gamma(alpha + 1), se = 0))
  }
  check_size(8 * n * d, "A simulated sample", "Use a smaller {.arg n}.")
  costs <- replicate(n_samples, unit_cost(alpha, d, n, run))
  structure(mean(costs), se = stats::sd(costs) / sqrt(n_samples))
}

# The mean normalised cost per length across one uniform sample of the cube.
unit_cost <- function(alpha, d, n, run) {
  draft <- as_draft(matrix(stats::runif(n * d), n), list(alpha = alpha), run)
  # The advice about a slow fit names arguments that fermat_mu() lacks.
  fit <- suppressMessages(finish_fit(draft, run), "fermat_message_quadratic")
  # The ends keep away from the sides, where paths have less room.
  ends <- lapply(c(0.05, 0.95), function(first) {
    others <- matrix(stats::runif(32 * (d - 1), 0.15, 0.85), 32)
    as_new_points(fit, unname(cbind(first, others)), run, "ends")
  })
  units <- distance_units(fit, root = FALSE, normalize = TRUE, d)
  lengths <- base_cross(fit, ends, distance_units(fit, root = TRUE), run)
  mean(cross_sides(list(fit = fit), ends, units, run) / lengths)
}
