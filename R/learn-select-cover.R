# The searches behind fermat_select().

selecting_points <- 3000

#' Rows that, one after another, most shorten the way to the nearest label
#'
#' @param count Integer: the most to give.
#' @param response A response, or `NULL`.
#' @noRd
covering_rows <- function(fit, count, response, run) {
  degree <- usual_degree(fit, response)
  delayedAssign("graph", neighbor_graph(with_alpha(fit, 1, run), degree, run))
  size <- max(2, min(selecting_points, floor(sqrt(max_bytes() / 8))))
  stage <- label_stage(fit, response, graph, size, run)
  labeled <- stage$response$rows
  open <- unlabeled_points(stage$fit, labeled)
  nodes <- stage$fit$point_of_row[open]
  distances <- rooted_cross(stage$fit, open, open, run)
  current <- rep(max(distances), length(open))
  weights <- tabulate(stage$node_of_row)[nodes]
  if (!is.null(response)) {
    current <- nearest_rows(stage$fit, 1L, run, labeled)$distance[open, 1]
  }
  if (is_classes(response)) {
    links <- stage_links(stage, graph)
    weights <- weights * class_doubt(stage, links, run)[nodes]
  }
  picks <- greedy_cover(distances, weights, current, min(count, length(open)))
  first_rows(fit)[stage$center[nodes[picks]]]
}

# For each node, near 0 if its class is clear, and 1 if two classes tie for it
# or none reaches it. A clear node counts a little: its true class may have no
# label.
class_doubt <- function(stage, links, run) {
  sites <- label_sites(stage$fit, stage$response)
  model <- spread_classes(stage$fit, links, sites, run)
  scores <- sharpen(model$scores, 2)
  best <- cbind(seq_len(nrow(scores)), max.col(scores, "first"))
  margin <- scores[best] - row_max(replace(scores, best, 0))
  0.1 + pmax(1 - margin, reach_novelty(model$reach))
}

#' Greedy facility location
#'
#' A column's gain only falls as others are picked, so an old gain is a bound,
#' and few columns are measured again for each pick.
#'
#' @param distances Matrix of clients by candidates.
#' @param weights,current Numbers: each client's weight, and its distance so
#'   far.
#' @param count Integer.
#' @return Integer: `count` different columns.
#' @noRd
greedy_cover <- function(distances, weights, current, count) {
  weights <- weights / sum(weights)
  gain <- function(column) sum(weights * pmax(current - distances[, column], 0))
  bounds <- vapply(seq_len(ncol(distances)), gain, numeric(1))
  picks <- integer()
  while (length(picks) < count) {
    best <- which.max(bounds)
    bounds[best] <- gain(best)
    if (bounds[best] == max(bounds)) {
      picks <- c(picks, best)
      current <- pmin(current, distances[, best])
      bounds[best] <- -Inf
    }
  }
  picks
}

# `count` more rows at new points, far from the rows `taken` and from each
# other.
# Each round takes the furthest row from each row taken, furthest first.
furthest_rows <- function(fit, taken, count, run) {
  found <- integer()
  while (length(found) < count) {
    open <- unlabeled_points(fit, c(taken, found))
    nearest <- nearest_rows(fit, 1L, run, c(taken, found))
    open <- open[order(nearest$distance[open, 1], decreasing = TRUE)]
    furthest <- open[!duplicated(nearest$index[open, 1])]
    found <- c(found, utils::head(furthest, count - length(found)))
  }
  found
}
