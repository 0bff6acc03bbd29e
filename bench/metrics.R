# The metrics on tables against the functions that define them, and how the
# learners grow with the rows under each.
# Rscript bench/metrics.R [tanimoto] [tables] [growth]

common <- new.env()
sys.source("bench/common.R", common)
size <- as.integer(Sys.getenv("FERMAT_SIZE", "10000"))

# 2,048 bits, about 60 of them set. Each molecule is an earlier one with a few
# bits moved, or now and then the first of a new series.
make_fingerprints <- function(n) {
  sets <- list(sample(2048, 60))
  for (i in 2:n) {
    sets[[i]] <- if (stats::runif(1) < 0.01) {
      sample(2048, 60)
    } else {
      c(sample(sets[[sample(i - 1, 1)]], 54), sample(2048, 6))
    }
  }
  replace(matrix(0L, n, 2048), cbind(rep(1:n, each = 60), unlist(sets)), 1L)
}

# dist() takes many minutes on all the rows, so it gets a fifth of them,
# and its time is scaled by the number of pairs. That favours it: its table then
# fits the cache better.
tanimoto <- function() {
  set.seed(1)
  x <- make_fingerprints(size)
  few <- x[seq_len(size / 5), ]
  peer <- common$timed(function() stats::dist(few, "binary"), times = 1)
  common$check_equal(fermat_dist(few, 1, metric = "jaccard"), peer$value)
  peer_seconds <- peer$seconds * choose(size, 2) / choose(nrow(few), 2)
  calls <- list(
    `all Tanimoto distances (alpha = 1)` = function() {
      fermat_dist(x, 1, metric = "jaccard")
    },
    `an exact fit` = function() fermat(x, metric = "jaccard"),
    `all Fermat distances` = function() fermat_dist(x, metric = "jaccard")
  )
  seconds <- vapply(calls, function(f) common$timed(f, 1)$seconds, numeric(1))
  common$show_table(
    paste(size, "fingerprints of 2,048 bits"),
    cbind(seconds, `dist()` = peer_seconds, ratio = peer_seconds / seconds)
  )
}

# A fit through the metric, against the peer's `dist` and a fit through that.
tables <- function() {
  set.seed(1)
  n <- size / 2
  along <- stats::runif(n)
  gaps <- outer(along, seq(0, 1, length.out = 200), `-`)
  counts <- matrix(stats::rpois(length(gaps), 9 * exp(-(gaps / 0.1)^2)), n)
  mixed <- data.frame(
    swiss_roll(n)$x, band = cut(along, 5), counts[, 1:4 * 40] > 0,
    size = replace(along, sample(n, n / 10), NA)
  )
  cases <- list(
    gower = list(mixed, function(x) cluster::daisy(x, warnType = FALSE)),
    bray = list(counts, vegan::vegdist),
    correlation = list(common$make_mixture(n), function(x) {
      stats::as.dist(sqrt(2 * pmax(1 - stats::cor(t(x)), 0)))
    })
  )
  rows <- t(vapply(names(cases), function(metric) {
    x <- cases[[metric]][[1]]
    own <- common$timed(function() fermat(x, metric = metric), times = 1)
    peer <- common$timed(function() fermat(cases[[metric]][[2]](x)), 1)
    common$check_equal(
      fermat_cross(own$value, 1:5), fermat_cross(peer$value, 1:5)
    )
    c(
      seconds = own$seconds, `through a dist` = peer$seconds,
      ratio = peer$seconds / own$seconds,
      `share of its size` = object.size(own$value) / object.size(peer$value)
    )
  }, numeric(4)))
  common$show_table(paste("An exact fit of", n, "rows"), rows)
}

# Rows of 5 kinds, as `x` for the metric, with the `kind` and 100 labels `y`.
make_kinds <- function(n, metric) {
  set.seed(1)
  kind <- rep_len(1:5, n)
  hidden <- matrix(stats::rnorm(20, sd = 3), 5)[kind, ] + stats::rnorm(4 * n)
  # How well each row suits species whose optima are spread over the gradients.
  suits <- function(n_species) {
    optima <- hidden[seq_len(n_species), ] + stats::rnorm(4 * n_species)
    squares <- outer(rowSums(hidden^2), rowSums(optima^2), `+`) -
      2 * tcrossprod(hidden, optima)
    exp(-squares / 12)
  }
  x <- switch(metric,
    gower = data.frame(
      hidden[, 1:3],
      size = replace(hidden[, 4], sample(n, n / 20), NA),
      band = cut(hidden[, 1] + stats::rnorm(n), 3, c("a", "b", "c")),
      marked = hidden[, 2] + stats::rnorm(n) > 0
    ),
    jaccard = t(t(suits(256)) > stats::runif(256, 0.1, 0.6)),
    bray = matrix(stats::rpois(60 * n, 30 * suits(60)), n)
  )
  list(x = x, kind = kind, y = replace(factor(kind), -(1:100), NA))
}

# The share of 200 points' 15 nearest that the search finds, against a scan; and
# the share of rows in a cluster or class whose commonest kind is their own.
judge_learner <- function(result, data) {
  inner <- asNamespace("fermat")
  fit <- result$fit
  points <- sample(fit$n_points, 200)
  found <- inner$base_neighbors(fit, 15, inner$run_options(), points)$distance
  last <- apply(inner$lengths_to(fit$space, points), 2, function(lengths) {
    sort(lengths, partial = 16)[16]
  })
  c(
    recall = mean(found <= last * (1 + 1e-12)),
    right = sum(apply(table(fitted(result), data$kind), 1, max)) / fit$n
  )
}

# Each call runs once, in a process of its own.
growth <- function() {
  learners <- list(
    clusters = function(d) fermat_cluster(d$x, metric = d$metric),
    classifier = function(d) fermat_classifier(d$x, d$y, metric = d$metric)
  )
  measure <- function(n, metric, learner) {
    data <- c(make_kinds(n, metric), metric = metric)
    common$timed_apart(
      rlang::new_function(NULL, data, globalenv()), learners[[learner]],
      judge_learner
    )[c("seconds", "added_gb", "recall", "right")]
  }
  cases <- data.frame(
    metric = c("gower", "gower", "bray", "bray", "jaccard"),
    learner = names(learners)[c(1, 2, 1, 2, 1)]
  )
  rows <- t(mapply(function(metric, learner) {
    small <- measure(size, metric, learner)
    large <- measure(10 * size, metric, learner)
    c(
      large[1:2],
      `times the seconds` = large[[1]] / small[[1]],
      `times the memory` = large[[2]] / small[[2]],
      `least recall` = min(small[[3]], large[[3]]), large["right"]
    )
  }, cases$metric, cases$learner, USE.NAMES = FALSE))
  common$show_table(
    paste("Learners on", 10 * size, "rows, against", size),
    cbind(cases, rows)
  )
}

common$run_cases(list(tanimoto = tanimoto, tables = tables, growth = growth))
