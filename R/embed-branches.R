# The tips and the branches of a trajectory's skeleton.

# No branch is shorter than this share of the longest path.
least_branch_share <- 0.05

# The rows that are `tips`, found if `NULL`; each row's `branch`; and each
# branch's `parent`, or `NA` if it leaves the start. Branch i ends in tip i, and
# the inner branches follow, from the start outwards.
skeleton_tree <- function(skeleton, fit, start, tips, run) {
  point <- fit$point_of_row
  first <- replace(first_rows(fit), rev(point[start]), rev(start))
  tips <- tips %||% first[skeleton$center[find_tips(skeleton, run)]]
  if (length(tips) == 1) {
    return(list(tips = tips, branch = rep(1L, fit$n), parent = NA_integer_))
  }
  # A vertex goes to the tip whose path it follows longest, and then back
  # towards the start until it is on a branch that had begun where it left.
  ends <- skeleton$vertex[point[tips]]
  shared <- shared_heights(skeleton, ends, run)
  tree <- branch_tree(skeleton, shared[ends, ])
  branch <- max.col(shared, "first")
  along <- row_max(shared)
  repeat {
    is_before <- !is.na(tree$parent[branch]) & along < tree$begin[branch]
    if (!any(is_before)) break
    branch[is_before] <- tree$parent[branch[is_before]]
  }
  branch <- replace(branch, ends, seq_along(ends))[skeleton$vertex[point]]
  list(tips = tips, branch = branch, parent = tree$parent)
}

# The vertices at which the data ends, highest first. A tip is a peak of the
# height with more rows above its saddle than a point has neighbours. It is in a
# group of its own, or it rises by more than noise can: by more than a
# neighbourhood, and than the branches are wide. Noise makes only light peaks,
# so one with a thirtieth of the rows may be lower.
find_tips <- function(skeleton, run) {
  height <- skeleton$height
  group <- skeleton$group
  peaks <- call_core(cpp_peaks(
    skeleton$edges, order(-height, group == 0), skeleton$mass * (group > 0), run
  ))
  is_large <- peaks$saddle > 0 & peaks$mass > ncol(skeleton$index)
  top <- peaks$top[is_large]
  saddle <- peaks$saddle[is_large]
  rise <- ifelse(group[top] == group[saddle], height[top] - height[saddle], Inf)
  tops_above <- function(least) c(peaks$top[1], top[rise >= least])
  least <- pmax(least_branch_share * max(height), skeleton$radius[saddle])
  shared <- shared_heights(skeleton, tops_above(least), run)
  width <- stats::quantile(height - row_max(shared), 0.9, names = FALSE)
  is_heavy <- peaks$mass[is_large] > max(24, sum(skeleton$mass) / 30)
  tops <- tops_above(pmax(least, ifelse(is_heavy, 0.6, 1.75) * width))
  unique(vapply(tops, settled_tip, 1L, skeleton = skeleton))
}

# The highest vertex near the peak `top` that does not stand alone. Averaging
# draws an outlier in, so being in a group is not enough: the vertex is its
# neighbours' neighbour, and about as close to one as they are.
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

# A matrix of vertices by tips: the height at which the paths to the two part.
# In a tree that is (h(vertex) + h(tip) - d(vertex, tip)) / 2.
shared_heights <- function(skeleton, tips, run) {
  height <- skeleton$height
  vapply(tips, function(tip) {
    (height + height[tip] - skeleton_distance(skeleton, tip, run)) / 2
  }, height)
}

# Each branch's `parent` and the height at its `begin`, by average linkage of
# the heights at which each two tips' paths part. Forks closer than a branch's
# least length are one fork.
branch_tree <- function(skeleton, parting) {
  joins <- stats::hclust(stats::as.dist(max(parting) - parting), "average")
  forks <- max(parting) - joins$height
  parent <- rep(NA_integer_, nrow(parting))
  begin <- numeric(nrow(parting))
  # For each join, the branch that leads to it and the height where that begins.
  before <- rep(NA_integer_, length(forks))
  since <- numeric(length(forks))
  shortest <- least_branch_share * max(skeleton$height)
  for (i in rev(seq_along(forks))) {
    if (forks[i] - since[i] >= max(shortest, stats::median(skeleton$radius))) {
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
