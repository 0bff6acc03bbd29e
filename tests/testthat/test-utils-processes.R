test_that("an interrupt ends each long phase, and the next call works", {
  skip_unless_installed()
  skip_on_os("windows")
  session <- callr::r_session$new(wait_timeout = 60000)
  withr::defer(session$kill())
  calls <- long_calls()
  for (phase in names(calls)) {
    ended <- interrupt_during(session, calls[[phase]], phase)
    expect_identical(ended$outcome, "interrupted", info = phase)
    # The aim is one second, which tools/release/interrupts.R measures.
    expect_lt(ended$seconds, 5, label = phase)
    next_call <- session$run(function() fermat::fermat_dist(cars))
    expect_close(next_call, oracle(cars))
  }
})

test_that("a forked call finishes after a threaded one", {
  skip_unless_installed()
  skip_on_os("windows")
  results <- callr::r(function() {
    x <- fermat::swiss_roll(1000)$x
    sums <- function(...) sum(fermat::fermat_dist(x, threads = 2))
    c(sums(), parallel::mclapply(1:2, sums, mc.cores = 2), sums())
  }, timeout = 120)
  expect_type(results[[1]], "double")
  expect_identical(results, rep(results[1], 4))
})

test_that("a child that is first to load the package leaves TBB alone", {
  skip_unless_installed()
  skip_on_os("windows")
  skip_if_not_installed("parallelDist")
  results <- callr::r(function() {
    parallelDist::parDist(matrix(runif(20000), 1000), threads = 2)
    work <- function(...) {
      core <- asNamespace("fermat")
      run <- replace(core$run_options(), "threads", 2L)
      set.seed(1)
      distances <- core$fermat_dist(core$swiss_roll(1000)$x, threads = 2)
      c(workers = core$cpp_worker_count(run), sum = sum(distances))
    }
    children <- parallel::mclapply(1:2, work, mc.cores = 2)
    stopifnot(!isNamespaceLoaded("fermat"))
    rbind(children[[1]], children[[2]], work())
  }, timeout = 120)
  expect_identical(results[, "workers"], c(1, 1, 2))
  expect_identical(results[, "sum"], rep(results[[3, "sum"]], 3))
})

test_that("under a memory cap a failed allocation is an R error", {
  skip_unless_installed()
  skip_if(!nzchar(Sys.which("prlimit")), "No prlimit")
  skip_if(nzchar(Sys.getenv("ASAN_OPTIONS")), "ASan aborts instead")
  results <- callr::r(function() {
    set.seed(1)
    wide <- matrix(rnorm(6000 * 50), 6000)
    fit <- fermat::fermat(1:20000, threads = 2)
    status <- grep("^VmSize", readLines("/proc/self/status"), value = TRUE)
    cap <- 1024 * as.double(gsub("\\D", "", status)) + 2e8
    system2("prlimit", sprintf("--pid %d --as=%.0f", Sys.getpid(), cap))
    attempt <- function(expr) tryCatch(class(expr), error = class)[1]
    list(
      classes = c(
        result = attempt(fermat::fermat_dist(fit)),
        tables = attempt(fermat::fermat_landmarks(fit, 5000)),
        working_matrix = attempt(fermat::fermat_dist(wide, 1.1, threads = 2)),
        in_threads = attempt(fermat::fermat(1:20000, k = 3000, threads = 2))
      ),
      next_call = fermat::fermat_dist(cars)
    )
  }, timeout = 300)
  for (class in results$classes) expect_identical(class, "fermat_error_size")
  expect_close(results$next_call, oracle(cars))
})
