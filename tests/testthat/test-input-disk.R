skip_on_cran()
skip_if_not_installed("HDF5Array")

on_disk <- function(x, sparse = FALSE, ..., frame = parent.frame()) {
  file <- withr::local_tempfile(fileext = ".h5", .local_envir = frame)
  HDF5Array::writeHDF5Array(
    x, file, "x",
    with.dimnames = TRUE, as.sparse = sparse, ...
  )
}

local_block_rows <- function(rows, x, frame = parent.frame()) {
  size <- DelayedArray::getAutoBlockSize()
  set_size <- function(x) suppressMessages(DelayedArray::setAutoBlockSize(x))
  withr::defer(set_size(size), frame)
  set_size(8 * rows * ncol(x))
}

expect_same_fit <- function(found, expected) {
  expect_identical(check_prep(found$prep, ""), check_prep(expected$prep, ""))
  expect_equal(fermat_dist(found), fermat_dist(expected), tolerance = 1e-7)
}

test_that("counts on disk give what they give in memory, in any blocks", {
  set.seed(1)
  x <- simulated_counts()$x + 0
  batch <- rep(1:2, each = 45)
  x[batch == 2, 1:30] <- 4 * x[batch == 2, 1:30]
  expected <- prepared(x, batch = batch)
  forms <- list(on_disk(x), t(on_disk(t(x), sparse = TRUE)))
  for (j in 1:2) {
    local_block_rows(c(89, 25)[j], x)
    fit <- prepared(forms[[j]], batch = batch)
    expect_same_fit(fit, expected)
    quietly(expect_message(
      found <- predict(fit, forms[[j]][, 120:11]), "lacks 10",
      class = "fermat_message_absent"
    ))
    expect_equal(found, quietly(predict(expected, x[, 120:11])))
  }
})

# An array that counts the values that are read from it, and reads whole chunks.
counted_array <- function(x, chunk) {
  where <- environment()
  methods::setClass(
    "CountedSeed",
    slots = c(x = "matrix", chunk = "numeric", log = "environment"),
    where = where
  )
  method <- function(f, definition) {
    methods::setMethod(f, "CountedSeed", definition, where = where)
  }
  method("dim", function(x) dim(x@x))
  method(DelayedArray::chunkdim, function(x) as.integer(x@chunk))
  method(array_function("extract_array"), function(x, index) {
    at <- Map(function(i, n) i %||% seq_len(n), index, dim(x))
    chunks <- Map(function(i, size) unique((i - 1) %/% size), at, x@chunk)
    x@log$read <- x@log$read + prod(lengths(chunks), x@chunk)
    x@x[at[[1]], at[[2]], drop = FALSE]
  })
  log <- list2env(list(read = 0))
  seed <- methods::new("CountedSeed", x = x, chunk = chunk, log = log)
  list(x = DelayedArray::DelayedArray(seed), log = log)
}

test_that("a file is read once, however it is stored, subset or bound", {
  set.seed(1)
  x <- simulated_counts()$x + 0
  local_block_rows(20, x)
  for (chunk in list(c(1, 120), c(90, 1), c(45, 20))) {
    file <- counted_array(unname(x), chunk)
    fit <- prepared(file$x)
    expect_same_fit(fit, prepared(unname(x)))
    expect_equal(file$log$read, length(x))
    expect_equal(predict(fit, file$x), predict(fit))
    expect_equal(file$log$read, 2 * length(x))
  }
  file$log$read <- 0
  groups <- fermat_cluster(file$x, 3)
  predict(groups, file$x, type = "novelty")
  expect_equal(file$log$read, 2 * length(x))
  for (chunk in list(c(1, 90), c(120, 1))) {
    file <- counted_array(unname(t(x)), chunk)
    halves <- t(DelayedArray::cbind(file$x[-1, -1], file$x[-1, -2]))
    expect_identical(prepared(halves)$n, 178L)
    expect_lte(file$log$read, 2 * length(x))
  }
  expect_length(list.files(tempdir(), "^fermat"), 0)
})

test_that("the working copy keeps every value", {
  set.seed(1)
  values <- c(1, 254, 255, 256, 0.5, -1, 1e300, 1e-310, NA, NaN, Inf)
  x <- matrix(0, 700, 6)
  x[sample(1400, 110)] <- values
  x[c(1, 255, 510, 700), 4] <- x[c(254, 510), 5] <- 3
  for (rows in c(700, 300, 1)) {
    local_block_rows(rows, x)
    expect_identical(as_input(DelayedArray::DelayedArray(x), "x"), x)
  }
  bytes <- cpp_pack_bands(0:1, c(0L, 2L), c(1, 0.5), 2L)$bytes[[1]]
  expect_identical(cpp_unpack_band(bytes, 2, 1, 2)$x, c(1, 0.5))
  expect_error(cpp_unpack_band(bytes[1:6], 2, 1, 2), "damaged")
  nowhere <- file.path(tempfile(), "1")
  expect_fermat_error(
    while_copying(append_bytes(bytes, nowhere), "x"), "size", "TMPDIR"
  )
})

test_that("unsigned 8-bit counts are read", {
  set.seed(1)
  x <- unname(pmin(simulated_counts()$x, 255))
  file <- withr::local_tempfile(fileext = ".h5")
  HDF5Array::writeHDF5Array(x, file, "x", H5type = "H5T_STD_U8LE")
  for (sparse in c(FALSE, TRUE)) {
    bytes <- HDF5Array::HDF5Array(file, "x", as.sparse = sparse)
    expect_identical(DelayedArray::type(bytes), "raw")
    fit <- prepared(bytes)
    expect_same_fit(fit, prepared(x))
    expect_equal(predict(fit, bytes), predict(fit))
  }
})

test_that("other data does too, whatever its preparation", {
  set.seed(2)
  x <- uneven_columns(60, 35)
  local_block_rows(31, x)
  cases <- list(
    list(x, "auto"), list(x, fermat_prep(scale = TRUE, pcs = 3, drop = 2)),
    list(x, "none"), list(x[, 1:3], "auto"), list(exp(x / 4), "auto"),
    list(replace(x, c(1:31, 99), NA), "auto"), list(x > 0, "auto")
  )
  for (case in cases) {
    found <- prepared(DelayedArray::DelayedArray(case[[1]]), case[[2]])
    expect_same_fit(found, prepared(case[[1]], case[[2]]))
  }
  sparse <- DelayedArray::DelayedArray(Matrix::Matrix(x, sparse = TRUE))
  prep <- cases[[2]][[2]]
  expect_same_fit(prepared(sparse, prep), prepared(x, prep))
})

test_that("rows on disk are as novel as they are in memory", {
  set.seed(5)
  x <- gaussian_points(300, 5) %*% gaussian_points(5, 80) + rnorm(300 * 80)
  x[7, ] <- x[7, ] + 2 * rnorm(80)
  new <- rbind(x[1:2, ] + 3 * rnorm(160), 8 * x[3, ])
  y <- replace(x[, 1] > 0, -(11:50), NA)
  local_block_rows(120, x)
  for (prep in list("auto", fermat_prep(scale = TRUE, pcs = 5))) {
    scores <- lapply(list(x, DelayedArray::DelayedArray(x)), function(x) {
      groups <- fermat_cluster(x, prep = prep)
      model <- fermat_classifier(x, y, prep = prep)
      c(
        groups$novelty, predict(groups, new, type = "novelty"),
        predict(model, new, type = "novelty")
      )
    })
    expect_equal(scores[[2]], scores[[1]], tolerance = 1e-6)
    expect_gt(min(scores[[2]][301:306]), 0.5)
  }
  expect_identical(which.max(scores[[2]][1:300]), 7L)
})

test_that("counts on disk are never all in memory, and outlive their file", {
  set.seed(3)
  set <- simulated_counts()
  x <- on_disk(set$x)
  local_block_rows(30, x)
  # All of them in doubles would be over the limit.
  withr::with_options(list(fermat.max_bytes = 12 * length(x)), {
    expect_fermat_error(fermat(x), "size")
    expect_identical(prepared(x)$n, 90L)
  })
  model <- fermat_classifier(x, replace(set$group, 31:90, NA))
  expect_identical(as.integer(predict(model, x)), set$group)
  path <- DelayedArray::path(x)
  writeBin(readBin(path, "raw", file.size(path) / 2), path)
  expect_fermat_error(prepared(x), "input", "Cannot read")
  unlink(path)
  expect_fermat_error(predict(model, x), "input", "Cannot read")
  for (learner in c(fermat_classifier, fermat_regression)) {
    expect_fermat_error(learner(x, set$group), "input", "Cannot read")
  }
  saved <- unserialize(serialize(model, NULL))
  expect_identical(as.integer(predict(saved, set$x)), set$group)
})

test_that("workers, and the counts of an object, change nothing", {
  skip_if_not_installed("SingleCellExperiment")
  skip_if_not_installed("BiocParallel")
  skip_on_os("windows")
  set.seed(4)
  x <- simulated_counts()$x
  cells <- SingleCellExperiment::SingleCellExperiment(
    list(counts = on_disk(t(x), chunkdim = c(30, 30)))
  )
  local_block_rows(45, x)
  DelayedArray::setAutoBPPARAM(BiocParallel::MulticoreParam(2))
  withr::defer(DelayedArray::setAutoBPPARAM())
  fit <- prepared(cells)
  expect_same_fit(fit, prepared(x))
  expect_equal(predict(fit, cells[, 1:9]), predict(fit)[1:9, ])
  full_disk <- function(...) while_copying(warning("full"), "x")
  file <- SummarizedExperiment::assay(cells)
  expect_fermat_error(
    while_reading(reduce_blocks(file, file_grid(file), 120, full_disk), "x"),
    "size"
  )
})

test_that("Snow workers start once", {
  skip_if_not_installed("BiocParallel")
  set.seed(4)
  x <- simulated_counts()$x
  file <- on_disk(x, chunkdim = c(1, 120))
  local_block_rows(2, x)
  starts <- 0
  suppressMessages(trace(
    "makeCluster", function() starts <<- starts + 1,
    print = FALSE, where = asNamespace("parallel")
  ))
  withr::defer(suppressMessages(
    untrace("makeCluster", where = asNamespace("parallel"))
  ))
  DelayedArray::setAutoBPPARAM(BiocParallel::SnowParam(2))
  withr::defer(DelayedArray::setAutoBPPARAM())
  expect_same_fit(prepared(file), prepared(x))
  expect_identical(starts, 1)
})

test_that("a bad value on disk is placed, and a wrong array refused", {
  x <- matrix(as.double(1:4000), 100)
  local_block_rows(50, x)
  x[53, 7] <- Inf
  error <- rlang::catch_cnd(prepared(on_disk(x)), "fermat_error_input")
  expect_match(conditionMessage(error), "rows 51 to 100.*row 3, column 7")
  for (x in list(array(0, c(2, 2, 2)), matrix("a"))) {
    x <- DelayedArray::DelayedArray(x)
    expect_fermat_error(fermat(x), "input", "numbers")
  }
})
