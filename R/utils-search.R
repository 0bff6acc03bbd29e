# How the neighbours in the base distance are found. A space that is searched
# approximately has an `index`:
#   levels   its cells, as `CellTree` in C++ reads them, counted from 0
#   probes   for each number of neighbours from 1, how many cells are searched
#   recall   the share of the fit's `k` nearest that this found in a sample
# If it has no dense coordinates for the cells, `pivot_chart()` adds its fields.

least_recall <- 0.98

# `search = "auto"` is exact up to this many points, where that takes seconds,
# and up to this many columns, where a kd-tree is near-linear on any data.
most_exact_points <- 20000
most_exact_columns <- 3

# Its `k` if none is given. A fit's `k` nearest in the Fermat distance are those
# of an exact fit, and learners ask for about this many.
automatic_k <- 15

#' @param settings Checked settings, which are returned.
#' @noRd
check_search <- function(settings) {
  if (settings$search == "approximate" && is.null(settings$k)) {
    abort_fermat("argument", c(
      "{.code search = \"approximate\"} needs a {.arg k}: it finds only each
       point's nearest neighbours.",
      i = "Set {.code k = {automatic_k}}, say, or {.code search = \"auto\"}."
    ))
  }
  settings
}

#' A space with the index that the settings ask for, in place of any it had
#'
#' @param space A space.
#' @param settings A fit's settings.
#' @noRd
index_space <- function(space, settings, run) {
  was_indexed <- !is.null(space$index)
  space$index <- NULL
  k <- resolve_k(settings$k %||% automatic_k, space$n_points)
  if (is.null(k) || !wants_index(space, settings)) {
    return(space)
  }
  if (!can_index(space)) {
    if (settings$search == "approximate") note_no_index(space, run)
    return(space)
  }
  if (settings$search == "auto" && !was_indexed) note_switch(space, k, run)
  space$index <- if (has_dense_coordinates(space)) {
    list()
  } else {
    pivot_chart(space, run)
  }
  index <- call_core(cpp_index(space, max(k, 64L), least_recall, run))
  # So that a point's few nearest are the first of its `k` nearest.
  index$probes <- pmax(index$probes, index$probes[k])
  index$recall <- index$recall[k]
  space$index <- c(index, space$index)
  space
}

# Whether a space has an approximate search. A `dist` is quadratic already, and
# sparse products find Euclidean neighbours faster than cells would.
can_index <- function(space) {
  space$kind != "table" &&
    (space$kind != "sparse" || space$metric %in% c("manhattan", "bray"))
}

wants_index <- function(space, settings) {
  if (settings$search != "auto") {
    return(settings$search == "approximate")
  }
  space$n_points > most_exact_points && !has_kd_tree(space, settings)
}

# Whether an exact search is near-linear. A Manhattan graph has no kd-tree
# unless it is restricted.
has_kd_tree <- function(space, settings) {
  has_dense_coordinates(space) && space$n_columns <= most_exact_columns &&
    (space$metric != "manhattan" || !is.null(settings$k))
}

#' The `k` of a fit: an integer, or `NULL` when every step is allowed
#'
#' @param settings A fit's settings.
#' @param space Its space.
#' @noRd
restriction <- function(settings, space) {
  k <- settings$k %||% if (!is.null(space$index)) automatic_k
  resolve_k(k, space$n_points)
}

# The fields of a fit that tell how it searches.
search_fields <- function(space) {
  if (is.null(space$index)) {
    return(list(search = "exact"))
  }
  list(search = "approximate", recall = space$index$recall)
}

#' Nearest points in the base distance, as `wrap_arc_lists()` in C++ gives them
#'
#' @param space A space.
#' @param sources Integer points, or a set of new points in the space's scale.
#' @param k Integer.
#' @param with_ties Flag: also list what ties with the `k`-th.
#' @noRd
base_lists <- function(space, sources, k, run, with_ties = FALSE) {
  if (is.list(sources)) {
    space <- with_new_points(space, sources)
    sources <- space$n_points + seq_len(sources$n_points)
  }
  call_core(cpp_base_neighbors(
    space, sources, k, with_ties, with_forecast(run, space)
  ))
}

#' @param k A checked setting.
#' @param n_points Integer.
#' @return An integer, or `NULL` when every step is allowed.
#' @noRd
resolve_k <- function(k, n_points) {
  if (is.character(k)) k <- max(1, ceiling(4 * log(n_points)))
  if (!is.null(k) && k < n_points - 1) as.integer(k)
}
