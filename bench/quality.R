# What the distance adds to the plain learners: each beside itself under the
# Euclidean distance (alpha = 1) and Isomap's (alpha = 1, k = 10).
#
# Usage: FERMAT_DATA=folder Rscript bench/quality.R [case ...]
# Cases: roll segments coil (default: all).

common <- new.env()
sys.source("bench/common.R", common)
scores <- new.env()
sys.source("bench/scores.R", scores)

distances <- list(
  Fermat = list(), Euclidean = list(alpha = 1), Isomap = list(alpha = 1, k = 10)
)

# The mean over seeds of `score(data, ...)` under each of `distances`, all of
# which see the same `make_data()`.
compare <- function(n_seeds, make_data, score) {
  rowMeans(vapply(seq_len(n_seeds), function(seed) {
    set.seed(seed)
    data <- make_data()
    vapply(distances, function(setting) {
      suppressMessages(do.call(score, c(list(data), setting)))
    }, numeric(1))
  }, numeric(length(distances))))
}

# The default chooses a robust weighting, so the baselines do too.
case_roll <- function() {
  ari <- compare(20, function() swiss_roll(1000), function(roll, ...) {
    result <- fermat_cluster(
      roll$x, 4, ..., method = "kmedoids", weights = "auto"
    )
    scores$adjusted_rand(result$cluster, roll$cluster)
  })
  common$show_table("K-medoids on the roll, n = 1,000: ARI", t(ari))
}

case_segments <- function() {
  make_segments <- function() {
    y <- rep(1:3, each = 500)
    flat <- cbind(stats::runif(1500, 0, 5), y, matrix(0, 1500, 48))
    list(x = flat + stats::rnorm(length(flat), sd = 0.14), y = y)
  }
  accuracy <- compare(10, make_segments, function(data, ...) {
    result <- fermat_cluster(data$x, 3, ..., method = "spectral")
    scores$matched_accuracy(result$cluster, data$y)
  })
  common$show_table("Three noisy segments, spectral: accuracy", t(accuracy))
}

case_coil <- function() {
  coil <- common$read_public("coil20")
  if (is.null(coil)) {
    return()
  }
  pick_labels <- function() {
    unlist(lapply(split(seq_along(coil$y), coil$y), sample, 5))
  }
  accuracy <- compare(10, pick_labels, function(labeled, ...) {
    model <- fermat_classifier(coil$x, replace(coil$y, -labeled, NA), ...)
    mean((fitted(model) == coil$y)[-labeled])
  })
  common$show_table("COIL-20, 5 labels a class: accuracy", t(accuracy))
}

common$run_cases(list(
  roll = case_roll, segments = case_segments, coil = case_coil
))
