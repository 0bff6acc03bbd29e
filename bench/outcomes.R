# Regression and classes on real tables, against peers in the same run.
#
# Usage: FERMAT_DATA=folder Rscript bench/outcomes.R [case ...]
# Cases: numbers classes groups size (default: all).
# FERMAT_DRAWS is the number of splits, and FERMAT_ROWS the most rows of a set.

common <- new.env()
sys.source("bench/common.R", common)

n_draws <- as.integer(Sys.getenv("FERMAT_DRAWS", "3"))
n_threads <- getOption("fermat.threads")

sets_in <- function(folders) {
  paths <- file.path(Sys.getenv("FERMAT_DATA"), folders, "*.rds")
  paths <- Sys.glob(paths)
  stats::setNames(paths, sub("[.]rds$", "", basename(paths)))
}

load_set <- function(path) {
  data <- readRDS(path)
  set.seed(1)
  most <- as.numeric(Sys.getenv("FERMAT_ROWS", "Inf"))
  rows <- sort(sample(length(data$y), min(length(data$y), most)))
  x <- as.data.frame(data$x)[rows, ]
  # The peers get medians for missing values, and text as factors.
  filled <- as.data.frame(lapply(x, function(column) {
    if (!is.numeric(column)) {
      return(addNA(factor(column), ifany = TRUE))
    }
    replace(column, is.na(column), stats::median(column, na.rm = TRUE))
  }), col.names = paste0("v", seq_along(x)))
  varies <- lengths(lapply(filled, unique)) > 1
  list(x = x, y = data$y[rows], filled = filled[varies])
}

forest <- function(x, y, train) {
  known <- if (is.factor(y)) droplevels(y[train]) else y[train]
  model <- ranger::ranger(x = x[train, ], y = known, num.threads = n_threads)
  stats::predict(model, x[-train, ], num.threads = n_threads)$predictions
}

score <- function(predicted, truth) {
  if (is.factor(truth)) {
    return(mean(as.character(predicted) == truth))
  }
  1 - mean((predicted - truth)^2) / mean((truth - mean(truth))^2)
}

# Its Euclidean twin is the kernel fit alone, which follows no path. The other
# rows come as new points, or else are in the sample without their labels.
own_scores <- function(x, y, train, ..., as_new = TRUE) {
  learner <- if (is.factor(y)) fermat_classifier else fermat_regression
  rows <- if (as_new) train else seq_along(y)
  learn <- function(...) learner(x[rows, ], replace(y, -train, NA)[rows], ...)
  judge <- function(model) {
    found <- if (as_new) predict(model, x[-train, ]) else fitted(model)[-train]
    score(found, y[-train])
  }
  model <- learn(...)
  judged <- !is.na(model$held_out)
  c(
    fermat = judge(model),
    printed = score(model$held_out[judged], y[train][judged]),
    `90% intervals` = if (!is.factor(y)) {
      ends <- predict(model, x[-train, ], interval = "prediction", level = 0.9)
      mean(ends[, "lwr"] <= y[-train] & y[-train] <= ends[, "upr"])
    },
    Euclidean = judge(learn(..., method = "kernel"))
  )
}

# measure(set, train) gives named figures, which are averaged over the splits.
report <- function(title, paths, size, measure, draws = n_draws) {
  if (length(paths) == 0) {
    return(cat("\nSkipped ", title, ": no sets in FERMAT_DATA.\n", sep = ""))
  }
  rows <- do.call(rbind, lapply(paths, function(path) {
    set <- load_set(path)
    rowMeans(sapply(seq_len(draws), function(draw) {
      set.seed(draw)
      train <- sort(sample(length(set$y), size(length(set$y))))
      suppressWarnings(suppressMessages(measure(set, train)))
    }))
  }))
  rows <- cbind(rows, gap = abs(rows[, "printed"] - rows[, "fermat"]))
  common$show_table(title, rbind(rows, mean = colMeans(rows)))
}

case_numbers <- function() {
  measure <- function(set, train) {
    y <- set$y
    x <- stats::model.matrix(~., set$filled)[, -1]
    x <- scale(x[, apply(x[train, ], 2, stats::sd) > 0])
    lasso <- glmnet::cv.glmnet(x[train, ], y[train])
    peers <- list(
      ranger = forest(set$filled, y, train),
      glmnet = stats::predict(lasso, x[-train, ], s = "lambda.min"),
      SVM = stats::predict(e1071::svm(x[train, ], y[train]), x[-train, ])
    )
    c(own_scores(set$x, y, train), vapply(peers, score, 0, y[-train]))
  }
  paths <- sets_in("outcomes")
  report("R2, 70% labelled", paths, function(n) 0.7 * n, measure)
  report("R2, 50 labels", paths, function(n) 50, measure, 4 * n_draws)
}

case_classes <- function() {
  paths <- sets_in(c("tables", "fields"))
  report("Accuracy, 70% labelled", paths, \(n) 0.7 * n, function(set, train) {
    y <- factor(set$y)
    c(
      own_scores(set$x, y, train, as_new = FALSE),
      ranger = score(forest(set$filled, y, train), y[-train])
    )
  })
}

# Vowels from 8 speakers, judged on the other 7.
case_groups <- function() {
  sets <- new.env()
  utils::data("Vowel", package = "mlbench", envir = sets)
  vowel <- sets$Vowel
  rows <- t(sapply(seq_len(4 * n_draws), function(draw) {
    set.seed(draw)
    train <- which(vowel$V1 %in% sample(levels(vowel$V1), 8))
    suppressMessages(
      own_scores(vowel[2:10], vowel$Class, train, group = vowel$V1[train])
    )
  }))
  common$show_table("Accuracy on new speakers", rbind(mean = colMeans(rows)))
}

# Friedman's first function of 10 columns, and whether it is above its median.
case_size <- function() {
  rows <- list()
  for (n in c(1e4, 1e5)) {
    set.seed(1)
    data <- mlbench::mlbench.friedman1(n + 5000)
    x <- as.data.frame(data$x)
    train <- seq_len(n)
    outcomes <- list(
      numbers = data$y, classes = factor(data$y > stats::median(data$y))
    )
    for (name in names(outcomes)) {
      y <- outcomes[[name]]
      learner <- if (is.factor(y)) fermat_classifier else fermat_regression
      own <- function(...) {
        predict(learner(x[train, ], y[train], ...), x[-train, ])
      }
      runs <- lapply(list(
        fermat = own, Euclidean = function() own(method = "kernel"),
        ranger = function() forest(x, y, train)
      ), common$timed, times = 1)
      rows[[sprintf("%s, %g rows", name, n)]] <- c(
        seconds = vapply(runs, `[[`, 0, "seconds"),
        score = vapply(runs, function(run) score(run$value, y[-train]), 0)
      )
    }
  }
  common$show_table("Time, and R2 or accuracy", do.call(rbind, rows))
}

common$run_cases(list(
  numbers = case_numbers, classes = case_classes, groups = case_groups,
  size = case_size
))
