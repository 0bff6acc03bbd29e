#' Distances between sets or pairs of points
#'
#' `fermat_cross()` gives the distances between two sets of rows or new points,
#' `fermat_pairs()` those of chosen pairs of rows, and `predict()` those from
#' new points to all rows. Small calls share their set-up, which takes a few
#' times the graph's memory, so loops are cheap.
#'
#' A path from a new point takes one step into the sample, in a restricted fit
#' to one of its `k` nearest. Two new points may also step straight to each
#' other, in a restricted fit only within one's `k`-th neighbour's distance. No
#' path passes through a new point.
#'
#' @inheritParams fermat
#' @param fit,object A fit. `fit` may be an index from [fermat_landmarks()].
#' @param from,to Row numbers or names. For `fermat_cross()`, `NULL` is all
#'   rows. Pairs need equally many, or one on either side.
#' @param new_from,new_to,newdata New points: a matrix, table, vector or object
#'   of cells. Columns are matched by name if both sides have names. A vector is
#'   one point, unless the fit has one column. For a fit from a `dist`, they are
#'   base distances to its rows, and only one side can be new.
#' @param root,normalize,intrinsic_dim,estimator See [fermat_dist()].
#' @param batch See [fermat_batches].
#' @return A matrix of `from` by `to`, or for pairs a vector.
#' @examples
#' fit <- fermat(iris[-(1:2), 1:4])
#' fermat_cross(fit, from = 1:2, to = 51:53, root = TRUE)
#' fermat_pairs(fit, 1, 2:4)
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

# One side of a query, from integer rows or else all.
row_side <- function(fit, rows = NULL) {
  if (is.null(rows)) {
    return(list(n = fit$n, labels = fit$labels, rows = fit$point_of_row))
  }
  list(
    n = length(rows), labels = fit$labels[rows], rows = fit$point_of_row[rows]
  )
}

#' @param rows,new The user's arguments for one side.
#' @param arg String: "from" or "to".
#' @return A list of `n`, `labels`, and either the point of each of the `rows`
#'   or new `points`.
#' @noRd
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

#' @param queried A result of `open_queried()`.
#' @param sides A list of two results of `query_side()`.
#' @noRd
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
  if (both_new && fit$metric == "precomputed") {
    abort_fermat("argument", "A fit from a {.cls dist} does not know the steps
      between new points, so {.arg new_from} and {.arg new_to} cannot both be
      given.")
  }
  if (both_new) check_new_pairs(fit, sides)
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
  # Rows stay plain points until a large query needs their ends.
  ends <- lapply(sides, function(side) {
    side$rows %||% first_steps(fit, side, run)
  })
  in_groups <- function(side, query) {
    if (is.list(side)) in_range_groups(side, query) else query(side)
  }
  distances <- in_groups(ends[[1]], function(from) {
    if (!is_new(sides[[2]])) {
      return(cross_ends(queried, from, ends[[2]], units, run))
    }
    t(in_groups(ends[[2]], function(to) {
      cross_ends(queried, to, from, units, run)
    }))
  })
  if (!is_new(sides[[1]]) || !is_new(sides[[2]])) {
    return(distances)
  }
  allow_single_steps(distances, fit, sides, ends, units, run)
}

#' @param from,to Integer points, or the ends of new points.
#' @noRd
cross_ends <- function(queried, from, to, units, run) {
  as_ends <- function(side) if (is.list(side)) side else point_ends(side)
  is_few <- function(side) {
    length(if (is.list(side)) side$count else side) <= few_points
  }
  distances <- if (can_keep_search(queried, run)) {
    if (is_few(from)) {
      few_cross_distances(queried$fit, as_ends(from), to, units, run)
    } else if (is_few(to) && !is.list(from)) {
      t(few_cross_distances(queried$fit, as_ends(to), from, units, run))
    }
  }
  distances %||% answer(queried, units, function(engine) {
    call_core(cpp_cross(engine, as_ends(from), as_ends(to), units, run))
  })
}

# Base distances between two sides of a fit from coordinates.
base_cross <- function(fit, sides, units, run) {
  space <- fit$space
  if (is_new(sides[[1]]) && is_new(sides[[2]])) {
    # The second side stands in for the sample.
    space[names(sides[[2]]$points)] <- sides[[2]]$points
    space$index <- NULL
    sides[[2]]$rows <- seq_len(space$n_points)
    check_new_resolution(space, sides[[1]]$points, "new_from")
  }
  ends <- lapply(sides, function(side) {
    point_ends(side$rows %||% (space$n_points + seq_len(side$n)))
  })
  engine <- list(
    n_points = space$n_points, alpha = 1, graph = NULL, bound = NULL,
    space = with_new_points(space, Find(is_new, sides)$points), is_direct = TRUE
  )
  call_core(cpp_cross(engine, ends[[1]], ends[[2]], units, run))
}

# Let new points step straight to each other, where that is allowed and cheaper.
allow_single_steps <- function(distances, fit, sides, ends, units, run) {
  lengths <- base_cross(fit, sides, distance_units(fit, root = TRUE), run)
  steps <- step_distances(lengths, fit$alpha, units)
  is_better <- steps <= distances
  if (!is.null(fit$k)) {
    reach <- lapply(ends, function(end) {
      unscale(end$length[cumsum(end$count)], -fit$space$log2_scale)
    })
    is_better <- is_better & lengths <= outer(reach[[1]], reach[[2]], pmax)
  }
  check_in_range(steps[is_better & lengths > 0])
  distances[is_better] <- steps[is_better]
  distances
}
