# Lengths come from squared differences, which underflow between points that are
# very close for the data's scale. Such points are refused, not put at 0.

shortest_length <- 2^-500

# Two different values of at least this size differ by `shortest_length`.
smallest_safe_value <- shortest_length * 2^60

#' Whether scaling down takes digits from the smallest value
#'
#' @param survey A result of `cpp_survey()`.
#' @param log2_scale Number.
#' @noRd
is_flushed <- function(survey, log2_scale) {
  log2_scale > 0 && log2(survey$smallest) - log2_scale < -1022
}

#' @param space A space from coordinates.
#' @param survey A result of `cpp_survey()` on its values before their scaling.
#' @noRd
check_resolution <- function(space, survey, run, arg) {
  if (unscale(survey$smallest, space$log2_scale) < smallest_safe_value) {
    nearest <- base_lists(space, seq_len(space$n_points), 1L, run)
    if (any(nearest$length < shortest_length)) abort_resolution(arg)
  }
}

#' @param space A space that is not a table.
#' @param points New points, in its scale.
#' @noRd
check_new_resolution <- function(space, points, arg) {
  if (!has_coordinates(space)) {
    return(invisible())
  }
  survey <- cpp_survey(points$values)
  # A value that is neither 0 nor tiny is far enough from any other.
  has_zeros <- survey$has_zero || points$kind == "sparse"
  is_at_risk <- survey$smallest < smallest_safe_value ||
    has_zeros && cpp_survey(space$values)$smallest < smallest_safe_value
  if (!is_at_risk) {
    return(invisible())
  }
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

abort_resolution <- function(arg) {
  abort_fermat("range", c(
    "A row of {.arg {arg}} is so close to another point, for the scale of the
     data, that their distance would underflow.",
    i = "Round the smallest values to 0, or take logarithms."
  ))
}
