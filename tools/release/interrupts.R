# Interrupts each long stage and each learner of the installed fermat at several
# moments, and fails if a call takes more than a second to return. Use an idle
# machine.
# Usage: Rscript tools/release/interrupts.R [regular expression for the cases]

source("tests/testthat/helper-process.R")

session <- callr::r_session$new(wait_timeout = 60000)
# The tests leave out these stages, which take seconds to reach.
calls <- c(long_calls(), alist(
  "Joining components" = fermat(
    matrix(rnorm(1e5 * 20), ncol = 20),
    neighbors = cbind(1:1e5 + c(1, -1))
  ),
  "Measuring steps" = fermat_dist(matrix(rnorm(5000 * 1000), 5000), 1.1),
  "Thinning the graph" = fermat_cross(
    fermat(matrix(rnorm(1e5 * 3), ncol = 3), k = 100), 1:1000
  ),
  "Indexing" = fermat_cluster(matrix(rnorm(2e6 * 10), ncol = 10)),
  "Aligning" = fermat_cluster(
    matrix(rnorm(6e4 * 30), ncol = 30) + 1:20,
    batch = rep(1:20, 3000)
  ),
  "Reading" = fermat_cluster(HDF5Array::writeHDF5Array(
    matrix(rpois(2e4 * 2000, rexp(2000)), ncol = 2000, byrow = TRUE),
    level = 0
  ))
))
interrupt_stage <- function(stage) {
  lapply(c(0, 0.35, 1.1), function(delay) {
    interrupt_during(session, calls[[stage]], stage, delay)
  })
}

# Rtsne never checks for an interrupt, so t-SNE is left out.
learners <- alist(
  cluster = fermat_cluster(x), hclust = fermat_hclust(x),
  kmedoids = fermat_cluster(x, 8, method = "kmedoids"),
  embed = fermat_embed(x), mds = fermat_mds(x), density = fermat_density(x),
  trajectory = fermat_trajectory(x, 1), select = fermat_select(x, 50, y > 0),
  classifier = fermat_classifier(x, y > 0),
  regression = fermat_regression(x, y),
  vote = fermat_regression(x, y, method = "vote"), tune = fermat_tune(x, y = y),
  table = fermat_cluster(df),
  gower = fermat_cluster(df[1:4e4 * 5, ], metric = "gower"),
  counts = fermat_cluster(counts), batches = fermat_embed(x, batch = 1:2e5 %% 4)
)

# A learner has many stages, so it is timed once and then interrupted at even
# shares of that time.
interrupt_learner <- function(name) {
  call <- bquote({
    x <- swiss_roll(2e5)$x
    y <- replace(x[, 1], -(1:200), NA)
    df <- data.frame(round(x, 2), size = rexp(2e5), kind = gl(4, 5e4))
    counts <- ceiling(Matrix::rsparsematrix(3e4, 3000, 0.05, rand.x = rexp)^2)
    run_options()$report("Learning", 0, 1)
    .(learners[[name]])
  })
  whole <- interrupt_during(session, call, "Learning", NA)$seconds
  lapply(whole * 1:7 / 10, function(delay) {
    interrupt_during(session, call, "Learning", delay)
  })
}

slowest_of <- function(names, interrupt) {
  pattern <- c(commandArgs(trailingOnly = TRUE), "")[1]
  vapply(grep(pattern, names, value = TRUE), function(name) {
    slowest <- max(vapply(interrupt(name), function(ended) {
      if (identical(ended$outcome, "interrupted")) ended$seconds else NA_real_
    }, numeric(1)))
    cat(sprintf("%5.2f s at worst: %s\n", slowest, name))
    slowest
  }, numeric(1))
}
slowest <- c(
  slowest_of(names(calls), interrupt_stage),
  slowest_of(names(learners), interrupt_learner)
)
session$close()

if (!isTRUE(all(slowest <= 1))) quit(status = 1)
