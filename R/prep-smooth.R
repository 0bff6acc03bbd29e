# The step `smooth`. It learns `anchors`, the Euclidean space of the points
# before smoothing, and `members`, with a column for each anchor that lists the
# anchors of its mean in increasing order. Equal sets so give equal bits.

smooth_step <- list(
  is_on = function(prep) prep$smooth > 0,
  gathers = TRUE,
  learn = function(data, prep, job) {
    points <- as_points(rows_by_column(data$read()))
    before <- merge_points(points, "euclidean", job$settings, job$run)
    learn_smoothing(before, prep, job$run)
  },
  apply = function(data, prep, job) {
    by_column <- rows_by_column(data$read())
    Matrix::t(smooth_new_points(by_column, prep, job$run, job$arg))
  }
)

#' @param before A list of the `space` and `point_of_row` before smoothing.
#' @noRd
learn_smoothing <- function(before, prep, run) {
  anchors <- before$space
  if (prep$smooth > anchors$n_points) {
    abort_fermat("argument", "{.arg prep} asks for
      {.code smooth = {prep$smooth}}, but {.arg x} has only {anchors$n_points}
      distinct point{?s}.")
  }
  each <- seq_len(anchors$n_points)
  nearest <- base_lists(anchors, each, prep$smooth - 1L, run)$to
  members <- sort_columns(rbind(each, matrix(nearest, ncol = length(each))))
  means <- anchor_means(anchors, members[, before$point_of_row, drop = FALSE])
  list(anchors = anchors, members = members, result = Matrix::t(means))
}

#' @param by_column A matrix or `dgCMatrix` of new points, scaled and projected.
#' @noRd
smooth_new_points <- function(by_column, prep, run, arg) {
  anchors <- prep$learned$anchors
  points <- in_scale_of(as_points(by_column), anchors, arg)
  nearest <- base_lists(anchors, points, prep$smooth - 1L, run)
  others <- matrix(nearest$to, prep$smooth - 1L)
  own <- points_by_column(points)
  # Another processor may round the projection of the same row differently.
  noise <- if (is.null(prep$pcs)) 0 else 1e-13 * sqrt(colSums(own^2))
  is_anchor <- matrix(nearest$length, nrow(others))[1, ] <= noise
  members <- prep$learned$members[, others[1, is_anchor], drop = FALSE]
  means <- cbind(
    anchor_means(anchors, members),
    anchor_means(
      anchors, others[, !is_anchor, drop = FALSE],
      own[, !is_anchor, drop = FALSE]
    )
  )
  means[, order(order(!is_anchor)), drop = FALSE]
}

#' The mean of the anchors in each column of `members`, in the data's scale
#'
#' @param own `NULL`, or one more point for each mean, in the anchors' scale.
#' @noRd
anchor_means <- function(anchors, members, own = NULL) {
  values <- points_by_column(anchors)
  total <- own
  for (j in seq_len(nrow(members))) {
    term <- values[, members[j, ], drop = FALSE]
    total <- if (is.null(total)) term else total + term
  }
  unscale(total / (nrow(members) + !is.null(own)), -anchors$log2_scale)
}

sort_columns <- function(x) matrix(x[order(col(x), x)], nrow(x))
