# Odd rows and doubtful labels, against peers in the same run.
#
# Usage: FERMAT_DATA=folder FERMAT_FASHION=folder Rscript bench/novelty.R [case]
# Cases: fashion real (default: both).

common <- new.env()
sys.source("bench/common.R", common)
peers <- new.env()
sys.source("bench/label-peers.R", peers)

n_draws <- as.integer(Sys.getenv("FERMAT_DRAWS", "3"))
twins <- list(fermat = "auto", Euclidean = 1)

# The AUC of each score for the rows of `odd`, planted among those of `x`.
score_planted <- function(x, odd) {
  is_odd <- rep(c(FALSE, TRUE), c(nrow(x), nrow(odd)))
  x <- rbind(x, odd)
  novelty <- sapply(twins, function(alpha) fermat_cluster(x, 2, alpha)$novelty)
  points <- peers$components(x)
  scores <- cbind(
    novelty,
    LOF = dbscan::lof(points, 16),
    `LOF of 200` = dbscan::lof(points, min(201, nrow(points))),
    `15th neighbour` = dbscan::kNNdist(points, 15)
  )
  apply(scores, 2, common$area_under_curve, is_odd)
}

# One label in twenty is changed to another class. Gives the share of them among
# as many rows of the highest scores, where ties are broken at random.
score_flipped <- function(x, y) {
  n <- length(y)
  flipped <- sample(n, n %/% 20)
  shift <- sample(max(y) - 1, length(flipped), TRUE)
  y[flipped] <- (y[flipped] + shift - 1) %% max(y) + 1
  doubt <- sapply(twins, function(alpha) fermat_classifier(x, y, alpha)$doubt)
  nearest <- RANN::nn2(peers$components(x), k = 16)$nn.idx[, -1]
  scores <- cbind(
    doubt, `neighbour agreement` = rowMeans(matrix(y[nearest], n) != y)
  )
  apply(scores, 2, function(score) {
    mean(order(-score, stats::runif(n))[seq_along(flipped)] %in% flipped)
  })
}

mean_of_draws <- function(measure) {
  rowMeans(sapply(seq_len(n_draws), function(draw) {
    set.seed(draw)
    suppressMessages(measure())
  }))
}

case_fashion <- function() {
  data <- common$read_fashion()
  digits <- common$read_public("mnist_test")$x
  if (is.null(data) || is.null(digits)) {
    return(invisible())
  }
  common$show_table(
    "100 digits among 20,000 Fashion-MNIST images: AUC of novelty",
    t(mean_of_draws(function() {
      score_planted(data$x[sample(70000, 20000), ], digits[sample(1e4, 100), ])
    }))
  )
  common$show_table(
    "1,000 of 20,000 labels flipped: precision of the top 1,000",
    t(mean_of_draws(function() {
      rows <- sample(70000, 20000)
      score_flipped(data$x[rows, ], data$y[rows])
    }))
  )
}

# Each set is cut to 1,500 rows. To plant rows, one class keeps only six.
case_real <- function() {
  some <- function(rows, size) utils::head(rows[sample.int(length(rows))], size)
  common$report_sets(function(name) {
    data <- common$read_public(name)
    x <- unname(data$x) + 0
    known <- which(data$y > 0)
    list(
      `Six rows of one class: AUC of novelty` = mean_of_draws(function() {
        is_odd <- data$y[known] == some(unique(data$y[known]), 1)
        odd <- x[some(known[is_odd], 6), , drop = FALSE]
        score_planted(x[some(known[!is_odd], 1500), ], odd)
      }),
      `5% of labels flipped: precision` = mean_of_draws(function() {
        rows <- some(known, 1500)
        score_flipped(x[rows, ], as.integer(factor(data$y[rows])))
      })
    )
  })
}

common$run_cases(list(fashion = case_fashion, real = case_real))
