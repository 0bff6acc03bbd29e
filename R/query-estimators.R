# A query takes a fit or a landmark index. It is written once, for an engine,
# and an estimator runs it on stand-ins for the fit's own.

# What a query was given: the `fit`, and for landmarks `index` and `estimator`.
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

check_no_estimator <- function(estimator) {
  if (!is.null(estimator)) {
    abort_fermat("argument", "{.arg estimator} is only for an index from
      {.fn fermat_landmarks}.")
  }
}

# What `Engine` in C++ answers from: a `graph`, or the landmarks' paths with the
# `bound` to take from them.
path_engine <- function(fit, graph = fit$graph, bound = NULL) {
  list(
    n_points = fit$n_points, alpha = fit$alpha, graph = graph, bound = bound,
    # A graph needs no coordinates, and those of wide data are large.
    space = if (is.null(graph)) fit$space, is_direct = is_direct(fit)
  )
}

# Runs `query`, a call into C++ on an engine that gives distances in `units`,
# on the fit or through the estimator of `queried`.
answer <- function(queried, units, query) {
  fit <- queried$fit
  index <- queried$index
  ask <- function(...) call_core(query(path_engine(fit, ...)))
  if (is.null(index)) {
    return(ask())
  }
  bound <- function(lower) {
    ask(bound = c(index[c("points", "parent", "step")], lower = lower))
  }
  if (queried$estimator %in% c("through", "lower")) {
    return(bound(lower = queried$estimator == "lower"))
  }
  # The way through the lowest common ancestor is the only path within a tree,
  # so the engine finds it. It adds steps up, where the usual difference of
  # depths would cancel to 0 at a large alpha.
  upper <- NULL
  for (l in seq_along(index$points)) {
    child <- which(index$parent[, l] > 0)
    within <- ask(graph = list(
      from = child, to = index$parent[child, l], length = index$step[child, l]
    ))
    if (is.null(upper)) upper <- within else upper[] <- pmin.int(upper, within)
  }
  if (queried$estimator == "upper") {
    return(upper)
  }
  # The mean is that of the bounds before their root.
  lower <- bound(lower = TRUE)
  degree <- if (units$root && fit$alpha < Inf) fit$alpha else 1
  differ <- which(lower < upper & upper < Inf)
  ratio <- lower[differ] / upper[differ]
  upper[differ] <- upper[differ] * ((1 + ratio^degree) / 2)^(1 / degree)
  upper
}
