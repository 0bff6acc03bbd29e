# Which columns lead a cluster's description, and against which other clusters.

#' @param effects A result of `column_effects()`.
#' @inheritParams column_effects
#' @return Its cells as a data frame, by `cluster` and `rank`. Only a factor's
#'   most telling level has a rank.
#' @noRd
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

#' Compare each cluster with its siblings, one at a time
#'
#' They are the clusters whose mean ranks in the features are nearest to its
#' own: up to three, within 1.5 times the least distance.
#'
#' @inheritParams rank_effects
#' @inheritParams column_effects
#' @return The leading rows of `rank_effects()` for each `cluster` and
#'   `sibling`, the nearest first. `NULL` if the rest is the only sibling.
#' @noRd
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
