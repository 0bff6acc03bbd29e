# Looks for cliffs: settings at which one more column or row, or a slightly
# different alpha, multiplies the time. Draws bench/sweep.png.
#
# Usage: Rscript bench/sweep.R [case ...]
# Cases: columns alpha metrics rows (default: all, which alone redraws).
# FERMAT_SWEEP_SCALE, below 1, shrinks the data of the first three.

common <- new.env()
sys.source("bench/common.R", common)

scale <- as.numeric(Sys.getenv("FERMAT_SWEEP_SCALE", "1"))
found <- new.env()

# A sheet of two dimensions, or a ball of up to eight, turned into `columns`.
embedded <- function(n, dimension, columns) {
  set.seed(1)
  dimension <- min(dimension, columns)
  turn <- qr.Q(qr(matrix(stats::rnorm(columns * dimension), columns)))
  matrix(stats::rnorm(scale * n * dimension), ncol = dimension) %*% t(turn)
}

# Times each job at each value. A job takes a value, and returns a function of
# no arguments to time. `step` marks the values that are next to the one before.
sweep <- function(name, values, jobs, step = diff(c(-Inf, values)) == 1) {
  seconds <- vapply(jobs, function(job) {
    vapply(values, function(value) common$timed(job(value), 7, 0.6)$seconds, 0)
  }, numeric(length(values)))
  seconds[] <- pmax(seconds, 0.001)
  rownames(seconds) <- values
  found[[name]] <- list(values = values, seconds = seconds)
  common$show_table(paste("Seconds by", name), seconds)
  if (any(step)) {
    after <- seconds[which(step), , drop = FALSE]
    jumps <- after / seconds[which(step) - 1, , drop = FALSE]
    cat("\nLargest jump in one step:", round(max(jumps, 1 / jumps), 2), "\n")
  }
}

on_points <- function(f, x, ...) {
  arguments <- list(x, ...)
  function() do.call(f, arguments)
}

case_columns <- function() {
  sweep("columns", c(2:4, 6, 7, 15:18, 32, 33, 64, 100), list(
    `fit, sheet` = function(d) on_points(fermat, embedded(20000, 2, d)),
    `k = 15, sheet` = function(d) {
      on_points(fermat, embedded(20000, 2, d), k = 15)
    },
    `k = 15, ball` = function(d) {
      on_points(fermat, embedded(20000, 8, d), k = 15)
    },
    `dist, ball` = function(d) on_points(fermat_dist, embedded(4000, 8, d))
  ))
}

case_alpha <- function() {
  alphas <- c(1, 1.1, 1.25, 1.5, 1.99, 2, 2.01, 3, 4, 8, 16, 16.01, 32)
  sweep("alpha", alphas, list(
    `fit, sheet` = function(a) on_points(fermat, embedded(20000, 2, 3), a),
    `dist, sheet` = function(a) on_points(fermat_dist, embedded(4000, 2, 3), a),
    `dist, ball` = function(a) on_points(fermat_dist, embedded(4000, 8, 20), a)
  ), step = diff(c(0, alphas)) < 0.02)
}

case_metrics <- function() {
  metrics <- c(
    "euclidean", "manhattan", "cosine", "correlation", "bray", "gower",
    "jaccard"
  )
  job <- function(f, x, ...) {
    function(metric) {
      x <- if (metric == "jaccard") (x > 0) + 0 else exp(x)
      on_points(f, x, metric = metric, ...)
    }
  }
  sweep("metric", metrics, list(
    `fit, sheet` = job(fermat, embedded(10000, 2, 5)),
    `k = 15, ball` = job(fermat, embedded(10000, 8, 40), k = 15),
    `dist, ball` = job(fermat_dist, embedded(4000, 8, 40))
  ), step = FALSE)
}

# Each learner just below and just above the size at which it changes route.
case_rows <- function() {
  core <- asNamespace("fermat")
  clusters <- function(method) {
    function(x) fermat_cluster(x, 4, method = method)
  }
  switches <- list(
    `K-medoids` = list(core$kmedoids_exact_rows, clusters("kmedoids")),
    spectral = list(core$spectral_exact_rows, clusters("spectral")),
    MDS = list(core$scaling_exact_rows, fermat_mds),
    regression = list(core$most_label_points, function(x) {
      fermat_regression(x, replace(x[, 1], -(1:200), NA))
    })
  )
  seconds <- vapply(switches, function(switch) {
    vapply(switch[[1]] + 0:1, function(n) {
      set.seed(1)
      common$timed(on_points(switch[[2]], swiss_roll(n)$x), 1)$seconds
    }, 0)
  }, numeric(2))
  rows <- data.frame(
    rows = vapply(switches, `[[`, 0, 1), seconds = seconds[1, ],
    `with one more` = seconds[2, ], ratio = seconds[2, ] / seconds[1, ],
    check.names = FALSE
  )
  found$rows <- rows
  common$show_table("Seconds at each learner's switch, on the roll", rows)
}

colors <- c("#0072B2", "#D55E00", "#009E73", "#CC79A7")

draw_series <- function(name) {
  values <- found[[name]]$values
  seconds <- found[[name]]$seconds
  is_named <- is.character(values)
  graphics::matplot(
    if (is_named) seq_along(values) else values, seconds,
    type = if (is_named) "p" else "o", log = if (is_named) "y" else "xy",
    pch = 15:18, lty = 1, col = colors, xaxt = if (is_named) "n" else "s",
    xlab = name, ylab = ""
  )
  graphics::title(ylab = "Seconds", line = 3.8)
  if (is_named) graphics::axis(1, seq_along(values), values, cex.axis = 0.75)
  graphics::legend(
    "bottom", colnames(seconds),
    pch = 15:18, col = colors, ncol = 2, bty = "n", inset = c(0, 1), xpd = TRUE
  )
}

draw_sweep <- function(path) {
  grDevices::png(path, 1800, 1300, res = 160)
  on.exit(grDevices::dev.off())
  graphics::par(mfrow = c(2, 2), mar = c(4, 5, 4, 1), las = 1)
  for (name in c("columns", "alpha", "metric")) draw_series(name)
  rows <- found$rows
  graphics::barplot(
    t(rows[c("seconds", "with one more")]),
    beside = TRUE, col = colors[1:2], border = NA, ylab = "Seconds",
    names.arg = paste0(rownames(rows), "\n", rows$rows)
  )
  graphics::legend(
    "bottom", c("rows at the switch", "one more"),
    fill = colors[1:2], ncol = 2, bty = "n", inset = c(0, 1), xpd = TRUE
  )
}

common$run_cases(list(
  columns = case_columns, alpha = case_alpha, metrics = case_metrics,
  rows = case_rows
))
if (length(found) == 4) draw_sweep("bench/sweep.png")
