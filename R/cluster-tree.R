# Plain linkages of the rooted distance, and the wide gaps that one shows.

tree_exact_points <- 3000

#' @param fit A connected fit.
#' @param linkage `"ward.D2"` or `"single"`.
#' @param approximate The user's value. `TRUE` gathers the points in fewer
#'   cells, and `FALSE` in none.
#' @return A list of `merge`, `height` and `order` as in an `hclust` of the
#'   leaves, and each row's `leaf`.
#' @noRd
linkage_tree <- function(fit, linkage, approximate, run) {
  size <- max(affordable_side(tree_exact_points / (1 + isTRUE(approximate))), 2)
  if (fit$n_points <= size || isFALSE(approximate)) {
    leaf <- fit$point_of_row
    distances <- rooted_dist(seal_fit(points_as_rows(fit), run), run)
  } else {
    cells <- coarse_rows(fit, size, run)
    leaf <- cells$of_row
    distances <- stats::as.dist(rooted_cross(fit, cells$rows, cells$rows, run))
  }
  tree <- link_leaves(distances, linkage, tabulate(leaf))
  c(tree[c("merge", "height", "order")], list(leaf = leaf))
}

#' `hclust()` in which a leaf counts as `weight` equal ones
#'
#' @param distances A `dist`.
#' @noRd
link_leaves <- function(distances, linkage, weight) {
  # hclust() squares the distances. A power of two changes no digit.
  unit <- 2^floor(log2(max(distances, .Machine$double.xmin)))
  distances <- distances / unit
  if (linkage == "ward.D2" && any(weight != 1)) {
    n <- length(weight)
    half <- 0.5 / weight
    sums <- rep.int(half[-n], (n - 1):1) + half[sequence((n - 1):1, 2:n)]
    distances <- distances / sqrt(sums)
  }
  tree <- stats::hclust(distances, linkage, members = weight)
  tree$height <- cummax(tree$height) * unit
  tree
}

#' The splits of a tree that leave `least` rows or more on each side
#'
#' @param tree A result of `linkage_tree()`.
#' @param least,sizes A number, and the size of each leaf.
#' @return A list with an entry for each split, from the top: its `rank` among
#'   all splits, its `height`, the two branches that are its `sides`, and the
#'   positions in the tree's order of its `first` and `last` leaf and of the
#'   `middle` one, which starts its second side.
#' @noRd
tree_splits <- function(tree, least, sizes = tabulate(tree$leaf)) {
  merge <- tree$merge
  n <- length(tree$order)
  node <- ifelse(merge < 0, -merge, merge + n)
  first <- last <- c(order(tree$order), integer(n - 1))
  mass <- c(sizes, numeric(n - 1))
  for (i in seq_len(n - 1)) {
    sides <- node[i, ]
    first[n + i] <- first[sides[1]]
    last[n + i] <- last[sides[2]]
    mass[n + i] <- sum(mass[sides])
  }
  kept <- rev(which(pmin(mass[node[, 1]], mass[node[, 2]]) >= least))
  list(
    rank = n - kept, sides = node[kept, , drop = FALSE],
    height = tree$height[kept], first = first[n + kept],
    middle = first[node[kept, 2]], last = last[n + kept]
  )
}

#' The cluster of each row after the first `n_clusters - 1` splits, or 0 for
#' a row on a side too small to count
#'
#' @param tree A result of `linkage_tree()`.
#' @param splits A result of `tree_splits()`.
#' @param n_clusters Integer.
#' @noRd
cut_tree <- function(tree, splits, n_clusters) {
  made <- seq_len(n_clusters - 1)
  cluster_at <- function(at) findInterval(at, sort(splits$middle[made])) + 1L
  # A cluster is one side of the last split that touches it.
  starts <- c(1L, splits$first[made], splits$middle[made])
  ends <- c(length(tree$order), splits$middle[made] - 1L, splits$last[made])
  is_whole <- cluster_at(starts) == cluster_at(ends)
  inside <- sequence((ends - starts + 1L)[is_whole], starts[is_whole])
  position <- order(tree$order)
  (cluster_at(position) * position %in% inside)[tree$leaf]
}

#' The rows' clusters if a wide gap parts them into `n_clusters`, or else `NULL`
#'
#' A gap is wide if it is half as long again as every step that is needed within
#' a cluster, or three times as long if a cluster has under eight rows, which
#' chance often parts from a tail. Rows alone or in pairs get 0.
#'
#' @param tree A result of `linkage_tree()` with single linkage.
#' @noRd
gap_clusters <- function(tree, n_clusters) {
  splits <- tree_splits(tree, 3)
  heights <- splits$height[n_clusters - 1:0]
  if (n_clusters == 1 || !isTRUE(heights[1] > 1.5 * heights[2])) {
    return(NULL)
  }
  cluster <- cut_tree(tree, splits, n_clusters)
  if (min(tabulate(cluster)) >= 8 || heights[1] > 3 * heights[2]) cluster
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
