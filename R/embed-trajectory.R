#' Order the rows along a process
#'
#' Follows the optimal paths from a start, such as the cells of an experiment's
#' first day, and gives each row a pseudotime and a branch.
#'
#' Rows are ordered by their distance from `start`. Paths are cheap where rows
#' are dense, so compare pseudotimes within a branch only. Give every row known
#' to be at the start: a few strays are left out, and many are a second origin.
#'
#' A tip is a peak of that distance which noise could not have made. For a small
#' branch, give `tips`. A cycle is run both ways, and a gap is jumped; both get
#' a message. For coordinates in one unit, give `prep = "none"`, since scaling
#' widens a column of noise.
#'
#' @inheritParams fermat
#' @param x Data, a fit, or a learner's result.
#' @param start,tips Rows: numbers, names or flags. `NULL` finds the tips.
#' @param denoise How many components the paths follow, averaged over
#'   neighbours. `NULL` is 10 in over 3 Euclidean columns, unless `neighbors`
#'   are given. Raise it for many tips; 0 suits smooth data.
#' @param prep `"auto"`, `"none"`, or a result of [fermat_prep()].
#' @param batch Each row's sample; see [fermat_batches].
#' @param k,metric,search,disconnected,neighbors,reduction,dims,data
#'   See [fermat()].
#' @return A list of class `fermat_trajectory`:
#'   * `pseudotime`, from 0 to 1, and `branch`, as `fitted()` gives them.
#'   * `start`, `tips`, and the `paths` between them, as rows.
#'   * `branches`: each `branch` with its `parent`, `tip` and `size`. Branch `i`
#'     ends in `tips[i]`, and the inner ones follow.
#'   * `has_cycle`, `n_groups`: how the shape differs from a tree.
#'   * `alpha`, `denoise`, `approximate`, `fit`: what was used.
#' @seealso [plot.fermat_trajectory()]
#' @examples
#' time <- runif(400, 0, 2)
#' side <- c(-1, 1) * pmax(time - 1, 0)
#' x <- cbind(time, side) + rnorm(800, sd = 0.04)
#' trajectory <- fermat_trajectory(x, start = which.min(time))
#' plot(trajectory)
#' plot(trajectory, along = "side")
#' @export
fermat_trajectory <- with_settings(function(
    x, start, ..., tips = NULL, denoise = NULL, alpha = 3, prep = "auto",
    search = "auto", settings, threads = NULL, progress = NULL) {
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
  start <- without_strays(followed, start, run)
  fields <- trace_trajectory(followed, start, tips, if (denoise > 0) fit, run)
  fields$denoise <- denoise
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
  is_coarse <- followed$n_points > skeleton_points
  new_learner("fermat_trajectory", fields, fit, is_coarse)
})

# The fields of a trajectory. If `fit` was denoised, `noisy` is what it was.
trace_trajectory <- function(fit, start, tips, noisy, run) {
  point <- fit$point_of_row
  forest <- path_forest(fit, unique(point[start]), run)
  skeleton <- build_skeleton(fit, point[start], point[tips], run)
  tree <- if (!is.null(noisy)) {
    blurred_tree(skeleton, fit, noisy, start, tips, run)
  }
  tree <- tree %||% skeleton_tree(skeleton, fit, start, tips, run)
  time <- point_times(fit, forest, point_masses(fit), skeleton)
  time <- time[point] / max(time, .Machine$double.xmin)
  # Of equal rows, a path names the one that is a tip or a start.
  ends <- c(rev(start), tree$tips)
  row_of_point <- replace(first_rows(fit), point[ends], ends)
  named <- function(rows) label_rows(rows, fit$labels[rows])
  path_to <- function(end) {
    path <- integer()
    while (end > 0) {
      path[length(path) + 1] <- end
      end <- forest$parent[end]
    }
    named(row_of_point[rev(path)])
  }
  each <- seq_along(tree$parent)
  list(
    pseudotime = label_rows(time, fit$labels),
    branch = label_rows(tree$branch, fit$labels), start = named(start),
    tips = named(tree$tips), paths = lapply(point[tree$tips], path_to),
    branches = data.frame(
      branch = each, parent = tree$parent, tip = tree$tips[each],
      size = tabulate(tree$branch, length(each))
    ),
    has_cycle = has_cycle(skeleton),
    n_groups = length(setdiff(skeleton$group, 0L))
  )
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
