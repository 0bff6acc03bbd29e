# Trees of leaves. A tree has `merge`, `height` and `order` as in an `hclust`,
# and may have each row's `leaf`. Its branches are numbered with the leaves
# first, and then the joins.

linkage_of <- function(method) if (method == "single") "single" else "ward.D2"

# The "ward" or "single" linkage of the rooted distance. The leaves are the
# points, or supernodes if those are many and `approximate` is not `FALSE`.
linkage_tree <- function(fit, method, approximate, run) {
  size <- max(affordable_side(if (isTRUE(approximate)) 1500 else 3000), 2)
  if (fit$n_points <= size || isFALSE(approximate)) {
    leaf <- fit$point_of_row
    distances <- rooted_dist(seal_fit(points_as_rows(fit), run), run)
  } else {
    coarse <- coarse_rows(fit, size, run)
    leaf <- coarse$of_row
    rows <- coarse$rows
    distances <- stats::as.dist(cross_rows(fit, rows, rows, run))
  }
  tree <- link_leaves(distances, linkage_of(method), tabulate(leaf))
  c(tree, list(leaf = leaf))
}

# `hclust()` of a `dist`, in which a leaf counts as `weight` equal ones.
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
  tree[c("merge", "height", "order")]
}

cut_leaves <- function(tree, count) stats::cutree(tree["merge"], count)

# The splits, from the top, whose sides both have leaves of `sizes` that sum to
# `least` or more. Each has its `rank` among all splits, the two branches that
# are its `sides`, and the positions in the tree's order of its `first` and
# `last` leaf and of the `middle` one, which starts its second side.
tree_splits <- function(tree, least = 1, sizes = rep(1, length(tree$order))) {
  n <- length(tree$order)
  sides <- ifelse(tree$merge < 0, -tree$merge, tree$merge + n)
  first <- last <- c(order(tree$order), integer(n - 1))
  mass <- c(sizes, numeric(n - 1))
  for (i in seq_len(n - 1)) {
    first[n + i] <- first[sides[i, 1]]
    last[n + i] <- last[sides[i, 2]]
    mass[n + i] <- sum(mass[sides[i, ]])
  }
  kept <- rev(which(pmin(mass[sides[, 1]], mass[sides[, 2]]) >= least))
  list(
    rank = n - kept, sides = sides[kept, , drop = FALSE],
    first = first[n + kept], middle = first[sides[kept, 2]],
    last = last[n + kept]
  )
}

# The cluster of each leaf after the first `n_clusters - 1` of `splits`, or 0
# for a leaf on a side too small to count.
cut_splits <- function(tree, splits, n_clusters) {
  made <- seq_len(n_clusters - 1)
  cluster_at <- function(at) findInterval(at, sort(splits$middle[made])) + 1L
  # A cluster is one side of the last split that touches it.
  starts <- c(1L, splits$first[made], splits$middle[made])
  ends <- c(length(tree$order), splits$middle[made] - 1L, splits$last[made])
  is_whole <- cluster_at(starts) == cluster_at(ends)
  inside <- sequence((ends - starts + 1L)[is_whole], starts[is_whole])
  position <- order(tree$order)
  cluster_at(position) * position %in% inside
}

# For each branch, its leaf with the least summed distance to its rows. The
# column of `sums` at a branch's first leaf holds the sums over that branch.
central_leaves <- function(merge, distances, mass) {
  n <- length(mass)
  sides <- ifelse(merge < 0, -merge, merge + n)
  sums <- distances * rep(mass, each = n)
  members <- as.list(seq_len(n))
  center <- seq_len(n)
  for (join in seq_len(n - 1)) {
    joined <- members[sides[join, ]]
    members[sides[join, ]] <- list(NULL)
    own <- members[[n + join]] <- unlist(joined)
    sums[, own[1]] <- sums[, own[1]] + sums[, joined[[2]][1]]
    center[n + join] <- own[which.min(sums[own, own[1]])]
  }
  center
}

# The leaves of an `hclust`'s `merge` from left to right.
leaf_order <- function(merge) {
  order <- nrow(merge)
  while (any(order > 0)) {
    children <- t(merge[order[order > 0], , drop = FALSE])
    order <- rep(order, (order > 0) + 1L)
    order[order > 0] <- children
  }
  -order
}

is_on_leaves <- function(tree, fit) length(tree$order) < fit$n_points

# Whether a saved tree of `n` rows can be indexed, with any `runs` that it has.
is_intact_tree <- function(tree, n) {
  n_leaves <- length(tree$order)
  joined <- c(-seq_len(n_leaves), seq_len(max(n_leaves - 2, 0)))
  can_be_cut <- function(tree) {
    is.matrix(tree$merge) && setequal(tree$merge, joined) &&
      all(tree$merge < row(tree$merge)) &&
      are_indices(c(tree$n_usual, tree$n_finest), n_leaves)
  }
  has_parts <- all(
    length(tree$leaf) == n, are_indices(tree$leaf, n_leaves),
    has_finite_rows(tree$height, n_leaves - 1),
    has_finite_rows(tree$merge, n_leaves - 1)
  )
  has_parts && all(abs(tree$merge) <= n_leaves) && (is.null(tree$runs) || all(
    vapply(c(list(tree), tree$runs), can_be_cut, logical(1)),
    are_indices(tree$center, n), length(tree$center) == 2 * n_leaves - 1
  ))
}
