#' Visit the distance matrix in blocks of rows
#'
#' Calls a function on each block of rows of the distance matrix, which so never
#' has to fit in memory. The blocks run wherever [future::plan()] says, or in
#' this process without the future package.
#'
#' Each worker needs fermat installed, and gets the fit once, with the globals
#' that `FUN` uses; any limit on their size must have room for the fit. Random
#' numbers follow `set.seed()` and `block_size`, not the plan.
#'
#' If `FUN` fails or a worker is lost, the error has the `rows`. Older versions
#' of future replace a lost worker only if you set the plan to `"sequential"`
#' and back.
#'
#' @param fit A fit from [fermat()].
#' @param FUN A function of the distances from some rows to all rows, and of the
#'   numbers of those rows.
#' @param ... More arguments for `FUN`.
#' @param block_size A number of rows, best a multiple of 16, or `NULL`.
#' @param root,normalize,intrinsic_dim See [fermat_dist()].
#' @param threads,progress See [fermat-package]. `threads` are each worker's,
#'   and `NULL` shares this machine's among them.
#' @return A list of the values of `FUN`, in the order of the rows.
#' @examples
#' fit <- fermat(iris[1:4])
#' row_means <- function(block, rows) rowMeans(block)
#' which.min(unlist(fermat_apply(fit, row_means, root = TRUE)))
#' @export
fermat_apply <- function(fit, FUN, ..., # nolint: object_name_linter.
                         block_size = NULL, root = FALSE, normalize = FALSE,
                         intrinsic_dim = NULL, threads = NULL,
                         progress = NULL) {
  run <- run_options(threads, progress)
  fit <- open_fit(fit)
  check_supplied(FUN)
  is_name <- rlang::is_string(FUN) && nzchar(FUN)
  fun <- if (is_name) get0(FUN, caller_env(), "function") else FUN
  if (!is.function(fun)) abort_argument(FUN, "a function", "FUN", environment())
  blocks <- row_blocks(fit$n, block_size)
  job <- list(
    fit = fit, fun = fun, args = list(...),
    units = distance_units(fit, root, normalize, intrinsic_dim, run),
    blocks = blocks, seeds = sample.int(.Machine$integer.max, length(blocks))
  )
  if (!has_parallel_plan()) {
    return(apply_blocks(job, run, environment()))
  }
  # A scheduler reports infinitely many workers.
  workers <- future::nbrOfWorkers()
  workers <- min(if (is.finite(workers)) workers else 100, length(blocks))
  job$threads <- threads %||% max(1L, run$threads %/% workers)
  # These decide how paths are added up, and so the last digits.
  job$engine <- run[c("kernel", "route", "max_working_bytes")]
  apply_on_workers(job, workers, run)
}

has_parallel_plan <- function() {
  requireNamespace("future", quietly = TRUE) &&
    !inherits(future::plan(), "sequential")
}

row_blocks <- function(n, block_size) {
  if (is.null(block_size)) {
    block_size <- 16 * ceiling(min(2^23 / n, n / 16) / 16)
    block_size <- max(1, min(block_size, floor(max_bytes() / 8 / n)))
  }
  block_size <- min(check_whole(block_size), n)
  check_size(8 * block_size * n, "A block", "Use a smaller {.arg block_size}.")
  unname(split(seq_len(n), (seq_len(n) - 1L) %/% block_size))
}

#' Run all blocks of a job in this process
#'
#' @param job A list, made by `fermat_apply()`.
#' @param call Environment: a frame within the user's call.
#' @noRd
apply_blocks <- function(job, run, call) {
  FUN <- job$fun # nolint: object_name_linter, object_usage_linter.
  labels <- job$fit$labels
  values <- vector("list", length(job$blocks))
  use_block <- function(block, b) {
    rows <- job$blocks[[b]]
    if (!is.null(labels)) dimnames(block) <- list(labels[rows], labels)
    attr(block, "intrinsic_dim") <- job$units$intrinsic_dim
    call_fun <- function(...) FUN(block, rows, ...)
    values[b] <<- list(withCallingHandlers(
      withr::with_seed(
        job$seeds[b], do.call(call_fun, job$args, quote = TRUE),
        "Mersenne-Twister", "Inversion", "Rejection"
      ),
      error = function(e) abort_block("`FUN` failed on", rows, e, call)
    ))
    run$report("Applying to blocks", b, length(values))
  }
  points <- lapply(job$blocks, function(rows) job$fit$point_of_row[rows])
  searching <- run
  searching$report <- function(...) NULL
  call_core(cpp_row_blocks(
    path_engine(job$fit), job$fit$point_of_row, points, use_block, job$units,
    searching
  ))
  values
}

abort_block <- function(what, rows, cause, call) {
  abort_fermat(
    "apply", "{what} rows {min(rows)} to {max(rows)}.",
    rows = rows, parent = cause, call = call
  )
}
