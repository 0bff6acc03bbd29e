#' @rdname plot.fermat
#' @export
plot.fermat_trajectory <- function(x, by = "branch", ..., along = NULL,
                                   columns = NULL, map = NULL) {
  result <- open_learner(x, is_intact_trajectory)
  coloring <- own_coloring(result)
  if (!is.null(along)) {
    xy <- cbind(Pseudotime = result$pseudotime, along_values(along, result$fit))
    known <- is.finite(xy[, 2])
    plot_along(xy[known, , drop = FALSE], coloring$by[known], ...)
    return(invisible(x))
  }
  if (identical(by, "pseudotime")) by <- result
  if (!identical(by, "branch")) coloring <- as_coloring(by, result$fit)
  xy <- plot_learner(
    result$fit, coloring$by, ...,
    columns = columns, map = map, apart = NULL, key_title = coloring$title,
    key_log = isTRUE(coloring$log)
  )
  draw_paths(xy, result$paths)
  # Each end is named above its row, or below it at the top of the plot.
  ends <- c(result$paths[[1]][1], result$tips)
  labels <- c("start", paste("tip", seq_along(result$tips)))
  frame <- graphics::par("usr")
  rise <- graphics::yinch(0.13)
  for (i in seq_along(ends)) {
    at <- xy[ends[i], ]
    room <- frame[1:2] + c(0.6, -0.6) * graphics::strwidth(labels[i])
    shift <- if ((frame[4] - at[2]) / rise < 2) -rise else rise
    draw_haloed(stats::median(c(at[1], room)), at[2] + shift, labels[i])
  }
  invisible(x)
}

# The user's `along` as a matrix with one named column.
along_values <- function(along, fit) {
  if (length(along) == 1) {
    at <- match_columns_of(along, fit)
    if (!isTRUE(at > 0)) {
      expected <- "a column of the data, or a number for each row"
      abort_argument(along, expected, "along")
    }
    return(column_view(fit, at, NULL, "along")[, 1, drop = FALSE])
  }
  if (!is.numeric(along) || !is_per_row(along) || !any(is.finite(along))) {
    expected <- "one column, or a number for each row"
    abort_argument(along, expected, "along")
  }
  cbind(Value = as.vector(in_order_of_rows(along, fit, "along")))
}

# A value against pseudotime, with a smooth curve for each branch.
plot_along <- function(xy, branch, ..., asp = NA) {
  key <- group_key(levels(branch), "Branch")
  plot_with_key(xy, branch, key, ..., asp = asp)
  for (rows in split(seq_along(branch), branch, drop = TRUE)) {
    # No robust rounds: they flatten a gene that is 0 in most cells.
    curve <- stats::lowess(xy[rows, , drop = FALSE], f = 0.5, iter = 0)
    graphics::lines(curve, col = "white", lwd = 6)
    graphics::lines(curve, col = key$color(branch[rows[1]]), lwd = 3)
  }
}
