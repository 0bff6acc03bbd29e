# A fit is a list of parts, each with one job:
#   settings      as the user asked for them (aaa-settings.R)
#   schema        what new points must look like (input-schema.R)
#   prep          the preparation, and what it learned (prep-pipeline.R)
#   space         the distinct prepared points (utils-space.R)
#   point_of_row  the map from rows to points, beside the rows' `labels`
#   graph         the steps between points, or NULL if it needs none
# Its other fields are for reading, and new_draft() derives them. A draft has no
# class or checksum, and may still lack its graph.

fit_parts <- c(
  "settings", "schema", "prep", "space", "point_of_row", "labels", "graph"
)

new_draft <- function(parts) {
  settings <- parts$settings
  space <- parts$space
  is_exact <- is.null(space$index)
  k <- settings$k %||% if (!is_exact) automatic_k
  c(
    list(
      format = fit_format, alpha = settings$alpha,
      k = resolve_k(k, space$n_points), metric = space$metric,
      disconnected = settings$disconnected, n = length(parts$point_of_row),
      n_points = space$n_points,
      n_components = parts$graph$n_components %||% 1L,
      search = if (is_exact) "exact" else "approximate"
    ),
    if (!is_exact) list(recall = space$index$recall),
    sapply(fit_parts, function(part) parts[[part]], simplify = FALSE)
  )
}

# A draft that has the parts in `...` in place of those of a fit or draft.
with_parts <- function(fit, ...) {
  changes <- list(...)
  new_draft(replace(unclass(fit), names(changes), changes))
}

# The settings of a fit or draft, with those in `...` changed.
changed_settings <- function(fit, ...) {
  changes <- list(...)
  replace(fit$settings, names(changes), changes)
}

# The fit that `x` is already, or a draft that also has the rows as they were
# read, in `data`. `given` comes from `with_settings()`, and `check_rows` is
# called on the number of rows before any work.
as_draft <- function(x, given, run, check_rows = identity) {
  check_supplied(x, "x")
  if (inherits(x, "fermat")) {
    fit <- open_fit(x, "x")
    check_no_conflict(fit, given)
    check_rows(fit$n)
    return(fit)
  }
  settings <- complete_settings(given)
  if (inherits(x, "fermat_prepared")) {
    parts <- unclass(open_prepared(x, "x", given))
    check_rows(parts$n)
  } else {
    parts <- prepare(x, settings, run, given[["data"]], check_rows)
  }
  lists <- if (!is.null(settings$neighbors)) {
    read_neighbors(settings$neighbors, parts$n, parts$labels)
  }
  settings["neighbors"] <- list(NULL)
  parts$settings <- replace(settings, prepared_settings, parts$settings)
  parts$space <- index_space(parts$space, parts$settings, run)
  draft <- if (is.null(lists)) new_draft(parts) else listed_draft(parts, lists)
  c(draft, parts["data"])
}

finish_fit <- function(draft, run) {
  if (inherits(draft, "fermat")) draft else seal_fit(add_graph(draft, run), run)
}

# Whether the distance is the base distance itself, and needs no graph.
is_direct <- function(fit) {
  fit$alpha == 1 && is.null(fit$k) && is_metric(fit$space)
}

# The fit of the same points and restriction at another alpha.
with_alpha <- function(fit, alpha, run) {
  if (alpha == fit$alpha) {
    return(finish_fit(fit, run))
  }
  # The steps that a smaller alpha needs include those that a larger one does.
  can_thin <- alpha > fit$alpha && fit$alpha >= 2
  graph <- if (!is.null(fit$k)) {
    finish_fit(fit, run)$graph
  } else if (can_thin && !is.null(fit$graph)) {
    new_graph(call_core(cpp_thin_graph(fit$n_points, fit$graph, alpha, run)))
  }
  settings <- changed_settings(fit, alpha = as.double(alpha))
  draft <- with_parts(fit, settings = settings, graph = graph)
  if (is.null(graph)) finish_fit(draft, run) else seal_fit(draft, run)
}

# A draft with the same settings and preparation on some of the rows.
subset_draft <- function(fit, rows, run) {
  kept <- sort(unique(fit$point_of_row[rows]))
  with_parts(
    fit,
    space = index_space(select_points(fit$space, kept), fit$settings, run),
    point_of_row = match(fit$point_of_row[rows], kept),
    labels = fit$labels[rows], graph = NULL
  )
}

# A draft with the same graph, in which each of `points` is one row.
points_as_rows <- function(fit, points = seq_len(fit$n_points)) {
  with_parts(fit, point_of_row = points, labels = NULL)
}

# The first row at each point of a fit.
first_rows <- function(fit) {
  kept(fit, "first rows", fit$point_of_row, {
    replace(integer(fit$n_points), rev(fit$point_of_row), seq(fit$n, 1L))
  })
}

# A connected fit on sorted `rows`. Gaps that only the sample has are not the
# user's concern, so they are closed without a message.
sample_fit <- function(fit, rows, run) {
  if (length(rows) == fit$n) {
    return(fit)
  }
  settings <- changed_settings(fit, disconnected = "connect")
  draft <- subset_draft(with_parts(fit, settings = settings), rows, run)
  suppressMessages(finish_fit(draft, run), "fermat_message_connected")
}
