# Clusters, levels and their evidence from a result of `valley_tree()`.

# As `Valley::kReal` in C++.
real_valley <- 2.25

#' The fields of a clustering that a cut of its tree gives
#'
#' @param tree A result of `valley_tree()`.
#' @param graph The graph that it was grown on.
#' @param allowed `NULL`, or sorted numbers of clusters, of which the nearest to
#'   the tree's usual one is taken.
#' @param run A result of `run_options()`.
#' @noRd
cut_fields <- function(tree, graph, allowed, run) {
  count <- nearest_count(allowed[allowed <= length(tree$order)], tree)
  counts <- sort(unique(c(level_counts(tree), count)))
  cuts <- lapply(counts, cut_leaves, tree = tree)
  of_leaf <- cuts[[match(count, counts)]]
  medoids <- branch_centers(tree, count)
  medoids[of_leaf[tree$leaf[medoids]]] <- medoids
  cluster <- of_leaf[tree$leaf]
  if (count > tree$n_finest) {
    cluster <- polish_pieces(cluster, medoids, tree, graph, run)
  }
  rows <- lapply(cuts, function(cut) cut[tree$leaf])
  list(
    cluster = cluster, medoids = medoids,
    stability = valley_stability(tree$valleys, of_leaf),
    levels = level_matrix(replace(rows, counts == count, list(cluster))),
    evidence = do.call(rbind, lapply(cuts, weakest_valley, tree$valleys)),
    method = "auto", tree = tree
  )
}

nearest_count <- function(allowed, tree) {
  allowed[which.min(abs(allowed - tree$n_usual))] %||% tree$n_usual
}

cut_leaves <- function(tree, count) stats::cutree(tree["merge"], count)

#' The central row of each branch that a cut leaves
#' @noRd
branch_centers <- function(tree, count) {
  n <- length(tree$order)
  done <- tree$merge[seq_len(n - count), , drop = FALSE]
  joined <- ifelse(done < 0, -done, done + n)
  tree$center[setdiff(seq_len(2 * n - count), joined)]
}

#' The numbers of clusters at a tree's levels
#'
#' Below the usual number come the two cuts, if any, above which the joins are
#' much higher than those before.
#' @noRd
level_counts <- function(tree) {
  heights <- c(rev(tree$height), 0)
  # The joins of the last round stand on the one before them.
  rises <- heights[seq_len(tree$n_usual - 1)] - heights[tree$n_usual]
  jumps <- utils::head(rises, -1) / rises[-1]
  coarse <- utils::head(order(-jumps), min(sum(jumps > 1.2, na.rm = TRUE), 2))
  c(coarse + 1L, tree$n_usual, tree$n_finest)
}

#' Polish the borders that lie within the finest groups, which follow no valley
#'
#' @param cluster An integer for each row.
#' @param medoids A row of each cluster, which stays in it.
#' @noRd
polish_pieces <- function(cluster, medoids, tree, graph, run) {
  fit <- graph$fit
  family <- cut_leaves(tree, tree$n_finest)[tree$leaf[medoids]]
  moved <- call_core(cpp_polish(
    graph$weights, cluster[first_rows(fit)], family, run
  ))
  moved[fit$point_of_row[medoids]] <- seq_along(medoids)
  moved[fit$point_of_row]
}

#' Partitions of the rows as the columns of a matrix, named by their numbers of
#' clusters, which are numbered in the order of their first rows
#' @noRd
level_matrix <- function(partitions) {
  levels <- do.call(cbind, lapply(partitions, function(x) match(x, unique(x))))
  colnames(levels) <- vapply(partitions, max, numeric(1))
  levels
}

#' The least `evidence` and `fall` of the valleys that part some clusters
#'
#' @param cluster An integer for each leaf.
#' @noRd
weakest_valley <- function(cluster, valleys) {
  valleys <- valleys[cluster[valleys$from] != cluster[valleys$to], ]
  least <- function(x) if (length(x) > 0) min(x) else NA_real_
  data.frame(
    n_clusters = max(cluster), evidence = least(valleys$evidence),
    fall = exp(least(valleys$depth))
  )
}

#' The chance that each cluster's weakest valley is real in another sample
#' @noRd
valley_stability <- function(valleys, cluster) {
  valleys <- valleys[cluster[valleys$from] != cluster[valleys$to], ]
  sides <- factor(cluster[c(valleys$from, valleys$to)], seq_len(max(cluster)))
  weakest <- tapply(rep(valleys$evidence, 2), sides, min, default = Inf)
  stats::pnorm(as.vector(weakest) - real_valley)
}
