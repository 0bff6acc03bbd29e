# The exact distance against stats::dist() and faster Euclidean peers, and its
# threads, growth, memory and hard inputs. The case "dist" also draws
# the picture bench/exact.png.
#
# Usage: FERMAT_DATA=folder Rscript bench/exact.R [case ...]
# Cases: certificate dist peers release stepacross threads growth memory corners
# (default: all).
#
# FERMAT_OPENBLAS names OpenBLAS's shared library, which "peers" preloads into a
# process of its own. FERMAT_RELEASE names an R library with an earlier fermat,
# for "release".

common <- new.env()
sys.source("bench/common.R", common)

seconds_of <- function(f, ...) common$timed(f, ...)$seconds

# Times fermat_dist() with each kernel, once its result is certified.
time_exact <- function(x, alpha, base, certificate) {
  best <- common$timed(function() fermat_dist(x, alpha))
  rows <- common$dist_rows(best$value, round(nrow(x) * c(0.01, 0.5, 0.99)))
  stopifnot(certificate$error_given_dist(rows, alpha, base$value) < 1e-10)
  withr::local_options(fermat.kernel = "baseline")
  baseline <- common$timed(function() fermat_dist(x, alpha), 3, 3)
  stopifnot(identical(baseline$value, best$value))
  data.frame(
    alpha,
    `dist()` = base$seconds, fermat = best$seconds,
    ratio = best$seconds / base$seconds, baseline = baseline$seconds,
    `baseline ratio` = baseline$seconds / base$seconds, check.names = FALSE
  )
}

draw_ratios <- function(rows, path) {
  grDevices::png(path, 1400, 760, res = 170)
  on.exit(grDevices::dev.off())
  graphics::par(mar = c(4, 10, 2, 1), las = 1)
  y <- rev(seq_len(nrow(rows)))
  plot(
    rows$ratio, y,
    log = "x", xlim = range(rows$ratio, rows$`baseline ratio`, 1), yaxt = "n",
    xlab = "Time of fermat_dist(x) over that of dist(x)", ylab = "", pch = 19,
    panel.first = graphics::abline(h = y, v = 1, col = "grey80")
  )
  graphics::points(rows$`baseline ratio`, y, col = "firebrick")
  graphics::axis(2, y, paste0(rows$data, ", alpha = ", rows$alpha))
  graphics::legend(
    "bottom", c("fastest kernels", "baseline"),
    pch = c(19, 1), col = c("black", "firebrick"),
    horiz = TRUE, bty = "n", inset = c(0, 1), xpd = TRUE
  )
}

load_certificate <- function() {
  certificate <- new.env()
  Rcpp::sourceCpp("bench/certificate.cpp", env = certificate)
  certificate
}

case_certificate <- function() {
  x <- common$load_points("pendigits")
  if (is.null(x)) {
    return()
  }
  certificate <- load_certificate()
  rows <- common$dist_rows(fermat_dist(x), seq(1, nrow(x), by = 909))
  error <- certificate$error_given_points(rows, 3, t(x))
  stopifnot(error < 1e-10)
  cat("Pendigits passes the certificate, with a relative error of", error, "\n")
}

# Euclidean distances as a square matrix, by |a|^2 + |b|^2 - 2 a.b. The R that
# runs this has OpenBLAS preloaded. Gives the time of the product alone too.
time_gram <- function(data) {
  library <- Sys.getenv("FERMAT_OPENBLAS")
  if (!file.exists(library)) {
    cat("Skipped the Gram product: FERMAT_OPENBLAS names no file.\n")
    return(c(NA, NA))
  }
  threads <- getOption("fermat.threads")
  callr::r(function(data) {
    common <- new.env()
    sys.source("bench/common.R", common)
    stopifnot(grepl("openblas", extSoftVersion()[["BLAS"]]))
    x <- common$load_points(data)
    squares <- rowSums(x^2)
    whole <- common$timed(function() {
      sqrt(abs(tcrossprod(cbind(-2 * x, squares, 1), cbind(x, 1, squares))))
    }, 11)
    stopifnot(all.equal(whole$value[2:9, 1], c(stats::dist(x[1:9, ]))[1:8]))
    whole$value <- NULL
    c(whole$seconds, common$timed(function() tcrossprod(x), 3, 5)$seconds)
  }, list(data), env = c(LD_PRELOAD = library, OPENBLAS_NUM_THREADS = threads))
}

case_peers <- function() {
  sets <- c("roll", "pendigits", "letters", "mixture", "MNIST")
  rows <- lapply(sets, function(data) {
    x <- common$load_points(data)
    if (is.null(x)) {
      return(NULL)
    }
    ours <- seconds_of(function() fermat_dist(x), 11)
    parallel <- seconds_of(function() {
      parallelDist::parDist(x, threads = getOption("fermat.threads"))
    }, 3, 5)
    gram <- time_gram(data)
    data.frame(
      data,
      fermat = ours, parallelDist = parallel, Gram = gram[1],
      `its product alone` = gram[2],
      `ratio to the faster` = ours / min(parallel, gram[1], na.rm = TRUE),
      check.names = FALSE
    )
  })
  common$show_table(
    "Seconds against Euclidean peers on as many threads, n = 10,000",
    do.call(rbind, rows)
  )
}

case_release <- function() {
  release <- Sys.getenv("FERMAT_RELEASE")
  if (!dir.exists(release)) {
    return(cat("Skipped the release: FERMAT_RELEASE names no folder.\n"))
  }
  jobs <- data.frame(
    data = c("pendigits", "roll", "MNIST"), alpha = c(3, 1.5, 3)
  )
  seconds <- mapply(function(data, alpha) {
    x <- common$load_points(data)
    if (is.null(x)) {
      return(c(before = NA, now = NA, `dist()` = NA))
    }
    time_in <- function(libraries) {
      callr::r(function(x, alpha) {
        common <- new.env()
        sys.source("bench/common.R", common)
        common$timed(function() fermat::fermat_dist(x, alpha), 7)$seconds
      }, list(x, alpha), libpath = libraries)
    }
    c(
      before = time_in(c(release, .libPaths())), now = time_in(.libPaths()),
      `dist()` = if (ncol(x) < 100) seconds_of(function() dist(x), 7) else NA
    )
  }, jobs$data, jobs$alpha, USE.NAMES = FALSE)
  common$show_table("Seconds against an earlier release, n = 10,000", cbind(
    jobs, t(seconds),
    speedup = seconds["before", ] / seconds["now", ],
    `ratio to dist()` = seconds["now", ] / seconds["dist()", ]
  ))
}

case_dist <- function() {
  certificate <- load_certificate()
  alphas <- list(roll = c(3, 2, 1.5), mixture = 3, pendigits = 3, MNIST = 2:4)
  rows <- do.call(rbind, lapply(names(alphas), function(data) {
    x <- common$load_points(data)
    if (!is.null(x)) {
      base <- common$timed(function() stats::dist(x))
      times <- lapply(alphas[[data]], time_exact, x = x, base, certificate)
      cbind(data, do.call(rbind, times))
    }
  }))
  common$show_table("Seconds for the exact distance, n = 10,000", rows)
  cat(
    "\nnumeric() of the result's size:",
    seconds_of(function() numeric(choose(10000, 2))), "s\n"
  )
  draw_ratios(rows, "bench/exact.png")
}

case_stepacross <- function() {
  x <- common$load_points("roll", 2000)
  ours <- common$timed(function() fermat_dist(x), 11)
  peer <- common$timed(function() {
    costs <- stats::dist(x)^3
    unit <- max(costs)
    unit * vegan::stepacross(costs / unit, toolong = 0, trace = FALSE)
  })
  common$check_equal(ours$value, peer$value)
  common$show_table("Seconds on the roll, n = 2,000", data.frame(
    fermat = ours$seconds, stepacross = peer$seconds,
    speedup = peer$seconds / ours$seconds
  ))
}

case_threads <- function() {
  x <- common$load_points("pendigits")
  if (is.null(x)) {
    return()
  }
  runs <- lapply(1:2, function(threads) {
    common$timed(function() fermat_dist(x, threads = threads), 9, 20)
  })
  stopifnot(identical(runs[[1]]$value, runs[[2]]$value))
  common$show_table("Seconds on pendigits, by threads", data.frame(
    one = runs[[1]]$seconds, two = runs[[2]]$seconds,
    speedup = runs[[1]]$seconds / runs[[2]]$seconds
  ))
}

case_growth <- function() {
  seconds <- vapply(c(3000, 30000), function(n) {
    x <- common$load_points("roll", n)
    seconds_of(function() fermat_dist(x), 11)
  }, numeric(1))
  common$show_table("Seconds on the roll, by n", data.frame(
    `3,000` = seconds[1], `30,000` = seconds[2],
    ratio = seconds[2] / seconds[1], check.names = FALSE
  ))
}

case_memory <- function() {
  rows <- data.frame(
    data = c("roll", "mixture", "pendigits", "MNIST", "MNIST", "MNIST"),
    alpha = c(3, 3, 3, 4, 3, 2)
  )
  rows$`added / result` <- mapply(function(data, alpha) {
    if (is.null(common$load_points(data))) {
      return(NA)
    }
    added <- common$timed_apart(
      function() common$load_points(data), function(x) fermat_dist(x, alpha)
    )[["added_gb"]]
    added / (8e-9 * choose(10000, 2))
  }, rows$data, rows$alpha)
  common$show_table("Peak memory added by fermat_dist(), n = 10,000", rows)
}

hard_inputs <- function(n = 5000) {
  set.seed(1)
  gaussian <- function(n, columns) matrix(stats::rnorm(n * columns), n)
  roll <- swiss_roll(n)$x
  mixture <- common$make_mixture(n)
  list(
    `long chain` = list(cumsum(stats::runif(n)), 3),
    `grid full of ties` = list(as.matrix(expand.grid(1:100, 1:50)), 2),
    `far-apart tight clusters` = list(
      gaussian(n, 20) * 1e-4 + gaussian(10, 20)[rep_len(1:10, n), ] * 1e4, 3
    ),
    `heavy duplicates` = list(gaussian(250, 5)[sample(250, n, TRUE), ], 3),
    `uniform noise, 100 columns` = list(matrix(stats::runif(n * 100), n), 3),
    `non-metric dist` = list(stats::as.dist(matrix(stats::runif(n^2), n)), 3),
    `roll, alpha = 1.01` = list(roll, 1.01),
    `mixture, alpha = 1.01` = list(mixture, 1.01),
    `roll, alpha = 20` = list(roll, 20),
    `mixture, alpha = 20` = list(mixture, 20)
  )
}

case_corners <- function() {
  rows <- vapply(hard_inputs(), function(input) {
    runs <- lapply(c("auto", "dense"), function(route) {
      withr::local_options(fermat.route = route)
      common$timed(function() fermat_dist(input[[1]], input[[2]]), 3)
    })
    common$check_equal(runs[[1]]$value, runs[[2]]$value)
    seconds <- vapply(runs, `[[`, numeric(1), "seconds")
    c(chosen = seconds[1], dense = seconds[2], ratio = seconds[1] / seconds[2])
  }, numeric(3))
  common$show_table("Seconds on hard inputs by route, n = 5,000", t(rows))
}

common$run_cases(list(
  certificate = case_certificate, dist = case_dist, peers = case_peers,
  release = case_release, stepacross = case_stepacross, threads = case_threads,
  growth = case_growth, memory = case_memory, corners = case_corners
))
