# How far each column tells each cluster from the other rows. One measure serves
# numbers, levels and counts: Cliff's delta, the chance that a row of the
# cluster is above another row less the chance that it is below.

#' @param table A result of `described_table()`.
#' @param cluster Integer: each row's.
#' @param n_clusters Integer.
#' @return The data frame that `tidy()` of a summary gives.
#' @noRd
column_effects <- function(table, cluster, n_clusters) {
  members <- Matrix::sparseMatrix(
    seq_along(cluster), cluster,
    x = 1, dims = c(length(cluster), n_clusters)
  )
  has_levels <- vapply(table$coding, function(x) !is.null(x$levels), NA)
  numbers <- which(!has_levels)
  sizes <- stored_counts(table$x)[table$at[numbers]]
  blocks <- split(numbers, cumsum(sizes) %/% block_values)
  found <- c(
    lapply(blocks, function(j) {
      x <- sparse_input(table$x[, table$at[j], drop = FALSE])
      if (!is.null(table$depth)) x@x <- x@x / table$depth[x@i + 1L]
      effect_rows(number_effects(x, members), rep(j, each = n_clusters))
    }),
    lapply(which(has_levels), function(j) {
      levels <- table$coding[[j]]$levels
      effect_rows(level_effects(table$x[, table$at[j]], levels, members), j)
    })
  )
  none <- number_effects(members[, 0, drop = FALSE], members)
  rows <- do.call(rbind, c(list(effect_rows(none, integer())), unname(found)))
  rows <- cbind(cluster = rep_len(seq_len(n_clusters), nrow(rows)), rows)
  rank_effects(rows, table)
}

#' @param effects A list of matrices of clusters by columns, and any `level`.
#' @noRd
effect_rows <- function(effects, at) {
  level <- effects$level %||% rep(NA_character_, length(at))
  effects$level <- NULL
  data.frame(at = at, level = level, lapply(effects, function(values) {
    replace(c(values), is.nan(values), NA)
  }))
}

rank_effects <- function(rows, table) {
  is_counts <- !is.null(table$depth)
  # A marker is a gene that the cluster has, not one that it lacks.
  size <- if (is_counts) rows$effect else abs(rows$effect)
  # Of columns that part a cluster wholly, the one furthest from the others'.
  gap <- abs(rows$mean - rows$mean_rest) /
    stats::ave(rows$mean, rows$at, FUN = function(means) diff(range(means)))
  rows <- rows[order(rows$cluster, -round(size, 12), -round(gap, 12)), ]
  kept <- c(
    "level", "mean", "mean_rest", if (is_counts) c("detected", "detected_rest"),
    "effect"
  )
  data.frame(
    cluster = rows$cluster, rank = sequence(tabulate(rows$cluster)),
    column = table$names[rows$at], rows[kept], at = rows$at, row.names = NULL
  )
}

#' @param x A `dgCMatrix`, which may have missing values.
#' @param members A sparse matrix of rows by clusters.
#' @noRd
number_effects <- function(x, members) {
  sums <- function(values) {
    x@x <- as.double(values)
    unname(as.matrix(Matrix::crossprod(members, x)))
  }
  rest <- function(sums) t(colSums(sums) - t(sums))
  is_known <- is.finite(x@x)
  known <- Matrix::colSums(members) - sums(!is_known)
  filled <- sums(is_known)
  totals <- sums(replace(x@x, !is_known, 0) / nrow(x))
  leads <- value_leads(x, is_known, colSums(known - filled))
  lead <- sums(leads$stored) + t(t(known - filled) * leads$zero)
  list(
    mean = totals / known * nrow(x),
    mean_rest = rest(totals) / rest(known) * nrow(x),
    detected = filled / known, detected_rest = rest(filled) / rest(known),
    effect = lead / known / rest(known)
  )
}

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

#' Each cluster's most telling level. Its effect is the difference in shares.
#'
#' @param codes The number of each row's level, or `NA`.
#' @param levels Character.
#' @noRd
level_effects <- function(codes, levels, members) {
  known <- which(codes %in% seq_along(levels))
  effects <- number_effects(Matrix::sparseMatrix(
    seq_along(known), codes[known],
    x = 1, dims = c(length(known), length(levels))
  ), members[known, , drop = FALSE])
  # Of two levels, name the one that the cluster has.
  size <- abs(effects$effect) + 1e-9 * effects$mean
  size[is.na(size)] <- effects$mean[is.na(size)]
  best <- cbind(seq_len(ncol(members)), max.col(size, "first"))
  c(lapply(effects, `[`, best), list(level = levels[best[, 2]]))
}
