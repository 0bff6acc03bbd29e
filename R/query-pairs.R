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
    ends <- lapply(list(pmin, pmax), function(f) point_ends(do.call(f, ends)))
    few_pair_distances(fit, ends[[1]], ends[[2]], units, run)
  } else {
    # Each different source costs a search, and the distance is symmetric.
    sources <- lengths(lapply(ends, unique))
    ends <- ends[order(sources)]
    answer(queried, units, function(engine) {
      call_core(
        cpp_pairs(engine, ends[[1]], ends[[2]], min(sources), units, run)
      )
    })
  }
  attr(distances, "intrinsic_dim") <- units$intrinsic_dim
  distances
}
