#' Data on disk
#'
#' Any `DelayedMatrix` with a row for each point goes in as `x` and as new
#' points: an `HDF5Matrix`, `t()` of a `TENxMatrix`, or an on-disk
#' SingleCellExperiment. The result is that of the same data in memory, but for
#' rounding. The file is never written to, nor needed again.
#'
#' The preparation reads the file once, in the order in which it is stored,
#' whether by row or by column. Its later passes read a working copy in
#' [tempdir()], which goes when the call ends. That takes about 2 bytes for each
#' count above 0, and 10 for any other value but 0. Only the rows' components
#' stay in memory. DelayedArray's `setAutoBlockSize()` sizes the blocks, and
#' `setAutoBPPARAM()` has workers read them.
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
  # Unsigned 8-bit numbers are read as raw.
  if (DelayedArray::type(x) == "raw") x <- DelayedArray::`type<-`(x, "integer")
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
#' In place of `blocks` it has its working `copy`, the function `fold` that
#' `fold_blocks()` calls, and `then`, which gives the reader of what a function
#' of a block and its rows makes of each block.
#'
#' @param x A `DelayedMatrix` that is not empty.
#' @noRd
disk_reader <- function(x, arg, run, transform = function(block, rows) block,
                        copy = new_copy(x, arg)) {
  labels <- dimnames(x)
  fold <- function(f, combine, wanted = NULL) {
    fold_copy(copy, function(block, rows) {
      dimnames(block) <- list(labels[[1]][rows], labels[[2]])
      f(transform(block, rows), rows)
    }, combine, wanted, run)
  }
  list(
    n = nrow(x), names = labels[[2]], covariates = list(label = labels[[1]]),
    copy = copy, fold = fold, surveyed = new.env(parent = emptyenv()),
    read = function(rows = NULL) {
      read <- function() {
        bind_blocks(fold(function(block, ...) list(block), c, rows))
      }
      if (!is.null(rows)) {
        return(quietly(read()))
      }
      if (!copy$is_sparse) {
        check_size(16 * prod(dim(x)), "The data in full", "Use fewer columns.")
      }
      read()
    },
    then = function(f) {
      disk_reader(x, arg, run, function(block, rows) {
        f(transform(block, rows), rows)
      }, copy)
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

#' One pass over the rows
#'
#' @param f Function of a block and the numbers of its rows.
#' @param combine Function of two results, which gives one.
#' @param wanted `NULL` for all rows, or increasing numbers.
#' @noRd
fold_copy <- function(copy, f, combine, wanted, run) {
  fill_copy(copy, run)
  total <- NULL
  for (i in seq_along(copy$bands)) {
    rows <- copy$bands[[i]]
    at <- if (!is.null(wanted)) which(rows %in% wanted)
    if (identical(at, integer())) next
    block <- read_band(copy, i)
    value <- if (is.null(at)) {
      run$report("Preparing", i - 1, length(copy$bands))
      room_for_block(length(rows) * as.double(ncol(block)), 1 / 4)
      within_rows(f(block, rows), rows, copy$arg, run)
    } else {
      f(block[at, , drop = FALSE], rows[at])
    }
    total <- if (is.null(total)) value else combine(total, value)
  }
  run$report("Preparing", 1, 1)
  total
}

# Place an error in its block, and so the first message of each kind in a call.
within_rows <- function(expr, rows, arg, run) {
  kind <- function(condition) sub("^fermat_[a-z]+_", "", class(condition)[1])
  place <- "In rows {format_count(rows[1])} to {format_count(max(rows))} of
    {.arg {arg}}, counted from 1"
  withCallingHandlers(
    expr,
    fermat_error = function(error) {
      abort_fermat(kind(error), paste0(place, ":"), parent = error)
    },
    fermat_message = function(message) {
      if (is_first(paste(arg, kind(message)), run)) {
        inform_fermat(kind(message), c(
          paste0(place, ", and perhaps in others:"),
          "{conditionMessage(message)}"
        ))
      }
      invokeRestart("muffleMessage")
    }
  )
}

# Even the names of data on disk may be read from its file.
check_readable <- function(x, arg) {
  if (is_on_disk(x)) {
    while_reading(list(dimnames(x), DelayedArray::type(x)), arg)
  }
}

while_reading <- function(expr, arg) {
  withCallingHandlers(expr, error = function(error) {
    if (inherits(error, "fermat_error")) {
      return()
    }
    abort_fermat("input", c(
      "Cannot read {.arg {arg}}.",
      i = "If it is in a file, check that the file is there and whole."
    ), parent = error)
  })
}
