#' Distances between sets or pairs of points
#'
#' `fermat_cross()` measures between two sets of rows or new points,
#' `fermat_pairs()` chosen pairs of rows, and `predict()` from new points to all
#' rows. Small calls share their set-up, so loops are cheap.
#'
#' No path passes through a new point. It steps into the sample, or straight to
#' another new point; in a restricted fit, only as far as its `k`-th neighbour.
#'
#' @inheritParams fermat
#' @param fit,object A fit. `fit` may be an index from [fermat_landmarks()].
#' @param from,to Row numbers or names. For `fermat_cross()`, `NULL` is all
#'   rows. Pairs need equally many, or one on either side.
#' @param new_from,new_to,newdata New points, whose columns are matched by any
#'   names. A vector is one point, unless the fit has one column. For a fit from
#'   a `dist`, base distances to its rows, on one side only.
#' @param root,normalize,intrinsic_dim,estimator See [fermat_dist()].
#' @param batch See [fermat_batches].
#' @return A matrix of `from` by `to`, or for pairs a vector.
#' @examples
#' fit <- fermat(iris[-(1:2), 1:4])
#' fermat_cross(fit, from = 1:2, to = 51:53, root = TRUE)
#' predict(fit, iris[1:2, ])[, 1:5]
#' @export
fermat_cross <- function(fit, from = NULL, to = NULL, ..., new_from = NULL,
                         new_to = NULL, root = FALSE, normalize = FALSE,
                         intrinsic_dim = NULL, estimator = NULL, threads = NULL,
                         progress = NULL) {
  check_dots(...)
  run <- run_options(threads, progress)
  queried <- open_queried(fit, estimator, "fit")
  sides <- list(
    query_side(queried$fit, from, new_from, "from", run),
    query_side(queried$fit, to, new_to, "to", run)
  )
  units <- distance_units(queried$fit, root, normalize, intrinsic_dim, run)
  cross_sides(queried, sides, units, run)
}

#' @rdname fermat_cross
#' @export
predict.fermat <- function(object, newdata = NULL, ..., batch = NULL,
                           root = FALSE, normalize = FALSE,
                           intrinsic_dim = NULL, threads = NULL,
                           progress = NULL) {
  check_dots(...)
  newdata <- with_batch(newdata, batch)
  run <- run_options(threads, progress)
  fit <- open_fit(object)
  rows <- row_side(fit)
  new <- if (is.null(newdata)) rows else as_new_points(fit, newdata, run)
  units <- distance_units(fit, root, normalize, intrinsic_dim, run)
  cross_sides(list(fit = fit), list(new, rows), units, run)
}

#' @rdname fermat_cross
#' @export
fermat_pairs <- function(fit, from, to, ..., root = FALSE, normalize = FALSE,
                         intrinsic_dim = NULL, estimator = NULL, threads = NULL,
                         progress = NULL) {
  check_dots(...)
  run <- run_options(threads, progress)
  queried <- open_queried(fit, estimator, "fit")
  fit <- queried$fit
  ends <- list(as_rows(from, fit), as_rows(to, fit))
  n <- lengths(ends)
  if (n[1] != n[2] && !any(n == 1)) {
    abort_fermat("argument", "{.arg from} and {.arg to} must have the same
      length, or length 1, not {n[1]} and {n[2]}.")
  }
  ends <- lapply(ends, function(rows) {
    rep_len(fit$point_of_row[rows], if (n[1] == 1) n[2] else n[1])
  })
  units <- distance_units(fit, root, normalize, intrinsic_dim, run)
  distances <- if (max(n) <= few_pairs && can_keep_search(queried, run)) {
    lower <- as_ends(do.call(pmin, ends))
    few_pair_distances(fit, lower, as_ends(do.call(pmax, ends)), units, run)
  } else {
    # Each different source costs a search, and the distance is symmetric.
    sources <- lengths(lapply(ends, unique))
    ends <- ends[order(sources)]
    answer(queried, units, function(engine) {
      cpp_pairs(engine, ends[[1]], ends[[2]], min(sources), units, run)
    })
  }
  attr(distances, "intrinsic_dim") <- units$intrinsic_dim
  distances
}

# One side of a query is a list of `n`, `labels`, and either the point of each
# of its `rows` or new `points`. This one has the given rows, or else all.
row_side <- function(fit, rows = NULL) {
  pick <- function(x) if (is.null(rows)) x else x[rows]
  points <- pick(fit$point_of_row)
  list(n = length(points), labels = pick(fit$labels), rows = points)
}

# The side `arg`, "from" or "to", from the user's `rows` or `new` points.
query_side <- function(fit, rows, new, arg, run) {
  new_arg <- paste0("new_", arg)
  if (is.null(new)) {
    return(row_side(fit, if (!is.null(rows)) as_rows(rows, fit, arg)))
  }
  if (!is.null(rows)) {
    abort_fermat("argument", "Give {.arg {arg}} or {.arg {new_arg}}, not both.")
  }
  as_new_points(fit, new, run, new_arg)
}

is_new <- function(side) is.null(side$rows)

# The matrix of distances between a list of two sides.
cross_sides <- function(queried, sides, units, run) {
  fit <- queried$fit
  n <- c(sides[[1]]$n, sides[[2]]$n)
  check_size(
    8 * prod(n),
    paste("A matrix of", format_count(n[1]), "by", format_count(n[2])),
    "Ask for fewer rows, or use {.fn fermat_pairs}, {.fn fermat_knn} or
     {.fn fermat_apply}."
  )
  both_new <- is_new(sides[[1]]) && is_new(sides[[2]])
  if (both_new) {
    if (fit$metric == "precomputed") {
      abort_fermat("argument", "A fit from a {.cls dist} does not know the steps
        between new points, so {.arg new_from} and {.arg new_to} cannot both be
        given.")
    }
    base_metrics[[fit$metric]]$check_pairs(
      named_points(sides[[1]]$points, sides[[1]]$labels, "new_from"),
      named_points(sides[[2]]$points, sides[[2]]$labels, "new_to")
    )
  }
  distances <- if (any(n == 0)) {
    matrix(0, n[1], n[2])
  } else if (is_direct(fit) && (both_new || is.null(queried$index))) {
    base_cross(fit, sides, units, run)
  } else {
    path_cross(queried, sides, units, run)
  }
  labels <- list(sides[[1]]$labels, sides[[2]]$labels)
  if (any(lengths(labels) > 0)) dimnames(distances) <- labels
  if (!is.null(units$intrinsic_dim)) {
    attr(distances, "intrinsic_dim") <- units$intrinsic_dim
  }
  distances
}

path_cross <- function(queried, sides, units, run) {
  fit <- queried$fit
  # 1. Find the paths through the sample. Rows stay plain points until a large
  # query needs their ends.
  ends <- lapply(sides, function(side) {
    side$rows %||% first_steps(fit, side, run)
  })
  distances <- in_range_groups(ends[[1]], function(from) {
    if (!is_new(sides[[2]])) {
      return(cross_ends(queried, from, ends[[2]], units, run))
    }
    t(in_range_groups(ends[[2]], function(to) {
      cross_ends(queried, to, from, units, run)
    }))
  })
  if (!is_new(sides[[1]]) || !is_new(sides[[2]])) {
    return(distances)
  }
  # 2. Let two new points step straight to each other where that is cheaper, in
  # a restricted fit only within the reach of either's `k`-th neighbour.
  lengths <- base_cross(fit, sides, distance_units(fit, root = TRUE), run)
  steps <- lengths * 2^(units$log2_factor / fit$alpha)
  if (!units$root && fit$alpha < Inf) steps <- steps^fit$alpha
  is_better <- steps <= distances
  if (!is.null(fit$k)) {
    reach <- lapply(ends, function(end) {
      unscale(end$length[cumsum(end$count)], -fit$space$log2_scale)
    })
    is_better <- is_better & lengths <= outer(reach[[1]], reach[[2]], pmax)
  }
  taken <- steps[is_better & lengths > 0]
  if (any(taken == Inf)) abort_range("overflow")
  if (any(taken < .Machine$double.xmin)) abort_range("underflow")
  distances[is_better] <- steps[is_better]
  distances
}

# Base distances between two sides of a fit from coordinates.
base_cross <- function(fit, sides, units, run) {
  space <- fit$space
  if (is_new(sides[[1]]) && is_new(sides[[2]])) {
    # The second side stands in for the sample.
    space[names(sides[[2]]$points)] <- sides[[2]]$points
    space$index <- NULL
    sides[[2]]$rows <- seq_len(space$n_points)
    if (has_coordinates(space)) {
      check_new_resolution(space, sides[[1]]$points, "new_from")
    }
  }
  ends <- lapply(sides, function(side) {
    as_ends(side$rows %||% (space$n_points + seq_len(side$n)))
  })
  engine <- list(
    n_points = space$n_points, alpha = 1, graph = NULL, bound = NULL,
    space = with_new_points(space, Find(is_new, sides)$points), is_direct = TRUE
  )
  call_core(cpp_cross(engine, ends[[1]], ends[[2]], units, run))
}
