# How far each column tells each cluster from the other rows. One measure serves
# numbers, levels and counts: Cliff's delta, the chance that a row of the
# cluster is above another row less the chance that it is below.

# The gap in shares at which missing values mark a cluster.
marking_gap <- 0.25

#' Compare each of some clusters with the others of them
#'
#' @param table A result of `described_table()`, with the rows' `batch` if any.
#' @param cluster Integer: each row's.
#' @param chosen Integer: the clusters.
#' @return A list of matrices of clusters by features. A feature is the column
#'   `at` with a `code`: 0 for its numbers, that of a level, or -1 for its
#'   missing values. `known` counts the rows that have a value.
#' @noRd
column_effects <- function(table, cluster, chosen) {
  rows <- which(cluster %in% chosen)
  group <- match(cluster[rows], chosen)
  k <- length(chosen)
  members <- Matrix::sparseMatrix(
    seq_along(rows), group,
    x = 1, dims = c(length(rows), k)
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
        at, codes[at],
        x = 1, dims = c(length(rows), n_levels[j])
      )
      features(compare(x, level_effects), j, seq_len(n_levels[j]))
    })
  ))
  once <- which(found$code[1, ] <= 1)
  n <- tabulate(group, k)
  absent <- share_effects(n - found$known[, once, drop = FALSE], n)
  marks <- colSums(abs(absent$effect) >= marking_gap, na.rm = TRUE) > 0
  at <- found$at[1, once][marks]
  is_missing <- !is.finite(as.matrix(table$x[rows, table$at[at], drop = FALSE]))
  absent <- features(compare(is_missing + 0, function(x, members) {
    share_effects(count_hits(x, members), Matrix::colSums(members))
  }), at, -1)
  bind(list(found, absent))
}

#' Effects that compare a cluster only with the other rows of the same batch
#'
#' The batches' deltas are weighed as in van Elteren's test, and the others'
#' means by where the cluster's rows are. A cluster that shares no batch with
#' another is compared with all rows.
#'
#' @param batch `NULL`, or a factor with a value for each row of `x`.
#' @param measure Function of some rows of `x` and `members`: their effects.
#' @inheritParams number_effects
#' @noRd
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

count_hits <- function(x, members) {
  unname(as.matrix(Matrix::crossprod(members, x)))
}

# `x` has a column of ones and zeros for each level.
level_effects <- function(x, members) {
  hits <- count_hits(x, members)
  share_effects(hits, rowSums(hits))
}

#' @param x A `dgCMatrix`, which may have missing values.
#' @param members A sparse matrix of rows by clusters.
#' @noRd
number_effects <- function(x, members) {
  sums <- function(values) {
    x@x <- as.double(values)
    count_hits(x, members)
  }
  is_known <- is.finite(x@x)
  known <- Matrix::colSums(members) - sums(!is_known)
  filled <- sums(is_known)
  totals <- sums(replace(x@x, !is_known, 0) / nrow(x))
  leads <- value_leads(x, is_known, colSums(known - filled))
  lead <- sums(leads$stored) + t(t(known - filled) * leads$zero)
  list(
    mean = totals / known * nrow(x),
    mean_rest = others_sum(totals) / others_sum(known) * nrow(x),
    detected = filled / known,
    detected_rest = others_sum(filled) / others_sum(known),
    effect = lead / known / others_sum(known), known = known
  )
}

#' The same for what a row has or lacks, whose delta is a difference in shares
#'
#' @param hits A matrix of clusters by features: how many rows have each.
#' @param known Numbers: of how many rows in each cluster.
#' @noRd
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

#' How many of its column's values each value is above, less how many it is
#' below, without making the zeros
#'
#' @param is_known Logical: a value for each stored one.
#' @param zeros Numbers: how many each column has.
#' @return A list: a number for each `stored` value, and for each column's
#'   `zero`.
#' @noRd
value_leads <- function(x, is_known, zeros) {
  column <- rep(seq_len(ncol(x)), diff(x@p))
  sorted <- which(is_known)[order(column[is_known], x@x[is_known])]
  values <- x@x[sorted]
  column <- column[sorted]
  sizes <- tabulate(column, ncol(x))
  is_first <- c(TRUE, diff(values) != 0 | diff(column) != 0)[seq_along(values)]
  run <- cumsum(is_first)
  below <- sequence(sizes)[is_first][run] - 1
  above <- sizes[column] - below - tabulate(run)[run]
  lead <- below - above + sign(values) * zeros[column]
  list(
    stored = replace(numeric(length(is_known)), sorted, lead),
    zero = 2 * tabulate(column[values < 0], ncol(x)) - sizes
  )
}
