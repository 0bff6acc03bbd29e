#' Draw a fit or a path
#'
#' `plot()` of a fit draws its points and its graph. `plot()` of a path draws
#' the points and the path, and `lines()` adds a path to either.
#'
#' Two columns are drawn as they are, and more on their first two principal
#' components. A `dist`, or a metric such as `"gower"`, is drawn by classical
#' scaling. If that view mixes a learner's clusters or classes, the discriminant
#' axes take its place, or else the unrolled surface or a map from
#' [fermat_embed()].
#'
#' `columns` draws two columns of the data in their own units. Only a clustering
#' keeps its data. Other results undo the preparation, so after principal
#' components they show the part of a column that those kept.
#'
#' @param x A result of [fermat()] or of [fermat_path()].
#' @param ... Named graphical parameters: of the points for `plot()`, such as
#'   `col` or `main`, and of the line for `lines()`.
#' @param columns `NULL`, or the numbers or names of two columns to draw, or
#'   names of components such as `"PC3"`. Give `lines()` the same as `plot()`.
#' @param map `NULL`, or where to draw the rows: a result of [fermat_embed()] or
#'   [fermat_mds()] on the same rows, or a matrix with a row for each.
#' @param edge_col,path_col Colours, as names or numbers: of the graph's edges,
#'   and of the path.
#' @param col Colours: of the points for `plot()`, and of the path for
#'   `lines()`.
#' @param lwd A number: the width of the line.
#'
#' @return `x`, invisibly.
#' @examples
#' set.seed(1)
#' fit <- fermat(swiss_roll(500)$x)
#' plot(fit, columns = c(1, 3))
#' lines(fermat_path(fit, 1, 500), columns = c(1, 3))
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

#' @param xy A matrix with two named columns.
#' @param under A call that draws beneath the points.
#' @param ... Graphical parameters.
#' @noRd
draw_points <- function(xy, ..., under = NULL, xlab = colnames(xy)[1],
                        ylab = colnames(xy)[2], pch = 20, cex = 0.6,
                        asp = aspect_of(xy),
                        panel.first = NULL) { # nolint: object_name_linter.
  check_named(...)
  ticks <- attr(xy, "ticks")
  has_ticks <- lengths(ticks) > 0
  draw <- function() {
    # As an argument, either would clash with the user's own.
    hidden <- list(xaxt = "n", yaxt = "n")[has_ticks]
    if (any(has_ticks)) withr::local_par(hidden)
    plot(
      xy, ...,
      xlab = xlab, ylab = ylab, pch = pch, cex = cex, asp = asp,
      panel.first = list(panel.first, under)
    )
  }
  draw()
  for (side in which(has_ticks)) {
    graphics::axis(side, ticks[[side]], names(ticks[[side]]))
  }
}

draw_path <- function(xy, ..., col) {
  check_named(...)
  graphics::lines(xy, ..., col = col)
  graphics::points(xy[c(1, nrow(xy)), , drop = FALSE], pch = 19, col = col)
}
