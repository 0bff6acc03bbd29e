# Format 1 differs only in the format of its fit.
landmarks_format <- 2L

#' Bound distances by the paths from a few landmarks
#'
#' Stores the optimal paths from some rows to all others. [fermat_dist()],
#' [fermat_cross()] and [fermat_pairs()] take this index in place of a fit.
#'
#' Their `estimator` is `"through"`, the cheapest route through a landmark;
#' `"upper"`, the default, the cheapest within one landmark's tree of paths;
#' `"lower"`, from the triangle inequality; or the `"mean"` of the last two.
#' On every pair, lower <= exact <= upper <= through.
#'
#' Landmarks seldom pay. They do for many scattered pairs in high dimension,
#' where `"through"` and `"lower"` with 16 to 64 landmarks err by a few percent.
#' `"upper"` is closer, but can be slower than the exact query. All can be far
#' off on near pairs, for which [fermat_knn()] is exact.
#'
#' @inheritParams fermat
#' @param x Data or a fit.
#' @param n_landmarks How many to choose.
#' @param method `"random"`, or `"farthest"`, which favours outliers. Both put a
#'   landmark in each component of the graph.
#' @param landmarks Rows to use instead.
#' @param k,metric,prep,search,disconnected,neighbors,reduction,dims,batch,data
#'   See [fermat()].
#' @return A list of class `fermat_landmarks`, with the `landmarks` and the
#'   `fit`. It takes 12 bytes for each point and landmark.
#' @references
#' Potamias, M., Bonchi, F., Castillo, C. and Gionis, A. (2009). Fast shortest
#' path distance estimation in large networks. *CIKM*, 867-876.
#'
#' Tretyakov, K., Armas-Cervantes, A., Garcia-Banuelos, L., Vilo, J. and Dumas,
#' M. (2011). Fast fully dynamic landmark-based estimation of shortest path
#' distances in very large graphs. *CIKM*, 1785-1794.
#' @examples
#' set.seed(1)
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
  if (is.null(landmarks)) {
    check_whole(n_landmarks, max = fit$n_points)
  } else {
    as_rows(landmarks, fit)
  }
  fit <- finish_fit(fit, run)
  if (is.null(landmarks)) {
    points <- draw_landmarks(fit, n_landmarks)
    if (method == "farthest") points <- points[1]
  } else {
    method <- "given"
    rows <- given_landmarks(fit, landmarks, n_landmarks)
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
  if (method != "given") rows <- first_rows(fit)[trees$points]
  index <- c(
    list(format = landmarks_format, fit = fit),
    list(landmarks = rows, method = method), trees
  )
  index$checksum <- landmarks_checksum(index, run)
  structure(index, class = "fermat_landmarks")
})

# Random points, which start with one from each component.
draw_landmarks <- function(fit, n_landmarks) {
  if (n_landmarks < fit$n_components) {
    abort_fermat("disconnected", "The graph has {fit$n_components} components,
      so {.arg n_landmarks} must be at least that, not {n_landmarks}.")
  }
  points <- sample.int(fit$n_points)
  points <- points[order(duplicated(point_components(fit)[points]))]
  points[seq_len(n_landmarks)]
}

given_landmarks <- function(fit, landmarks, n_landmarks) {
  rows <- as_rows(landmarks, fit)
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
  rows
}

landmarks_checksum <- function(index, run) {
  fields <- index[c("landmarks", "points", "parent", "step")]
  of_fit <- utf8ToInt(paste(index$fit$checksum, collapse = ""))
  call_core(cpp_checksum(c(fields, list(of_fit)), run))
}

open_landmarks <- function(index, arg) {
  run <- function() run_options(progress = FALSE)
  open_saved(
    index, arg, landmarks_format,
    fault = function(saved, opened) landmarks_fault(saved, run()),
    migrate = function(index) {
      index$checksum <- landmarks_checksum(index, run())
      index
    },
    holds = list(fit = open_held_fit)
  )
}

#' @param index An index of any format, whose fit is intact.
#' @noRd
landmarks_fault <- function(index, run) {
  fit <- index$fit
  shape <- c(fit$n_points, length(index$points))
  first_failure(
    "list of fields" = all(
      c("landmarks", "points", "parent", "step") %in% names(index)
    ),
    "list of landmarks" = shape[2] >= 1 &&
      are_integers(index$points, shape[2], 1, fit$n_points) &&
      are_integers(index$landmarks, shape[2], 1, fit$n),
    "table of paths" = identical(dim(index$parent), shape) &&
      identical(dim(index$step), shape) &&
      are_integers(index$parent, prod(shape), 0, fit$n_points) &&
      are_doubles(index$step, lengths = TRUE),
    "checksum" = identical(index$checksum, landmarks_checksum(index, run))
  )
}

#' @export
print.fermat_landmarks <- function(x, ...) {
  index <- open_landmarks(x, "x")
  writeLines(c(
    paste0(
      "Fermat landmark index: ", count_of(length(x$landmarks), "landmark"),
      " (", x$method, ")"
    ),
    fit_lines(index$fit)
  ))
  invisible(x)
}
