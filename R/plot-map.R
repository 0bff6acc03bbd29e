#' @rdname plot.fermat
#' @export
plot.fermat_embed <- function(x, by = NULL, ..., col = NULL, paths = NULL) {
  result <- open_learner(x, is_intact_embedding)
  # Digits would name the palette's colours, but are more likely to be labels.
  is_color <- is_number(col) ||
    is.character(col) && all(col %in% grDevices::colors() | grepl("^#", col))
  if (is_color) {
    plot_map(result$fit, result$points, NULL, paths, ..., col = col)
  } else {
    by <- by %||% col %||% own_coloring(result)$by
    plot_map(result$fit, result$points, by, paths, ...)
  }
  invisible(x)
}

plot_map <- function(fit, points, by, paths, ...) {
  coloring <- as_coloring(by, fit)
  paths <- as_paths(paths, fit)
  xy <- plot_learner(
    fit, coloring$by, ...,
    map = points, key_title = coloring$title, key_log = isTRUE(coloring$log)
  )
  draw_paths(xy, paths)
}

# The user's `by` as a colouring: a list of `by` as `plot_learner()` takes it,
# and perhaps its `title` and the flag `log`.
as_coloring <- function(by, fit) {
  if (is.null(by)) {
    return(list())
  }
  coloring <- if (holds_fit(by)) learner_coloring(by) else list(by = by)
  values <- coloring$by
  if (!is_per_row(values)) {
    expected <- "labels, numbers or the result of a learner"
    abort_argument(by, expected, "by")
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
  switch(learner_kind(result),
    cluster = list(by = as.factor(result$cluster), title = "Cluster"),
    classifier = list(by = result$class, title = "Class"),
    regression = list(by = result$fitted, title = "Fitted"),
    density = list(by = result$density, title = "Density", log = TRUE),
    trajectory = list(by = result$pseudotime, title = "Pseudotime")
  )
}

# The colouring of a result in its own plot. A map may hold clusters.
own_coloring <- function(result) {
  if (inherits(result, "fermat_trajectory")) {
    list(by = factor(result$branch, result$branches$branch), title = "Branch")
  } else if (!is.null(result[["cluster"]])) {
    list(by = as.factor(result$cluster), title = "Cluster")
  } else {
    learner_coloring(result)
  }
}

# The user's `paths` as a list of vectors of rows.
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

draw_paths <- function(xy, paths) {
  for (rows in paths[lengths(paths) > 0]) {
    draw_path(xy[rows, , drop = FALSE], col = "black", lwd = 1.5)
  }
}
