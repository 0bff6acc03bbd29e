#' Order the rows along a process
#'
#' Follows the optimal paths from a start, such as the cells of an experiment's
#' first day, and gives each row a pseudotime and a branch.
#'
#' Rows are ordered by their distance from `start`, and spaced as the lengths of
#' the paths are. An outlier gets about the pseudotime of its nearest row. Paths
#' are cheap where rows are dense, so compare pseudotimes within a branch only.
#' Give every row known to be at the start, since one may be untypical. A few
#' strays among them are left out, with a message; many are a second origin.
#'
#' A tip is a peak of that distance, on a branch that noise could not have made.
#' For a small branch, give `tips`. A cycle is run both ways round, and a gap is
#' crossed by the cheapest jump; both get a message. Scaling widens a column of
#' mere noise, so give `prep = "none"` for coordinates in one unit.
#'
#' @inheritParams fermat
#' @param x Data, a fit, or a learner's result.
#' @param start,tips Rows: numbers, names or flags. `NULL` finds the tips.
#' @param denoise Noise blurs forks, so paths follow this many components,
#'   averaged over neighbours. `NULL` is 10 in over 3 Euclidean columns, unless
#'   `neighbors` are given. Raise it for many tips; 0 suits smooth data.
#' @param prep `"auto"`, `"none"`, or steps from [fermat_prep()].
#' @param batch The sample that each row is from; see [fermat_batches].
#' @param k,metric,search,disconnected,neighbors,reduction,dims,data
#'   See [fermat()].
#' @return A list of class `fermat_trajectory`:
#'   * `pseudotime`, from 0 to 1, and `branch`. `fitted()` and `predict()` give
#'     them as a data frame.
#'   * `start`, `tips`, and the `paths` between them, as rows.
#'   * `branches`: each `branch` with its `parent`, `tip` and `size`. Branch `i`
#'     ends in `tips[i]`, and the inner ones follow: the stem of a Y is the
#'     third.
#'   * `has_cycle`, `n_groups`: how the shape differs from a tree.
#'   * `alpha`, `denoise`, `approximate`, `fit`: what was used.
#' @seealso [plot.fermat_trajectory()]
#' @examples
#' set.seed(1)
#' time <- runif(400, 0, 2)
#' side <- sample(c(-1, 1), 400, replace = TRUE)
#' x <- cbind(time, side = side * pmax(time - 1, 0)) + rnorm(800, sd = 0.04)
#' trajectory <- fermat_trajectory(x, start = which.min(time))
#' plot(trajectory)
#' plot(trajectory, along = "side")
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
  x <- data_of(x, settings)
  start <- as_chosen_rows(start, x, draft)
  if (!is.null(tips)) tips <- as_chosen_rows(tips, x, draft)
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
#' @return The fields of a trajectory.
#' @noRd
trace_trajectory <- function(fit, start, tips, noisy, run) {
  point <- fit$point_of_row
  forest <- path_forest(fit, unique(point[start]), run)
  skeleton <- build_skeleton(fit, point[start], point[tips], run)
  tree <- if (!is.null(noisy) && is_blurred(skeleton)) {
    blurred_tree(skeleton, fit, noisy, start, tips, run)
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
#' @param object,newdata A result, and new points as in [fermat_cross()].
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
