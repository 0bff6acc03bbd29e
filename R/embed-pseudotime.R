# Optimal paths from a start, and how far along its path each point lies.

#' Each point's pseudotime, in the units of the lengths
#'
#' Points are ordered by the costs of their paths. Costs crowd together between
#' gaps, so the ordered points are given the ordered lengths of the paths.
#'
#' A step that only a few paths take leads to noise or to an outlier, and counts
#' as no more than a usual step.
#'
#' @param forest A result of `path_forest()`.
#' @param mass Numbers: the rows at each point.
#' @param skeleton A result of `local_graph()`.
#' @noRd
point_times <- function(fit, forest, mass, skeleton) {
  along_paths <- function(x) call_core(cpp_sum_from_sources(forest, x))
  n_paths <- call_core(cpp_sum_from_leaves(forest, mass))
  usual <- usual_step(forest)
  step <- forest$step
  step[step > usual & n_paths <= ncol(skeleton$index) / 3] <- usual
  travel <- along_paths(pmin(step, max(skeleton$reach, usual)))
  power <- if (fit$alpha < Inf) fit$alpha else 1
  cost <- along_paths((step / max(step, usual))^power)
  pseudotime <- numeric(fit$n_points)
  # Costs that a long step has rounded to a tie keep the search's order.
  pseudotime[forest$order[order(cost[forest$order])]] <- sort(travel)
  pseudotime
}

#' The points of the path that ends in a point, from its source
#'
#' @param end Integer: a point.
#' @param forest A result of `path_forest()`.
#' @noRd
forest_path <- function(end, forest) {
  points <- integer()
  while (end > 0) {
    points[length(points) + 1] <- end
    end <- forest$parent[end]
  }
  rev(points)
}
