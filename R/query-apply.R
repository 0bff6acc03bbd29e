#' Visit the distance matrix in blocks of rows
#'
#' Calls a function on each block, so the matrix never has to fit in memory.
#' Blocks run wherever [future::plan()] says, or in this process without future.
#'
#' Each worker needs fermat installed, and gets the fit and `FUN`'s globals
#' once. Random numbers follow `set.seed()` and `block_size`, not the plan. If
#' `FUN` fails or a worker is lost, the error has the `rows`. Older versions of
#' future replace a lost worker only after a `"sequential"` plan.
#'
#' @param fit A fit from [fermat()].
#' @param FUN A function of a block of distances and its row numbers.
#' @param ... More arguments for `FUN`.
#' @param block_size A number of rows, best a multiple of 16, or `NULL`.
#' @param root,normalize,intrinsic_dim See [fermat_dist()].
#' @param threads,progress See [fermat-package]. `threads` are each worker's,
#'   and `NULL` shares this machine's among them.
#' @return A list of the values of `FUN`, in the order of the rows.
#' @examples
#' row_means <- function(block, rows) rowMeans(block)
#' which.min(unlist(fermat_apply(fermat(iris[1:4]), row_means, root = TRUE)))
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
  if (!is.function(fun)) abort_argument(FUN, "a function", "FUN")
  n <- fit$n
  if (is.null(block_size)) {
    block_size <- 16 * ceiling(min(2^23 / n, n / 16) / 16)
    block_size <- max(1, min(block_size, floor(max_bytes() / 8 / n)))
  }
  block_size <- min(check_whole(block_size), n)
  check_size(8 * block_size * n, "A block", "Use a smaller {.arg block_size}.")
  blocks <- unname(split(seq_len(n), (seq_len(n) - 1L) %/% block_size))
  job <- list(
    fit = fit, fun = fun, args = list(...),
    units = distance_units(fit, root, normalize, intrinsic_dim, run),
    blocks = blocks, seeds = sample.int(.Machine$integer.max, length(blocks))
  )
  has_future <- requireNamespace("future", quietly = TRUE)
  if (!has_future || inherits(future::plan(), "sequential")) {
    return(apply_blocks(job, run))
  }
  apply_on_workers(job, threads, run)
}

# Runs all blocks of a job in this process.
apply_blocks <- function(job, run) {
  call <- environment()
  FUN <- job$fun # nolint: object_name_linter, object_usage_linter.
  fit <- job$fit
  values <- vector("list", length(job$blocks))
  use_block <- function(block, b) {
    rows <- job$blocks[[b]]
    labels <- fit$labels
    if (!is.null(labels)) dimnames(block) <- list(labels[rows], labels)
    attr(block, "intrinsic_dim") <- job$units$intrinsic_dim
    call_fun <- function(...) FUN(block, rows, ...)
    values[b] <<- list(withCallingHandlers(
      with_fixed_seed(do.call(call_fun, job$args, quote = TRUE), job$seeds[b]),
      error = function(e) abort_block("`FUN` failed on", rows, e, call)
    ))
    run$report("Applying to blocks", b, length(values))
  }
  points <- lapply(job$blocks, function(rows) fit$point_of_row[rows])
  searching <- run
  searching$report <- function(...) NULL
  call_core(cpp_row_blocks(
    path_engine(fit), fit$point_of_row, points, use_block, job$units, searching
  ))
  values
}

abort_block <- function(what, rows, cause, call) {
  abort_fermat(
    "apply", "{what} rows {min(rows)} to {max(rows)}.",
    rows = rows, parent = cause, call = call
  )
}

# Shares the blocks of a job among the workers of the current plan.
apply_on_workers <- function(job, threads, run) {
  # A scheduler reports infinitely many workers.
  workers <- future::nbrOfWorkers()
  workers <- min(if (is.finite(workers)) workers else 100, length(job$blocks))
  job$threads <- threads %||% max(1L, run$threads %/% workers)
  # These decide how paths are added up, and so the last digits.
  job$engine <- run[c("kernel", "route", "max_working_bytes")]
  # The fit has to travel, however large it is. From version 1.40 of future a
  # plan has no limit unless the user gave it one, and that limit then holds.
  withr::local_options(future.globals.maxSize = Inf)
  call <- environment()
  needs <- job_needs(job)
  shares <- parallel::splitIndices(length(job$blocks), workers)
  on_worker <- function(share, failure, expr) {
    withCallingHandlers(
      expr,
      fermat_error = function(e) {
        e$call <- rlang::frame_call(outermost_frame(call))
        stop(e)
      },
      FutureError = function(e) {
        abort_block(failure, unlist(job$blocks[share]), e, call)
      }
    )
  }
  futures <- lapply(shares, function(share) {
    job[c("blocks", "seeds")] <- list(job$blocks[share], job$seeds[share])
    work <- list(.fermat_work = apply_share, .fermat_job = job)
    on_worker(share, "Could not send out the work for", future::future(
      quote(.fermat_work(.fermat_job)),
      substitute = FALSE, envir = globalenv(), seed = NULL,
      globals = c(work, needs$globals), packages = needs$packages
    ))
  })
  do.call(c, lapply(seq_along(shares), function(i) {
    run$report("Waiting for workers", i - 1, workers)
    on_worker(shares[[i]], "Lost the worker for", future::value(futures[[i]]))
  }))
}

# What a worker runs on its share of the blocks.
apply_share <- function(job) {
  run <- run_options(job$threads, FALSE)
  run[names(job$engine)] <- job$engine
  apply_blocks(job, run)
}

# The variables and attached packages that a job's functions need on a worker.
job_needs <- function(job) {
  # future looks into a function, but not into a list that holds one.
  as_function <- function(code) {
    if (is.function(code)) code else as.function(c(code), environment(code))
  }
  held <- rapply(job$args, as_function, c("function", "formula"))
  functions <- c(job$fun, held)
  names(functions) <- paste0(".fermat_", seq_along(functions))
  found <- future::getGlobalsAndPackages(
    as.call(lapply(c("list", names(functions)), as.name)),
    list2env(functions, parent = baseenv())
  )
  # A function brings its own enclosure, so only the search path is missing.
  is_global <- function(name) exists(name, globalenv())
  names <- Filter(is_global, unique(names(found$globals)))
  globals <- mget(as.character(names), globalenv(), inherits = TRUE)
  list(globals = globals, packages = found$packages)
}
