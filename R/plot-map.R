# Drawing on a map that the user gives.

#' Where to draw the rows of a fit: on a map if there is one
#'
#' @param columns,map The user's arguments.
#' @inheritParams plot_learner
#' @noRd
row_coordinates <- function(fit, columns, map, data = NULL, apart = NULL) {
  if (is.null(map)) {
    return(plot_coordinates(fit, columns, data, apart))
  }
  if (!is.null(columns)) {
    abort_fermat("argument", "Give {.arg columns} or {.arg map}, not both.")
  }
  map_coordinates(map, fit)
}

#' The first two axes of a map of a fit's rows
#'
#' @param map The user's argument.
#' @return A matrix with a row for each row and two named columns.
#' @noRd
map_coordinates <- function(map, fit) {
  is_result <- inherits(map, c("fermat_embed", "fermat_mds")) && is.list(map)
  points <- if (is_result) map$points else map
  if (!is.matrix(points) || ncol(points) == 0 ||
        !has_finite_rows(points, nrow(points))) {
    expected <- "a result of `fermat_embed()` or a finite matrix"
    abort_argument(map, expected, "map", environment())
  }
  points <- in_order_of_rows(points, fit, "map")
  axes <- seq_len(min(ncol(points), 2))
  xy <- cbind(points[, axes, drop = FALSE], 0)[, 1:2, drop = FALSE]
  colnames(xy) <- c(colnames(points)[axes] %||% paste("Axis", axes), "")[1:2]
  xy
}

#' @rdname plot.fermat
#' @export
plot.fermat_embed <- function(x, by = NULL, ..., col = NULL, paths = NULL) {
  result <- open_learner(x, is_intact_embedding)
  fit <- result$fit
  if (is_literal_color(col)) {
    plot_map(fit, result$points, NULL, paths, ..., col = col)
  } else {
    clusters <- if (!is.null(result$cluster)) as.factor(result$cluster)
    plot_map(fit, result$points, by %||% col %||% clusters, paths, ...)
  }
  invisible(x)
}

# Digits would name the palette's colours, but are more likely to be labels.
is_literal_color <- function(col) {
  is_number(col) ||
    is.character(col) && all(col %in% grDevices::colors() | grepl("^#", col))
}

#' @param points A matrix: its map.
#' @param by,paths,... The user's arguments.
#' @noRd
plot_map <- function(fit, points, by, paths, ...) {
  coloring <- as_coloring(by, fit)
  paths <- as_paths(paths, fit)
  xy <- plot_learner(
    fit, coloring$by, ...,
    map = points, key_title = coloring$title, key_log = isTRUE(coloring$log)
  )
  draw_paths(xy, paths)
}

#' @param by The user's argument.
#' @return A list: `by` as `plot_learner()` takes it, and perhaps its `title`
#'   and the flag `log`.
#' @noRd
as_coloring <- function(by, fit) {
  if (is.null(by)) {
    return(list())
  }
  coloring <- if (holds_fit(by)) learner_coloring(by) else list(by = by)
  values <- coloring$by
  if (!is_per_row(values)) {
    expected <- "labels, numbers or the result of a learner"
    abort_argument(by, expected, "by", environment())
  }
  values <- in_order_of_rows(values, fit, "by")
  is_groups <- !is.numeric(values) || is.null(coloring$title) &&
    rlang::is_integerish(values) && length(unique(values)) <= 40
  coloring$by <- if (is_groups) as.factor(values) else as.vector(values)
  coloring
}

is_per_row <- function(values) {
  is.atomic(values) && length(dim(values)) < 2 &&
    mode(values) %in% c("numeric", "character", "logical")
}

learner_coloring <- function(result) {
  switch(class(result)[1],
    fermat_cluster = list(by = as.factor(result$cluster), title = "Cluster"),
    fermat_classifier = list(by = result$class, title = "Class"),
    fermat_regression = list(by = result$fitted, title = "Fitted"),
    fermat_density = list(by = result$density, title = "Density", log = TRUE),
    fermat_trajectory = list(by = result$pseudotime, title = "Pseudotime")
  )
}

#' @param paths The user's argument.
#' @return A list of vectors of rows.
#' @noRd
as_paths <- function(paths, fit) {
  if (inherits(paths, c("fermat_path", "fermat_trajectory"))) {
    rows <- stats::setNames(seq_len(paths$fit$n), paths$fit$labels)
    at <- order(in_order_of_rows(rows, fit, "paths"))
    own <- paths[["paths"]] %||% list(paths$index)
    return(lapply(own, function(path) at[path]))
  }
  if (is.list(paths) || is.null(paths)) {
    return(unlist(lapply(unname(paths), as_paths, fit), recursive = FALSE))
  }
  list(as_rows(paths, fit, "paths"))
}

#' @param xy A matrix with two columns.
#' @param paths A list of vectors of its rows.
#' @noRd
draw_paths <- function(xy, paths) {
  for (rows in paths[lengths(paths) > 0]) {
    draw_path(xy[rows, , drop = FALSE], col = "black", lwd = 1.5)
  }
}
