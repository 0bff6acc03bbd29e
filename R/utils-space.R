# A space is a set of distinct points with its `metric`; its `log2_scale`, as
# lengths are in units of 2 to that power; and the `index` of an approximate
# search. A query may give it `new_points`, numbered after its own.

#' Merge equal points into a space
#'
#' @param points A set of points, one for each row, as the metric reads them.
#' @param metric String.
#' @param settings A fit's settings, which say how the space is searched.
#' @param arg String: where the points come from.
#' @return A list of the parts `space` and `point_of_row`.
#' @noRd
merge_points <- function(points, metric, settings, run, arg = "x") {
  is_scaled <- has_coordinates(list(metric = metric))
  survey <- if (is_scaled) cpp_survey(points$values)
  log2_scale <- if (is_scaled) safe_log2_scale(survey$largest) else 0
  points <- rescale_points(points, log2_scale)
  distinct <- call_core(cpp_distinct(points, run))
  space <- c(
    select_points(points, distinct$first_row),
    list(metric = metric, log2_scale = log2_scale)
  )
  rm(points)
  if (is_scaled) {
    if (is_flushed(survey, log2_scale)) abort_resolution(arg)
    check_resolution(space, survey, run, arg)
  }
  list(
    space = index_space(space, settings, run),
    point_of_row = distinct$point_of_row
  )
}

# `merge_points()` for the rows of a matrix, to be searched exactly.
euclidean_space <- function(x, run, arg = "x") {
  points <- as_points(rows_by_column(x))
  merge_points(points, "euclidean", list(search = "exact"), run, arg)
}

#' A power of two, which changes no digit, that keeps squares in range
#'
#' @param largest Number: the largest magnitude.
#' @noRd
safe_log2_scale <- function(largest) {
  log2_scale <- round(log2(largest))
  if (largest == 0 || abs(log2_scale) < 100) 0 else log2_scale
}

#' Points in the scale of a space, to be measured against it
#'
#' @param points A set of points, as the space's metric reads them.
#' @param space A space that is not a table.
#' @noRd
in_scale_of <- function(points, space, arg) {
  if (!has_coordinates(space)) {
    return(points)
  }
  survey <- cpp_survey(points$values)
  if (log2(survey$largest) - space$log2_scale > 480) {
    abort_fermat("range", "{.arg {arg}} is so far from the sample that its
      distance would overflow.")
  }
  if (is_flushed(survey, space$log2_scale)) abort_resolution(arg)
  points <- rescale_points(points, space$log2_scale)
  check_new_resolution(space, points, arg)
  points
}

#' @param space A space.
#' @param points `NULL`, or a result of `in_scale_of()`.
#' @noRd
with_new_points <- function(space, points) {
  space$new_points <- points
  space
}

# Whether the base distance of a space obeys the triangle inequality.
is_metric <- function(space) isTRUE(base_metrics[[space$metric]]$is_metric)

# Whether the values of a space are coordinates, to average, project or rescale.
has_coordinates <- function(space) {
  isTRUE(base_metrics[[space$metric]]$has_coordinates)
}

has_dense_coordinates <- function(space) {
  space$kind == "dense" && has_coordinates(space)
}

#' Base distances in the space's scale, with a row for each of its points
#'
#' @param space A space.
#' @param targets Integer: the points of the columns.
#' @noRd
lengths_to <- function(space, targets, run = run_options(progress = FALSE)) {
  matrix(call_core(cpp_lengths_to(space, targets, run)), space$n_points)
}
