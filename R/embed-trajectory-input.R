# What a trajectory starts from: the points that it follows, and its ends.

# How many components to follow, or 0 for the points as they are.
denoising <- function(denoise, draft) {
  can_denoise <- draft$metric == "euclidean" && has_coordinates(draft$space)
  if (is.null(denoise)) {
    is_noisy <- can_denoise && draft$space$n_columns > 3
    return(if (is_noisy && is.null(draft$candidates)) 10L else 0L)
  }
  denoise <- check_whole(denoise, min = 0)
  if (denoise > 0 && !can_denoise) {
    abort_fermat("argument", "{.arg denoise} must be 0 for data that has no
      Euclidean coordinates.")
  }
  denoise
}

# A draft, with a graph, of the same rows on their leading components, each the
# mean of `smooth` neighbours. More than a tenth of all would blur the tree.
denoised_fit <- function(fit, n_components, run, smooth = 8) {
  points <- Matrix::t(points_by_column(fit$space))
  transforms <- list(
    pcs = if (min(dim(points)) > n_components) n_components,
    smooth = if (nrow(points) >= 80) min(smooth, nrow(points) %/% 10)
  )
  denoised <- suppressMessages(fermat(
    points, fit$alpha, k = fit$k, search = fit$search,
    prep = do.call(fermat_prep, Filter(length, transforms)),
    threads = run$threads, progress = run$progress
  ))
  point_of_row <- denoised$point_of_row[fit$point_of_row]
  with_parts(denoised, point_of_row = point_of_row, labels = fit$labels)
}

# `start` without the rows that lie far along the paths from all its others. Up
# to a tenth can be strays, or up to a quarter if they are three or fewer.
without_strays <- function(fit, start, run) {
  most <- max(length(start) %/% 10, min(length(start) %/% 4, 3))
  if (most == 0) {
    return(start)
  }
  points <- fit$point_of_row[start]
  lengths_from <- function(point) sum_along_paths(path_forest(fit, point, run))
  # From any of them, stray or not, the one at the median length is no stray.
  by_length <- order(lengths_from(min(points))[points], points)
  reach <- lengths_from(points[by_length[length(points) %/% 2 + 1]])
  bulk <- sort(reach[points], TRUE)[most + 1]
  rows <- start[reach[points] > 1.5 * bulk + stats::quantile(reach, 0.95) / 10]
  if (length(rows) > 0) {
    inform_fermat("strays", c(
      "Left out {length(rows)} row{?s} of {.arg start}, far from the others:
       {list_values(fit$labels[rows] %||% rows)}.",
      i = "For a second origin, give more of its rows."
    ))
  }
  setdiff(start, rows)
}

# Distinct rows of the user's data `x`, from numbers, names or flags.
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
      abort_argument(rows, expected, arg)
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
  if (length(at) == 0) {
    abort_fermat("argument", "{.arg {arg}} must have at least one row.")
  }
  unique(at)
}

# Refuses rows between which no path can be drawn. `tips` may be `NULL`.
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
