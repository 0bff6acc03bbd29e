# The error of the log density at the rows, against Euclidean neighbours.
#
# Usage: Rscript bench/density.R
# FERMAT_DRAWS is the number of samples, and FERMAT_ROWS their size.

common <- new.env()
sys.source("bench/common.R", common)

n <- as.numeric(Sys.getenv("FERMAT_ROWS", "3000"))
normal <- function(columns) matrix(stats::rnorm(n * columns), n)
bell <- function(x, ...) apply(stats::dnorm(x, ...), 1, prod)

# Each gives points `x` on a surface of dimension `d`, and their density `f`.
shapes <- list(
  `gamma on a line` = function() {
    x <- stats::rgamma(n, 2)
    list(x = cbind(x), f = stats::dgamma(x, 2), d = 1)
  },
  spiral = function() {
    u <- stats::rbeta(n, 2, 3)
    t <- 3 + 12 * u
    f <- stats::dbeta(u, 2, 3) / 12 / sqrt(1 + t^2)
    list(x = t * cbind(cos(t), sin(t)), f = f, d = 1)
  },
  helix = function() {
    t <- stats::rnorm(n, sd = 5)
    f <- stats::dnorm(t, sd = 5) / sqrt(1.01)
    list(x = cbind(cos(t), sin(t), t / 10), f = f, d = 1)
  },
  `normal plane` = function() {
    x <- normal(2)
    list(x = x, f = bell(x), d = 2)
  },
  `mixture in a plane` = function() {
    is_tight <- stats::runif(n) < 0.3
    x <- normal(2) * ifelse(is_tight, 0.4, 1) + 2.5 * is_tight
    list(x = x, f = 0.7 * bell(x) + 0.3 * bell(x, 2.5, 0.4), d = 2)
  },
  `uniform square` = function() list(x = stats::pnorm(normal(2)), f = 1, d = 2),
  roll = function() {
    roll <- swiss_roll(n)
    list(x = roll$x, f = roll$density, d = 2)
  },
  `5 dimensions in 20` = function() {
    z <- normal(5)
    list(x = z %*% t(qr.Q(qr(normal(5)[1:20, ]))), f = bell(z), d = 5)
  }
)

measure <- function(shape) {
  d <- shape$d
  error <- function(logs) sqrt(mean((logs - log(shape$f))^2))
  counts <- c(5, 10, 20, 35, 50, 100, 200, 400)
  radii <- RANN::nn2(shape$x, k = max(counts) + 1)$nn.dists
  best <- min(vapply(counts, function(count) {
    log_ball <- d * log(sqrt(pi) * radii[, count + 1]) - lgamma(d / 2 + 1)
    error(digamma(count) - log(n) - log_ball)
  }, numeric(1)))
  own <- error(log(fermat_density(shape$x)$density))
  twin <- error(log(fermat_density(shape$x, alpha = 1)$density))
  c(
    fermat = own, Euclidean = twin, `best neighbours` = best,
    ratio = own / best, `ratio, Euclidean` = twin / best
  )
}

rows <- t(sapply(shapes, function(make) {
  rowMeans(sapply(seq_len(Sys.getenv("FERMAT_DRAWS", "3")), function(draw) {
    set.seed(draw)
    measure(make())
  }))
}))
common$show_table("RMSE of the log density", rbind(rows, mean = colMeans(rows)))
