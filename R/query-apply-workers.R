#' Share the blocks of a job among the workers of the current plan
#'
#' @param job A list, made by `fermat_apply()`.
#' @param workers A whole number, at most that of the blocks.
#' @return A list with the value for each block.
#' @noRd
apply_on_workers <- function(job, workers, run) {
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
    on_worker(share, "Could not send out the work for", future::future(
      quote(.fermat_work(.fermat_job)),
      substitute = FALSE, envir = globalenv(), seed = NULL,
      globals = c(
        list(.fermat_work = apply_share, .fermat_job = job), needs$globals
      ),
      packages = needs$packages
    ))
  })
  values <- lapply(seq_along(shares), function(i) {
    run$report("Waiting for workers", i - 1, workers)
    on_worker(shares[[i]], "Lost the worker for", future::value(futures[[i]]))
  })
  do.call(c, values)
}

#' What a worker runs
#'
#' @param job A list, made by `fermat_apply()`, with the worker's blocks.
#' @noRd
apply_share <- function(job) {
  run <- run_options(job$threads, FALSE)
  run[names(job$engine)] <- job$engine
  apply_blocks(job, run, environment())
}

#' The variables and attached packages that a job's functions need on a worker
#'
#' @param job A list, made by `fermat_apply()`.
#' @noRd
job_needs <- function(job) {
  # future looks into a function, but not into a list that holds one.
  as_function <- function(code) {
    if (is.function(code)) code else as.function(c(code), environment(code))
  }
  functions <- c(job$fun, rapply(
    job$args, as_function, c("function", "formula"),
    how = "unlist"
  ))
  names(functions) <- paste0(".fermat_", seq_along(functions))
  found <- future::getGlobalsAndPackages(
    as.call(lapply(c("list", names(functions)), as.name)),
    list2env(functions, parent = baseenv())
  )
  # A function brings its own enclosure, so only the search path is missing.
  is_global <- function(name) exists(name, globalenv())
  names <- Filter(is_global, unique(names(found$globals)))
  list(
    globals = mget(as.character(names), globalenv(), inherits = TRUE),
    packages = found$packages
  )
}
