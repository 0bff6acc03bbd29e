# Learning from few labels, against peers in the same run.
#
# Usage: FERMAT_DATA=folder Rscript bench/labels.R [case ...]
# Cases: random select novelty regression million (default: all).
# FERMAT_DRAWS is the number of draws of the labels.

common <- new.env()
sys.source("bench/common.R", common)
scores <- new.env()
sys.source("bench/scores.R", scores)
peers <- new.env()
sys.source("bench/label-peers.R", peers)

n_draws <- as.integer(Sys.getenv("FERMAT_DRAWS", "5"))

# At most 2,500 rows. The `fit` saves repeating the preparation in each draw.
load_set <- function(name) {
  data <- common$read_public(name)
  set.seed(1)
  rows <- which(data$y > 0)
  rows <- sort(rows[sample.int(length(rows), min(length(rows), 2500))])
  x <- unname(data$x[rows, ]) + 0
  points <- peers$components(x)
  list(
    x = x, y = as.integer(factor(data$y[rows])), points = points,
    fit = fermat(x, 1, prep = "auto"), peers = peers$peer_classifiers(points)
  )
}

report_sets <- function(measure) {
  common$report_sets(function(name) measure(load_set(name)))
}

mean_of_draws <- function(measure) {
  rowMeans(sapply(seq_len(n_draws), function(draw) {
    set.seed(draw)
    measure(draw)
  }))
}

# `count` rows of each class, or half of a smaller one.
draw_labels <- function(y, count) {
  unlist(lapply(split(seq_along(y), y), function(rows) {
    rows[sample.int(length(rows), min(count, ceiling(length(rows) / 2)))]
  }))
}

classify <- function(set, labeled, x = set$fit, ...) {
  y <- replace(factor(set$y), -labeled, NA)
  fermat_classifier(x, y, "auto", ...)
}

accuracy <- function(classes, set, labeled) {
  colMeans((cbind(classes) == set$y)[-labeled, , drop = FALSE])
}

# The expected calibration error of the likeliest class, in ten equal bins.
calibration_error <- function(model, set, labeled) {
  confidence <- apply(model$probabilities[-labeled, ], 1, max)
  right <- (as.integer(model$class) == set$y)[-labeled]
  sum(abs(rowsum(confidence - right, ceiling(10 * confidence)))) / length(right)
}

case_random <- function() {
  counts <- c(1, 3, 10, 50)
  names(counts) <- paste("Accuracy, random labels:", counts, "a class")
  report_sets(function(set) {
    lapply(counts, function(count) {
      mean_of_draws(function(draw) {
        labeled <- draw_labels(set$y, count)
        model <- classify(set, labeled)
        twin <- classify(set, labeled, method = "kernel")
        classes <- cbind(
          auto = model$class, Euclidean = twin$class, set$peers(labeled, set$y)
        )
        c(
          accuracy(classes, set, labeled),
          `calibration error` = calibration_error(model, set, labeled)
        )
      })
    })
  })
}

# fermat_select() draws no random numbers, so only k-means is repeated.
case_select <- function() {
  report_sets(function(set) {
    n_classes <- max(set$y)
    fit <- fermat(set$x, prep = "auto")
    at_once <- fermat_select(fit, 3 * n_classes)
    in_rounds <- at_once[seq_len(n_classes)]
    for (round in 2:3) {
      y <- replace(factor(set$y), -in_rounds, NA)
      in_rounds <- c(in_rounds, fermat_select(fit, n_classes, y))
    }
    picks <- list(`at once` = at_once, `in three rounds` = in_rounds)
    list(`Accuracy, three chosen labels for each class` = c(
      vapply(picks, function(labeled) {
        accuracy(classify(set, labeled)$class, set, labeled)
      }, numeric(1)),
      mean_of_draws(function(draw) {
        labeled <- peers$rows_near_centers(set$points, 3 * n_classes)
        accuracy(set$peers(labeled, set$y), set, labeled)
      })
    ))
  })
}

# Each draw leaves one class without labels. Its rows are in the sample, or else
# come as new points, with a fifth of the other unlabelled rows.
measure_novelty <- function(set, left_out) {
  labeled <- draw_labels(set$y, 10)
  is_novel <- set$y == left_out
  labeled <- labeled[!is_novel[labeled]]
  distance <- peers$nearest_label(set$points, labeled)$nn.dists
  novelty <- predict(classify(set, labeled), type = "novelty")
  is_new <- is_novel | stats::runif(length(set$y)) < 0.2
  is_new[labeled] <- FALSE
  reference <- classify(
    list(y = set$y[!is_new]), match(labeled, which(!is_new)),
    set$points[!is_new, ]
  )
  mapped <- predict(reference, set$points[is_new, ], type = "novelty")
  c(
    rows = common$area_under_curve(novelty[-labeled], is_novel[-labeled]),
    `rows, Euclidean` =
      common$area_under_curve(distance[-labeled], is_novel[-labeled]),
    `new points` = common$area_under_curve(mapped, is_novel[is_new]),
    `new points, Euclidean` =
      common$area_under_curve(distance[is_new], is_novel[is_new])
  )
}

case_novelty <- function() {
  report_sets(function(set) {
    classes <- rep_len(sample(max(set$y)), n_draws)
    list(`Novelty, 10 labels a class: AUC` = mean_of_draws(function(draw) {
      measure_novelty(set, classes[draw])
    }))
  })
}

case_regression <- function() {
  surfaces <- list(
    `u` = function(u, v) u,
    `u + v` = function(u, v) u + v,
    `v sin(10 u)` = function(u, v) v * sin(10 * u),
    `sin(2 pi u) + cos(2 pi v)` = function(u, v) {
      sin(2 * pi * u) + cos(2 * pi * v)
    }
  )
  learners <- list(
    auto = list(), propagate = list(method = "propagate"),
    Euclidean = list(method = "kernel"),
    Isomap = list(alpha = 1, k = 10, method = "vote")
  )
  errors <- sapply(surfaces, function(surface) {
    mean_of_draws(function(draw) {
      roll <- swiss_roll(3000)
      truth <- surface(roll$unrolled[, 1], roll$unrolled[, 2])
      hidden <- sample(3000, 2900)
      data <- list(roll$x, replace(truth, hidden, NA))
      vapply(learners, function(settings) {
        model <- suppressMessages(do.call(fermat_regression, c(data, settings)))
        scores$rmse(fitted(model)[hidden], truth[hidden])
      }, numeric(1))
    })
  })
  common$show_table("The roll, 100 of 3,000 rows labelled: RMSE", t(errors))
}

case_million <- function(n = as.numeric(Sys.getenv("FERMAT_ROWS", "1e6"))) {
  set.seed(1)
  roll <- swiss_roll(n)
  fit <- common$timed(function() fermat(roll$x), 3)
  rows <- sapply(c(`12 labels` = 3, `1,000 labels` = 250), function(count) {
    labeled <- draw_labels(roll$cluster, count)
    spread <- function(learner, y) {
      y <- replace(y, -labeled, NA)
      common$timed(function() learner(fit$value, y, method = "propagate"), 1)
    }
    classes <- spread(fermat_classifier, roll$cluster)
    values <- spread(fermat_regression, roll$unrolled[, 1])
    c(
      `classifier / fit` = classes$seconds / fit$seconds,
      accuracy = mean(fitted(classes$value) == roll$cluster),
      `regression / fit` = values$seconds / fit$seconds,
      RMSE = scores$rmse(fitted(values$value), roll$unrolled[, 1])
    )
  })
  common$show_table(sprintf(
    "Propagation on %g points of the roll, whose fit takes %.2f s", n,
    fit$seconds
  ), t(rows))
}

common$run_cases(list(
  random = case_random, select = case_select, novelty = case_novelty,
  regression = case_regression, million = case_million
))
