#' Draw a fit, a path or a learner's result
#'
#' A fit is drawn with its graph, a trajectory with its paths, and other results
#' in colours that suit colour-blind readers. `lines()` adds a path.
#'
#' Two columns are drawn as they are, more by principal components, and a `dist`
#' or mixed table by classical scaling. If that mixes a learner's groups,
#' discriminant axes, the unrolled surface or a map are drawn instead.
#'
#' With clusters or classes, a long-tailed column gets a log axis that starts
#' with any zeros. `log = ""`, `xlim` or `ylim` prevents this.
#'
#' Only a clustering keeps its data. Other results show only the part of a
#' column that their components kept.
#'
#' @param x What to draw.
#' @param ... Named graphical parameters.
#' @param columns Two columns, by name or number, or components such as `"PC3"`.
#' @param map A result of [fermat_embed()] or [fermat_mds()], or a matrix.
#' @param by What to colour by: a value for each row, or a learner's result.
#'   A trajectory also takes `"branch"` and `"pseudotime"`.
#' @param col,edge_col,path_col,lwd Colours and line width. A map takes labels
#'   in `col` as `by`.
#' @param paths Results of [fermat_path()] or [fermat_trajectory()], or vectors
#'   of rows.
#' @param along A column, or a number for each row, to draw against pseudotime.
#' @return `x`, invisibly.
#' @examples
#' set.seed(1)
#' roll <- swiss_roll(500)
#' fit <- fermat(roll$x)
#' plot(fit, columns = c(1, 3))
#' lines(fermat_path(fit, 1, 500), columns = c(1, 3))
#' plot(fermat_embed(fit), roll$cluster)
#' @export
plot.fermat <- function(x, ..., columns = NULL, map = NULL,
                        edge_col = "grey70") {
  fit <- open_fit(x)
  check_color(edge_col)
  xy <- row_coordinates(fit, columns, map)
  first <- first_rows(fit)
  from <- first[fit$graph$from]
  to <- first[fit$graph$to]
  draw_points(xy, ..., under = graphics::segments(
    xy[from, 1], xy[from, 2], xy[to, 1], xy[to, 2],
    col = edge_col
  ))
  invisible(x)
}

#' @rdname plot.fermat
#' @export
plot.fermat_path <- function(x, ..., columns = NULL, map = NULL,
                             col = "grey60", path_col = "firebrick") {
  fit <- open_path(x)$fit
  check_color(col)
  check_color(path_col)
  xy <- row_coordinates(fit, columns, map)
  draw_points(xy, ..., col = col)
  draw_path(xy[x$index, , drop = FALSE], col = path_col, lwd = 2)
  invisible(x)
}

#' @rdname plot.fermat
#' @importFrom graphics lines
#' @export
lines.fermat_path <- function(x, ..., columns = NULL, map = NULL,
                              col = "firebrick", lwd = 2) {
  fit <- open_path(x)$fit
  check_color(col)
  check_number(lwd, min = 0)
  xy <- row_coordinates(fit, columns, map)
  draw_path(xy[x$index, , drop = FALSE], ..., col = col, lwd = lwd)
  invisible(x)
}

# Draw a view. `under` is a call that draws beneath the points.
draw_points <- function(xy, ..., under = NULL, xlab = colnames(xy)[1],
                        ylab = colnames(xy)[2], pch = 20, cex = 0.6,
                        asp = aspect_of(xy),
                        panel.first = NULL) { # nolint: object_name_linter.
  check_named(...)
  ticks <- attr(xy, "ticks")
  sides <- which(lengths(ticks) > 0)
  # Axes with their own ticks are hidden through `par()`, because an argument
  # would clash with the user's own.
  withr::with_par(replace(graphics::par("xaxt", "yaxt"), sides, "n"), plot(
    xy, ...,
    xlab = xlab, ylab = ylab, pch = pch, cex = cex, asp = asp,
    panel.first = list(panel.first, under)
  ))
  for (side in sides) graphics::axis(side, ticks[[side]], names(ticks[[side]]))
}

draw_path <- function(xy, ..., col) {
  check_named(...)
  graphics::lines(xy, ..., col = col)
  graphics::points(xy[c(1, nrow(xy)), , drop = FALSE], pch = 19, col = col)
}
