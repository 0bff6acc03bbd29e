skip_if_not_installed("cluster")
skip_if_not_installed("vegan")
tables <- table_data()

test_that("steps have the lengths that daisy, vegdist, dist and cor give", {
  for (metric in names(tables)) {
    x <- tables[[metric]]
    found <- step_lengths(fermat(x, metric = metric))
    expect_close(found, as.matrix(peer_dist(x, metric)), info = metric)
    expect_identical(found, t(found))
  }
  x <- tables$correlation[10:30, ]
  expect_close(
    fermat_dist(x, 1, metric = "correlation"), sqrt(2 * pmax(1 - cor(t(x)), 0))
  )
  expect_close(
    fermat_dist(tables$jaccard, 1, metric = "jaccard"),
    vegan::vegdist(tables$jaccard, "jaccard", binary = TRUE)
  )
})

test_that("every query is that of the same base distance as a dist", {
  check <- function(metric, alpha, k) {
    x <- tables[[metric]]
    expected <- oracle(peer_dist(x, metric), alpha, k)
    expect_all_queries(x, expected, alpha = alpha, k = k, metric = metric)
  }
  for_each_case(check, names(tables), c(1, 3, Inf), list(NULL))
  for_each_case(check, names(tables), 2, 4)
})

test_that("at alpha 1, a path can beat a step of bray or gower", {
  counts <- rbind(c(1, 0), c(1, 1), c(0, 1))
  expect_close(fermat_dist(counts, 1, metric = "bray"), c(1, 2, 1) / 3)
  table <- data.frame(a = c(0, NA, 1), b = "same")
  expect_close(fermat_dist(table, 1, metric = "gower"), c(0, 0, 0))
})

test_that("new points enter the sample by steps of the metric", {
  check <- function(metric, alpha) {
    x <- tables[[metric]]
    lengths <- as.matrix(peer_dist(x, metric))
    inside <- oracle(as.dist(lengths[1:30, 1:30]), alpha)
    through <- function(a, b) {
      t(apply(a, 1, function(row) apply(row + b, 2, min)))
    }
    steps <- lengths[31:40, 1:30]^alpha
    to_rows <- through(steps, inside)
    fit <- fermat(x[1:30, ], alpha, metric = metric)
    expect_close(predict(fit, x[31:40, ]), to_rows, info = metric)
    expect_close(predict(fit, x[33, , drop = FALSE]), to_rows[3, ])
    expect_close(
      fermat_cross(fit, new_from = x[31:40, ], new_to = x[31:40, ]),
      pmin(lengths[31:40, 31:40]^alpha, through(to_rows, t(steps)))
    )
    nearest <- fermat_knn(fit, 3, newdata = x[31:40, ])$distance
    expect_close(nearest, t(apply(to_rows, 1, sort))[, 1:3])
    expect_identical(dim(predict(fit, x[0, ])), c(0L, 30L))
  }
  for_each_case(check, names(tables), c(1, 3))
})

test_that("a fit grows to the fit of all rows, and survives saving", {
  check <- function(metric, n_old, k) {
    x <- tables[[metric]]
    old <- seq_len(n_old)
    fit <- quietly(fermat(x[old, ], k = k, metric = metric))
    fit <- unserialize(serialize(fit, NULL))
    expect_close(
      fermat_dist(quietly(fermat_add(fit, x[-old, ]))),
      oracle(peer_dist(x, metric), k = k)
    )
    expect_identical(fermat_add(fit, x[0, ]), fit)
  }
  for_each_case(check, names(tables), c(20, 36), list(NULL, 4))
})

test_that("sparse and dense rows give the same bits, in any mixture", {
  for (metric in c("bray", "jaccard", "correlation", "gower")) {
    x <- if (metric == "jaccard") tables$jaccard + 0 else tables$bray
    forms <- list(x, general_sparse(x))
    expected <- predict(fermat(x[1:30, ], metric = metric), x[31:40, ])
    for_each_case(function(old, new) {
      fit <- fermat(old[1:30, ], metric = metric)
      expect_identical(predict(fit, new[31:40, ]), expected)
    }, forms, forms)
  }
})

test_that("the learners give what they give on the same dist", {
  calls <- learner_calls(40)
  # A learned metric favours the columns' directions, which a dist lacks.
  regression <- calls$regression
  calls$regression <- function(...) regression(..., learn_metric = FALSE)
  for_each_case(function(metric, learn) {
    x <- tables[[metric]]
    found <- withr::with_seed(1, learn(x, alpha = 3, metric = metric))
    expected <- withr::with_seed(1, learn(peer_dist(x, metric), alpha = 3))
    expect_equal(predict(found), predict(expected), ignore_attr = TRUE)
    expect_identical(NROW(predict(found, x[1:3, ])), 3L)
    expect_identical(NROW(predict(found, x[0, ])), 0L)
  }, c("bray", "correlation"), calls[c("mds", "density", "regression")])
})

test_that("every learner predicts, plots and is saved with every metric", {
  y <- replace(rep(c("a", "b"), 20), 11:40, NA)
  calls <- list(
    function(x, ...) fermat_cluster(x, 2, 3, ...),
    function(x, ...) fermat_cluster(x, 2, 3, ..., method = "auto"),
    function(x, ...) fermat_classifier(x, y, 3, ..., method = "auto"),
    function(x, ...) fermat_embed(x, ..., n_epochs = 20),
    function(x, ...) fermat_trajectory(x, 1, ...)
  )
  withr::local_pdf(NULL)
  for_each_case(function(metric, learn) {
    x <- tables[[metric]]
    found <- withr::with_seed(1, quietly(learn(x, metric = metric)))
    expect_identical(found$fit$metric, metric)
    opened <- unserialize(serialize(found, NULL))
    predicted <- predict(opened, x[1:3, ])
    expect_identical(NROW(predicted), 3L)
    expect_identical(predicted, predict(found, x[1:3, ]))
    expect_identical(NROW(predict(found, x[0, ])), 0L)
    expect_silent(plot(opened))
  }, names(tables), calls)
})

test_that("fingerprints take a bit each, at any width", {
  set.seed(1)
  for (width in c(1, 7, 63, 64, 65, 300)) {
    x <- matrix(runif(12 * width) < 0.4, 12)
    fit <- quietly(fermat(x, 1, metric = "jaccard"))
    expect_close(fermat_dist(fit), dist(x, "binary"))
    expect_identical(
      column_values(fit, c(1, width))[fit$point_of_row, ], x[, c(1, width)] + 0
    )
  }
  x <- matrix(runif(200 * 2048) < 0.1, 200)
  expect_lt(object.size(fermat(x, 1, metric = "jaccard")), length(x) / 6)
})

test_that("scale and offset change nothing that a metric ignores", {
  x <- round(tables$bray)
  for (metric in c("bray", "correlation", "gower")) {
    expected <- fermat_dist(x, metric = metric)
    for (factor in c(1e-200, 1e200)) {
      expect_close(fermat_dist(x * factor, metric = metric), expected)
    }
  }
  expect_close(
    fermat_dist(x + 1e12, metric = "correlation"),
    fermat_dist(x, metric = "correlation")
  )
  expect_fermat_error(fermat(x * 1e306, metric = "bray"), "range", "overflow")
})

test_that("values that a metric cannot take are named, in new points too", {
  x <- tables$jaccard + 0
  cases <- list(
    list("bray", -1), list("bray", NA), list("jaccard", 2),
    list("jaccard", 0.5), list("jaccard", -1), list("gower", Inf)
  )
  for (case in cases) {
    bad <- replace(x, cbind(4, 2), case[[2]])
    text <- paste("has", case[[2]], "in row 4, column 2")
    for (form in list(bad, general_sparse(bad))) {
      expect_fermat_error(fermat(form, metric = case[[1]]), "input", text)
      fit <- fermat(x, metric = case[[1]], prep = "auto")
      expect_fermat_error(predict(fit, form), "input", text)
    }
  }
  expect_fermat_error(
    fermat(rbind(x, 0.1), metric = "correlation"), "input", "row 41.*constant"
  )
  for (metric in c("bray", "jaccard", "gower")) {
    expect_fermat_error(
      fermat(x, metric = metric, prep = fermat_prep(TRUE)), "argument", "prep"
    )
    expect_fermat_error(fermat(dist(x), metric = metric), "argument", "metric")
  }
})

test_that("empty rows are equal, a step of 1 from others, and pointed out", {
  for (metric in c("bray", "jaccard")) {
    expect_message(
      d <- fermat_dist(rbind(c(1, 1), 0, 0), metric = metric), "2 rows of zero",
      class = "fermat_message_empty"
    )
    expect_close(d, c(1, 1, 0))
  }
})

test_that("correlation applies to the prepared columns", {
  x <- tables$bray
  for (form in list(x, general_sparse(x))) {
    fit <- fermat(form, metric = "correlation", prep = fermat_prep(TRUE))
    expected <- oracle(peer_dist(scale(x), "correlation"))
    expect_close(predict(fit, form), expected)
  }
})
