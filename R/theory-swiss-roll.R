#' Four clusters on a Swiss roll
#'
#' The test case of the method's authors. Points \eqn{(u, v)} come from four
#' equally large Gaussians, with means 0.3 or 0.7 in each coordinate and
#' standard deviation 0.1, and are rolled up into
#' \eqn{(u \cos 15u, 3v, u \sin 15u)}. The turns of the roll are closer to each
#' other than a cluster is wide, which defeats the Euclidean distance.
#'
#' @param n A whole number: how many points.
#'
#' @return A list:
#'   * `x`: the points, as a matrix with 3 columns.
#'   * `cluster`: each point's Gaussian, as an integer from 1 to 4.
#'   * `unrolled`: a matrix with the columns `u` and `v`.
#'   * `density`: the density at each point, per unit of the roll's area.
#' @examples
#' set.seed(1)
#' roll <- swiss_roll(1000)
#' plot(roll$x[, c(1, 3)], col = roll$cluster, asp = 1)
#' plot(roll$unrolled, col = roll$cluster)
#' @export
swiss_roll <- function(n) {
  n <- check_whole(n)
  check_size(52 * n, "The roll", "Use a smaller {.arg n}.")
  cluster <- sort(rep_len(1:4, n))
  u <- stats::rnorm(n, c(0.3, 0.3, 0.7, 0.7)[cluster], 0.1)
  v <- stats::rnorm(n, c(0.3, 0.7, 0.3, 0.7)[cluster], 0.1)
  margin <- function(t) {
    (stats::dnorm(t, 0.3, 0.1) + stats::dnorm(t, 0.7, 0.1)) / 2
  }
  list(
    x = cbind(u * cos(15 * u), 3 * v, u * sin(15 * u)),
    cluster = cluster,
    unrolled = cbind(u, v),
    density = margin(u) * margin(v) / (3 * sqrt(1 + 225 * u^2))
  )
}
