# The installed fermat against the last release, job by job in one run. The two
# take turns, each in a process of its own.
#
# Usage: FERMAT_RELEASE=library FERMAT_DATA=folder Rscript bench/release.R
#   [case ...], where `library` holds a default install of the release.
# Cases: dist queries learners small (default: all).

common <- new.env()
sys.source("bench/common.R", common)

start <- function(libraries) {
  session <- callr::r_session$new(
    callr::r_session_options(libpath = libraries),
    wait_timeout = 60000
  )
  session$run(function() sys.source("bench/common.R", globalenv()))
  session
}

stopifnot(dir.exists(file.path(Sys.getenv("FERMAT_RELEASE"), "fermat")))
sessions <- list(
  release = start(c(Sys.getenv("FERMAT_RELEASE"), .libPaths())),
  now = start(.libPaths())
)

# The seconds that `job` takes in one session, and some of its numbers.
run_job <- function(session, job) {
  session$run(function(job) {
    set.seed(1)
    gc()
    time <- system.time(value <- suppressMessages(eval(job, globalenv())))
    values <- if (is.numeric(value)) {
      value[seq(1, length(value), length.out = 100)]
    }
    list(seconds = time[["elapsed"]], values = values)
  }, list(job))
}

# The least time of each of `jobs` over up to 7 turns, after `setup`. Numeric
# results must agree.
compare <- function(setup, jobs) {
  for (session in sessions) run_job(session, bquote(is.null(.(setup))))
  t(vapply(jobs, function(job) {
    seconds <- NULL
    while (NROW(seconds) < 7 && sum(seconds) < 6) {
      runs <- lapply(sessions, run_job, job)
      if (!is.null(runs$now$values)) {
        common$check_equal(runs$now$values, runs$release$values)
      }
      seconds <- rbind(seconds, vapply(runs, `[[`, numeric(1), "seconds"))
    }
    least <- apply(seconds, 2, min)
    c(least, ratio = least[["now"]] / least[["release"]])
  }, numeric(3)))
}

case_dist <- function() {
  alphas <- list(roll = c(3, 2, 1.5), mixture = 3, pendigits = 3, MNIST = 4:2)
  rows <- lapply(names(alphas), function(name) {
    if (is.null(common$load_points(name, 10))) {
      return(NULL)
    }
    jobs <- c(
      lapply(alphas[[name]], function(alpha) bquote(fermat_dist(x, .(alpha)))),
      quote(fermat_dist(x, k = 15))
    )
    names(jobs) <- paste0(name, ", ", c(paste("alpha", alphas[[name]]), "k 15"))
    compare(bquote(x <- load_points(.(name))), jobs)
  })
  common$show_table("Seconds for a dist, n = 10,000", do.call(rbind, rows))
}

# A study is the code that sets it up, and its jobs.
queries <- list(
  quote({
    x <- load_points("roll", 1e5)
    fit <- fermat(x)
    from <- sample(1e5)
    index <- fermat_landmarks(fit, 64)
  }),
  alist(
    fit = fermat(x), knn = fermat_knn(x, 15)$distance,
    `100 rows` = fermat_cross(fit, from[1:100]),
    `100,000 pairs` = fermat_pairs(fit, from, rev(from)),
    `64 landmarks` = fermat_landmarks(fit, 64),
    `their bound` = fermat_pairs(index, from, 1, estimator = "through")
  )
)

learners <- list(
  quote({
    roll <- swiss_roll(1e6)
    fit <- fermat(roll$x)
    y <- replace(roll$unrolled[, 1], -sample(1e6, 1000), NA)
  }),
  alist(
    fit = fermat(roll$x),
    `K-medoids` = fermat_cluster(fit, 4, method = "kmedoids"),
    `with alpha = "auto"` = fermat_cluster(fit, 4, "auto", method = "kmedoids"),
    spectral = fermat_cluster(fit, 4, method = "spectral"),
    `k-means on MDS` = fermat_cluster(fit, 4, method = "mds"),
    MDS = fermat_mds(fit), density = fermat_density(fit)$density,
    regression = fermat_regression(fit, y),
    classifier = fermat_classifier(fit, y > 0.5)
  )
)

case_study <- function(title, study) {
  function() common$show_table(title, do.call(compare, study, quote = TRUE))
}

small_setup <- quote({
  fit <- fermat(load_points("roll", 1e5), k = k)
  groups <- fermat_cluster(fit, 4, method = "kmedoids")
  rows <- sample(1e5, 100)
  new <- swiss_roll(50)$x
  list(fermat_pairs(fit, 1, 2), predict(fit, 1:3), predict(groups, 1:3))
})

small_calls <- alist(
  `one pair` = fermat_pairs(fit, rows[i], rows[i + 50]),
  `one new point` = predict(fit, new[i, ])[1],
  `its cluster` = list(predict(groups, new[i, ]))
)

case_small <- function() {
  jobs <- lapply(small_calls, function(call) {
    bquote(sapply(1:50, function(i) .(call)))
  })
  for (k in list(NULL, 15)) {
    seconds <- compare(bquote(list(k <- .(k), .(small_setup))), jobs)
    common$show_table(
      paste("Milliseconds a call on the roll, n = 100,000, k =", deparse(k)),
      cbind(seconds[, 1:2] * 20, speedup = 1 / seconds[, "ratio"])
    )
  }
}

common$run_cases(list(
  dist = case_dist,
  queries = case_study("Seconds on the roll, n = 100,000", queries),
  learners = case_study("Seconds on the roll, n = 1,000,000", learners),
  small = case_small
))
