# Another R process can load only an installed fermat, not one from load_all().
skip_unless_installed <- function() {
  testthat::skip_on_cran()
  testthat::skip_if_not_installed("callr")
  path <- getNamespaceInfo("fermat", "path")
  testthat::skip_if_not(dir.exists(file.path(path, "Meta")), "Not installed")
}

# For each long stage, a call that spends many seconds in it on two threads.
long_calls <- function() {
  points <- function(n, columns) {
    bquote(matrix(rnorm(.(n * columns)), ncol = .(columns)))
  }
  fit <- bquote(fermat(.(points(1e5, 3)), k = 10))
  list(
    "Finding neighbours" = bquote(fermat(.(points(1e5, 40)), k = 10)),
    "Choosing steps" = bquote(fermat(.(points(5e5, 2)), 1.5)),
    "Spanning the points" = bquote(
      fermat(.(points(1e6, 2)), Inf, metric = "manhattan")
    ),
    "Searching all pairs" = bquote(fermat_dist(.(points(6000, 50)), 1.1)),
    "Searching paths" = bquote(fermat_pairs(.(fit), 1:50000, 50001:100000)),
    "Finding Fermat neighbours" = bquote(fermat_knn(.(fit), 400)),
    "Searching from landmarks" = bquote(fermat_landmarks(.(fit), 400)),
    "Applying to blocks" = bquote(
      fermat_apply(fermat(1:1000), function(...) Sys.sleep(1))
    )
  )
}

# Runs `call` in a callr session, and interrupts it `delay` seconds after it
# first reports `stage`. Returns how the call ended, and how many seconds later.
# With a `delay` of NA the call runs to its end.
interrupt_during <- function(session, call, stage, delay = 0) {
  marker <- withr::local_tempfile()
  session$call(function(call, stage, marker) {
    report <- function(name, done, total) {
      if (name == stage && done < total) file.create(marker)
    }
    reporter <- function(frame) report
    utils::assignInNamespace("progress_reporter", reporter, "fermat")
    options(fermat.threads = 2)
    set.seed(1)
    tryCatch(
      class(suppressMessages(eval(call, list(), asNamespace("fermat")))),
      interrupt = function(condition) "interrupted"
    )
  }, list(call, stage, marker))
  is_running <- function(seconds) {
    session$poll_process(round(1000 * seconds)) == "timeout"
  }
  while (!file.exists(marker) && is_running(0.02)) next
  if (!is.na(delay) && is_running(delay)) session$interrupt()
  start <- Sys.time()
  ended <- if (is_running(60)) list(result = "running") else session$read()
  if (!is.null(ended$error)) stop(ended$error)
  list(outcome = ended$result, seconds = as.double(Sys.time() - start, "secs"))
}
