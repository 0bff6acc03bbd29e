# A query takes a fit or a landmark index. It is written once, for an engine,
# and an estimator runs it on stand-ins for the fit's own.

#' Open what a query was given
#'
#' @param object,estimator The user's arguments.
#' @param arg String: the name of `object`.
#' @return A list: the `fit`, and for landmarks the `index` and `estimator`.
#' @noRd
open_queried <- function(object, estimator, arg) {
  check_supplied(object, arg)
  if (!inherits(object, "fermat_landmarks")) {
    fit <- open_fit(object, arg)
    check_no_estimator(estimator)
    return(list(fit = fit))
  }
  index <- open_landmarks(object, arg)
  list(fit = index$fit, index = index, estimator = check_choice(
    estimator %||% "upper", c("upper", "through", "lower", "mean"), "estimator"
  ))
}

#' What `Engine` in C++ answers from
#'
#' @param graph Edges to use in place of the fit's.
#' @param bound `NULL`, or the landmarks' paths and which bound to take.
#' @noRd
path_engine <- function(fit, graph = fit$graph, bound = NULL) {
  list(
    n_points = fit$n_points, alpha = fit$alpha, graph = graph, bound = bound,
    # A graph needs no coordinates, and those of wide data are large.
    space = if (is.null(graph)) fit$space, is_direct = is_direct(fit)
  )
}

check_no_estimator <- function(estimator) {
  if (!is.null(estimator)) {
    abort_fermat("argument", "{.arg estimator} is only for an index from
      {.fn fermat_landmarks}.")
  }
}

#' @param queried A result of `open_queried()`.
#' @param units A result of `distance_units()`.
#' @param query Function of a `path_engine()` that gives distances in `units`.
#' @noRd
answer <- function(queried, units, query) {
  fit <- queried$fit
  index <- queried$index
  if (is.null(index)) {
    return(query(path_engine(fit)))
  }
  bound <- function(lower) {
    paths <- c(index[c("points", "parent", "step")], lower = lower)
    query(path_engine(fit, bound = paths))
  }
  switch(queried$estimator,
    through = bound(lower = FALSE),
    lower = bound(lower = TRUE),
    upper = best_of_trees(index, query),
    mean = mean_of_bounds(
      best_of_trees(index, query), bound(lower = TRUE),
      if (units$root && fit$alpha < Inf) fit$alpha else 1
    )
  )
}

# The way through the lowest common ancestor is the only path within a tree, so
# the path engine finds it. It adds steps up, where the usual difference of
# depths would cancel to 0 at a large alpha.
best_of_trees <- function(index, query) {
  best <- NULL
  for (l in seq_along(index$points)) {
    child <- which(index$parent[, l] > 0)
    tree <- list(
      from = child, to = index$parent[child, l], length = index$step[child, l]
    )
    within <- query(path_engine(index$fit, tree))
    if (is.null(best)) best <- within else best[] <- pmin.int(best, within)
  }
  best
}

#' The mean of two bounds, taken before their root
#'
#' @param upper,lower Numeric: bounds to the power `1 / degree`.
#' @param degree Number.
#' @noRd
mean_of_bounds <- function(upper, lower, degree) {
  differ <- which(lower < upper & upper < Inf)
  ratio <- lower[differ] / upper[differ]
  upper[differ] <- upper[differ] * ((1 + ratio^degree) / 2)^(1 / degree)
  upper
}
