# How a call into C++ is to run, as `RExecutor` reads it. A progress bar closes
# when `frame` ends.
run_options <- function(threads = NULL, progress = NULL, frame = caller_env()) {
  force(frame)
  if (!is.null(progress)) check_flag(progress)
  progress <- progress %||% !isTRUE(getOption("knitr.in.progress"))
  # In the order of fermat::Route. CONTRIBUTING.md describes both options.
  routes <- c("auto", "contract", "sweep", "heap", "dense")
  route <- getOption("fermat.route", "auto")
  check_choice(route, routes, "fermat.route")
  list(
    threads = thread_count(threads),
    progress = progress,
    kernel = check_choice(
      getOption("fermat.kernel", "auto"), c("auto", "baseline"), "fermat.kernel"
    ),
    route = match(route, routes) - 1L,
    max_working_bytes = max(max_bytes() / 4, 1e9),
    # Notes that this call has given, and need not repeat.
    said = new.env(parent = emptyenv()),
    report = if (progress) progress_reporter(frame) else function(...) NULL
  )
}

thread_count <- function(threads = NULL) {
  cores <- RcppParallel::defaultNumThreads()
  if (nzchar(Sys.getenv("_R_CHECK_PACKAGE_NAME_"))) cores <- min(cores, 2L)
  wanted <- if (!is.null(threads)) {
    check_whole(threads)
  } else if (!is.null(getOption("fermat.threads"))) {
    check_whole(getOption("fermat.threads"), arg = "fermat.threads")
  } else {
    strtoi(Sys.getenv("RCPP_PARALLEL_NUM_THREADS"), 10L)
  }
  max(1L, min(if (is.na(wanted)) allotted_cores() else wanted, cores))
}

# The cores that the scheduler, container or user allows.
# Asking takes longer than a small query, so the answer is kept for as long as
# the environment variables and options that it depends on are the same.
allotted_cores <- function() {
  context <- list(
    Sys.getenv(), getOption("mc.cores"),
    .Options[startsWith(names(.Options), "parallelly.")]
  )
  if (!identical(context, last_allotment$context)) {
    last_allotment$cores <- unname(parallelly::availableCores())
    last_allotment$context <- context
  }
  last_allotment$cores
}

last_allotment <- new.env(parent = emptyenv())

# A function that shows one cli progress bar at a time, named by its `phase`.
progress_reporter <- function(frame) {
  bar <- NULL
  shown <- NULL
  function(phase, done, total) {
    if (!is.null(bar) && (done == total || phase != shown)) {
      cli::cli_progress_done(id = bar, .envir = frame)
      bar <<- NULL
    }
    if (done < total) {
      shown <<- phase
      bar <<- bar %||% cli::cli_progress_bar(
        phase,
        total = total, current = FALSE, .envir = frame
      )
      cli::cli_progress_update(id = bar, set = done, .envir = frame)
    }
  }
}

# Run options for the inner loops of a phase that reports its own progress.
without_progress <- function(run) {
  replace(run, c("progress", "report"), list(FALSE, function(...) NULL))
}

# `TRUE` only the first time that a call asks about a `note`.
is_first <- function(note, run) {
  was_said <- isTRUE(run$said[[note]])
  run$said[[note]] <- TRUE
  !was_said
}
