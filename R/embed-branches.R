# The tips and the branches of a trajectory's skeleton.

# No branch is shorter than this share of the longest path.
least_branch_share <- 0.05

#' @param skeleton The result of `build_skeleton()` for `fit`.
#' @param start,tips Checked rows. `tips` may be `NULL`.
#' @return A list: the rows that are `tips`, each row's `branch`, and each
#'   branch's `parent`.
#' @noRd
skeleton_tree <- function(skeleton, fit, start, tips, run) {
  point <- fit$point_of_row
  first <- replace(first_rows(fit), rev(point[start]), rev(start))
  tips <- tips %||% first[skeleton$center[find_tips(skeleton, run)]]
  tree <- find_branches(skeleton, skeleton$supernode[point[tips]], run)
  list(
    tips = tips, branch = tree$branch[skeleton$supernode[point]],
    parent = tree$parent
  )
}

#' The vertices at which the data ends, highest first
#'
#' A tip is a peak of the height with more rows above its saddle than a point
#' has neighbours. It is in a group of its own, or it rises by more than noise
#' can: by more than a neighbourhood, and than the branches are wide. Noise
#' makes only light peaks, so one with a thirtieth of the rows may be lower.
#'
#' @param skeleton A result of `build_skeleton()`.
#' @noRd
find_tips <- function(skeleton, run) {
  height <- skeleton$height
  group <- skeleton$group
  peaks <- call_core(cpp_peaks(
    skeleton$graph, order(-height, group == 0), skeleton$mass * (group > 0), run
  ))
  is_large <- peaks$saddle > 0 & peaks$mass > ncol(skeleton$index)
  top <- peaks$top[is_large]
  saddle <- peaks$saddle[is_large]
  rise <- ifelse(group[top] == group[saddle], height[top] - height[saddle], Inf)
  tops_above <- function(least) c(peaks$top[1], top[rise >= least])
  least <- pmax(least_branch_share * max(height), skeleton$radius[saddle])
  shared <- shared_heights(skeleton, tops_above(least), run)
  aside <- stats::quantile(height - apply(shared, 1, max), 0.9, names = FALSE)
  is_heavy <- peaks$mass[is_large] > max(24, sum(skeleton$mass) / 30)
  tops <- tops_above(pmax(least, ifelse(is_heavy, 0.6, 1.75) * aside))
  unique(vapply(tops, settled_tip, 1L, skeleton = skeleton))
}

#' The highest point near a peak that does not stand alone
#'
#' Smoothing draws an outlier in, so being in a group is not enough: the point
#' is its neighbours' neighbour, and about as close to one as they are.
#'
#' @param top Integer: a vertex.
#' @noRd
settled_tip <- function(top, skeleton) {
  index <- skeleton$index
  near <- c(top, index[top, ])
  near <- near[skeleton$group[near] == skeleton$group[top]]
  near <- near[order(-skeleton$height[near])]
  n_mutual <- vapply(near, function(v) sum(index[index[v, ], ] == v), 1L)
  gap <- skeleton$gap[near]
  usual <- max(stats::quantile(gap, 0.8), stats::median(skeleton$gap))
  c(near[n_mutual >= ncol(index) / 5 & gap <= 2 * usual], top)[1]
}

#' Where each vertex joins the path to each tip
#'
#' In a tree, the paths to a vertex and to a tip part at the height
#' (h(vertex) + h(tip) - d(vertex, tip)) / 2.
#'
#' @param tips Integer: distinct vertices.
#' @return A matrix of vertices by tips.
#' @noRd
shared_heights <- function(skeleton, tips, run) {
  height <- skeleton$height
  vapply(tips, function(tip) {
    (height + height[tip] - skeleton_distance(skeleton, tip, run)) / 2
  }, height)
}

#' The branch of each vertex, and how the branches join
#'
#' Branch i ends in tip i. The inner branches follow, from the start outwards.
#'
#' @param skeleton A result of `build_skeleton()`.
#' @param tips Integer: distinct vertices.
#' @return A list: `branch` for each vertex, and `parent` for each branch, which
#'   is `NA` for one that leaves the start.
#' @noRd
find_branches <- function(skeleton, tips, run) {
  if (length(tips) == 1) {
    return(list(branch = rep(1L, length(skeleton$mass)), parent = NA_integer_))
  }
  shared <- shared_heights(skeleton, tips, run)
  tree <- branch_tree(skeleton, tips, shared)
  branch <- max.col(shared, "first")
  along <- shared[cbind(seq_along(branch), branch)]
  repeat {
    is_before <- !is.na(tree$parent[branch]) & along < tree$begin[branch]
    if (!any(is_before)) break
    branch[is_before] <- tree$parent[branch[is_before]]
  }
  branch[tips] <- seq_along(tips)
  list(branch = branch, parent = tree$parent)
}

#' The tree in which the paths to the tips part
#'
#' Forks closer than a branch's least length are one fork.
#'
#' @param shared A result of `shared_heights()`.
#' @return A list: for each branch its `parent`, and the height at its `begin`.
#' @noRd
branch_tree <- function(skeleton, tips, shared) {
  parting <- shared[tips, ]
  joins <- stats::hclust(stats::as.dist(max(parting) - parting), "average")
  forks <- max(parting) - joins$height
  parent <- rep(NA_integer_, length(tips))
  begin <- numeric(length(tips))
  # For each join, the branch that leads to it and the height where that begins.
  before <- rep(NA_integer_, length(forks))
  since <- numeric(length(forks))
  least <- max(
    least_branch_share * max(skeleton$height), stats::median(skeleton$radius)
  )
  for (i in rev(seq_along(forks))) {
    if (forks[i] - since[i] >= least) {
      parent <- c(parent, before[i])
      begin <- c(begin, since[i])
      before[i] <- length(parent)
      since[i] <- forks[i]
    }
    sides <- joins$merge[i, ]
    before[sides[sides > 0]] <- parent[-sides[sides < 0]] <- before[i]
    since[sides[sides > 0]] <- begin[-sides[sides < 0]] <- since[i]
  }
  list(parent = parent, begin = begin)
}
