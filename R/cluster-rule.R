# `method = "auto"`: the consensus of the trees of many subsamples.

# `?fermat_cluster` gives the meaning of each.
cluster_rule <- list(
  alpha = 3, n_neighbors = 15, n_leaves = 700, n_nodes = 20000,
  n_subsamples = 32L, share = 0.85, real_valley = 2.25, least_rows = 5,
  most_rows = 1000, flat_share = 0.99, even_shape = 0.6, clinging = 0.5,
  link_floor = 1e-3, most_counts = 50, thrift = 0.1, close_agreement = 0.95,
  n_references = 20, real_division = 2
)

# The graph of a clustering, whose `mass` is the rows that count as evidence.
# Lists that hold much of a small sample would reach into every group, and
# those of a huge one are cut to 10 for memory. Blank rows do not count, nor do
# copies that nearly every row has.
cluster_graph <- function(fit, run) {
  n <- fit$n_points
  most <- min(max(1e8 %/% n, 10), cluster_rule$n_neighbors)
  graph <- neighbor_graph(fit, min(max(round(sqrt(n) / 2), 5), most), run)
  if (n < fit$n) {
    mass <- graph$mass - tabulate(fit$point_of_row[fit$prep$learned$blank], n)
    copies <- min(stats::quantile(mass, 0.1, type = 1), n / 10)
    graph$mass <- as.integer(pmax(ceiling(mass / max(copies, 1)), 1))
  }
  graph
}

#' The tree of the clusters, by the numbered steps of `?fermat_cluster`
#'
#' @param graph A result of `cluster_graph()`.
#' @param data The rows as they were read, or `NULL`.
#' @param least_leaves Number: how many clusters the tree must be able to give.
#' @param approximate The user's value. `FALSE` makes each point a leaf.
#' @return A list: `merge`, `height` and `order` as in an `hclust` of the
#'   leaves; each row's `leaf`; the `center` row of each leaf and then of each
#'   join; the `runs` on subsamples; the `counts` of clusters that were scored,
#'   with their weakest valleys; and the numbers of clusters `n_finest` that
#'   valleys part, `n_best` of the best division, and `n_usual`, the default.
#' @noRd
consensus_tree <- function(graph, data, least_leaves, approximate, run) {
  fit <- graph$fit
  # 1 and 2. Grow a tree on each subsample, testing every join for a valley.
  n_leaves <- max(affordable_side(cluster_rule$n_leaves, 80), least_leaves, 2)
  if (isFALSE(approximate)) n_leaves <- fit$n_points
  grown <- subsample_trees(graph, n_leaves, run)
  terrain <- grown$terrain
  runs <- grown$runs
  n_finest <- typical_count(runs, "n_finest")
  leaf <- terrain$leaf[terrain$node]
  mass <- c(rowsum(graph$mass + 0, leaf))

  # 3. Join the leaves as most of the trees do.
  heights <- agreed_heights(runs, run)
  below <- which(lower.tri(heights))
  link <- function() {
    link_leaves(structure(heights[below], Size = length(mass)), "average", mass)
  }
  heights <- beside_leaders(heights, are_settled(link(), runs, mass), heights)
  tree <- link()

  # 4. Count the clusters.
  counted <- count_clusters(tree, runs, terrain, mass)
  n_best <- counted$n_best
  for (i in seq_along(runs)) runs[[i]]$n_usual <- counted$of_runs[i]

  # 5. Without valleys, ask whether the rows are more than one cloud.
  is_cloud <- n_finest == 1 && (
    stats::IQR(terrain$log_density) < terrain$even_shape ||
      !beats_one_cloud(fit, data, terrain, run)
  )
  n_usual <- if (is_cloud) 1L else n_best

  # 6. Polish the borders, at the default and then within it.
  n_polished <- max(n_finest, if (fit$n_points <= cluster_rule$n_nodes) {
    min(2 * n_best + 2, length(mass))
  })
  group <- rep(1L, length(mass))
  for (count in unique(c(n_best, max(n_best, n_polished)))) {
    collect_garbage(fit$n_points)
    pieces <- cut_leaves(tree, count)
    family <- group[match(seq_len(count), pieces)]
    start <- pieces
    if (count == n_best) {
      parted <- cut_leaves(tree, min(count, typical_count(runs, "n_parted")))
      start <- nearest_groups(terrain$distances, pieces, parted, mass)
    }
    moved <- polished(graph, start[leaf], family, run)
    group <- moved[terrain$leaf_center]
    leaf <- leaves_within(moved, leaf, group, graph$index)
    is_apart <- outer(group, group, `!=`)
    # Groups join by the leaves that they have now, which may be mostly new.
    heights <- ifelse(is_apart, heights + 2, beside_leaders(
      heights, group == pieces, terrain$distances + is_apart
    ))
    tree <- link()
  }
  counts <- seq_len(min(max(cluster_rule$most_counts, n_finest), length(mass)))
  at <- match(counts, counted$scored)
  widths <- prominence(tree, terrain, mass, counted$scored)$silhouette
  centers <- first_rows(fit)[terrain$leaf_center]
  is_blank <- centers %in% fit$prep$learned$blank
  center <- central_leaves(
    tree$merge, terrain$distances + is_blank, c(rowsum(graph$mass + 0, leaf))
  )
  c(tree[c("merge", "height", "order")], list(
    leaf = leaf[fit$point_of_row], runs = runs,
    center = centers[center],
    counts = cbind(
      weakest_valleys(tree, terrain, counts, run),
      score = counted$score[at], silhouette = widths[at]
    ),
    n_finest = n_finest, n_best = n_best, n_usual = n_usual
  ))
}

# The `terrain`, with at least `n_leaves` if it can, and its subsamples' `runs`.
subsample_trees <- function(graph, n_leaves, run) {
  n_points <- graph$fit$n_points
  check_size(
    40 * min(n_leaves, n_points)^2,
    "The distances and links between the tree's leaves",
    "Ask for fewer clusters, or leave {.arg approximate} out."
  )
  terrain <- terrain_of(graph, n_leaves, run)
  # Trees of large leaves, or of many, cost several times as much.
  is_large <- n_points > 12 * cluster_rule$n_leaves
  is_leafy <- length(terrain$weight) > 2 * cluster_rule$n_leaves
  terrain$n_subsamples <- cluster_rule$n_subsamples /
    max(1, 4 * is_large, 8 * is_leafy)
  runs <- call_core(cpp_valley_trees(c(terrain, cluster_rule), run))
  # With few leaves to a group, a leaf may hold several groups.
  n_groups <- typical_count(runs, "n_finest")
  if (4 * n_groups <= n_leaves || n_leaves >= n_points) {
    return(list(terrain = terrain, runs = runs))
  }
  rm(terrain)
  subsample_trees(graph, min(4 * n_leaves, 5 * n_groups), run)
}

typical_count <- function(runs, field) {
  sort(vapply(runs, `[[`, integer(1), field))[length(runs) / 2]
}

# A square matrix of the leaves. In each tree, two that part at the k-th split
# are `1 / sqrt(k)` apart, and a half more if a valley parts them.
agreed_heights <- function(runs, run) {
  n <- length(runs[[1]]$mass)
  orders <- vapply(runs, function(tree) leaf_order(tree$merge), integer(n))
  gaps <- vapply(seq_along(runs), function(i) {
    tree <- list(merge = runs[[i]]$merge, order = orders[, i], leaf = 1:n)
    k <- order(tree_splits(tree, 1)$middle)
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
  tree$leaf <- seq_along(mass)
  splits <- tree_splits(tree, 1, pmax(worth, 1.001 / cluster_rule$least_rows))
  cut_tree(tree, splits, length(splits$rank) + 1) > 0
}
