# Where the borders between clusters run, once their number is known.

#' Each leaf's group after k-groups on `distances`, from `group`
#'
#' No valley holds the border of overlapping groups, so a tree puts it anywhere.
#' K-groups (Li and Rizzo 2017) is k-means with distances in place of their
#' squares, by which a tight group would take the near side of a loose one.
#'
#' @param family Integer: leaves move only within the same.
#' @param mass The number of rows in each leaf.
#' @noRd
nearest_groups <- function(distances, group, family, mass) {
  each <- seq_len(max(group))
  is_barred <- outer(family, family[match(each, group)], `!=`)
  for (i in seq_len(30 * (max(family) < max(group)))) {
    shares <- proportions(outer(group, each, `==`) * mass, 2)
    means <- distances %*% shares
    gaps <- t(t(means) - colSums(means * shares) / 2)
    moved <- max.col(-replace(gaps, is_barred, Inf), "first")
    if (identical(moved, group) || !all(each %in% moved)) break
    group <- moved
  }
  group
}

#' `heights` in which each other leaf stands beside its nearest leader
#'
#' @param heights,gaps Square matrices. `gaps` says which is the nearest.
#' @noRd
beside_leaders <- function(heights, is_leader, gaps) {
  leader <- which(is_leader)[max.col(-gaps[, is_leader, drop = FALSE], "first")]
  leader[is_leader] <- which(is_leader)
  0.999 * heights[leader, leader] + 0.001 * heights
}

#' Each point's group, after those at a border have followed their neighbours
#'
#' A group of fewer points than a list lists strangers, and would draw them in.
#'
#' @param family Integer: points move only between groups of the same.
#' @noRd
polished <- function(graph, group, family, run) {
  is_tiny <- tabulate(group) <= ncol(graph$index)
  family[is_tiny] <- max(family) + seq_len(sum(is_tiny))
  call_core(cpp_polish(graph$weights, group, family, run))
}

#' Give each point a leaf of its own group: its own, a neighbour's, or the first
#'
#' @param own The group of each point.
#' @param leaf Its leaf so far.
#' @param group The group of each leaf.
#' @param index A matrix of each point's neighbours, the nearest first.
#' @noRd
leaves_within <- function(own, leaf, group, index) {
  lost <- which(group[leaf] != own)
  for (rank in rep(seq_len(ncol(index)), 2)) {
    beside <- leaf[index[lost, rank]]
    is_found <- group[beside] == own[lost]
    leaf[lost[is_found]] <- beside[is_found]
    lost <- lost[!is_found]
  }
  first <- match(own[lost], group)
  replace(leaf, lost, ifelse(is.na(first), leaf[lost], first))
}
