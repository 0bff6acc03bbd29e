# What the benchmarks share: data, timing, peak memory and tables. They run from
# the top of the checkout, on the installed fermat.

library(fermat)
options(
  fermat.threads = as.integer(Sys.getenv("FERMAT_THREADS", "2")),
  cli.progress_show_after = Inf, knitr.kable.NA = ""
)

# Eight Gaussians in 10 dimensions, rotated into 50 noisy columns.
make_mixture <- function(n) {
  centers <- matrix(stats::rnorm(80, sd = 1.5), 8)
  rotation <- t(qr.Q(qr(matrix(stats::rnorm(500), 50))))
  (centers[sample(rep_len(1:8, n)), ] + stats::rnorm(10 * n)) %*% rotation +
    stats::rnorm(50 * n, sd = 0.1)
}

# list(x, y) from the folder FERMAT_DATA, or NULL.
read_public <- function(name) {
  path <- file.path(Sys.getenv("FERMAT_DATA"), paste0(name, ".rds"))
  if (file.exists(path)) {
    return(readRDS(path))
  }
  cat("Skipped ", name, ": it is not in FERMAT_DATA.\n", sep = "")
}

# list(x, y) from the folder FERMAT_FASHION, or NULL.
read_fashion <- function(folder = Sys.getenv("FERMAT_FASHION")) {
  if (!dir.exists(folder)) {
    return(cat("\nSkipped Fashion-MNIST: FERMAT_FASHION is no folder.\n"))
  }
  read <- function(kind, header, size) {
    unlist(lapply(c("train", "t10k"), function(part) {
      file <- gzfile(file.path(folder, paste0(part, kind, "-ubyte.gz")), "rb")
      on.exit(close(file))
      as.integer(readBin(file, "raw", header + 6e4 * size)[-seq_len(header)])
    }))
  }
  x <- matrix(read("-images-idx3", 16, 784) + 0, ncol = 784, byrow = TRUE)
  list(x = x, y = read("-labels-idx1", 8, 1) + 1)
}

# A matrix of n rows, or NULL for public data that is absent.
load_points <- function(name, n = 10000) {
  set.seed(1)
  x <- switch(name,
    roll = swiss_roll(n)$x,
    mixture = make_mixture(n),
    pendigits = read_public("pendigits")$x,
    letters = {
      sets <- new.env()
      utils::data("LetterRecognition", package = "mlbench", envir = sets)
      as.matrix(sets$LetterRecognition[-1])
    },
    MNIST = read_public("mnist_test")$x
  )
  if (!is.null(x)) unname(x[seq_len(n), ]) + 0
}

# The value of `f()` and its median time, over `times` runs or as many as start
# within `budget` seconds. Each run has the same seed.
timed <- function(f, times = 5, budget = 10) {
  seconds <- numeric()
  while (length(seconds) < times && sum(seconds) < budget) {
    value <- NULL
    set.seed(1)
    run <- system.time(value <- suppressMessages(f()))
    seconds <- c(seconds, run[["elapsed"]])
  }
  list(value = value, seconds = stats::median(seconds))
}

# Runs f(prepare()) in a new R process. Gives the time of `f`, the peak memory
# of the process, what `f` added at its peak, and summarize(value, data). The
# functions see this file as `common`. Memory comes from Linux's /proc.
timed_apart <- function(prepare, f, summarize = function(value, data) NULL) {
  callr::r(function(prepare, f, summarize) {
    sys.source("bench/common.R", assign("common", new.env(), globalenv()))
    gigabytes <- function(field) {
      line <- grep(field, readLines("/proc/self/status"), value = TRUE)
      as.numeric(gsub("\\D", "", line)) * 1024e-9
    }
    data <- prepare()
    gc()
    peak_so_far <- gigabytes("^VmHWM")
    writeLines("5", "/proc/self/clear_refs") # starts the peak again
    before <- gigabytes("^VmRSS")
    set.seed(1)
    seconds <- system.time(value <- f(data))[["elapsed"]]
    peak <- gigabytes("^VmHWM")
    c(
      seconds = seconds, peak_gb = max(peak, peak_so_far),
      added_gb = peak - before, summarize(value, data)
    )
  }, list(prepare, f, summarize))
}

# Stops unless two sets of distances agree to a relative 1e-10.
check_equal <- function(found, expected) {
  stopifnot(
    length(found) == length(expected),
    all(found == expected | abs(found / expected - 1) <= 1e-10)
  )
}

# A function(from, to) of igraph's distances on a fit's graph. igraph 1.3 adds 1
# to each distance as it works, so the weights are scaled far above that.
igraph_distances <- function(fit) {
  edges <- fermat_edges(fit)
  edges$weight <- edges$weight * 2^100
  graph <- igraph::graph_from_data_frame(edges, FALSE, seq_len(fit$n))
  function(from, to = seq_len(fit$n)) igraph::distances(graph, from, to) / 2^100
}

# Whole rows of a `dist`, as a matrix.
dist_rows <- function(d, rows) {
  n <- attr(d, "Size")
  low <- outer(rows, seq_len(n), pmin)
  high <- outer(rows, seq_len(n), pmax)
  at <- (low - 1) * (2 * n - low) / 2 + high - low
  ifelse(low < high, d[pmax(at, 1)], 0)
}

# `f` of each of some names, in a process each with one thread. For scores, and
# never for times.
map_sets <- function(names, f) {
  found <- parallel::mclapply(stats::setNames(nm = names), function(name) {
    withr::local_options(fermat.threads = 1)
    set.seed(1)
    suppressMessages(f(name))
  }, mc.cores = getOption("fermat.threads"), mc.preschedule = FALSE)
  for (error in Filter(function(x) inherits(x, "try-error"), found)) stop(error)
  found
}

with_means <- function(rows) {
  errors <- apply(rows, 2, stats::sd) / sqrt(nrow(rows))
  rbind(rows, mean = colMeans(rows), `standard error` = errors)
}

show_table <- function(title, rows) {
  cat("\n", title, "\n", sep = "")
  print(knitr::kable(rows, digits = 3))
}

# measure(name) gives a named list of named figures: a row for each of some
# tables, which get the means of the real sets.
report_sets <- function(measure) {
  files <- list.files(Sys.getenv("FERMAT_DATA"), "[.]rds$")
  if (length(files) == 0) {
    return(cat("\nSkipped the real sets: FERMAT_DATA has none.\n"))
  }
  sets <- sort(sub("[.]rds$", "", files), method = "radix")
  results <- map_sets(sets, measure)
  for (title in names(results[[1]])) {
    show_table(title, with_means(do.call(rbind, lapply(results, `[[`, title))))
  }
}

area_under_curve <- function(score, is_positive) {
  (mean(rank(score)[is_positive]) - (sum(is_positive) + 1) / 2) /
    sum(!is_positive)
}

# Runs the cases that the command line names, or else all.
run_cases <- function(cases) {
  asked <- commandArgs(trailingOnly = TRUE)
  if (length(asked) == 0) asked <- names(cases)
  for (name in vapply(asked, match.arg, "", names(cases))) cases[[name]]()
}
