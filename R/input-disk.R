#' Data on disk
#'
#' Any `DelayedMatrix` with a row for each point goes in as `x` and as new
#' points: an `HDF5Matrix`, `t()` of a `TENxMatrix`, or an on-disk
#' SingleCellExperiment. The result is that of the same data in memory, but for
#' rounding. The file is never written to, nor needed again.
#'
#' The rows are read in blocks, in four passes for counts, and only their
#' components stay in memory. DelayedArray's `setAutoBlockSize()` sizes the
#' blocks, and `setAutoBPPARAM()` spreads them over workers.
#'
#' The data is read whole when it gets no components, when it is imputed, logged
#' or jittered, or when over 5,000 columns are left to project. Wide raw counts
#' are not. A clustering of rows that stayed on disk lacks their
#' `data`, so `plot()`, `within` and `summary()` work from the components. Pass
#' the file to `summary()` to describe its columns.
#'
#' @seealso `vignette("large-data")`
#' @examplesIf nzchar(system.file(package = "DelayedArray"))
#' \donttest{
#' counts <- matrix(rpois(200 * 100, rexp(100)), 200, byrow = TRUE)
#' fermat(DelayedArray::DelayedArray(counts), prep = "auto")
#' }
#' @name fermat_disk
NULL

is_on_disk <- function(x) isS4(x) && inherits(x, "DelayedArray")

#' @param may_stay Flag: data that is wide enough for components may be returned
#'   as it is.
#' @noRd
disk_input <- function(x, arg, ..., may_stay = FALSE) {
  check_readable(x, arg)
  type <- DelayedArray::type(x)
  if (length(dim(x)) != 2 || !type %in% c("double", "integer", "logical")) {
    abort_fermat("input", "{.arg {arg}} must be a matrix of numbers, not an
      array of type {type} with {length(dim(x))} dimension{?s}.")
  }
  if (any(dim(x) == 0)) {
    return(matrix(0, nrow(x), ncol(x), dimnames = dimnames(x)))
  }
  if (may_stay && ncol(x) > 30) {
    return(x)
  }
  disk_reader(x, arg, run_options(progress = FALSE))$read()
}

#' A reader that holds no rows
#'
#' In place of `blocks` it has its `source`, the function `fold` that
#' `fold_blocks()` calls, and `then`, which gives the reader of what a function
#' of a block and its rows makes of each block.
#'
#' @param x A `DelayedMatrix` that is not empty.
#' @noRd
disk_reader <- function(x, arg, run, transform = function(block, rows) block) {
  labels <- dimnames(x)
  fold <- function(f, combine) {
    fold_disk(x, function(block, rows) {
      dimnames(block) <- list(labels[[1]][rows], labels[[2]])
      f(transform(block, rows), rows)
    }, combine, arg, run)
  }
  list(
    n = nrow(x), names = labels[[2]], covariates = list(label = labels[[1]]),
    source = x, fold = fold,
    surveyed = new.env(parent = emptyenv()),
    read = function(rows = NULL) {
      if (!is.null(rows)) {
        block <- as_input(x[rows, , drop = FALSE], arg)
        return(suppressMessages(transform(block, rows), "fermat_message"))
      }
      if (!DelayedArray::is_sparse(x)) {
        check_size(16 * prod(dim(x)), "The data in full", "Use fewer columns.")
      }
      bind_blocks(fold(function(block, rows) list(block), c))
    },
    then = function(f) {
      disk_reader(x, arg, run, function(block, rows) {
        f(transform(block, rows), rows)
      })
    }
  )
}

# The rows of a list of blocks. Halving spares the copies of `rbind()`, which
# joins sparse matrices one at a time.
bind_blocks <- function(blocks) {
  if (length(blocks) <= 2 || !is_sparse(blocks[[1]])) {
    return(do.call(rbind, blocks))
  }
  half <- seq_len(length(blocks) %/% 2)
  rbind(bind_blocks(blocks[half]), bind_blocks(blocks[-half]))
}

#' One pass over the rows, in waves of a few blocks for each worker
#'
#' @param f Function of a block and the numbers of its rows.
#' @param combine Function of two results, which gives one.
#' @noRd
fold_disk <- function(x, f, combine, arg, run) {
  grid <- DelayedArray::rowAutoGrid(x)
  size <- nrow(grid[[1L]])
  workers <- DelayedArray::getAutoBPPARAM()
  n_workers <- if (is.null(workers)) 1 else BiocParallel::bpnworkers(workers)
  # To start a worker takes longer than a block does.
  wave <- if (n_workers > 1) 20 * n_workers else 1
  total <- NULL
  for (before in seq(0, length(grid) - 1, by = wave)) {
    run$report("Reading", before * size, nrow(x))
    # R slowly narrows its heap again.
    if (before %% (50 * wave) == 0) widen_heap(24 * size * ncol(x))
    count <- min(wave, length(grid) - before)
    shares <- while_reading(DelayedArray::gridApply(
      DelayedArray::RegularArrayGrid(count, ceiling(count / n_workers)),
      fold_share, before, x, grid, f, combine
    ), arg)
    for (share in shares) {
      for (outcome in share$outcomes) signal_from_block(outcome, arg, run)
      total <- combine_with(total, share$value, combine)
    }
  }
  run$report("Reading", nrow(x), nrow(x))
  total
}

combine_with <- function(total, value, combine) {
  if (is.null(total)) value else combine(total, value)
}

#' A worker's part of a wave: the `value` of its blocks, and their `outcomes`
#'
#' @param share A viewport on the wave's blocks.
#' @param before Integer: the number of blocks in earlier waves.
#' @param blocks The grid of all the blocks of `x`.
#' @noRd
fold_share <- function(share, before, x, blocks, f, combine) {
  found <- list()
  for (i in before + rows_in_view(share)) {
    view <- blocks[[as.integer(i)]]
    block <- DelayedArray::read_block(x, view, as.sparse = NA)
    outcome <- block_outcome(block, rows_in_view(view), f)
    value <- outcome$value
    outcome$value <- NULL
    found$outcomes <- c(found$outcomes, list(outcome))
    if (!is.null(outcome$error)) break
    found$value <- combine_with(found$value, value, combine)
  }
  found
}

rows_in_view <- function(view) {
  DelayedArray::start(view)[1] - 1 + seq_len(dim(view)[1])
}

# The `value` of `f` on a block, or its `error`, with its `messages` and `rows`.
# Conditions are returned, as a worker cannot signal them.
block_outcome <- function(block, rows, f) {
  if (isS4(block)) block <- methods::as(block, "CsparseMatrix")
  outcome <- list(rows = range(rows))
  tryCatch(
    withCallingHandlers(
      outcome$value <- f(as_input(block, "x"), rows),
      fermat_message = function(message) {
        outcome$messages <<- c(outcome$messages, list(message))
        invokeRestart("muffleMessage")
      }
    ),
    fermat_error = function(error) outcome$error <<- error
  )
  outcome
}

# Signal a block's error, and the first message of each kind in a call.
signal_from_block <- function(outcome, arg, run) {
  kind <- function(condition) sub("^fermat_[a-z]+_", "", class(condition)[1])
  place <- "In rows {format_count(outcome$rows[1])} to
    {format_count(outcome$rows[2])} of {.arg {arg}}, counted from 1"
  if (!is.null(outcome$error)) {
    error <- outcome$error
    abort_fermat(kind(error), paste0(place, ":"), parent = error)
  }
  for (message in outcome$messages) {
    if (is_first(paste(arg, kind(message)), run)) {
      inform_fermat(kind(message), c(
        paste0(place, ", and perhaps in others:"), "{conditionMessage(message)}"
      ))
    }
  }
}

# Even the names of data on disk may be read from its file.
check_readable <- function(x, arg) {
  if (is_on_disk(x)) {
    while_reading(list(dimnames(x), DelayedArray::type(x)), arg)
  }
}

while_reading <- function(expr, arg) {
  withCallingHandlers(expr, error = function(error) {
    abort_fermat("input", c(
      "Cannot read {.arg {arg}}.",
      i = "If it is in a file, check that the file is there and whole."
    ), parent = error)
  })
}
