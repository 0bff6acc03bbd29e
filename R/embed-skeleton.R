# The skeleton of a trajectory: the short links between its points or cells, on
# which its tips and branches are found.
#
# The fit's own graph will not serve. An exact one has long edges that optimal
# paths hardly use, and they would join the branches.

skeleton_points <- 10000

#' @param fit A connected fit.
#' @param start,tips Integer: distinct points. `tips` may be empty.
#' @return A result of `local_graph()`, with:
#'   * `cell`, `center`: the vertex of each point, and the point at each vertex.
#'   * `graph`: the local edges, and the links that make them connected.
#'   * `real`: the same without the links between the starts.
#'   * `height`: each vertex's distance from the start along that graph.
#' @noRd
build_skeleton <- function(fit, start, tips, run) {
  cells <- list(supernode = seq_len(fit$n_points), center = seq_len(fit$n_points))
  part <- fit
  if (fit$n_points > skeleton_points) {
    # Short lists are enough to gather cells, and take a third of the time.
    cells <- coarsen(neighbor_graph(fit, 5L, run), skeleton_points, run)
    cells <- with_own_supernodes(cells, tips)
    part <- coarse_fit(cells, run)
  }
  mass <- tabulate(cells$supernode[fit$point_of_row])
  skeleton <- local_graph(part, as.double(mass), run)
  sources <- sort(unique(cells$supernode[start]))
  forest <- path_forest(part, sources, run)
  time <- point_times(part, forest, mass, skeleton)
  skeleton <- link_groups(skeleton, forest, sources, time)
  skeleton$height <- skeleton_distance(skeleton, sources, run)
  c(skeleton, cells[c("supernode", "center")])
}

#' The edges between neighbours that are short by the standard of both ends
#'
#' @param mass Numeric: the number of rows at each point.
#' @return A list, with lengths in the units of the fit's graph:
#'   * `graph`, `mass`, and `index`: the matrix of neighbours.
#'   * `gap`, `radius`: the distances to each point's first and last neighbours.
#'   * `group`: each point's component, or 0 for an outlier: a point whose
#'     component has no more rows than a point has neighbours.
#'   * `reach`: the length above which a step is a jump.
#' @noRd
local_graph <- function(fit, mass, run) {
  n <- fit$n_points
  # Lengths add up along a branch only in the base distance.
  lists <- neighbor_graph(
    with_alpha(fit, 1, run), min(max(n %/% 8, 3), 15), run
  )
  index <- lists$index
  count <- ncol(index)
  distance <- unscale(lists$distance, fit$space$log2_scale)
  radius <- distance[, count]
  graph <- list(from = c(row(index)), to = c(index), length = c(distance))
  graph <- some_edges(graph, graph$length <= 1.5 * radius[graph$to])
  graph <- distinct_edges(graph)
  group <- call_core(cpp_edge_components(n, graph))
  sizes <- rowsum(mass, group)[, 1]
  group[sizes[group] <= min(count, max(sizes) - 1)] <- 0L
  list(
    graph = some_edges(graph, group[graph$from] > 0), mass = mass,
    index = index, group = group, gap = distance[, 1], radius = radius,
    reach = 2 * stats::quantile(radius[group > 0], 0.9, names = FALSE)
  )
}

#' Connect a local graph by the steps of optimal paths
#'
#' A step to an outlier has no length, and a jump no more than `reach`. Groups
#' stay apart only if it takes a jump to join them. The sources become one.
#'
#' @param skeleton A result of `local_graph()`.
#' @param forest A result of `path_forest()` on the same points.
#' @param sources Integer: the forest's.
#' @param time A result of `point_times()`.
#' @noRd
link_groups <- function(skeleton, forest, sources, time) {
  is_outlier <- skeleton$group == 0
  to <- which(forest$parent > 0)
  steps <- list(
    from = c(forest$parent[to], rep(sources[1], length(sources) - 1)),
    to = c(to, sources[-1]),
    length = c(forest$step[to], numeric(length(sources) - 1))
  )
  short <- some_edges(steps, steps$length <= skeleton$reach)
  group <- call_core(
    cpp_edge_components(length(is_outlier), Map(c, short, skeleton$graph))
  )
  steps$length <- pmin(steps$length, skeleton$reach) * !is_outlier[steps$to]
  local <- without_shortcuts(skeleton$graph, time)
  skeleton$graph <- distinct_edges(Map(c, steps, local))
  skeleton$real <- Map(c, some_edges(steps, seq_along(to)), local)
  skeleton$group <- replace(group, is_outlier, 0L)
  skeleton
}

#' Drop the edges that skip much of the process, as between a spiral's turns
#'
#' @param graph A list of `from`, `to` and `length`.
#' @param time A result of `point_times()`.
#' @noRd
without_shortcuts <- function(graph, time) {
  skipped <- abs(time[graph$from] - time[graph$to])
  some_edges(graph, skipped <= pmax(3 * graph$length, 0.15 * max(time)))
}

#' The length of the shortest path to each vertex
#'
#' @param sources Integer: distinct vertices of the skeleton.
#' @noRd
skeleton_distance <- function(skeleton, sources, run) {
  forest <- call_core(
    cpp_path_forest(length(skeleton$mass), skeleton$graph, 1, sources, run)
  )
  call_core(cpp_sum_from_sources(forest, forest$step))
}

some_edges <- function(graph, is_kept) lapply(graph, `[`, is_kept)

distinct_edges <- function(graph) {
  low <- pmin(graph$from, graph$to)
  high <- as.double(pmax(graph$from, graph$to))
  some_edges(graph, !duplicated(high * (high - 1) / 2 + low))
}

#' Whether paths part and meet again
#'
#' They do if the strands that cross one band of heights close a loop with the
#' parts above and below it. Paths from separate starts meet, but never parted.
#' Neighbours are in one strand, even where they are too far apart for an edge.
#'
#' @param skeleton A result of `build_skeleton()`.
#' @noRd
has_cycle <- function(skeleton) {
  height <- skeleton$height / max(skeleton$height, .Machine$double.xmin)
  index <- skeleton$index
  near <- list(from = c(row(index)), to = c(index), length = 0 * c(index))
  near <- some_edges(near, skeleton$group[near$from] > 0)
  graph <- Map(c, skeleton$real, near)
  low <- pmin(height[graph$from], height[graph$to])
  high <- pmax(height[graph$from], height[graph$to])
  components <- function(is_kept) {
    call_core(cpp_edge_components(length(height), some_edges(graph, is_kept)))
  }
  ends <- function(is_kept) c(graph$from[is_kept], graph$to[is_kept])
  is_split <- function(bottom, top = bottom + 0.15) {
    strand <- components(high >= bottom & low <= top)
    strand[height < bottom | height > top] <- NA
    crossing <- Reduce(intersect, list(
      strand[ends(low < bottom & high >= bottom)],
      strand[ends(low <= top & high > top)],
      which(tabulate(strand) > ncol(skeleton$index) / 2)
    ))
    at <- match(crossing, strand)
    is_looped(components(high <= top)[at], components(low >= bottom)[at])
  }
  any(vapply(1:16 / 20, is_split, NA))
}

# Whether edges from the parts `below` to the parts `above` hold a loop.
is_looped <- function(below, above) {
  parts <- unique(c(-below, above))
  edges <- list(
    from = match(-below, parts), to = match(above, parts),
    length = numeric(length(below))
  )
  pieces <- call_core(cpp_edge_components(length(parts), edges))
  length(below) > length(parts) - length(unique(pieces))
}
