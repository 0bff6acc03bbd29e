# The search for base neighbours: the approximate fit against RcppHNSW, its
# growth with n, what follows it, and the exact search by number of columns.
# Usage: Rscript bench/search.R [race] [million] [growth] [recall] [after]
#   [columns]

common <- new.env()
sys.source("bench/common.R", common)

# Functions that timed_apart() runs in another process get what they need from
# their enclosure, which goes with them unless it is the global environment.
race_tools <- function(n, k = 15) {
  force(n)
  # The share of the true neighbours of 500 rows that `listed(row)` holds.
  recall <- function(x, listed) {
    rows <- round(seq(1, nrow(x), length.out = 500))
    squares <- rowSums(x^2)
    mean(vapply(rows, function(row) {
      lengths <- replace(squares - 2 * drop(x %*% x[row, ]), row, Inf)
      nearest <- which(lengths <= sort(lengths, partial = k)[k])
      mean(nearest %in% listed(row))
    }, numeric(1)))
  }
  # What a row's own search found, without the edges that others gave it.
  fit_recall <- function(fit, x) {
    run <- fermat:::run_options(progress = FALSE)
    rows <- fermat:::first_rows(fit)
    recall(x, function(row) {
      rows[fermat:::base_lists(fit$space, fit$point_of_row[row], k, run)$to]
    })
  }
  list(
    prepare = function() common$load_points("mixture", n),
    fit = function(x) fermat::fermat(x, k = k, search = "approximate"),
    fit_recall = function(fit, x) c(recall = fit_recall(fit, x)),
    hnsw = function(ef_construction, ef) {
      force(ef_construction)
      force(ef)
      function(x) {
        RcppHNSW::hnsw_knn(
          x, k + 1,
          ef_construction = ef_construction, ef = ef,
          n_threads = getOption("fermat.threads")
        )$idx
      }
    },
    hnsw_recall = function(index, x) {
      c(recall = recall(x, function(row) index[row, ]))
    }
  )
}

time_fit <- function(n) {
  tools <- race_tools(n)
  common$timed_apart(tools$prepare, tools$fit, tools$fit_recall)
}

# `efforts` lists RcppHNSW's ef_construction and ef.
race <- function(n, efforts) {
  tools <- race_tools(n)
  rows <- rbind(time_fit(n), t(vapply(efforts, function(effort) {
    search <- tools$hnsw(effort[1], effort[2])
    common$timed_apart(tools$prepare, search, tools$hnsw_recall)
  }, numeric(4))))
  rownames(rows) <- c(
    "fermat(), the whole fit",
    paste("hnsw_knn(), efforts", vapply(efforts, toString, ""))
  )
  common$show_table(
    paste("The mixture, k = 15, n =", format(n, scientific = FALSE)),
    cbind(rows, fit_over_it = rows[1, "seconds"] / rows[, "seconds"])
  )
}

growth <- function() {
  rows <- rbind("100,000" = time_fit(1e5), "1,000,000" = time_fit(1e6))
  ratio <- rows[, "seconds"] / rows[1, "seconds"]
  common$show_table("The fit of the mixture, by n", cbind(rows, ratio))
}

# 1,000 clusters in 50 columns, ten times as far apart as they are wide.
make_parted <- function(n) {
  centers <- matrix(stats::rnorm(50000, sd = 10), 1000)
  centers[rep_len(1:1000, n), ] + stats::rnorm(50 * n)
}

# The stored recall, beside that of other rows and of new points.
recall <- function() {
  set.seed(1)
  sets <- list(
    mixture = common$make_mixture(50000), parted = make_parted(50000),
    "Gaussian in 20 columns" = matrix(stats::rnorm(20 * 50000), ncol = 20),
    "Cauchy in 10 columns" = matrix(stats::rcauchy(10 * 50000), ncol = 10),
    pendigits = common$read_public("pendigits")$x,
    MNIST = common$read_public("mnist_test")$x,
    salinas_a = common$read_public("salinas_a")$x
  )
  run <- fermat:::run_options(progress = FALSE)
  rows <- vapply(Filter(Negate(is.null), sets), function(x) {
    held <- sample(nrow(x), 500)
    fit <- suppressMessages(fermat(x[-held, ], k = 15, search = "approximate"))
    index <- fit$space$index
    exact <- fit$space[names(fit$space) != "index"]
    share_found <- function(sources) {
      lengths <- lapply(list(fit$space, exact), function(space) {
        matrix(fermat:::base_lists(space, sources, 15, run)$length, 15)
      })
      mean(t(lengths[[1]]) <= lengths[[2]][15, ])
    }
    c(
      buckets = length(index$levels[[1]]$start) - 1,
      searched = index$probes[15],
      stored = fit$recall, rows = share_found(sample(fit$n_points, 2000)),
      new = share_found(fermat:::as_new_points(fit, x[held, ], run)$points)
    )
  }, numeric(5))
  common$show_table("Recall at k = 15", t(rows))
}

# Each job at n and at 4 n. A quadratic one would take 16 times as long.
after <- function(n = 25000) {
  seconds <- vapply(c(n, 4 * n), function(n) {
    set.seed(1)
    x <- common$make_mixture(1.1 * n)
    new <- x[-seq_len(n), ]
    x <- x[seq_len(n), ]
    parted <- make_parted(n)
    approximate <- function(x, ...) {
      fermat(x, k = 15, search = "approximate", ...)
    }
    fit <- approximate(x)
    y <- replace(x[, 1], -seq(1, n, by = 100), NA)
    jobs <- list(
      fit = function() approximate(x),
      "fit of 1,000 parted clusters" = function() approximate(parted),
      "fit with smooth = 8" = function() {
        approximate(x, prep = fermat_prep(smooth = 8))
      },
      "n / 10 new points" = function() fermat_knn(fit, 15, newdata = new),
      fermat_add = function() fermat_add(fit, new),
      intrinsic_dim = function() intrinsic_dim(fit),
      fermat_density = function() fermat_density(fit),
      fermat_regression = function() fermat_regression(fit, y),
      fermat_cluster = function() fermat_cluster(fit, 8)
    )
    vapply(jobs, function(job) common$timed(job, 1)$seconds, numeric(1))
  }, numeric(9))
  colnames(seconds) <- c(n, 4 * n)
  common$show_table(
    "Seconds with an approximate search",
    cbind(seconds, ratio = seconds[, 2] / seconds[, 1])
  )
}

# Exact restricted fits of Gaussians that fill their columns, or only 3 of them.
columns <- function(n = 20000) {
  widths <- c(2, 4, 6, 8, 12, 16, 17, 24, 50, 100)
  seconds <- vapply(widths, function(width) {
    set.seed(1)
    full <- matrix(stats::rnorm(n * width), n)
    turn <- matrix(stats::rnorm(3 * width), 3)
    flat <- matrix(stats::rnorm(n * 3), n) %*% turn
    time <- function(x, ...) {
      common$timed(function() fermat(x, k = 15, ...), 3)$seconds
    }
    c(
      full = time(full), flat = time(flat),
      "full, Manhattan" = time(full, metric = "manhattan")
    )
  }, numeric(3))
  colnames(seconds) <- widths
  common$show_table("Seconds for an exact fit at k = 15, by columns", seconds)
}

common$run_cases(list(
  race = function() race(1e5, list(c(200, 10), c(200, 32), c(48, 32))),
  million = function() race(1e6, list(c(48, 48))),
  growth = growth, recall = recall, after = after, columns = columns
))
