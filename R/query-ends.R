# Ends are one side of a query, as as_ends() in C++ reads it: for each point,
# the `count` of its ways into the sample, and their points `to` and `length`.
# Points of the sample may stand for their ends as a plain integer vector.

as_ends <- function(x) {
  if (is.list(x)) {
    return(x)
  }
  list(count = rep(1L, length(x)), to = x, length = numeric(length(x)))
}

count_ends <- function(x) length(if (is.list(x)) x$count else x)

select_ends <- function(ends, which) {
  count <- ends$count[which]
  entries <- sequence(count, from = cumsum(c(1L, ends$count))[which])
  list(count = count, to = ends$to[entries], length = ends$length[entries])
}

# The steps by which paths from a result of `as_new_points()` enter the sample.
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

# The steps from new points to their `k` nearest in the base distance.
nearest_ends <- function(fit, new, k, run, with_ties = TRUE) {
  ends <- if (new$n <= few_points && is.null(fit$space$index)) {
    call_core(cpp_kept_neighbors(
      store_for(fit, "tree", fit$space), with_new_points(fit$space, new$points),
      k, with_ties, run
    ))
  }
  ends %||% base_lists(fit$space, new$points, k, run, with_ties)
}

# Runs `query` on all ends at once, or on halves if no one scale serves them
# all: a near twin and a far point can each have costs that fit in a double when
# the two together do not. So a point's answer never depends on its batch.
# `query` gives a matrix with a row for each end, or a list of such matrices.
in_range_groups <- function(ends, query) {
  n <- count_ends(ends)
  if (!is.list(ends) || n < 2 || !any(ends$length > 0)) {
    return(query(ends))
  }
  tryCatch(query(ends), fermat_error_range = function(error) {
    end <- rep(seq_len(n), ends$count)
    by_reach <- unique(end[order(ends$length, decreasing = TRUE)])
    is_far <- seq_len(n) <= n / 2
    far <- in_range_groups(select_ends(ends, by_reach[is_far]), query)
    near <- in_range_groups(select_ends(ends, by_reach[!is_far]), query)
    join <- function(a, b) rbind(a, b)[order(by_reach), , drop = FALSE]
    if (is.list(far)) Map(join, far, near) else join(far, near)
  })
}

# The matrix of distances between ends. If the points on one side are few, and
# the other side is few too or of the sample, it reuses the fit's kept search.
cross_ends <- function(queried, from, to, units, run) {
  fit <- queried$fit
  n <- c(count_ends(from), count_ends(to))
  is_few <- n <= few_points & can_keep_search(queried, run)
  rows_from <- function(ends, points) {
    call_core(cpp_few_rows(
      graph_store(fit, "search", 1, run$kernel), fit$n_points, fit$graph,
      fit$alpha, as_ends(ends), points, units, run
    ))
  }
  if (all(is_few)) {
    from <- select_ends(as_ends(from), rep(seq_len(n[1]), n[2]))
    to <- select_ends(as_ends(to), rep(seq_len(n[2]), each = n[1]))
    matrix(few_pair_distances(fit, from, to, units, run), n[1])
  } else if (is_few[1] && !is.list(to)) {
    rows_from(from, to)
  } else if (is_few[2] && !is.list(from)) {
    t(rows_from(to, from))
  } else {
    answer(queried, units, function(engine) {
      cpp_cross(engine, as_ends(from), as_ends(to), units, run)
    })
  }
}

# Whether a small query may use the search that is kept with its fit.
can_keep_search <- function(queried, run) {
  is.null(queried$index) && !is.null(queried$fit$graph) && run$route == 0
}

# Up to this many pairs are searched one by one.
few_pairs <- 256L

# The distance from each of some ends to its partner among equally many.
few_pair_distances <- function(fit, from, to, units, run) {
  call_core(cpp_few_pairs(
    graph_store(fit, "search", 1, run$kernel), fit$n_points, fit$graph,
    fit$alpha, from, to, units, run
  ))
}
