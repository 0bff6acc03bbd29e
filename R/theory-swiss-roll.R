#' Four clusters on a Swiss roll
#'
#' The test case of the method's authors. Points \eqn{(u, v)} from four equal
#' Gaussians, with means 0.3 or 0.7 and standard deviation 0.1, are rolled up
#' into \eqn{(u \cos 15u, 3v, u \sin 15u)}. The turns are closer than a cluster
#' is wide, which defeats the Euclidean distance.
#'
#' @param n A whole number: how many points.
#' @return A list: the matrix `x`, with 3 columns; each point's `cluster`, from
#'   1 to 4; the `unrolled` `u` and `v`; and the `density` per unit of area.
#' @examples
#' roll <- swiss_roll(1000)
#' plot(roll$x[, c(1, 3)], col = roll$cluster, asp = 1)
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
    cluster = cluster, unrolled = cbind(u, v),
    density = margin(u) * margin(v) / (3 * sqrt(1 + 225 * u^2))
  )
}
