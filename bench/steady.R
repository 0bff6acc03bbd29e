# How much the clusters of the tables change when the data changes a little, and
# whether the printed stability foretells that.
#
# Usage: FERMAT_DATA=folder Rscript bench/steady.R [case ...]
# Cases: changes left_out stability (default: all).

common <- new.env()
sys.source("bench/common.R", common)
sys.source("bench/scores.R", common)

# The rows that `measure(set)` gives for each table.
on_tables <- function(measure) {
  files <- list.files(file.path(Sys.getenv("FERMAT_DATA"), "tables"), "[.]rds$")
  do.call(rbind, common$map_sets(sub("[.]rds$", "", files), function(name) {
    measure(common$read_public(file.path("tables", name)))
  }))
}

numeric_columns <- function(x) vapply(x, is.numeric, logical(1))

changes <- list(
  doubled = function(x) rbind(x, x),
  centred = function(x) {
    at <- numeric_columns(x)
    replace(x, at, lapply(x[at], function(v) v - mean(v, na.rm = TRUE)))
  },
  `3% blank` = function(x) {
    replace(x, TRUE, lapply(x, \(v) replace(v, stats::runif(v) < 0.03, NA)))
  },
  `a row of -999` = function(x) {
    rbind(x, replace(x[1, ], numeric_columns(x), -999))
  },
  `30 idle flags` = function(x) {
    cbind(x, flag = matrix(stats::runif(30 * nrow(x)) < 0.01, nrow(x)))
  }
)

case_changes <- function() {
  lost <- on_tables(function(set) {
    score <- function(x) {
      found <- fermat_cluster(x, max(set$y))$cluster
      common$adjusted_rand(found[seq_along(set$y)], set$y)
    }
    first <- score(set$x)
    vapply(changes, \(change) max(first - score(change(set$x)), 0), numeric(1))
  })
  common$show_table("ARI lost, the number given", common$with_means(lost))
}

case_left_out <- function() {
  ari <- on_tables(function(set) {
    first <- fermat_cluster(set$x)$cluster
    vapply(sample(length(first), 2), function(row) {
      found <- fermat_cluster(set$x[-row, ])$cluster
      is_one <- max(found, first, na.rm = TRUE) == 1
      if (is_one) 1 else common$adjusted_rand(found, first[-row])
    }, numeric(1))
  })
  common$show_table("ARI with the first result, less one row", cbind(
    mean = mean(ari), `standard error` = stats::sd(rowMeans(ari)) /
      sqrt(nrow(ari)), `share under 0.8` = mean(ari < 0.8)
  ))
}

case_stability <- function() {
  found <- on_tables(function(set) {
    first <- fermat_cluster(set$x)
    jaccard <- replicate(3, {
      rows <- sample(nrow(set$x), 0.85 * nrow(set$x))
      shared <- table(
        factor(first$cluster[rows], seq_len(first$n_clusters)),
        fermat_cluster(set$x[rows, ])$cluster
      )
      either <- outer(rowSums(shared), colSums(shared), `+`) - shared
      apply(shared / either, 1, max)
    })
    if (first$n_clusters > 1) cbind(first$stability, rowMeans(jaccard))
  })
  is_trusted <- found[, 1] > 0.85
  common$show_table("Printed stability, and that in new subsamples", cbind(
    clusters = nrow(found), printed = mean(found[, 1]), new = mean(found[, 2]),
    `over 0.85` = sum(is_trusted),
    `of those, under 0.7` = mean(found[is_trusted, 2] < 0.7)
  ))
}

common$run_cases(list(
  changes = case_changes, left_out = case_left_out, stability = case_stability
))
