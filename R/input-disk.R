#' Data on disk
#'
#' Any `DelayedMatrix` with a row for each point goes in as `x` and as new
#' points: an `HDF5Matrix`, `t()` of a `TENxMatrix`, or an on-disk
#' SingleCellExperiment. The result is the same as in memory, but for rounding.
#'
#' The file is never changed, and one of wide counts is read once. A working
#' copy in [tempdir()] lasts for the call, and takes about 2 bytes for each
#' count above 0 and 10 for any other nonzero. Only the rows' components stay in
#' memory. DelayedArray's `setAutoBlockSize()` sizes the blocks, and
#' `setAutoBPPARAM()` has workers read them.
#'
#' Data is read whole if it gets no components, is imputed, logged or jittered,
#' or has over 5,000 columns left to project; wide raw counts are not. Otherwise
#' a clustering's `plot()`, `within` and `summary()` work from the components.
#' Pass the file to `summary()` to describe its columns.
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

# A reader (input-reader.R) of a `DelayedMatrix`, which holds no rows. In place
# of `blocks` it has its working `copy`, `fold` for one pass over the rows, and
# `then(f)`, the reader that also calls `f(block, rows)` on each block it reads.
disk_reader <- function(x, arg, run, transform = function(block, rows) block,
                        copy = new_copy(x, arg)) {
  labels <- dimnames(x)
  fold <- function(f, combine, wanted = NULL) {
    fold_copy(copy, function(block, rows) {
      dimnames(block) <- list(labels[[1]][rows], labels[[2]])
      f(transform(block, rows), rows)
    }, combine, wanted, run)
  }
  read <- function(rows = NULL) {
    if (is.null(rows) && !copy$is_sparse) {
      check_size(16 * prod(dim(x)), "The data in full", "Use fewer columns.")
    }
    bind_blocks(fold(function(block, ...) list(block), c, rows))
  }
  then <- function(f) {
    both <- function(block, rows) f(transform(block, rows), rows)
    disk_reader(x, arg, run, both, copy)
  }
  list(
    n = nrow(x), names = labels[[2]], covariates = list(label = labels[[1]]),
    copy = copy, fold = fold, surveyed = new.env(parent = emptyenv()),
    read = read, then = then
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

# The results of `f(block, rows)` for each band, joined in order by `combine`.
# `wanted` is increasing row numbers, or `NULL` for all.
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
      quietly(f(block[at, , drop = FALSE], rows[at]))
    }
    total <- if (is.null(total)) value else combine(total, value)
  }
  run$report("Preparing", 1, 1)
  total
}

# A condition raised on a block counts rows from the block's first, so say which
# block it was. Of each kind of message, a call shows only the first.
within_rows <- function(expr, rows, arg, run) {
  kind <- function(condition) sub("^fermat_[a-z]+_", "", class(condition)[1])
  place <- "In rows {format_count(rows[1])} to {format_count(max(rows))} of
    {.arg {arg}}, counted from 1"
  withCallingHandlers(expr, fermat_error = function(error) {
    abort_fermat(kind(error), paste0(place, ":"), parent = error)
  }, fermat_message = function(message) {
    if (is_first(paste(arg, kind(message)), run)) {
      header <- paste0(place, ", and perhaps in others:")
      inform_fermat(kind(message), c(header, "{conditionMessage(message)}"))
    }
    invokeRestart("muffleMessage")
  })
}

# Even the names of data on disk may be read from its file.
check_readable <- function(x, arg) {
  if (is_on_disk(x)) while_reading(c(dimnames(x), DelayedArray::type(x)), arg)
}

while_reading <- function(expr, arg) {
  withCallingHandlers(expr, error = function(error) {
    if (!inherits(error, "fermat_error")) {
      abort_fermat("input", c(
        "Cannot read {.arg {arg}}.",
        i = "If it is in a file, check that the file is there and whole."
      ), parent = error)
    }
  })
}
