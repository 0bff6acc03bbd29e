# Format 1 differs only in the format of its fit.
landmarks_format <- 2L

#' Bound distances by the paths from a few landmarks
#'
#' Stores the optimal paths from some rows to all others. [fermat_dist()],
#' [fermat_cross()] and [fermat_pairs()] take this index in place of a fit.
#' Their `estimator` is `"through"`, the cheapest route through a landmark;
#' `"upper"`, the default, the cheapest within one landmark's tree of paths;
#' `"lower"`, from the triangle inequality; or the `"mean"` of the last two.
#'
#' Landmarks pay only for many scattered pairs in high dimension, where
#' `"through"` and `"lower"` with 16 to 64 of them err by a few percent.
#' `"upper"` is closer, but can be slower than the exact query. For near pairs,
#' use [fermat_knn()].
#'
#' @inheritParams fermat
#' @param x Data or a fit.
#' @param n_landmarks How many to choose, at least one for each component.
#' @param method `"random"`, or `"farthest"`, which favours outliers.
#' @param landmarks Rows to use instead.
#' @param k,metric,prep,search,disconnected,neighbors,reduction,dims,batch,data
#'   See [fermat()].
#' @return A list of class `fermat_landmarks`, with the `landmarks` and the
#'   `fit`. It takes 12 bytes for each point and landmark.
#' @references
#' Potamias, M. et al. (2009). Fast shortest path distance estimation in large
#' networks. *CIKM*, 867-876.
#'
#' Tretyakov, K. et al. (2011). Fast fully dynamic landmark-based estimation of
#' shortest path distances in very large graphs. *CIKM*, 1785-1794.
#' @examples
#' fit <- fermat(swiss_roll(1000)$x)
#' index <- fermat_landmarks(fit, 8)
#' fermat_pairs(index, 1, 2:5, estimator = "lower") / fermat_pairs(fit, 1, 2:5)
#' @export
fermat_landmarks <- with_settings(function(x, n_landmarks, ...,
                                           method = "random", landmarks = NULL,
                                           settings, threads = NULL,
                                           progress = NULL) {
  check_dots(...)
  check_choice(method, c("random", "farthest"))
  is_counted <- is.null(landmarks) || !missing(n_landmarks)
  n_landmarks <- if (is_counted) check_whole(n_landmarks)
  run <- run_options(threads, progress)
  fit <- as_draft(x, settings, run)
  rows <- if (!is.null(landmarks)) as_rows(landmarks, fit)
  if (is.null(rows)) check_whole(n_landmarks, max = fit$n_points)
  fit <- finish_fit(fit, run)
  if (is.null(rows)) {
    if (n_landmarks < fit$n_components) {
      abort_fermat("disconnected", "The graph has {fit$n_components} components,
        so {.arg n_landmarks} must be at least that, not {n_landmarks}.")
    }
    # Random points, first one from each component. Given fewer points than
    # landmarks, C++ adds the farthest.
    points <- sample.int(fit$n_points)
    points <- points[order(duplicated(point_components(fit)[points]))]
    points <- points[if (method == "farthest") 1 else seq_len(n_landmarks)]
  } else {
    check_given_landmarks(fit, rows, n_landmarks)
    method <- "given"
    points <- fit$point_of_row[rows]
    n_landmarks <- length(points)
  }
  check_size(
    12 * n_landmarks * fit$n_points, "The landmark index",
    "Use a smaller {.arg n_landmarks}, or query the fit itself."
  )
  trees <- call_core(cpp_landmark_trees(
    graph_store(fit, "graph", n_landmarks), fit$space, fit$graph, fit$alpha,
    points, n_landmarks, run
  ))
  index <- list(
    format = landmarks_format, fit = fit,
    landmarks = rows %||% first_rows(fit)[trees$points], method = method
  )
  structure(seal_landmarks(c(index, trees), run), class = "fermat_landmarks")
})

check_given_landmarks <- function(fit, rows, n_landmarks) {
  if (length(rows) == 0) {
    abort_fermat("argument", "{.arg landmarks} must have at least one row.")
  }
  if (!is.null(n_landmarks) && n_landmarks != length(rows)) {
    abort_fermat("argument", "{.arg n_landmarks} is {n_landmarks}, but
      {.arg landmarks} has {length(rows)} row{?s}.")
  }
  component <- point_components(fit)[fit$point_of_row]
  unreached <- which(!component %in% component[rows])
  if (length(unreached) > 0) {
    abort_fermat("disconnected", "{.arg landmarks} must have a row in each
      component of the graph, but none reaches row {unreached[1]}.")
  }
}

# Gives an index the checksum of its paths and of its fit's own checksum.
seal_landmarks <- function(index, run = run_options(progress = FALSE)) {
  fields <- index[c("landmarks", "points", "parent", "step")]
  of_fit <- utf8ToInt(paste(index$fit$checksum, collapse = ""))
  index$checksum <- call_core(cpp_checksum(c(fields, list(of_fit)), run))
  index
}

open_landmarks <- function(index, arg) {
  open_saved(index, arg, landmarks_format, function(saved, opened) {
    landmarks_fault(saved, run_options(progress = FALSE))
  }, migrate = seal_landmarks, holds = list(fit = open_held_fit))
}

# `NULL`, or what is damaged in an index of any format, whose fit is intact.
landmarks_fault <- function(index, run) {
  fit <- index$fit
  shape <- c(fit$n_points, length(index$points))
  fields <- c("landmarks", "points", "parent", "step")
  first_failure(
    "list of fields" = all(fields %in% names(index)),
    "list of landmarks" = shape[2] >= 1 &&
      are_integers(index$points, shape[2], 1, fit$n_points) &&
      are_integers(index$landmarks, shape[2], 1, fit$n),
    "table of paths" = identical(dim(index$parent), shape) &&
      identical(dim(index$step), shape) &&
      are_integers(index$parent, prod(shape), 0, fit$n_points) &&
      are_doubles(index$step, lengths = TRUE),
    "checksum" = identical(index$checksum, seal_landmarks(index, run)$checksum)
  )
}

#' @export
print.fermat_landmarks <- function(x, ...) {
  lines <- fit_lines(open_landmarks(x, "x")$fit)
  count <- count_of(length(x$landmarks), "landmark")
  title <- paste0("Fermat landmark index: ", count, " (", x$method, ")")
  writeLines(c(title, lines))
  invisible(x)
}
