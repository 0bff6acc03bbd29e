# The transform `smooth`. It learns `anchors`, the Euclidean space of the points
# before smoothing, and `members`, with a column for each anchor that lists the
# anchors of its mean in increasing order. Equal sets so give equal bits.

smooth_transform <- list(
  is_on = function(prep) prep$smooth > 0,
  gathers = TRUE,
  learn = function(data, prep, job) {
    points <- as_points(rows_by_column(data$read()))
    before <- merge_points(points, "euclidean", job$settings, job$run)
    anchors <- before$space
    if (prep$smooth > anchors$n_points) {
      abort_fermat("argument", "{.arg prep} asks for
        {.code smooth = {prep$smooth}}, but {.arg x} has only {anchors$n_points}
        distinct point{?s}.")
    }
    each <- seq_len(anchors$n_points)
    nearest <- base_lists(anchors, each, prep$smooth - 1L, job$run)$to
    members <- rbind(each, matrix(nearest, ncol = length(each)))
    members <- matrix(members[order(col(members), members)], nrow(members))
    means <- anchor_means(anchors, members[, before$point_of_row, drop = FALSE])
    list(anchors = anchors, members = members, result = Matrix::t(means))
  },
  apply = function(data, prep, job) {
    anchors <- prep$learned$anchors
    points <- as_points(rows_by_column(data$read()))
    points <- in_scale_of(points, anchors, job$arg)
    nearest <- base_lists(anchors, points, prep$smooth - 1L, job$run)
    others <- matrix(nearest$to, prep$smooth - 1L)
    own <- points_by_column(points)
    # A point that is an anchor gets that one's mean. Another processor may
    # round the projection of the same row differently.
    noise <- if (is.null(prep$pcs)) 0 else 1e-13 * sqrt(colSums(own^2))
    is_new <- matrix(nearest$length, nrow(others))[1, ] > noise
    members <- prep$learned$members[, others[1, !is_new], drop = FALSE]
    means <- cbind(anchor_means(anchors, members), anchor_means(
      anchors, others[, is_new, drop = FALSE], own[, is_new, drop = FALSE]
    ))
    Matrix::t(means[, order(order(is_new)), drop = FALSE])
  }
)

# The mean of the anchors in each column of `members`, in the data's scale.
# `own` may have one more point for each mean, in the anchors' scale.
anchor_means <- function(anchors, members, own = NULL) {
  values <- points_by_column(anchors)
  total <- own
  for (j in seq_len(nrow(members))) {
    term <- values[, members[j, ], drop = FALSE]
    total <- if (is.null(total)) term else total + term
  }
  unscale(total / (nrow(members) + !is.null(own)), -anchors$log2_scale)
}
