# A reader is how the preparation sees its rows, wherever they are kept:
#   n, names    the number of rows, and the names of the columns or NULL
#   blocks      a list of runs of row numbers, each small enough to copy
#   read        a function of one run, or of nothing for all rows, that gives a
#               matrix or `dgCMatrix`
#   covariates  a list of vectors that have a value for each row, of which
#               `label` names the rows in messages and results
#   absent      for new rows, the columns that they lack, which read as 0
# input-disk.R has the lazy reader, of rows that stay on disk.

# A block holds about this many stored values: 32 MB of doubles.
block_values <- 2^22

# A reader of a matrix or `dgCMatrix` in memory.
as_reader <- function(x, covariates = list(label = rownames(x))) {
  n <- nrow(x)
  size <- max(1, floor(block_values / max(1, length(stored_values(x))) * n))
  blocks <- lapply(seq(0, max(0, n - 1), by = size), function(before) {
    before + seq_len(min(size, n - before))
  })
  list(
    n = n, names = colnames(x), covariates = covariates, blocks = blocks,
    read = function(rows = NULL) {
      if (is.null(rows) || length(rows) == n) x else row_run(x, rows)
    }
  )
}

# Consecutive `rows` of a matrix or `dgCMatrix`.
row_run <- function(x, rows) {
  if (!is_sparse(x)) {
    return(x[rows, , drop = FALSE])
  }
  slots <- cpp_sparse_block(x@i, x@p, x@x, rows[1] - 1, length(rows))
  dimnames <- list(rownames(x)[rows], colnames(x))
  new_sparse(slots$i, slots$p, slots$x, c(length(rows), ncol(x)), dimnames)
}

sample_reader <- function(x, run) {
  if (is_on_disk(x)) disk_reader(x, "x", run) else as_reader(x)
}

is_lazy <- function(data) !is.null(data$copy)

# The reader of `x`, which a transform made of the rows of `data`.
with_values <- function(data, x) {
  c(as_reader(x, data$covariates), list(absent = data$absent))
}

# The lazy reader of what `f` makes of each block, which it gets as a reader.
with_pending <- function(data, f) {
  force(f)
  fields <- data$then(function(x, rows) {
    block <- as_reader(x, lapply(data$covariates, `[`, rows))
    f(c(block, list(absent = data$absent)))
  })
  fields$covariates <- data$covariates
  c(fields, list(absent = data$absent))
}

# Any increasing `rows` of a reader.
some_rows <- function(data, rows) {
  if (is_lazy(data)) data$read(rows) else data$read()[rows, , drop = FALSE]
}

# A list with the result of `f(block, covariates)` for each block.
map_blocks <- function(data, f) {
  fold_blocks(data, function(x, covariates) list(f(x, covariates)), c)
}

# The same results, joined in order by `combine`.
fold_blocks <- function(data, f, combine) {
  on_rows <- function(x, rows) f(x, lapply(data$covariates, `[`, rows))
  if (is_lazy(data)) {
    return(data$fold(on_rows, combine))
  }
  Reduce(combine, lapply(data$blocks, \(rows) on_rows(data$read(rows), rows)))
}
