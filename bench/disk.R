# Counts that stay on disk, and a wide matrix whose columns are mostly empty.
#
# Usage: Rscript bench/disk.R [case ...]
# Cases: passes cells wide (default: all). FERMAT_SIZE, 1 by default, multiplies
# the 50,000 rows of the first and the million of the second, whose file takes
# 8 GB. FERMAT_WORKERS is a number of forked workers that read the second, whose
# memory is then not counted.

common <- new.env()
sys.source("bench/common.R", common)

# Ten types and one of 200 cells, in 10 batches. About 5% of the counts are not
# 0. Writes them as 10x does, and gives each cell's `type` and `batch`.
write_cells <- function(file, n, n_genes = 20000, reads = 1500) {
  set.seed(1)
  effects <- function(count, sd) {
    matrix(stats::rlnorm(n_genes * count, sdlog = sd), n_genes)
  }
  rates <- stats::rlnorm(n_genes, sdlog = 1.7) * effects(11, 0.5)
  biases <- effects(10, 0.3)
  type <- replace(sample(10, n, TRUE), sample(n, 200), 11L)
  batch <- ceiling(10 * seq_len(n) / n)
  rhdf5::h5createFile(file)
  rhdf5::h5createGroup(file, "matrix")
  for (name in c("matrix/data", "matrix/indices")) {
    rhdf5::h5createDataset(
      file, name, n * reads,
      storage.mode = "integer", chunk = 8e4, level = 0
    )
  }
  ends <- 0
  for (cells in split(seq_len(n), list(seq_len(n) %/% 5000, batch), TRUE)) {
    cell <- rep(seq_along(cells), each = reads)
    gene <- integer(length(cell))
    for (at in split(seq_along(cell), type[cells][cell])) {
      weights <- rates[, type[cells[cell[at[1]]]]] * biases[, batch[cells[1]]]
      gene[at] <- sample.int(n_genes, length(at), TRUE, weights)
    }
    x <- Matrix::sparseMatrix(gene, cell, x = 1)
    write <- function(values, name) {
      rhdf5::h5write(
        values, file, name,
        start = max(ends) + 1, count = length(values)
      )
    }
    write(as.integer(x@x), "matrix/data")
    write(x@i, "matrix/indices")
    ends <- c(ends, max(ends) + x@p[-1])
  }
  for (name in c("matrix/data", "matrix/indices")) {
    rhdf5::h5set_extent(file, name, max(ends))
  }
  rhdf5::h5write(as.integer(ends), file, "matrix/indptr")
  rhdf5::h5write(as.integer(c(n_genes, n)), file, "matrix/shape")
  list(file = file, type = type, batch = batch)
}

# The same counts, compressed by gene and not by cell.
write_turned <- function(from, file) {
  x <- Matrix::t(methods::as(
    HDF5Array::H5SparseMatrixSeed(from, "matrix"), "dgCMatrix"
  ))
  rhdf5::h5createFile(file)
  rhdf5::h5createGroup(file, "matrix")
  parts <- list(data = x@x, indices = x@i, indptr = x@p, shape = dim(x))
  for (name in names(parts)) {
    size <- length(parts[[name]])
    path <- paste0("matrix/", name)
    rhdf5::h5createDataset(
      file, path, size,
      storage.mode = "integer", chunk = min(size, 8e4), level = 0
    )
    rhdf5::h5write(as.integer(parts[[name]]), file, path)
  }
  file
}

bare_read <- function(set) {
  grid <- DelayedArray::rowAutoGrid(set$x)
  DelayedArray::blockApply(set$x, dim, grid = grid, as.sparse = NA)
}

size <- as.numeric(Sys.getenv("FERMAT_SIZE", "1"))

case_passes <- function() {
  set <- write_cells(withr::local_tempfile(fileext = ".h5"), 5e4 * size)
  turned <- write_turned(set$file, withr::local_tempfile(fileext = ".h5"))
  open <- function() {
    c(set, list(x = t(HDF5Array::TENxMatrix(set$file, "matrix"))))
  }
  to_prepare <- function(open) {
    common$timed_apart(open, function(set) fermat_prepare(set$x))[["seconds"]]
  }
  read <- common$timed_apart(open, bare_read)[["seconds"]]
  usual <- common$timed_apart(open, function(set) {
    seconds <- system.time(ready <- fermat_prepare(set$x))[["elapsed"]]
    fermat_cluster(ready)
    c(prepared = seconds)
  }, function(found, set) found)
  by_gene <- to_prepare(function() {
    list(x = HDF5Array::TENxMatrix(turned, "matrix"))
  })
  on_workers <- function(n) {
    to_prepare(function() {
      if (n > 0) DelayedArray::setAutoBPPARAM(BiocParallel::SnowParam(n))
      x <- open()$x
      list(x = DelayedArray::rbind(x, x, x))
    })
  }
  rows <- rbind(
    `to clusters; a bare read` = c(usual[["seconds"]], read, 3.5),
    `to components; a bare read` = c(usual[["prepared"]], read, NA),
    `to components, stored by gene; by cell` =
      c(by_gene, usual[["prepared"]], 2),
    `thrice the cells to components, two Snow workers; none` =
      c(on_workers(2), on_workers(0), 1)
  )
  common$show_table(
    paste("Seconds on", length(set$type), "cells x 20,000 genes"),
    cbind(
      first = rows[, 1], second = rows[, 2], ratio = rows[, 1] / rows[, 2],
      target = rows[, 3]
    )
  )
}

case_cells <- function() {
  n <- 1e6 * size
  set <- write_cells(withr::local_tempfile(fileext = ".h5"), n)
  open <- function() {
    n_workers <- as.integer(Sys.getenv("FERMAT_WORKERS", "1"))
    if (n_workers > 1) {
      DelayedArray::setAutoBPPARAM(BiocParallel::MulticoreParam(n_workers))
    }
    c(set, list(x = t(HDF5Array::TENxMatrix(set$file, "matrix"))))
  }
  read <- common$timed_apart(open, bare_read)
  found <- common$timed_apart(open, function(set) {
    seconds <- system.time(groups <- fermat_cluster(set$x, batch = set$batch))
    fermat_embed(groups$fit)
    list(cluster = groups$cluster, seconds = seconds[["elapsed"]])
  }, function(found, set) {
    sys.source("bench/scores.R", common)
    c(
      to_clusters = found$seconds,
      ARI = common$adjusted_rand(found$cluster, set$type),
      rare_F1 = common$best_f1(found$cluster, set$type == 11)
    )
  })
  common$show_table(
    paste(n, "cells x 20,000 genes, from a file to clusters and a map"),
    t(c(
      found,
      bare_read = read[["seconds"]],
      ratio = found[["to_clusters"]] / read[["seconds"]]
    ))
  )
}

case_wide <- function() {
  set.seed(1)
  x <- Matrix::rsparsematrix(600, 5e5, nnz = 30000)
  forms <- list(all = x, filled = x[, diff(x@p) > 0])
  rows <- sapply(forms, function(x) {
    c(
      clusters = common$timed(function() fermat_cluster(x), 3)$seconds,
      dist = common$timed(function() fermat_dist(x), 3)$seconds
    )
  })
  common$show_table(
    "Seconds on 600 rows x 500,000 columns, with and without the empty ones",
    cbind(rows, ratio = rows[, 1] / rows[, 2])
  )
}

common$run_cases(list(
  passes = case_passes, cells = case_cells, wide = case_wide
))
