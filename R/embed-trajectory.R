#' Order the rows along a process
#'
#' Follows the optimal paths from a start, such as the cells of an experiment's
#' first day. Gives each row a pseudotime and a branch, and finds the tips at
#' which the branches end.
#'
#' @section Pseudotime:
#' Rows are ordered by their Fermat distance from the nearest row of `start`,
#' and spaced as the lengths of the paths are, from 0 to 1. An outlier gets
#' about the pseudotime of the row nearest to it. Paths are cheap where rows are
#' dense, so compare pseudotimes along a branch rather than between branches.
#'
#' Give every row that is known to be at the start, since one may be untypical.
#' Of five or more, up to a tenth that lie far from the others are left out,
#' with a message.
#'
#' @section Tips and branches:
#' A tip is a peak of the distance from the start, on a branch that noise could
#' not have made. For a small branch, give `tips`. Branch `i` ends in `tips[i]`,
#' and the inner branches follow: a Y has three, of which the stem is the third.
#'
#' Two shapes are not trees, and get a message. On a cycle, pseudotime runs both
#' ways round. A group beyond a gap is reached by the cheapest jump.
#'
#' Noise blurs forks. So in over 3 Euclidean columns, paths follow the 10
#' leading components, averaged over near neighbours. Raise `denoise` for many
#' more than five tips, and set it to 0 for data that is smooth already.
#'
#' @inheritParams fermat_embed
#' @inheritParams fermat
#' @param start One or more rows: numbers, names, or a flag for each row.
#' @param tips `NULL` to find the tips, or the rows that are tips, in any of the
#'   forms of `start`.
#' @param denoise A whole number of components, 0 to follow the prepared points
#'   as they are, or `NULL` to choose. With `neighbors` the choice is 0.
#' @param k `NULL` for the exact distance. A whole number or `"auto"` allows
#'   only steps between near neighbours; see [fermat()].
#' @return A list of class `fermat_trajectory`:
#'   * `pseudotime`: a number from 0 to 1 for each row.
#'   * `branch`: an integer for each row.
#'   * `start`, `tips`: the rows used. Tips that were found come farthest first.
#'   * `paths`: for each tip, the rows of its optimal path from the start.
#'   * `branches`: a data frame with, for each `branch`, its `parent` (`NA` if
#'     it leaves the start), its `tip` (`NA` if it ends in a fork) and its
#'     `size` in rows.
#'   * `has_cycle`, `n_groups`: whether paths part and meet again, and how many
#'     groups the gaps leave.
#'   * `alpha`, `denoise`, `fit`: what was used.
#'   * `approximate`: whether cells or an approximate search were used.
#'
#'   `predict()` gives a data frame of the `pseudotime` and `branch` of new
#'   points: the weighted mean and vote of their nearest rows. `fitted()` gives
#'   the same for the rows.
#' @seealso [plot.fermat_trajectory()]
#' @examples
#' set.seed(1)
#' time <- runif(400, 0, 2)
#' side <- sample(c(-1, 1), 400, replace = TRUE)
#' x <- cbind(time, side = side * pmax(time - 1, 0)) + rnorm(800, sd = 0.04)
#' trajectory <- fermat_trajectory(x, start = which.min(time))
#' trajectory
#' cor(trajectory$pseudotime, time)
#' predict(trajectory, rbind(c(0.5, 0), c(1.8, 0.8)))
#' plot(trajectory)
#' @export
fermat_trajectory <- with_settings(function(x, start, ..., tips = NULL,
                                            denoise = NULL, alpha = 3,
                                            prep = "auto", search = "auto",
                                            settings, threads = NULL,
                                            progress = NULL) {
  check_dots(...)
  check_supplied(start)
  run <- run_options(threads, progress)
  draft <- learner_draft(fit_within(x), settings, run)
  denoise <- denoising(denoise, draft)
  start <- as_chosen_rows(start, draft)
  if (!is.null(tips)) tips <- as_chosen_rows(tips, draft)
  check_ends(draft, start, tips)
  fit <- connected_fit(draft, run)
  followed <- if (denoise > 0) denoised_fit(fit, denoise, run) else fit
  check_ends(followed, start, tips)
  strays <- stray_starts(followed, start, run)
  note_strays(label_rows(strays, fit$labels[strays]))
  fields <- trace_trajectory(
    followed, setdiff(start, strays), tips, if (denoise > 0) fit, run
  )
  fields$denoise <- denoise
  inform_of_shape(fields)
  on_cells <- followed$n_points > skeleton_points
  new_learner("fermat_trajectory", fields, fit, on_cells)
})

#' @param fit A connected fit with a graph.
#' @param start,tips Checked rows. `tips` may be `NULL`.
#' @param noisy `NULL`, or the fit that `fit` is the `denoised_fit()` of.
#' @param run A result of `run_options()`.
#' @return The fields of a trajectory.
#' @noRd
trace_trajectory <- function(fit, start, tips, noisy, run) {
  point <- fit$point_of_row
  forest <- path_forest(fit, unique(point[start]), run)
  skeleton <- build_skeleton(fit, point[start], point[tips], run)
  tree <- if (!is.null(noisy) && is_blurred(skeleton)) {
    blurred_tree(fit, noisy, start, tips, run)
  }
  tree <- tree %||% skeleton_tree(skeleton, fit, start, tips, run)
  tips <- tree$tips
  branch <- tree$branch
  first <- first_rows(fit)
  first[rev(point[start])] <- rev(start)
  first[point[tips]] <- tips
  time <- point_times(fit, forest, point_masses(fit), skeleton)
  named <- function(rows) label_rows(rows, fit$labels[rows])
  each <- seq_along(tree$parent)
  list(
    pseudotime = label_rows(
      time[point] / max(time, .Machine$double.xmin), fit$labels
    ),
    branch = label_rows(branch, fit$labels),
    start = named(start), tips = named(tips),
    paths = lapply(point[tips], function(end) {
      named(first[forest_path(end, forest)])
    }),
    branches = data.frame(
      branch = each, parent = tree$parent, tip = tips[each],
      size = tabulate(branch, length(each))
    ),
    has_cycle = has_cycle(skeleton),
    n_groups = length(setdiff(skeleton$group, 0L))
  )
}

inform_of_shape <- function(fields) {
  if (fields$has_cycle) {
    inform_fermat("cycle", c(
      "The data has a cycle: paths from {.arg start} part and meet again.",
      i = "Pseudotime runs along both sides, up to where they meet."
    ))
  }
  if (fields$n_groups > 1) {
    inform_fermat("groups", c(
      "The data is in {fields$n_groups} disconnected groups.",
      i = "Paths cross each gap by the cheapest jump, and no row shows that the
           process does."
    ))
  }
}

#' @rdname fermat_trajectory
#' @param object A result of `fermat_trajectory()`.
#' @export
predict.fermat_trajectory <- function(object, newdata = NULL, ..., batch = NULL,
                                      threads = NULL, progress = NULL) {
  check_dots(...)
  newdata <- with_batch(newdata, batch)
  object <- open_learner(object, is_intact_trajectory)
  run <- run_options(threads, progress)
  if (is.null(newdata)) {
    return(positions_frame(object$pseudotime, object$branch, object$fit$labels))
  }
  nearest <- rows_near_new(object$fit, newdata, run)
  branches <- values_at(object$branch, nearest$index)
  votes <- lapply(seq_len(nrow(object$branches)), function(branch) {
    rowSums(nearest$weight * (branches == branch))
  })
  times <- values_at(object$pseudotime, nearest$index)
  positions_frame(
    weighted_row_means(times, nearest$weight),
    max.col(do.call(cbind, votes), "first"), rownames(nearest$index)
  )
}

positions_frame <- function(pseudotime, branch, labels) {
  frame <- data.frame(pseudotime = unname(pseudotime), branch = unname(branch))
  .rowNamesDF(frame, make.names = TRUE) <- labels
  frame
}

#' @export
fitted.fermat_trajectory <- function(object, ...) {
  predict.fermat_trajectory(object, NULL, ...)
}

#' @export
print.fermat_trajectory <- function(x, ...) {
  result <- open_learner(x, is_intact_trajectory)
  listed <- function(rows) format_head(names(rows) %||% rows, most = 6)
  print_learner(result, "Fermat trajectory", c(
    start = listed(result$start), tips = listed(result$tips),
    denoising = if (isTRUE(result$denoise > 0)) {
      paste("up to", count_of(result$denoise, "component"))
    },
    "branch sizes" = format_head(result$branches$size),
    cycle = if (isTRUE(result$has_cycle)) "yes",
    "disconnected groups" = if (isTRUE(result$n_groups > 1)) result$n_groups
  ))
  invisible(x)
}

is_intact_trajectory <- function(x) {
  n <- x$fit$n
  is.data.frame(x$branches) && is.list(x$paths) && all(
    has_finite_rows(x$pseudotime, n), length(x$branch) == n,
    are_indices(x$branch, nrow(x$branches)), are_indices(x$start, n),
    are_indices(x$tips, n), are_indices(unlist(x$paths), n)
  )
}
