roll <- withr::with_seed(1, swiss_roll(100)$x)
rownames(roll) <- paste0("p", 1:100)
fit <- fermat(roll)

# A function as a user writes it at the prompt, away from the test's variables.
at_top_level <- function(fun) `environment<-`(fun, globalenv())

local_workers <- function(frame = parent.frame()) {
  skip_unless_installed()
  skip_if_not_installed("future")
  # With covr loaded, future 1.31 calls busy workers and loses their results.
  skip_on_covr()
  cluster <- parallel::makePSOCKcluster(2)
  previous <- future::plan(future::cluster, workers = cluster)
  withr::defer(envir = frame, {
    future::plan(previous)
    # A test may have killed a worker.
    for (i in 1:2) try(parallel::stopCluster(cluster[i]), silent = TRUE)
  })
}

test_that("the blocks are the rows of the matrix, in order", {
  for (size in list(NULL, 1, 33, 500)) {
    blocks <- fermat_apply(fit, list, block_size = size)
    expect_identical(unlist(lapply(blocks, `[[`, 2)), 1:100)
    found <- do.call(rbind, lapply(blocks, `[[`, 1))
    expect_close(found, oracle(roll))
    expect_identical(dimnames(found), list(rownames(roll), rownames(roll)))
  }
})

test_that("FUN may be a name, take more arguments and return NULL", {
  last <- function(a, b, ...) list(...)
  expect_identical(
    fermat_apply(fit, "last", rows = quote(a + b), block_size = 100),
    list(list(rows = quote(a + b)))
  )
  expect_identical(
    fermat_apply(fit, function(...) NULL, block_size = 50), list(NULL, NULL)
  )
})

test_that("a default block obeys the limit on size", {
  withr::local_options(fermat.max_bytes = 8 * 100 * 7)
  sizes <- unlist(fermat_apply(fit, function(block, rows) nrow(block)))
  expect_identical(max(sizes), 7L)
})

test_that("workers give the sequential result, random numbers included", {
  skip_unless_installed()
  withr::local_seed(1, .rng_kind = "L'Ecuyer-CMRG", .rng_normal_kind = "Box")
  draw <- at_top_level(function(block, ...) list(block, rnorm(1), Sys.getpid()))
  run <- function() {
    set.seed(2)
    values <- fermat_apply(fit, draw, block_size = 16, root = TRUE)
    part <- function(i) lapply(values, `[[`, i)
    list(blocks = part(1), draws = part(2), after = runif(1), pids = part(3))
  }
  withr::local_options(fermat.route = "heap")
  sequential <- run()
  skip_if_not_installed("future")
  previous <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(previous))
  expect_silent(parallel <- run())
  expect_identical(parallel[1:3], sequential[1:3])
  expect_length(unique(parallel$draws), 7)
  expect_length(setdiff(parallel$pids, Sys.getpid()), 2)
})

test_that("workers get the globals and packages of every function", {
  local_workers()
  withr::local_package("tools")
  globals <- list(
    fermat_test_shift = 10, fermat_test_file = "data.csv",
    fermat_test_slope = 3,
    fermat_test_helper = at_top_level(function() fermat_test_shift)
  )
  list2env(globals, globalenv())
  withr::defer(rm(list = names(globals), envir = globalenv()))
  # The local variable must not hide the global one from the helper.
  make_fun <- at_top_level(function(fermat_test_shift = 1) {
    function(block, rows, more) {
      term <- eval(more$formula[[2]], environment(more$formula))
      list(fermat_test_shift, fermat_test_helper(), more$type(), term)
    }
  })
  more <- list(
    type = at_top_level(function() file_ext(fermat_test_file)),
    formula = at_top_level(~ fermat_test_slope * 2)
  )
  expect_identical(
    fermat_apply(fit, make_fun(), more = more, block_size = 50),
    rep(list(list(1, 10, "csv", 6)), 2)
  )
})

test_that("a worker gets the fit once, and its share of the threads", {
  local_workers()
  withr::local_options(future.globals.maxSize = 100, fermat.threads = 2)
  # Each copy of a job brings its own copy of this counter.
  counter <- list2env(list(calls = 0), parent = emptyenv())
  inspect <- at_top_level(function(block, rows, counter) {
    is_core <- function(call) identical(call[[1]], quote(cpp_row_blocks))
    core <- sys.frame(Position(is_core, sys.calls()))
    counter$calls <- counter$calls + 1
    c(calls = counter$calls, threads = core$run$threads)
  })
  found <- simplify2array(fermat_apply(fit, inspect, counter, block_size = 10))
  expect_equal(found["calls", ], rep(1:5, 2))
  expect_equal(found["threads", ], rep(1, 10))
})

test_that("a failure is reported with its rows, here or on a worker", {
  skip_on_cran()
  fail_at_70 <- at_top_level(function(block, rows) {
    if (70 %in% rows) stop(errorCondition("no luck", class = "own_error"))
  })
  expect_failure_reported <- function() {
    error <- expect_fermat_error(
      fermat_apply(fit, fail_at_70, block_size = 20), "apply", "rows 61 to 80"
    )
    expect_identical(error$rows, 61:80)
    expect_s3_class(error$parent, "own_error")
    expect_identical(conditionCall(error)[[1]], quote(fermat_apply))
    expect_fermat_error(fermat_apply(fermat(c(0, 1e200)), c), "range")
  }
  expect_failure_reported()
  local_workers()
  expect_failure_reported()
  expect_length(fermat_apply(fit, list, block_size = 20), 5)
  warn <- at_top_level(function(...) warning("odd"))
  expect_warning(fermat_apply(fit, warn, block_size = 100), "odd")

  die_at_70 <- at_top_level(function(block, rows) {
    if (70 %in% rows) tools::pskill(Sys.getpid(), tools::SIGKILL)
  })
  error <- expect_fermat_error(
    fermat_apply(fit, die_at_70, block_size = 25), "apply", "Lost the worker"
  )
  expect_identical(error$rows, 51:100)
})

test_that("a plan's own limit on globals is named as the cause", {
  skip_if_not_installed("future", "1.40.0")
  withr::local_options(future.globals.maxSize = 100)
  local_workers()
  error <- expect_fermat_error(fermat_apply(fit, list), "apply", "not send")
  expect_match(conditionMessage(error$parent), "size")
})

test_that("a function made on the spot brings its enclosure and globals", {
  local_workers()
  assign("fermat_test_shift", 10, globalenv())
  withr::defer(rm("fermat_test_shift", envir = globalenv()))
  use <- at_top_level(function(fit, own) {
    inner <- function() own + fermat_test_shift
    fermat::fermat_apply(fit, function(block, rows) inner(), block_size = 50)
  })
  expect_identical(use(fit, 1), list(11, 11))
})
