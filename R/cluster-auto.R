# `method = "auto"`: the tree whose branches part at valleys of density.
# `src/bind_valleys.cpp` has the rule, and cluster-cut.R reads the tree.

# Ward's method tests most joins, and holds five square matrices of its leaves.
least_leaves <- 700
leaf_pair_bytes <- 40

# With their links, the entries of so many lists take 3 GB.
most_entries <- 1e8

#' The graph of a clustering. Lists that hold much of a small sample would reach
#' into every group, and those of a huge one are cut to 10 for memory.
#' @noRd
cluster_graph <- function(fit, run) {
  n <- fit$n_points
  most <- min(max(most_entries %/% n, 10), 15)
  neighbor_graph(fit, min(max(round(sqrt(n) / 2), 5), most), run)
}

#' @param graph A result of `cluster_graph()`.
#' @param n_clusters `NULL`, or numbers that the tree must be able to give.
#' @param approximate The user's value. `FALSE` makes each point a leaf.
#' @param run A result of `run_options()`.
#' @return A list: `merge`, `height` and `order` as in an `hclust` of the
#'   leaves; each row's `leaf`; the `center` row of each leaf and then of each
#'   join; `n_finest`, the number of groups that real valleys part, and
#'   `n_usual`, the default; and a data frame of the `valleys` between leaves.
#' @noRd
valley_tree <- function(graph, n_clusters, approximate, run) {
  n_points <- graph$fit$n_points
  n_leaves <- affordable_side(least_leaves, leaf_pair_bytes)
  n_leaves <- max(n_leaves, 2 * n_clusters[1], 2)
  if (isFALSE(approximate)) n_leaves <- n_points
  repeat {
    check_size(
      leaf_pair_bytes * min(n_leaves, n_points)^2,
      "The distances and links between the tree's leaves",
      "Ask for fewer clusters, or leave {.arg approximate} out."
    )
    terrain <- terrain_of(graph, n_leaves, run)
    group <- call_core(cpp_valley_groups(terrain, run))
    # With few leaves to a group, a leaf may hold several groups.
    if (4 * max(group) <= n_leaves || n_leaves >= n_points) break
    n_leaves <- min(4 * n_leaves, 5 * max(group))
  }
  collect_garbage(n_points)
  leaf <- terrain$leaf[terrain$node]
  moved <- call_core(
    cpp_polish(graph$weights, group[leaf], rep(1L, max(group)), run)
  )
  collect_garbage(n_points)
  group <- moved[terrain$leaf_center]
  leaf <- leaves_within(moved, leaf, group, graph$index)
  tree <- call_core(cpp_valley_tree(terrain, group, run))
  center <- central_leaves(
    tree$merge, terrain$distances, c(rowsum(graph$mass, leaf))
  )
  list(
    merge = tree$merge, height = rising_heights(tree) * terrain$unit,
    order = leaf_order(tree$merge), leaf = leaf[graph$fit$point_of_row],
    center = first_rows(graph$fit)[terrain$leaf_center[center]],
    n_finest = tree$n_finest, n_usual = tree$n_usual,
    valleys = as.data.frame(tree$valleys)
  )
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

#' Heights that never fall
#'
#' A join that had to wait for its round stands on the last round's top. Strays
#' join first however far they are, and may not lift all the rest.
#'
#' @param tree A result of `cpp_valley_tree()`.
#' @noRd
rising_heights <- function(tree) {
  height <- tree$height
  strays <- seq_len(tree$n_strays)
  first_other <- height[tree$n_strays + 1]
  height[strays] <- pmin(height[strays], first_other, na.rm = TRUE)
  left <- rev(seq_along(height))
  top <- 0
  rounds <- (left < tree$n_finest) + (left < tree$n_usual)
  for (joins in split(seq_along(height), rounds)) {
    height[joins] <- top + cummax(height[joins])
    top <- max(height[joins])
  }
  height
}

#' For each leaf and then each join, its leaf with the least summed distance
#'
#' @param distances A square matrix.
#' @param mass The number of rows in each leaf.
#' @noRd
central_leaves <- function(merge, distances, mass) {
  n <- length(mass)
  node <- ifelse(merge < 0, -merge, merge + n)
  sums <- distances * rep(mass, each = n)
  members <- as.list(seq_len(n))
  center <- seq_len(n)
  for (join in seq_len(n - 1)) {
    sides <- members[node[join, ]]
    members[node[join, ]] <- list(NULL)
    own <- members[[n + join]] <- unlist(sides)
    sums[, own[1]] <- sums[, own[1]] + sums[, sides[[2]][1]]
    center[n + join] <- own[which.min(sums[own, own[1]])]
  }
  center
}
