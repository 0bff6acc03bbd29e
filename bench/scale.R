# The automatic call on millions of rows in memory.
#
# Usage: Rscript bench/scale.R [case ...]
# Cases: rows wide (default: all). FERMAT_SIZE, 1 by default, multiplies the
# rows.

common <- new.env()
sys.source("bench/common.R", common)
million <- 1e6 * as.numeric(Sys.getenv("FERMAT_SIZE", "1"))

# A function that makes eight Gaussians in 10 columns, and a ninth of 500 rows
# that lies 8 standard deviations from the first.
group_maker <- function(n) {
  function() {
    set.seed(1)
    y <- replace(sample(8, n, TRUE), sample(n, 500), 9L)
    centers <- rbind(6 * diag(10)[1:8, ], c(6, rep(0, 8), 8))
    x <- vapply(1:10, function(j) stats::rnorm(n, centers[y, j]), numeric(n))
    list(x = x, y = y)
  }
}

score_groups <- function(found, set) {
  sys.source("bench/scores.R", common)
  c(
    clusters = max(found), ARI = common$adjusted_rand(found, set$y),
    rare_F1 = common$best_f1(found, set$y == 9)
  )
}

case_rows <- function() {
  sizes <- c(1, 10) * million
  rows <- t(sapply(sizes, function(n) {
    common$timed_apart(group_maker(n), function(set) {
      fermat_cluster(set$x)$cluster
    }, score_groups)
  }))
  common$show_table(
    "Clusters of rows in 10 columns",
    cbind(rows = sizes, rows, growth = rows[, 1] / rows[1, 1])
  )
}

case_wide <- function() {
  x <- common$load_points("mixture", million)
  groups <- common$timed(function() fermat_cluster(x), 1)
  map <- common$timed(function() fermat_embed(groups$value$fit), 1)$seconds
  peer <- common$timed(function() {
    RcppHNSW::hnsw_knn(
      x, 16,
      ef_construction = 48, ef = 48, n_threads = getOption("fermat.threads")
    )
  }, 1)$seconds
  common$show_table(paste("Seconds on", million, "rows of the mixture"), t(c(
    clusters = groups$seconds, map = map, RcppHNSW = peer,
    ratio = (groups$seconds + map) / peer
  )))
}

common$run_cases(list(rows = case_rows, wide = case_wide))
