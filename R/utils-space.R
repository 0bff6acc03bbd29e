# A space is a set of distinct points with its `metric`; its `log2_scale`, as
# lengths are in units of 2 to that power; and the `index` of an approximate
# search. A query may give it `new_points`, numbered after its own.

# Lengths come from squared differences, which underflow between points that are
# very close for the data's scale. Such points are refused, not put at 0.
shortest_length <- 2^-500

# Two different values of at least this size differ by `shortest_length`.
smallest_safe_value <- shortest_length * 2^60

# Merges equal `points`, one for each row, into a `space` that is searched as
# the `settings` say, and gives it with the `point_of_row`.
merge_points <- function(points, metric, settings, run, arg = "x") {
  # 1. Keep squares in range by a power of two, which changes no digit.
  log2_scale <- 0
  smallest <- Inf
  if (has_coordinates(list(metric = metric))) {
    survey <- cpp_survey(points$values)
    power <- round(log2(survey$largest))
    if (survey$largest > 0 && abs(power) >= 100) log2_scale <- power
    check_not_flushed(survey, log2_scale, arg)
    smallest <- unscale(survey$smallest, log2_scale)
    points <- rescale_points(points, log2_scale)
  }
  # 2. Keep the first of each group of equal points.
  distinct <- call_core(cpp_distinct(points, run))
  space <- select_points(points, distinct$first_row)
  space[c("metric", "log2_scale")] <- list(metric, log2_scale)
  rm(points)
  # 3. Only tiny values can put two of them too close to measure.
  if (smallest < smallest_safe_value) {
    nearest <- base_lists(space, seq_len(space$n_points), 1L, run)
    if (any(nearest$length < shortest_length)) abort_resolution(arg)
  }
  space <- index_space(space, settings, run)
  list(space = space, point_of_row = distinct$point_of_row)
}

# `merge_points()` for the rows of a matrix, to be searched exactly.
euclidean_space <- function(x, run, arg = "x") {
  points <- as_points(rows_by_column(x))
  merge_points(points, "euclidean", list(search = "exact"), run, arg)
}

# New points in the scale of a space, which is not a table.
in_scale_of <- function(points, space, arg) {
  if (!has_coordinates(space)) {
    return(points)
  }
  survey <- cpp_survey(points$values)
  if (log2(survey$largest) - space$log2_scale > 480) {
    abort_fermat("range", "{.arg {arg}} is so far from the sample that its
      distance would overflow.")
  }
  check_not_flushed(survey, space$log2_scale, arg)
  points <- rescale_points(points, space$log2_scale)
  check_new_resolution(space, points, arg)
  points
}

# Refuses to scale down so far that the smallest value would lose digits.
check_not_flushed <- function(survey, log2_scale, arg) {
  if (log2_scale > 0 && log2(survey$smallest) - log2_scale < -1022) {
    abort_resolution(arg)
  }
}

# Refuses new coordinates, in the scale of a space, that are too close to one of
# its points to measure, unless they equal it.
check_new_resolution <- function(space, points, arg) {
  survey <- cpp_survey(points$values)
  # A value that is neither 0 nor tiny is far enough from any other.
  has_zeros <- survey$has_zero || points$kind == "sparse"
  is_at_risk <- survey$smallest < smallest_safe_value ||
    has_zeros && cpp_survey(space$values)$smallest < smallest_safe_value
  if (is_at_risk) {
    run <- run_options(progress = FALSE)
    nearest <- base_lists(space, points, 1L, run, with_ties = TRUE)
    is_close <- nearest$length < shortest_length
    sources <- rep(seq_len(points$n_points), nearest$count)
    are_equal <- identical(
      points_by_column(select_points(points, sources[is_close])),
      points_by_column(select_points(space, nearest$to[is_close]))
    )
    if (!are_equal) abort_resolution(arg)
  }
}

abort_resolution <- function(arg) {
  abort_fermat("range", c(
    "A row of {.arg {arg}} is so close to another point, for the scale of the
     data, that their distance would underflow.",
    i = "Round the smallest values to 0, or take logarithms."
  ))
}

with_new_points <- function(space, points) {
  space$new_points <- points
  space
}

is_metric <- function(space) isTRUE(base_metrics[[space$metric]]$is_metric)

has_coordinates <- function(space) {
  isTRUE(base_metrics[[space$metric]]$has_coordinates)
}

has_dense_coordinates <- function(space) {
  space$kind == "dense" && has_coordinates(space)
}

# Base distances in the space's scale, from its points to the points `targets`.
lengths_to <- function(space, targets, run = run_options(progress = FALSE)) {
  matrix(call_core(cpp_lengths_to(space, targets, run)), space$n_points)
}
