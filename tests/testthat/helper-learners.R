rooted_oracle <- function(x, alpha) oracle(x, alpha)^(1 / alpha)

rooted_oracle_new <- function(x, new, alpha) {
  oracle_new(x, new, alpha)$rows^(1 / alpha)
}

# Two concentric rings, which no split by a straight line separates.
two_rings <- function(n) {
  ring <- rep_len(1:2, n)
  angle <- 2 * pi * (seq_len(n) + runif(n)) / n
  x <- c(1, 3)[ring] * cbind(cos(angle), sin(angle)) + rnorm(2 * n, sd = 0.02)
  list(x = x, ring = ring)
}

expect_same_partition <- function(found, truth) {
  testthat::expect_identical(
    match(found, unique(found)), match(truth, unique(truth))
  )
}

# Flips the columns of `points` to agree in sign with those of `reference`.
align_signs <- function(points, reference) {
  unname(sweep(points, 2, sign(colSums(points * reference)), "*"))
}

# K-medoids on the numbers as they are.
kmedoids <- function(x, ..., prep = "none", search = "exact") {
  if (inherits(x, "fermat")) {
    return(fermat_cluster(x, ..., method = "kmedoids"))
  }
  fermat_cluster(x, ..., method = "kmedoids", prep = prep, search = search)
}

# One call of each learner, as a function of `x` and further arguments.
learner_calls <- function(n) {
  y <- replace(seq_len(n) / n, seq(1, n, by = 3), NA)
  list(
    cluster = function(x, ...) fermat_cluster(x, 2, ...),
    kmedoids = function(x, ...) kmedoids(x, 2, ...),
    spectral = function(x, ...) fermat_cluster(x, 2, ..., method = "spectral"),
    mds_cluster = function(x, ...) fermat_cluster(x, 2, ..., method = "mds"),
    mds = function(x, ...) fermat_mds(x, ...),
    density = function(x, ...) fermat_density(x, ...),
    regression = function(x, ...) fermat_regression(x, y, ...),
    classifier = function(x, ...) fermat_classifier(x, y > 0.5, ...)
  )
}
