# Ends are one side of a query, as as_ends() in C++ reads it: for each point,
# the `count` of its ways into the sample, and their points `to` and `length`.

#' The ends of some points of the sample
#'
#' @param points Integer.
#' @noRd
point_ends <- function(points) {
  n <- length(points)
  list(count = rep(1L, n), to = points, length = numeric(n))
}

#' The steps by which paths from new points enter the sample
#'
#' @param new A result of `as_new_points()`.
#' @noRd
first_steps <- function(fit, new, run) {
  if (!is.null(fit$k) || is_direct(fit)) {
    return(nearest_ends(fit, new, fit$k %||% fit$n_points, run))
  }
  space <- with_new_points(fit$space, new$points)
  steps <- if (new$n <= few_points) {
    # A finder has scratch space for each thread.
    store <- graph_store(fit, "finder", new$n, run$kernel)
    call_core(cpp_kept_first_steps(
      store, space, fit$graph, fit$alpha, replace(run, "threads", 1L)
    ))
  }
  steps %||% call_core(cpp_first_steps(space, fit$graph, fit$alpha, run))
}

#' The steps from new points to their `k` nearest in the base distance
#'
#' @param with_ties Flag: also list what ties with the `k`-th.
#' @noRd
nearest_ends <- function(fit, new, k, run, with_ties = TRUE) {
  ends <- if (new$n <= few_points && is.null(fit$space$index)) {
    call_core(cpp_kept_neighbors(
      store_for(fit, "tree", fit$space), with_new_points(fit$space, new$points),
      k, with_ties, run
    ))
  }
  ends %||% base_lists(fit$space, new$points, k, run, with_ties)
}

#' @param ends Ends.
#' @param which Integer: those to keep, in order.
#' @noRd
select_ends <- function(ends, which) {
  starts <- cumsum(c(1L, ends$count))[which]
  entries <- sequence(ends$count[which], from = starts)
  list(
    count = ends$count[which], to = ends$to[entries],
    length = ends$length[entries]
  )
}

#' Answer for all ends at once, or in groups if no one scale serves them all
#'
#' A near twin and a far point can each have costs that fit in a double when the
#' two together do not. So a point's answer never depends on its batch.
#'
#' @param ends Ends.
#' @param query Function of ends, which gives a matrix with a row for each, or a
#'   list of such matrices.
#' @noRd
in_range_groups <- function(ends, query) {
  n <- length(ends$count)
  if (n < 2 || !any(ends$length > 0)) {
    return(query(ends))
  }
  tryCatch(query(ends), fermat_error_range = function(error) {
    end <- rep(seq_len(n), ends$count)
    by_reach <- unique(end[order(ends$length, decreasing = TRUE)])
    halves <- lapply(split(by_reach, seq_len(n) > n / 2), function(which) {
      in_range_groups(select_ends(ends, which), query)
    })
    join <- function(a, b) rbind(a, b)[order(by_reach), , drop = FALSE]
    if (is.list(halves[[1]])) {
      Map(join, halves[[1]], halves[[2]])
    } else {
      join(halves[[1]], halves[[2]])
    }
  })
}
