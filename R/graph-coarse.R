# Coarse graphs, for whatever cannot afford all points. Linked nodes merge into
# supernodes, which cover every row and carry its mass. Unlike a sample, this
# uses no random numbers and keeps a small group that lies apart
# (`links/coarsen.h`).

# At most `size` supernodes of a neighbour graph, which may be coarse already.
# Beside the `fit`, `weights`, `degree` and `mass`, the result has the
# `supernode` of each of the fit's points, and the point at each one's `center`.
# A supernode's link to itself is the weight inside it.
coarsen <- function(nn_graph, size, run) {
  fit <- nn_graph$fit
  supernode <- nn_graph[["supernode"]] %||% seq_len(fit$n_points)
  center <- nn_graph[["center"]] %||% supernode
  nodes <- nn_graph[c("weights", "degree", "mass")]
  merge_nodes <- function(group, centers, weights) {
    supernode <<- group[supernode]
    center <<- center[centers]
    nodes <<- weighted_nodes(weights, c(rowsum(nodes$mass, group)))
  }
  if (length(center) > size) {
    collect_garbage(fit$n_points)
    found <- call_core(cpp_coarsen(nodes$weights, size, run))
    collect_garbage(fit$n_points)
    merge_nodes(found$supernode, found$center, as_weights(found$links))
  }
  # Those that are still too many have no links between them, so each joins the
  # nearest of `size` of them.
  if (length(center) > size) {
    kept <- spread(seq_along(center), size)
    group <- unname(nearest_of(points_as_rows(fit), center[kept], run))[center]
    group[kept] <- seq_along(kept)
    merge_nodes(group, kept, links_between(nodes$weights, group, run = run))
  }
  c(list(fit = fit, supernode = supernode, center = center), nodes)
}

# The same supernodes without links, and with each of `points` in one of its
# own: a label or a tip says nothing of the points around it. The centres
# increase, so the points of a `coarse_fit()` are numbered as the supernodes.
with_own_supernodes <- function(coarse, points) {
  leader <- coarse$center[coarse$supernode]
  is_own <- replace(logical(length(leader)), points, TRUE)
  orphans <- which(is_own[leader] & !is_own)
  leader[orphans] <- orphans[match(leader[orphans], leader[orphans])]
  leader[points] <- points
  center <- which(leader == seq_along(leader))
  list(fit = coarse$fit, supernode = match(leader, center), center = center)
}

# A connected fit with a row for each supernode, at its centre.
coarse_fit <- function(coarse, run) {
  fit <- coarse$fit
  points <- seal_fit(points_as_rows(fit), run)
  if (length(coarse$center) == fit$n_points) {
    return(points)
  }
  # The centres are searched as the whole was, however that was asked for.
  settings <- changed_settings(fit, k = fit$k, search = fit$search)
  sample_fit(with_parts(points, settings = settings), coarse$center, run)
}

# The sorted `rows` at the centres of `size` supernodes, and the one `of_row`.
coarse_rows <- function(fit, size, run) {
  coarse <- coarsen(plain_graph(fit, run), size, run)
  rows <- first_rows(fit)[coarse$center]
  list(
    rows = sort(rows),
    of_row = match(rows, sort(rows))[coarse$supernode[fit$point_of_row]]
  )
}
