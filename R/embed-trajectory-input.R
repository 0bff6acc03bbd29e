# What a trajectory starts from: the points that it follows, its start and its
# tips.

# How many components a trajectory is to follow, or 0 for the points as they
# are.
denoising <- function(denoise, draft) {
  can_denoise <- draft$metric == "euclidean" && has_coordinates(draft$space)
  if (is.null(denoise)) {
    is_noisy <- can_denoise && draft$space$n_columns > 3 &&
      is.null(draft$candidates)
    return(if (is_noisy) 10L else 0L)
  }
  denoise <- check_whole(denoise, min = 0)
  if (denoise > 0 && !can_denoise) {
    abort_fermat("argument", "{.arg denoise} must be 0 for data that has no
      Euclidean coordinates.")
  }
  denoise
}

#' The same rows on their leading components, each averaged with its neighbours
#'
#' @param fit A connected fit.
#' @param n_components Integer, at least 1.
#' @param smooth Integer: the number of points in a mean.
#' @return A draft with a graph.
#' @noRd
denoised_fit <- function(fit, n_components, run, smooth = 8) {
  points <- Matrix::t(points_by_column(fit$space))
  # A mean over more than a tenth of the points would blur the tree itself.
  steps <- list(
    pcs = if (min(dim(points)) > n_components) n_components,
    smooth = if (nrow(points) >= 80) min(smooth, nrow(points) %/% 10)
  )
  denoised <- suppressMessages(fermat(
    points, fit$alpha,
    k = fit$k, search = fit$search,
    prep = do.call(fermat_prep, Filter(length, steps)),
    threads = run$threads, progress = run$progress
  ))
  with_parts(
    denoised,
    point_of_row = denoised$point_of_row[fit$point_of_row], labels = fit$labels
  )
}

#' The rows of `start` that lie far along the paths from all the others
#'
#' Up to a tenth can be strays, or up to a quarter if they are three or fewer.
#' More are a second origin.
#'
#' @param fit A connected fit with a graph.
#' @param start Distinct rows.
#' @noRd
stray_starts <- function(fit, start, run) {
  most <- max(length(start) %/% 10, min(length(start) %/% 4, 3))
  if (most == 0) {
    return(integer())
  }
  points <- fit$point_of_row[start]
  lengths_from <- function(point) {
    forest <- path_forest(fit, point, run)
    call_core(cpp_sum_from_sources(forest, forest$step))
  }
  # From any of them, stray or not, the one at the median length is no stray.
  by_length <- order(lengths_from(min(points))[points], points)
  reach <- lengths_from(points[by_length[length(points) %/% 2 + 1]])
  bulk <- sort(reach[points], TRUE)[most + 1]
  start[reach[points] > 1.5 * bulk + stats::quantile(reach, 0.95) / 10]
}

note_strays <- function(rows) {
  if (length(rows) > 0) {
    inform_fermat("strays", c(
      "Left out {length(rows)} row{?s} of {.arg start}, far from the others:
       {list_values(names(rows) %||% rows)}.",
      i = "For a second origin, give more of its rows."
    ))
  }
}

#' Distinct rows, from the user's numbers, names or flags
#'
#' @param x The user's data.
#' @noRd
as_chosen_rows <- function(rows, x, fit, arg = caller_arg(rows)) {
  force(arg)
  if (is.logical(rows)) {
    flags <- if (is.null(fit$labels)) {
      by_rows_of(rows, x, arg)
    } else {
      by_row_name(rows, fit$labels, arg)
    }
    if (length(flags) != fit$n || anyNA(rows)) {
      expected <- paste("rows, or TRUE or FALSE for each of the", fit$n)
      abort_argument(rows, expected, arg, environment())
    }
    rows <- which(flags)
  }
  at <- unname(as_rows(rows, fit, arg))
  named <- match(names(rows), fit$labels)
  if (!anyNA(named) && any(fit$labels[named] != fit$labels[at])) {
    inform_fermat("names", c(
      "{.arg {arg}} is taken by its values, but has the names of other rows.",
      i = "If those are meant, pass {.code names({arg})}."
    ))
  }
  rows <- unique(at)
  if (length(rows) == 0) {
    abort_fermat("argument", "{.arg {arg}} must have at least one row.")
  }
  rows
}

#' Refuse ends between which no path can be drawn
#'
#' @param start,tips Rows. `tips` may be `NULL`.
#' @noRd
check_ends <- function(fit, start, tips) {
  if (is_direct(fit)) {
    abort_fermat("argument", c(
      "At {.code alpha = 1} every optimal path is one straight step.",
      i = "Use a larger {.arg alpha}, or restrict the graph with {.arg k}."
    ))
  }
  sources <- unique(fit$point_of_row[start])
  if (length(sources) == fit$n_points) {
    abort_fermat("argument", "{.arg start} must leave out some point.")
  }
  ends <- fit$point_of_row[tips]
  repeats <- tips[ends %in% sources | duplicated(ends)]
  if (length(repeats) > 0) {
    abort_fermat("argument", c(
      "{.arg tips} must differ from {.arg start} and from each other.",
      i = "These rows are at the same prepared point as another:
           {list_values(repeats)}."
    ))
  }
}
