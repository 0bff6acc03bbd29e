# `method = "auto"`: the consensus of the `runs`, the trees of many subsamples.
# Each run has a `merge`, the `mass` that it drew of each leaf, and two numbers
# of groups: `n_finest` at every valley, and `n_parted` once shallow ones join.

cluster_rule <- list(
  alpha = 3, n_neighbors = 15, n_leaves = 700, n_nodes = 20000,
  # Each subsample has this `share` of the rows, and random weights of leaves.
  n_subsamples = 32L, share = 0.85,
  # A join's cost is divided by the root of this plus the two groups' share of
  # links. Strays and small far groups join early (`valleys/ward.h`).
  link_floor = 1e-3,
  # Within one group, the log of the counts of rows along a line is concave. A
  # valley is real if they fall below that by so many standard errors. The test
  # needs `least_rows` a side, and reads about `most_rows`.
  real_valley = 2.25, least_rows = 5, most_rows = 1000,
  # Data is flat if three axes hold this share of its variance.
  flat_share = 0.99,
  # Where the density may not fall to half, a better border is sought across the
  # main axes. The groups join if they share `clinging` of the links that chance
  # would give, or are flat with an IQR of log density under `even_shape`.
  even_shape = 0.6, clinging = 0.5,
  # See `count_clusters()`, `prominence()` and `is_outstanding()`.
  most_counts = 50, thrift = 0.1, close_agreement = 0.95,
  n_references = 20, real_division = 2
)

# A clustering's neighbour graph. Long lists would reach into every group of a
# small sample, and those of a huge one are cut to 10 for memory. Its `mass` is
# the rows that are evidence: not blank ones, nor copies that nearly all have.
cluster_graph <- function(fit, run) {
  n <- fit$n_points
  most <- min(max(1e8 %/% n, 10), cluster_rule$n_neighbors)
  nn_graph <- neighbor_graph(fit, min(max(round(sqrt(n) / 2), 5), most), run)
  if (n < fit$n) {
    blank <- fit$point_of_row[fit$prep$learned$blank]
    mass <- nn_graph$mass - tabulate(blank, n)
    copies <- min(stats::quantile(mass, 0.1, type = 1), n / 10)
    nn_graph$mass <- as.integer(pmax(ceiling(mass / max(copies, 1)), 1))
  }
  nn_graph
}

# The tree of the clusters, by the numbered parts of `?fermat_cluster`. `data`
# is `NULL` or the rows as read. `approximate = FALSE` makes each point a leaf.
# Beside a tree's fields it has the `center` row of each branch; the `runs`; the
# `counts` of clusters, with their scores and weakest valleys; and the numbers
# `n_finest` that valleys part, `n_best` of the best cut, and `n_usual`, the
# default.
consensus_tree <- function(nn_graph, data, run, least_leaves = 2,
                           approximate = NULL) {
  fit <- nn_graph$fit
  # 1 and 2. Grow a tree on each subsample, testing every join for a valley.
  n_leaves <- max(affordable_side(cluster_rule$n_leaves, 80), least_leaves, 2)
  if (isFALSE(approximate)) n_leaves <- fit$n_points
  grown <- subsample_trees(nn_graph, n_leaves, run)
  terrain <- grown$terrain
  runs <- grown$runs
  n_finest <- typical_count(runs, "n_finest")
  mass <- terrain$leaf_mass

  # 3. Join the leaves as most of the trees do.
  heights <- agreed_heights(runs, run)
  below <- which(lower.tri(heights))
  link <- function() {
    link_leaves(structure(heights[below], Size = length(mass)), "average", mass)
  }
  heights <- beside_leaders(heights, are_settled(link(), runs, mass), heights)
  tree <- link()

  # 4. Count the clusters.
  counted <- count_clusters(tree, runs, terrain)
  n_best <- counted$n_best
  for (i in seq_along(runs)) runs[[i]]$n_usual <- counted$of_runs[i]

  # 5. Without valleys, ask whether the rows are more than one cloud.
  is_cloud <- n_finest == 1 && (
    stats::IQR(terrain$log_density) < terrain$even_shape ||
      !beats_one_cloud(fit, data, terrain, run)
  )

  # 6. Polish the borders of the best cut, and then those of a finer one. Points
  # move only within a `family`, the group of the round before.
  is_small <- fit$n_points <= cluster_rule$n_nodes
  n_finer <- max(n_finest, if (is_small) min(2 * n_best + 2, length(mass)))
  leaf <- terrain$leaf[terrain$node]
  group <- rep(1L, length(mass))
  for (count in c(n_best, if (n_finer > n_best) n_finer)) {
    collect_garbage(fit$n_points)
    start <- pieces <- cut_leaves(tree, count)
    family <- group[match(seq_len(count), pieces)]
    if (count == n_best) {
      parted <- cut_leaves(tree, min(count, typical_count(runs, "n_parted")))
      start <- k_groups(terrain$distances, pieces, parted, mass)
    }
    # A group of fewer points than a list lists strangers, and would draw them
    # in, so it is a family of its own.
    is_tiny <- tabulate(start[leaf]) <= ncol(nn_graph$index)
    family[is_tiny] <- max(family) + seq_len(sum(is_tiny))
    moved <- call_core(cpp_polish(nn_graph$weights, start[leaf], family, run))
    group <- moved[terrain$leaf_center]
    leaf <- leaves_within(moved, leaf, group, nn_graph$index)
    is_apart <- outer(group, group, `!=`)
    # Groups join by the leaves that they have now, which may be mostly new.
    heights <- ifelse(is_apart, heights + 2, beside_leaders(
      heights, group == pieces, terrain$distances + is_apart
    ))
    tree <- link()
  }

  counts <- seq_len(min(max(cluster_rule$most_counts, n_finest), length(mass)))
  at <- match(counts, counted$scored)
  centers <- first_rows(fit)[terrain$leaf_center]
  distances <- terrain$distances + centers %in% fit$prep$learned$blank
  polished_mass <- c(rowsum(nn_graph$mass + 0, leaf))
  c(tree, list(
    leaf = leaf[fit$point_of_row], runs = runs,
    center = centers[central_leaves(tree$merge, distances, polished_mass)],
    counts = cbind(
      weakest_valleys(tree, terrain, counts, run),
      score = counted$score[at],
      silhouette = prominence(tree, terrain, counted$scored)$silhouette[at]
    ),
    n_finest = n_finest, n_best = n_best, n_usual = if (is_cloud) 1L else n_best
  ))
}

# The `terrain`, with at least `n_leaves` if it can, and its subsamples' `runs`.
subsample_trees <- function(nn_graph, n_leaves, run) {
  n_points <- nn_graph$fit$n_points
  check_size(
    40 * min(n_leaves, n_points)^2,
    "The distances and links between the tree's leaves",
    "Ask for fewer clusters, or leave {.arg approximate} out."
  )
  terrain <- terrain_of(nn_graph, n_leaves, run)
  # Trees of large leaves, or of many, cost several times as much.
  is_large <- n_points > 12 * cluster_rule$n_leaves
  is_leafy <- length(terrain$weight) > 2 * cluster_rule$n_leaves
  terrain$n_subsamples <- cluster_rule$n_subsamples /
    max(1, 4 * is_large, 8 * is_leafy)
  runs <- call_core(cpp_valley_trees(c(terrain, cluster_rule), run))
  # With few leaves to a group, a leaf may hold several groups, so start again.
  n_groups <- typical_count(runs, "n_finest")
  if (4 * n_groups <= n_leaves || n_leaves >= n_points) {
    return(list(terrain = terrain, runs = runs))
  }
  rm(terrain)
  subsample_trees(nn_graph, min(4 * n_leaves, 5 * n_groups), run)
}

typical_count <- function(runs, field) {
  sort(vapply(runs, `[[`, integer(1), field))[length(runs) / 2]
}

# For each two leaves, the mean of the middle half of the runs' heights. Leaves
# that part at the k-th split have `1 / sqrt(k)`, and a half more at a valley.
agreed_heights <- function(runs, run) {
  n <- length(runs[[1]]$mass)
  orders <- vapply(runs, function(tree) leaf_order(tree$merge), integer(n))
  gaps <- vapply(seq_along(runs), function(i) {
    tree <- list(merge = runs[[i]]$merge, order = orders[, i])
    k <- order(tree_splits(tree)$middle)
    1 / sqrt(k) + (k < runs[[i]]$n_parted) / 2
  }, numeric(n - 1))
  heights <- call_core(cpp_agreed_heights(orders, matrix(gaps, n - 1), run))
  unname(as.matrix(structure(heights, Size = n, class = "dist")))
}

# Whether each leaf is on a branch of its own worth. A few leaves that the
# trees disagree on are far from all, and would take a cluster. A branch needs
# `least_rows` leaves, or half the rows that the runs usually group it with.
are_settled <- function(tree, runs, mass) {
  homes <- vapply(runs, function(own) {
    count <- min(2 * own$n_parted + 2, length(mass))
    stats::ave(mass, cut_leaves(own, count), FUN = sum)
  }, mass)
  worth <- 2 * mass / apply(homes, 1, stats::median)
  splits <- tree_splits(tree, 1, pmax(worth, 1.001 / cluster_rule$least_rows))
  cut_splits(tree, splits, length(splits$rank) + 1) > 0
}

# `heights` in which each other leaf stands beside its nearest leader by `gaps`.
beside_leaders <- function(heights, is_leader, gaps) {
  leader <- which(is_leader)[max.col(-gaps[, is_leader, drop = FALSE], "first")]
  leader[is_leader] <- which(is_leader)
  0.999 * heights[leader, leader] + 0.001 * heights
}

# Each leaf's group after moves within its `family`. No valley holds the border
# of overlapping groups, so a tree puts it anywhere. K-groups (Li and Rizzo
# 2017) is k-means with distances in place of their squares, by which a tight
# group would take the near side of a loose one.
k_groups <- function(distances, group, family, mass) {
  each <- seq_len(max(group))
  is_barred <- outer(family, family[match(each, group)], `!=`)
  for (round in seq_len(if (max(family) < max(group)) 30 else 0)) {
    shares <- proportions(outer(group, each, `==`) * mass, 2)
    means <- distances %*% shares
    gaps <- t(t(means) - colSums(means * shares) / 2)
    moved <- max.col(-replace(gaps, is_barred, Inf), "first")
    if (identical(moved, group) || !all(each %in% moved)) break
    group <- moved
  }
  group
}

# For each point, a leaf whose `group` is the point's `own`: its `leaf` so far,
# or that of the nearest such neighbour in `index`, or else the group's first.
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
