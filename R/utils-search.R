# How the neighbours in the base distance are found. An approximate search looks
# only in the k-means groups, or buckets, that are nearest to a point. Its space
# has an `index`:
#   levels   its buckets, as `CellTree` in C++ reads them, counted from 0
#   probes   for each number of neighbours from 1, how many buckets are searched
#   recall   the share of the fit's `k` nearest that this found in a sample
# Without dense coordinates, it also has the fields of `pivot_chart()`.

least_recall <- 0.98

# `search = "auto"` is exact up to this many points, where that takes seconds,
# and up to this many columns, where a kd-tree is near-linear on any data.
most_exact_points <- 20000
most_exact_columns <- 3

# Its `k` if none is given. A fit's `k` nearest in the Fermat distance are those
# of an exact fit, and learners ask for about this many.
automatic_k <- 15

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

# The setting `k` as an integer, or `NULL` when every step is allowed.
resolve_k <- function(k, n_points) {
  if (is.character(k)) k <- max(1, ceiling(4 * log(n_points)))
  if (!is.null(k) && k < n_points - 1) as.integer(k)
}

# A space with the index that the settings ask for, in place of any it had.
index_space <- function(space, settings, run) {
  was_indexed <- !is.null(space$index)
  space$index <- NULL
  k <- resolve_k(settings$k %||% automatic_k, space$n_points)
  if (is.null(k) || !wants_index(space, settings)) {
    return(space)
  }
  is_asked <- settings$search == "approximate"
  if (!can_index(space)) {
    if (is_asked) note_no_index(space, run)
    return(space)
  }
  if (!is_asked && !was_indexed && is_first("switch", run)) {
    inform_fermat("search", c(
      "Using {.code search = \"approximate\"} with {.code k = {k}} for
       {format_count(space$n_points)} points.",
      i = "{.code search = \"exact\"} may compare all pairs of them."
    ))
  }
  chart <- if (!has_dense_coordinates(space)) pivot_chart(space, run)
  space$index <- as.list(chart)
  index <- call_core(cpp_index(space, max(k, 64L), least_recall, run))
  # So that a point's few nearest are the first of its `k` nearest.
  index$probes <- pmax(index$probes, index$probes[k])
  index$recall <- index$recall[k]
  space$index <- c(index, chart)
  space
}

wants_index <- function(space, settings) {
  is_slow <- space$n_points > most_exact_points && !has_kd_tree(space, settings)
  settings$search == "approximate" || settings$search == "auto" && is_slow
}

# Whether a space has an approximate search. A `dist` is quadratic already, and
# sparse products find Euclidean neighbours faster than buckets would.
can_index <- function(space) {
  space$kind != "table" &&
    (space$kind != "sparse" || space$metric %in% c("manhattan", "bray"))
}

# Whether an exact search is near-linear. A Manhattan graph has no kd-tree
# unless it is restricted.
has_kd_tree <- function(space, settings) {
  has_dense_coordinates(space) && space$n_columns <= most_exact_columns &&
    (space$metric != "manhattan" || !is.null(settings$k))
}

# Coordinates in which to draw buckets (`search/chart.h`): `weights` map a
# point's lengths to 128 `pivots`, counted from 0, to at most 32 columns. They
# are the classical scaling of the lengths' square roots. Those of Manhattan,
# Jaccard and complete Gower lengths are Euclidean, so the map is a projection,
# and near points stay near. Where that fails, the search takes more buckets.
pivot_chart <- function(space, run) {
  pivots <- spread(seq_len(space$n_points), 128)
  lengths <- lengths_to(select_points(space, pivots), seq_along(pivots), run)
  means <- rowMeans(lengths)
  axes <- eigen(outer(means, means, `+`) - mean(means) - lengths, TRUE)
  values <- pmax(axes$values, .Machine$double.xmin)
  used <- seq_len(min(max(sum(values > 1e-9 * values[1]), 1), 32))
  weights <- t(t(axes$vectors[, used, drop = FALSE]) / sqrt(values[used]))
  list(pivots = pivots - 1L, weights = weights)
}

# The `k` nearest points in the base distance, as `wrap_arc_lists()` in C++
# gives them. `sources` are numbers of points, or new points in the space's
# scale. `with_ties` also lists what ties with the `k`-th.
base_lists <- function(space, sources, k, run, with_ties = FALSE) {
  if (is.list(sources)) {
    space <- with_new_points(space, sources)
    sources <- space$n_points + seq_len(sources$n_points)
  }
  call_core(cpp_base_neighbors(
    space, sources, k, with_ties, with_forecast(run, space)
  ))
}

note_no_index <- function(space, run) {
  if (is_first("no index", run)) {
    inform_fermat("search", c(
      "Using {.code search = \"exact\"}: there is no approximate search of a
       {.cls dist}, or of sparse data by Euclidean lengths.",
      i = faster_search(space)
    ))
  }
}

# A cli template that tells how to search a space in less time.
faster_search <- function(space) {
  if (space$kind == "table") {
    "With a {.cls dist}, {.arg neighbors} found elsewhere can take the
     place of a search."
  } else if (!can_index(space)) {
    "For near-linear time, reduce sparse data with
     {.code prep = fermat_prep(pcs = 50)}, and use
     {.code search = \"approximate\"} with a {.arg k}."
  } else if (is.null(space$index)) {
    "For near-linear time, use {.code search = \"approximate\"} with a
     {.arg k}, such as {automatic_k}, or pass {.arg neighbors}."
  } else if (!has_coordinates(space)) {
    "Fewer columns are faster to search."
  } else {
    "Fewer dimensions are faster to search: see {.arg pcs} in
     {.fn fermat_prep}."
  }
}

# A wait is announced from this many seconds.
long_wait <- 120

# Says how long an exact graph will take, before it compares all pairs. A user
# who asked `for_all_pairs` needs telling only of a long wait.
note_if_long_scan <- function(space, for_all_pairs, run) {
  n <- space$n_points
  if (n <= 15000 || n^2 * (space$n_columns + 16) <= 2e10) {
    return(invisible())
  }
  # Finding witnesses and testing steps take about as long again as measuring.
  seconds <- 2 * call_core(cpp_scan_seconds(space, run))
  if (!for_all_pairs || seconds > long_wait) {
    inform_fermat("quadratic", c(
      "An exact fit of this data compares all pairs of its {format_count(n)}
       points, which takes quadratic time: about {format_wait(seconds)}.",
      i = faster_search(space)
    ))
  }
}

# Run options that time the first seconds of a search of `space`, and say once
# if the rest will be long.
with_forecast <- function(run, space,
                          clock = function() proc.time()[["elapsed"]]) {
  report <- run$report
  start <- NULL
  is_open <- TRUE
  run$report <- function(phase, done, total) {
    start <<- start %||% list(time = clock(), done = done)
    taken <- if (done > start$done) clock() - start$time else 0
    left <- taken * (total - done) / (done - start$done)
    if (is_open && taken > 1 && left > long_wait) {
      is_open <<- FALSE
      inform_fermat("quadratic", c(
        "Finding neighbours among {format_count(space$n_points)} points will
         take about {format_wait(left)}.",
        i = faster_search(space)
      ))
    }
    report(phase, done, total)
  }
  run
}

format_wait <- function(seconds) {
  units <- c(second = 1, minute = 60, hour = 3600, day = 86400)
  unit <- units[max(1, which(seconds >= 2 * units))]
  count_of(max(1, round(signif(seconds / unit, 2))), names(unit))
}
