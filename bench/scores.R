# Scores that compare a clustering with true labels. Rows whose true label is 0
# are noise, and are left out.

contingency <- function(found, truth) {
  table(found[truth > 0], truth[truth > 0])
}

# Hubert and Arabie's adjusted Rand index.
adjusted_rand <- function(found, truth) {
  counts <- contingency(found, truth)
  pairs <- function(sizes) sum(choose(sizes, 2))
  in_found <- pairs(rowSums(counts))
  in_truth <- pairs(colSums(counts))
  by_chance <- in_found * in_truth / pairs(sum(counts))
  (pairs(counts) - by_chance) / ((in_found + in_truth) / 2 - by_chance)
}

# The F1 of the flagged rows with the cluster that matches them best.
best_f1 <- function(found, is_type) {
  hits <- tabulate(found[is_type], max(found))
  max(2 * hits / (tabulate(found) + sum(is_type)))
}

# The F1 of each true group with the cluster that matches it best, averaged.
mean_best_f1 <- function(found, truth) {
  counts <- contingency(found, truth)
  f1 <- 2 * counts / outer(rowSums(counts), colSums(counts), "+")
  mean(apply(f1, 2, max))
}

# The share of rows that are right under the best one-to-one naming of the
# clusters. It tries every naming, so it suits a handful of clusters.
matched_accuracy <- function(found, truth) {
  most_right <- function(counts) {
    if (min(dim(counts)) == 0) {
      return(0)
    }
    max(vapply(seq_len(ncol(counts)), function(j) {
      counts[1, j] + most_right(counts[-1, -j, drop = FALSE])
    }, numeric(1)))
  }
  counts <- contingency(found, truth)
  if (nrow(counts) > ncol(counts)) {
    counts <- t(counts)
  }
  most_right(counts) / sum(counts)
}

rmse <- function(found, truth) {
  sqrt(mean((found - truth)^2))
}
