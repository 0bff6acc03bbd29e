# How far each column tells each cluster from the other rows. One measure serves
# numbers, levels and counts: Cliff's delta, the chance that a row of the
# cluster is above another row less the chance that it is below.

# The gap in shares at which missing values mark a cluster.
marking_gap <- 0.25

# Compare each `chosen` cluster with the other chosen ones, on a result of
# `new_table()` with any `batch`. Gives a list of matrices of clusters by
# features. A feature is the column `at` with a `code`: 0 for its numbers, that
# of a level, or -1 for its missing values. `known` counts rows with a value.
column_effects <- function(table, cluster, chosen) {
  rows <- which(cluster %in% chosen)
  group <- match(cluster[rows], chosen)
  k <- length(chosen)
  members <- Matrix::sparseMatrix(
    seq_along(rows), group, x = 1, dims = c(length(rows), k)
  )
  compare <- function(x, measure) {
    within_batches(x, members, table$batch[rows], measure)
  }
  features <- function(effects, at, code) {
    ids <- list(at = at, code = code)
    c(effects, lapply(ids, \(id) t(array(id, rev(dim(effects$mean))))))
  }
  bind <- function(parts) do.call(Map, c(cbind, unname(parts)))
  n_levels <- vapply(table$coding, function(x) length(x$levels), 0L)
  numbers <- which(n_levels == 0)
  sizes <- stored_counts(table$x)[table$at[numbers]]
  # Numbers go in blocks, and a factor as a column of 0 and 1 for each level.
  found <- bind(c(
    list(features(share_effects(matrix(0, k, 0), 0), 0, 0)),
    lapply(split(numbers, cumsum(sizes) %/% block_values), function(j) {
      x <- sparse_input(table$x[rows, table$at[j], drop = FALSE])
      if (!is.null(table$depth)) x@x <- x@x / table$depth[rows[x@i + 1L]]
      features(compare(x, number_effects), j, 0)
    }),
    lapply(which(n_levels > 0), function(j) {
      codes <- round(table$x[rows, table$at[j]])
      at <- which(codes >= 1)
      x <- Matrix::sparseMatrix(
        at, codes[at], x = 1, dims = c(length(rows), n_levels[j])
      )
      features(compare(x, function(x, members) {
        hits <- cluster_sums(x, members)
        share_effects(hits, rowSums(hits))
      }), j, seq_len(n_levels[j]))
    })
  ))
  # Missing values are a feature where some cluster's share of them stands out.
  once <- which(found$code[1, ] <= 1)
  n <- tabulate(group, k)
  absent <- share_effects(n - found$known[, once, drop = FALSE], n)
  marks <- colSums(abs(absent$effect) >= marking_gap, na.rm = TRUE) > 0
  at <- found$at[1, once][marks]
  is_missing <- !is.finite(as.matrix(table$x[rows, table$at[at], drop = FALSE]))
  absent <- features(compare(is_missing + 0, function(x, members) {
    share_effects(cluster_sums(x, members), Matrix::colSums(members))
  }), at, -1)
  bind(list(found, absent))
}

# The effects that `measure(x, members)` gives, with a cluster compared only
# with the other rows of the same batch. The batches' deltas are weighed as in
# van Elteren's test, and the others' means by where the cluster's rows are.
within_batches <- function(x, members, batch, measure) {
  pooled <- measure(x, members)
  if (is.null(batch) || ncol(x) == 0) {
    return(pooled)
  }
  # Columns of a sparse matrix are quicker to take than rows.
  x <- Matrix::t(x)
  sums <- list(effect = 0, mean_rest = 0, detected_rest = 0)
  totals <- sums
  for (at in split(seq_along(batch), addNA(batch), drop = TRUE)) {
    found <- measure(
      Matrix::t(x[, at, drop = FALSE]), members[at, , drop = FALSE]
    )
    own <- found$known
    rest <- others_sum(own)
    shared <- own * (rest > 0)
    weights <- list(own * rest / (own + rest + 1), shared, shared)
    sums <- Map(function(sum, value, weight) {
      sum + ifelse(weight > 0, value * weight, 0)
    }, sums, found[names(sums)], weights)
    totals <- Map(`+`, totals, weights)
  }
  pooled[names(sums)] <- Map(function(sum, total, all) {
    ifelse(total > 0, sum / total, all)
  }, sums, totals, pooled[names(sums)])
  pooled
}

# `members` is a sparse matrix of rows by clusters, with a 1 in each row.
cluster_sums <- function(x, members) {
  unname(as.matrix(Matrix::crossprod(members, x)))
}

# `x` is a `dgCMatrix`, which may have missing values.
number_effects <- function(x, members) {
  sums <- function(values) {
    x@x <- as.double(values)
    cluster_sums(x, members)
  }
  is_known <- is.finite(x@x)
  known <- Matrix::colSums(members) - sums(!is_known)
  filled <- sums(is_known)
  totals <- sums(replace(x@x, !is_known, 0) / nrow(x))
  # A value's lead is how many of its column's values it is above, less how many
  # it is below. The zeros are only counted, so `x` stays sparse.
  column <- rep(seq_len(ncol(x)), diff(x@p))
  sorted <- which(is_known)[order(column[is_known], x@x[is_known])]
  values <- x@x[sorted]
  column <- column[sorted]
  sizes <- tabulate(column, ncol(x))
  is_first <- c(TRUE, diff(values) != 0 | diff(column) != 0)[seq_along(values)]
  tie <- cumsum(is_first)
  below <- sequence(sizes)[is_first][tie] - 1
  above <- sizes[column] - below - tabulate(tie)[tie]
  leads <- numeric(length(is_known))
  zeros <- known - filled
  leads[sorted] <- below - above + sign(values) * colSums(zeros)[column]
  zero_leads <- 2 * tabulate(column[values < 0], ncol(x)) - sizes
  lead <- sums(leads) + t(t(zeros) * zero_leads)
  list(
    mean = totals / known * nrow(x),
    mean_rest = others_sum(totals) / others_sum(known) * nrow(x),
    detected = filled / known,
    detected_rest = others_sum(filled) / others_sum(known),
    effect = lead / known / others_sum(known), known = known
  )
}

# The same for what a row has or lacks, whose delta is a difference in shares.
# In each cluster, `hits` of the `known` rows have each feature.
share_effects <- function(hits, known) {
  known <- array(known, dim(hits))
  own <- hits / known
  others <- others_sum(hits) / others_sum(known)
  list(
    mean = own, mean_rest = others, detected = own, detected_rest = others,
    effect = own - others, known = known
  )
}

# For each row of a matrix, the sum of the other rows.
others_sum <- function(sums) t(colSums(sums) - t(sums))

# The entries of `column_effects()` as a data frame, by `cluster` and `rank`.
# Only a factor's most telling level has a rank.
rank_effects <- function(effects, table, chosen) {
  known <- effects$known
  each <- function(values) rep(values, each = length(chosen))
  weights <- known / each(colSums(known))
  effects$overall <- each(colSums(effects$mean * weights, na.rm = TRUE))
  rows <- data.frame(lapply(effects, function(x) c(replace(x, is.nan(x), NA))))
  rows$cluster <- rep_len(chosen, nrow(rows))
  rows$column <- table$names[rows$at]
  levels <- lapply(table$coding, `[[`, "levels")
  before <- cumsum(lengths(levels)) - lengths(levels)
  level <- replace(before[rows$at] + rows$code, rows$code < 1, NA)
  rows$level <- as.character(unlist(levels))[level]
  rows$level[rows$code < 0] <- "(missing)"
  rows$n_levels <- lengths(levels)[rows$at]
  rows$type <- vapply(table$coding, \(x) x$type %||% "numbers", "")[rows$at]

  # A level that the cluster has says more than one that it lacks.
  telling <- round(pmax(rows$effect, -rows$effect / 2), 12)
  by_level <- order(-telling, -rows$mean)
  column <- (2 * rows$at + (rows$code < 0)) * max(chosen) + rows$cluster
  is_spare <- duplicated(column[by_level])[order(by_level)]
  size <- abs(rows$effect)
  if (!is.null(table$depth)) {
    # One count among all rows keeps the ratio finite.
    least <- 1 / pmax(each(colSums(known)), 1)
    rows$fold <- (rows$mean + least) / (rows$mean_rest + least)
    # A marker is a gene that the cluster has, and that the others lack.
    specific <- pmax((rows$fold - 1) / (rows$fold + 1), 0)
    size <- rows$effect * ifelse(rows$effect > 0, specific, 1)
  }
  # Of columns that part a cluster wholly, the one furthest from the others'.
  means <- asplit(effects$mean, 1)
  spans <- do.call(pmax, c(means, na.rm = TRUE)) -
    do.call(pmin, c(means, na.rm = TRUE))
  gap <- abs(rows$mean - rows$mean_rest) / each(spans)
  sorted <- order(rows$cluster, is_spare, -round(size, 12), -round(gap, 12))
  rows <- rows[sorted, ]
  rows$rank <- replace(sequence(tabulate(rows$cluster)), is_spare[sorted], NA)
  rows
}

# The leading rows of `rank_effects()` for each `cluster` and `sibling`,
# the nearest first. Siblings are the clusters whose mean ranks in the features
# are nearest to its own: up to three, within 1.5 times the least distance.
sibling_effects <- function(effects, table, cluster, chosen) {
  if (length(chosen) < 3 || length(table$at) == 0) {
    return(NULL)
  }
  ranks <- effects$effect * (1 - proportions(effects$known, 2))
  apart <- round(as.matrix(stats::dist(replace(ranks, is.na(ranks), 0))), 9)
  diag(apart) <- Inf
  pairs <- do.call(rbind, lapply(seq_along(chosen), function(i) {
    near <- order(apart[i, ])[1:3]
    cbind(chosen[i], chosen[near[apart[i, near] <= 1.5 * min(apart[i, ])]])
  }))
  both <- lapply(asplit(pairs, 1), sort)
  found <- lapply(unique(both), function(two) {
    rows <- rank_effects(column_effects(table, cluster, two), table, two)
    rows[which(rows$rank <= 10 & !is.na(rows$effect)), ]
  })
  do.call(rbind, Map(function(rows, own, other) {
    cbind(rows, sibling = rep(other, nrow(rows)))[rows$cluster == own, ]
  }, found[match(both, unique(both))], pairs[, 1], pairs[, 2]))
}
