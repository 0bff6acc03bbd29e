# What a fit says about its search: a choice that it made, or a long wait ahead.

# A wait is announced from this many seconds.
long_wait <- 120

note_switch <- function(space, k, run) {
  if (is_first("switch", run)) {
    inform_fermat("search", c(
      "Using {.code search = \"approximate\"} with {.code k = {k}} for
       {format_count(space$n_points)} points.",
      i = "{.code search = \"exact\"} may compare all pairs of them."
    ))
  }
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

#' Say how long an exact graph will take, before it compares all pairs
#'
#' @param space A space.
#' @param for_all_pairs Flag: the user asked for all pairs, and needs telling
#'   only of a long wait.
#' @noRd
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

#' Run options that time a neighbour search's first seconds, and say if the rest
#' will be long
#'
#' @param space The space that is searched.
#' @param clock Function that gives the time in seconds.
#' @noRd
with_forecast <- function(run, space,
                          clock = function() proc.time()[["elapsed"]]) {
  report <- run$report
  start <- NULL
  is_open <- TRUE
  run$report <- function(stage, done, total) {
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
    report(stage, done, total)
  }
  run
}

format_wait <- function(seconds) {
  units <- c(second = 1, minute = 60, hour = 3600, day = 86400)
  unit <- units[max(1, which(seconds >= 2 * units))]
  count_of(max(1, round(signif(seconds / unit, 2))), names(unit))
}
