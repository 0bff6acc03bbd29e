# A file is read once, in the order in which it is stored, into a working copy
# that is far quicker to read again. The copy has a temporary file for each band
# of rows, and is an environment:
#   x, arg     the `DelayedMatrix` and its name
#   is_sparse  whether bands are given as a `dgCMatrix`
#   folder     where the files are, or NULL until they are made
#   bands      a list of runs of row numbers, with `counts` of their nonzeros

new_copy <- function(x, arg) {
  list2env(list(x = x, arg = arg, is_sparse = array_function("is_sparse")(x)))
}

# Bioconductor 3.17 moved some functions from DelayedArray to S4Arrays.
array_function <- function(name) {
  imports <- names(getNamespaceImports(loadNamespace("DelayedArray")))
  getExportedValue(c(intersect("S4Arrays", imports), "DelayedArray")[1], name)
}

# The shape of the pieces in which an array is stored. `chunkdim()` loses it
# under subsets and bindings. What has no chunks is stored by column.
chunk_shape <- function(x) {
  shape <- DelayedArray::chunkdim(x) %||% if (inherits(x, "DelayedNaryOp")) {
    chunk_shape(x@seeds[[1]])
  } else if (inherits(x, "DelayedAperm")) {
    chunk_shape(x@seed)[x@perm]
  } else if (inherits(x, "DelayedUnaryOp")) {
    chunk_shape(x@seed)
  } else {
    replace(dim(x), -1, 1L)
  }
  pmin(shape, dim(x), na.rm = TRUE)
}

# Blocks of whole chunks, so that no chunk is read twice.
file_grid <- function(x) {
  chunks <- array_function("RegularArrayGrid")(dim(x), chunk_shape(x))
  DelayedArray::defaultAutoGrid(x, chunk.grid = chunks)
}

# Make the files, unless they are there. They go when the user's call ends.
fill_copy <- function(copy, run) {
  if (!is.null(copy$folder)) {
    return()
  }
  x <- copy$x
  folder <- tempfile("fermat", tempdir(check = TRUE))
  withr::defer(copy$folder <- NULL, outermost_frame(environment()))
  withr::defer(unlink(folder, TRUE), outermost_frame(environment()))
  while_copying(dir.create(folder), copy$arg)
  # 1. Cut each row of blocks into even bands that fit in memory at full width.
  grid <- file_grid(x)
  height <- nrow(grid[[1L]])
  most <- nrow(DelayedArray::rowAutoGrid(x)[[1L]])
  size <- ceiling(height / ceiling(height / most))
  before <- c(outer(seq(0, height - 1, size), seq(0, nrow(x) - 1, height), `+`))
  before <- before[before < nrow(x)]
  ends <- c(before[-1], nrow(x))
  copy$bands <- Map(`:`, before + 1, ends)
  copy$counts <- numeric(length(ends))
  # 2. Append each block's share of a band to that band's file.
  append_block <- function(done, block) {
    while_copying(for (i in seq_along(block$bands)) {
      append_bytes(block$bytes[[i]], file.path(folder, block$bands[i]))
    }, copy$arg)
    copy$counts[block$bands] <- copy$counts[block$bands] + block$counts
    run$report("Reading", done + 1, length(grid))
    done + 1
  }
  while_reading(reduce_blocks(x, grid, ends, append_block), copy$arg)
  copy$folder <- folder
}

# Call `f` on each `packed_block()` in turn, after the number of earlier blocks.
# Workers, if the user has set any, only read and pack.
reduce_blocks <- function(x, grid, ends, f) {
  workers <- DelayedArray::getAutoBPPARAM()
  if (is.null(workers) || length(grid) == 1) {
    for (i in seq_along(grid)) f(i - 1, packed_block(i, x, grid, ends))
    return()
  }
  i <- 0L
  BiocParallel::bpiterate(
    function() if (i < length(grid)) i <<- i + 1L,
    packed_block, x, grid, ends,
    REDUCE = f, init = 0, reduce.in.order = TRUE, BPPARAM = workers
  )
}

# The numbers of the `bands` that block `i` meets, and its `bytes` and `counts`
# for each. `ends` has the last row of every band.
packed_block <- function(i, x, grid, ends) {
  read_block <- array_function("read_block")
  view <- grid[[i]]
  room_for_block(prod(dim(view)))
  # A new worker attaches the file's package.
  block <- suppressPackageStartupMessages(read_block(x, view, as.sparse = NA))
  if (isS4(block)) block <- methods::as(block, "CsparseMatrix")
  block <- sparse_input(block)
  ends <- ends - (DelayedArray::start(view)[1] - 1)
  bands <- which(ends > 0 & ends <= nrow(block))
  c(cpp_pack_bands(block@i, block@p, block@x, ends[bands]), list(bands = bands))
}

# A wide heap spares garbage collections, but R slowly narrows it again, so it
# is widened every 50 blocks. A block that leaves less `garbage` counts less.
room_for_block <- local({
  left <- 0
  function(n_values, garbage = 1) {
    if (left <= 0 && n_values > 1e6) {
      widen_heap(24 * n_values)
      left <<- 50
    }
    left <<- left - garbage
  }
})

append_bytes <- function(bytes, path) {
  file <- file(path, "ab")
  on.exit(close(file))
  writeBin(bytes, file)
}

# Band `i` of a filled copy, as a matrix or `dgCMatrix`.
read_band <- function(copy, i) {
  path <- file.path(copy$folder, i)
  shape <- c(length(copy$bands[[i]]), ncol(copy$x))
  slots <- while_copying(cpp_unpack_band(
    readBin(path, "raw", file.size(path)), shape[1], shape[2], copy$counts[i]
  ), copy$arg)
  band <- new_sparse(slots$i, slots$p, slots$x, shape)
  if (copy$is_sparse) band else as.matrix(band)
}

# R only warns of a full disk, so a warning is an error here.
while_copying <- function(expr, arg) {
  fail <- function(condition) {
    abort_fermat("size", c(
      "Cannot keep a working copy of {.arg {arg}} in {.path {tempdir()}}.",
      i = "Make room there, or start R with {.envvar TMPDIR} set elsewhere."
    ), parent = condition)
  }
  withCallingHandlers(expr, error = fail, warning = fail)
}
