# The skeleton of a trajectory: the short edges between its points, on which its
# tips and branches are found. The fit's graph will not serve, since an exact
# one has long edges that paths hardly use, which would join the branches.

# Above this many points, the skeleton's vertices are supernodes.
skeleton_points <- 10000

# The `local_edges()` of a connected fit, made connected. `start` and `tips` are
# points. It adds each point's `vertex`, the point at each vertex's `center`,
# and each vertex's `height`: its distance from the start along the `edges`.
# Those join the starts into one, which the `data_edges` do not.
build_skeleton <- function(fit, start, tips, run) {
  # 1. Choose the vertices, and find the optimal paths to them.
  vertex <- center <- seq_len(fit$n_points)
  at_centers <- fit
  if (fit$n_points > skeleton_points) {
    # Five neighbours are enough for this, and take a third of the time.
    coarse <- coarsen(neighbor_graph(fit, 5L, run), skeleton_points, run)
    coarse <- with_own_supernodes(coarse, tips)
    vertex <- coarse$supernode
    center <- coarse$center
    at_centers <- coarse_fit(coarse, run)
  }
  mass <- tabulate(vertex[fit$point_of_row])
  skeleton <- local_edges(at_centers, as.double(mass), run)
  sources <- sort(unique(vertex[start]))
  forest <- path_forest(at_centers, sources, run)

  # 2. Groups stay apart only if it takes a jump to join them.
  is_outlier <- skeleton$group == 0
  to <- which(forest$parent > 0)
  steps <- list(
    from = c(forest$parent[to], rep(sources[1], length(sources) - 1)),
    to = c(to, sources[-1]),
    length = c(forest$step[to], numeric(length(sources) - 1))
  )
  local <- skeleton$edges
  short <- some_edges(steps, steps$length <= skeleton$reach)
  group <- call_core(cpp_components(length(mass), Map(c, short, local)))
  skeleton$group <- replace(group, is_outlier, 0L)

  # 3. Drop edges that skip much of the process, as between a spiral's turns.
  time <- point_times(at_centers, forest, mass, skeleton)
  skipped <- abs(time[local$from] - time[local$to])
  most <- pmax(3 * local$length, 0.15 * max(time))
  local <- some_edges(local, skipped <= most)

  # 4. Add the paths' steps. A jump counts as `reach`, and one to an outlier 0.
  steps$length <- pmin(steps$length, skeleton$reach) * !is_outlier[steps$to]
  skeleton$edges <- distinct_edges(Map(c, steps, local))
  skeleton$data_edges <- Map(c, some_edges(steps, seq_along(to)), local)
  height <- skeleton_distance(skeleton, sources, run)
  c(skeleton, list(height = height, vertex = vertex, center = center))
}

# The `edges` between neighbours that are short by the standard of both ends, in
# the units of the fit's graph. A step longer than `reach` is a jump. Each point
# has its `mass` of rows, the `index` of its neighbours, the `gap` to the first
# and the `radius` to the last, and its component as its `group`. That is 0 for
# an outlier, whose component has no more rows than a point has neighbours.
local_edges <- function(fit, mass, run) {
  count <- min(max(fit$n_points %/% 8, 3), 15)
  # Lengths add up along a branch only in the base distance.
  nn_graph <- neighbor_graph(with_alpha(fit, 1, run), count, run)
  index <- nn_graph$index
  distance <- unscale(nn_graph$distance, fit$space$log2_scale)
  radius <- distance[, ncol(index)]
  edges <- list(from = c(row(index)), to = c(index), length = c(distance))
  edges <- distinct_edges(some_edges(edges, c(distance) <= 1.5 * radius[index]))
  group <- call_core(cpp_components(fit$n_points, edges))
  sizes <- rowsum(mass, group)[, 1]
  group[sizes[group] <= min(ncol(index), max(sizes) - 1)] <- 0L
  list(
    edges = some_edges(edges, group[edges$from] > 0), mass = mass,
    index = index, group = group, gap = distance[, 1], radius = radius,
    reach = 2 * stats::quantile(radius[group > 0], 0.9, names = FALSE)
  )
}

some_edges <- function(edges, is_kept) lapply(edges, `[`, is_kept)

distinct_edges <- function(edges) {
  low <- pmin(edges$from, edges$to)
  high <- as.double(pmax(edges$from, edges$to))
  some_edges(edges, !duplicated(high * (high - 1) / 2 + low))
}

# Each point's pseudotime, as a length. Points are ordered by the costs of their
# paths in a `path_forest()`. Costs crowd together between gaps, so the ordered
# points are given the ordered lengths of the paths. A step that few paths take
# leads to noise or an outlier, and counts as no more than a usual step.
point_times <- function(fit, forest, mass, skeleton) {
  n_paths <- call_core(cpp_sum_from_leaves(forest, mass))
  usual <- usual_step(forest)
  step <- forest$step
  step[step > usual & n_paths <= ncol(skeleton$index) / 3] <- usual
  travel <- sum_along_paths(forest, pmin(step, max(skeleton$reach, usual)))
  power <- if (fit$alpha < Inf) fit$alpha else 1
  cost <- sum_along_paths(forest, (step / max(step, usual))^power)
  # Costs that a long step has rounded to a tie keep the search's order.
  by_cost <- forest$order[order(cost[forest$order])]
  replace(numeric(fit$n_points), by_cost, sort(travel))
}

sum_along_paths <- function(forest, values = forest$step) {
  call_core(cpp_sum_from_sources(forest, values))
}

# The length of the shortest path from the vertices `sources` to each vertex.
skeleton_distance <- function(skeleton, sources, run) {
  sum_along_paths(call_core(
    cpp_path_forest(length(skeleton$mass), skeleton$edges, 1, sources, run)
  ))
}

# Whether paths part and meet again: the strands that cross some band of heights
# close a loop with the parts below and above it. Paths from separate starts
# meet, but never parted. Neighbours are in one strand, even with no edge.
has_cycle <- function(skeleton) {
  height <- skeleton$height / max(skeleton$height, .Machine$double.xmin)
  index <- skeleton$index
  near <- list(from = c(row(index)), to = c(index), length = 0 * c(index))
  near <- some_edges(near, skeleton$group[near$from] > 0)
  edges <- Map(c, skeleton$data_edges, near)
  low <- pmin(height[edges$from], height[edges$to])
  high <- pmax(height[edges$from], height[edges$to])
  components <- function(is_kept) {
    call_core(cpp_components(length(height), some_edges(edges, is_kept)))
  }
  ends <- function(is_kept) c(edges$from[is_kept], edges$to[is_kept])
  is_split <- function(bottom, top = bottom + 0.15) {
    strand <- components(high >= bottom & low <= top)
    strand[height < bottom | height > top] <- NA
    crossing <- Reduce(intersect, list(
      strand[ends(low < bottom & high >= bottom)],
      strand[ends(low <= top & high > top)],
      which(tabulate(strand) > ncol(index) / 2)
    ))
    at <- match(crossing, strand)
    is_looped(components(high <= top)[at], components(low >= bottom)[at])
  }
  any(vapply(1:16 / 20, is_split, NA))
}

# Whether edges from the parts `below` to the parts `above` hold a loop: whether
# there are more of them than a forest on those parts could have.
is_looped <- function(below, above) {
  parts <- unique(c(-below, above))
  edges <- list(
    from = match(-below, parts), to = match(above, parts), length = 0 * below
  )
  pieces <- call_core(cpp_components(length(parts), edges))
  length(below) > length(parts) - length(unique(pieces))
}
