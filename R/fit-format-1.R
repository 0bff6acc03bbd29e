# The flat fits of release 0.1.0: how they are checked, and how they migrate.
# Saved objects depend on these rules, so they never change.

format_1_draft <- function(old) {
  settings <- complete_settings(list(
    alpha = old$alpha, k = old$k, disconnected = old$disconnected,
    metric = if (old$metric == "precomputed") "euclidean" else old$metric
  ))
  new_draft(list(
    settings = settings,
    schema = list(n_columns = old$n_columns, columns = old$columns),
    prep = fermat_prep(),
    space = c(
      unclass(old)[c("n_points", "n_columns")], old$points,
      unclass(old)[c("metric", "log2_scale")]
    ),
    point_of_row = old$point_of_row, labels = old$labels,
    graph = if (!is.null(old$graph)) {
      new_graph(old$graph, old$n_components, old$n_links)
    }
  ))
}

format_1_checksum <- function(fit, run) {
  points <- fit$points
  fields <- list(
    fit$alpha, fit$k, utf8ToInt(paste(fit$metric, fit$disconnected)),
    fit$n_components, fit$n_links, fit$log2_scale, fit$point_of_row,
    points$values, points$start, points$column, points$rows,
    fit$graph$from, fit$graph$to, fit$graph$length
  )
  call_core(cpp_checksum(Filter(Negate(is.null), fields), run))
}

format_1_fault <- function(fit, run) {
  fields <- c(
    "alpha", "k", "metric", "disconnected", "n", "n_points", "n_columns",
    "labels", "columns", "point_of_row", "points", "log2_scale",
    "n_components", "n_links", "graph", "checksum", "format"
  )
  first_failure(
    "list of fields" = all(fields %in% names(fit)) &&
      !any(c("new_points", "bound", "candidates") %in% names(fit)),
    "alpha" = is_number(fit$alpha) && is.double(fit$alpha) && fit$alpha >= 1,
    "k" = is.null(fit$k) || are_integers(fit$k, 1, 1),
    "metric" = rlang::is_string(fit$metric) &&
      rlang::is_string(fit$disconnected),
    "size" = all(vapply(
      fit[c("n", "n_points", "n_columns", "n_components", "n_links")],
      are_integers, logical(1), 1, 0
    )) && fit$n_points >= 1 && are_doubles(fit$log2_scale, 1),
    "list of names" = are_names(fit$labels, fit$n) &&
      are_names(fit$columns, fit$n_columns),
    "map of rows" = are_integers(fit$point_of_row, fit$n, 1, fit$n_points),
    "data" = is.list(fit$points) && has_valid_points(fit),
    "graph" = has_valid_graph(fit),
    "checksum" = identical(fit$checksum, format_1_checksum(fit, run))
  )
}

has_valid_points <- function(fit) {
  points <- fit$points
  fields <- list(
    dense = "values", sparse = c("start", "column", "values"),
    table = c("values", "size", "rows")
  )
  is_known <- rlang::is_string(points$kind, names(fields)) &&
    identical(names(points), c("kind", fields[[points$kind]])) &&
    (points$kind == "table") == (fit$metric == "precomputed")
  is_known && switch(points$kind,
    dense = fit$n_columns >= 1 && are_doubles(points$values) &&
      identical(dim(points$values), c(fit$n_columns, fit$n_points)),
    sparse = has_valid_sparse_rows(points, fit$n_points, fit$n_columns),
    table = fit$n_columns == 0 && are_integers(points$size, 1, 1) &&
      are_doubles(points$values, choose(points$size, 2), lengths = TRUE) &&
      are_integers(points$rows, fit$n_points, 1, points$size)
  )
}

has_valid_sparse_rows <- function(points, n_points, n_columns) {
  size <- length(points$values)
  are_doubles(points$values) &&
    are_integers(points$column, size, 0, n_columns - 1) &&
    are_integers(points$start, n_points + 1, 0, size) &&
    !is.unsorted(points$start)
}

has_valid_graph <- function(fit) {
  graph <- fit$graph
  if (fit$alpha == 1 && is.null(fit$k) && fit$metric != "precomputed") {
    return(is.null(graph))
  }
  is.list(graph) && identical(names(graph), c("from", "to", "length")) && all(
    are_doubles(graph$length, lengths = TRUE),
    are_integers(graph$from, length(graph$length), 1, fit$n_points),
    are_integers(graph$to, length(graph$length), 1, fit$n_points)
  )
}
