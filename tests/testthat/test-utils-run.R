# The number of bars that are open during the last of three blocks.
open_bars <- function(...) {
  count <- function(...) cli::cli_progress_num()
  fermat_apply(fermat(1:3), count, block_size = 1, ...)[[3]]
}

test_that("a call has a bar, unless told not to", {
  withr::local_options(knitr.in.progress = NULL)
  expect_identical(open_bars(), 1L)
  expect_identical(open_bars(progress = FALSE), 0L)
})

test_that("a call in R Markdown has no bar, unless told to", {
  skip_if_not_installed("knitr")
  knitted <- knitr::knit(
    text = "`r open_bars()` and `r open_bars(progress = TRUE)`", quiet = TRUE
  )
  expect_identical(knitted, "0 and 1")
})

test_that("an error closes the bar", {
  fail_last <- function(block, rows) stopifnot(rows < 3)
  expect_fermat_error(
    fermat_apply(fermat(1:3), fail_last, block_size = 1, progress = TRUE),
    "apply"
  )
  expect_identical(cli::cli_progress_num(), 0L)
})

test_that("a long phase of the C++ core shows its name", {
  skip_on_cran()
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE)
  withr::defer(suppressMessages(cli::cli_progress_cleanup()))
  set.seed(1)
  x <- gaussian_points(2e5, 17)
  # The first message ends the call.
  first <- rlang::catch_cnd(
    fermat(x, k = 5, metric = "manhattan", threads = 1, progress = TRUE),
    "message"
  )
  expect_match(conditionMessage(first), "Finding neighbours")
})

test_that("the option that the tests use selects the baseline kernels", {
  withr::local_options(fermat.kernel = "baseline")
  expect_identical(cpp_kernel_name(run_options()), "baseline")
})

test_that("a short call is silent", {
  expect_silent(fermat_dist(cars, progress = TRUE))
})

test_that("threads come from the argument, the option or RcppParallel", {
  cores <- RcppParallel::defaultNumThreads()
  skip_if(cores < 2, "Too few cores")
  withr::local_options(fermat.threads = NULL)
  withr::local_envvar(
    RCPP_PARALLEL_NUM_THREADS = NA, "_R_CHECK_PACKAGE_NAME_" = NA
  )
  expect_equal(thread_count(), min(cores, parallelly::availableCores()))
  expect_equal(thread_count(1e6), cores)
  RcppParallel::setThreadOptions(1)
  expect_equal(thread_count(), 1)
  options(fermat.threads = 2)
  expect_equal(thread_count(), 2)
  expect_equal(thread_count(1), 1)
})

test_that("a scheduler's allotment sets the default number of threads", {
  skip_unless_installed()
  skip_if(RcppParallel::defaultNumThreads() < 2, "Too few cores")
  # In a new process, since parallelly remembers what Slurm first told it.
  counts <- callr::r(
    function() {
      count <- asNamespace("fermat")$thread_count
      c(count(), count(2))
    },
    env = c(
      callr::rcmd_safe_env(),
      SLURM_CPUS_PER_TASK = "1", RCPP_PARALLEL_NUM_THREADS = ""
    )
  )
  expect_equal(counts, 1:2)
})

test_that("the allotment is asked for again when its options change", {
  skip_if(parallelly::availableCores() < 2, "Too few cores")
  withr::local_options(fermat.threads = NULL)
  withr::local_envvar(RCPP_PARALLEL_NUM_THREADS = NA)
  expect_gte(thread_count(), 2)
  withr::with_options(list(mc.cores = 1), expect_equal(thread_count(), 1))
  expect_gte(thread_count(), 2)
})
