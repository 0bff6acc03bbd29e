#' The optimal path between two rows
#'
#' The rows on the cheapest path, or on one of several that tie.
#'
#' @inheritParams fermat
#' @param fit A fit from [fermat()].
#' @param from,to One row number or name each.
#' @param root,normalize,intrinsic_dim See [fermat_dist()].
#' @return A list of class `fermat_path`, for [plot.fermat()], with the `index`
#'   of the rows, the `distance` and the `fit`. Of equal rows, it has the first.
#' @examples
#' x <- rbind(c(-2, 1.5), c(2, 1.5), matrix(rnorm(2000), ncol = 2))
#'
#' # A larger alpha bends the path towards the dense centre.
#' plot(fermat_path(fermat(x, alpha = 4), 1, 2))
#' lines(fermat_path(fermat(x, alpha = 1.5), 1, 2), col = "steelblue")
#' @export
fermat_path <- function(fit, from, to, ..., root = FALSE, normalize = FALSE,
                        intrinsic_dim = NULL, threads = NULL, progress = NULL) {
  check_dots(...)
  run <- run_options(threads, progress)
  fit <- open_fit(fit)
  rows <- c(as_one_row(from, fit), as_one_row(to, fit))
  units <- distance_units(fit, root, normalize, intrinsic_dim, run)
  ends <- fit$point_of_row[rows]
  path <- call_core(cpp_path(
    graph_store(fit, "graph", 1), fit$space, fit$graph, fit$alpha, ends[1],
    ends[2], units, run
  ))
  if (path$distance == Inf) {
    abort_fermat("disconnected", c(
      "No path joins rows {rows[1]} and {rows[2]}: they are in different
       components of the graph.",
      i = "Fit with a larger {.arg k} or {.code disconnected = \"connect\"}."
    ))
  }
  between <- path$points[-c(1, length(path$points))]
  index <- unique(c(rows[1], first_rows(fit)[between], rows[2]))
  names(index) <- fit$labels[index]
  structure(
    list(index = index, distance = path$distance, fit = fit),
    class = "fermat_path", intrinsic_dim = units$intrinsic_dim
  )
}

as_one_row <- function(row, fit, arg = caller_arg(row)) {
  found <- as_rows(row, fit, arg)
  if (length(found) != 1) abort_argument(row, "one row", arg)
  found
}

# A path has no format of its own, only that of its fit.
open_path <- function(path) {
  fit <- open_held_fit(if (is.list(path)) path[["fit"]], "x")
  if (!are_integers(path$index, max(1, length(path$index)), 1, fit$n)) {
    abort_damaged("x", "list of rows")
  }
  path$fit <- fit
  path
}

#' @export
print.fermat_path <- function(x, ...) {
  steps <- count_of(length(x$index) - 1, "step")
  writeLines(paste0("Fermat path: ", steps, ", distance ", format(x$distance)))
  rows <- toString(names(x$index) %||% x$index, width = 400)
  writeLines(strwrap(paste("Rows:", rows), indent = 2, exdent = 4))
  invisible(x)
}

# The optimal paths in a connected graph to every point from the nearest of the
# distinct `sources`: the points in `order` of distance, and for each its
# `parent` (0 at a source) and the length of the `step` from there.
path_forest <- function(fit, sources, run) {
  call_core(cpp_path_forest(fit$n_points, fit$graph, fit$alpha, sources, run))
}

# The length that nine in ten of a forest's steps do not exceed.
usual_step <- function(forest) {
  steps <- forest$step[forest$step > 0]
  if (length(steps) == 0) 1 else stats::quantile(steps, 0.9, names = FALSE)
}
