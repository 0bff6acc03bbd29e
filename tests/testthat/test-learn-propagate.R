spread <- function(learner, x, y, alpha = 2, n_neighbors = 6, ...) {
  learner(
    x, y, alpha, method = "propagate", n_neighbors = n_neighbors, prep = "none",
    ...
  )
}

test_that("propagated values solve the weighted Laplace equation", {
  set.seed(1)
  for (alpha in c(1, 2.5)) {
    x <- gaussian_points(60, 3)
    known <- sort(sample(60, 8))
    y <- replace(rep(NA, 60), known, 5 + rnorm(8))
    boost <- ifelse(is.na(y), 1, 60 / 8)
    links <- link_oracle(x, alpha, 6) * outer(boost, boost, "+")
    laplacian <- diag(rowSums(links)) - links
    expected <- replace(y, -known, solve(
      laplacian[-known, -known], links[-known, known] %*% y[known]
    ))
    model <- spread(fermat_regression, x, y, alpha)
    expect_lt(max(abs(fitted(model) / expected - 1)), 1e-7)

    new <- gaussian_points(3, 3)
    means <- apply(rooted_oracle_new(x, new, alpha), 1, function(d) {
      used <- order(d)[1:6]
      weighted.mean(expected[used], exp(-4 * (d[used] / max(d[used]))^2))
    })
    expect_equal(predict(model, new), means, tolerance = 1e-7)
  }
})

test_that("class shares and novelty come from the two walks", {
  set.seed(2)
  data <- gaussian_classes(c(20, 15, 10, 10, 10), gap = 2)
  y <- keep_labels(data$y, c(1, 2, 3, 2, 4))
  labels <- outer(y, levels(y), function(a, b) !is.na(a) & a == b)
  links <- link_oracle(data$x, 2, 6)
  degree <- rowSums(links)
  restart <- 12 / 65 / 10
  visits <- restart * sum(degree) *
    solve(diag(degree * (1 + restart)) - links, proportions(labels, 2))
  leaning <- proportions(visits^4, 1)
  leaning[!is.na(y), ] <- labels[!is.na(y), ]
  pull <- degree * (0.1 + !is.na(y))
  shares <- solve(diag(degree + pull) - links, leaning * pull)

  model <- spread(fermat_classifier, data$x, y)
  scores <- with(model$models[[1]], scores[node_of_row, ])
  expect_lt(max(abs(scores / shares - 1)), 1e-4)
  expect_identical(as.integer(fitted(model)), max.col(shares, "first"))
  unreached <- 1 / (1 + 4 * apply(visits, 1, max)^2)
  unlike <- model$novelty_model$rows
  expect_equal(
    predict(model, type = "novelty"),
    pmax(unreached, unlike^2 / (unlike^2 + (1 - unlike)^2)),
    tolerance = 1e-6
  )
})

test_that("\"nearest\" gives each row the class of its nearest label", {
  set.seed(3)
  data <- gaussian_classes(c(20, 20, 20), gap = 2)
  y <- keep_labels(data$y, 3)
  known <- which(!is.na(y))
  model <- fermat_classifier(data$x, y, method = "nearest")
  nearest <- apply(rooted_oracle(data$x, 8)[, known], 1, which.min)
  expect_identical(fitted(model), y[known][nearest])
  expect_true(all(model$probabilities[-known, ] < 1))
})

test_that("a held-out prediction does not see its own label", {
  set.seed(4)
  x <- gaussian_points(50, 2)
  y <- replace(x[, 1], 9:50, NA)
  for (method in c("vote", "propagate")) {
    learn <- function(y) {
      fermat_regression(x, y, 2, method = method, n_neighbors = 5)
    }
    without <- vapply(1:8, function(i) fitted(learn(replace(y, i, NA)))[i], 0)
    expect_equal(learn(y)$held_out, without)
    error <- signif(sqrt(mean((without - y[1:8])^2)), 3)
    expect_output(print(learn(y)), paste0("RMSE: ", error, ", from 8 labels"))
  }
  noise <- sample(c("u", "v"), 200, TRUE)
  for (method in c("vote", "propagate", "nearest")) {
    model <- fermat_classifier(gaussian_points(200, 2), noise, method = method)
    accuracy <- mean(model$held_out == noise)
    expect_lt(accuracy, 0.65)
    expect_output(print(model), paste0("accuracy: ", accuracy, ", from 200"))
  }
})

test_that("classes need not be equally large, nor labelled in proportion", {
  set.seed(5)
  data <- gaussian_classes(c(500, 60, 30), gap = 4.5)
  for (counts in list(c(2, 20, 20), c(40, 2, 2), c(1, 1, 1))) {
    y <- keep_labels(data$y, counts)
    right <- fitted(fermat_classifier(data$x, y)) == data$y
    expect_gt(mean(right), 0.93)
    expect_gt(min(tapply(right, data$y, mean)), 0.8)
  }
})

test_that("probabilities match the accuracy, on rows and on new points", {
  set.seed(6)
  errors <- numeric()
  for (gap in c(1, 2, 4)) {
    data <- gaussian_classes(c(300, 300, 300), gap = gap)
    new <- gaussian_classes(c(200, 200, 200), gap = gap)
    model <- fermat_classifier(data$x, keep_labels(data$y, 30))
    for (points in list(data, new)) {
      p <- predict(model, points$x, type = "prob")
      expect_equal(rowSums(p), rep(1, nrow(p)))
      accuracy <- mean(max.col(p, "first") == as.integer(points$y))
      errors <- c(errors, abs(mean(apply(p, 1, max)) - accuracy))
    }
  }
  expect_lt(mean(errors), 0.06)
})

test_that("novelty finds a class with no label, in the sample or new", {
  set.seed(7)
  data <- gaussian_classes(c(150, 100, 80), gap = 8)
  y <- keep_labels(data$y, c(5, 5, 0))
  old <- data$y != "c"
  for (method in c("vote", "nearest", "auto")) {
    whole <- quietly(fermat_classifier(data$x, y, 2, method = method))
    novelty <- predict(whole, type = "novelty")
    expect_gt(min(novelty[!old]), 0.9)
    expect_lt(max(novelty[old]), 0.5)
    expect_equal(predict(whole, data$x, type = "novelty"), novelty)

    part <- fermat_classifier(data$x[old, ], y[old], 2, method = method)
    novelty <- predict(part, data$x + 0.1, type = "novelty")
    expect_gt(min(novelty[!old]), 0.7)
    expect_lt(mean(novelty[old] > 0.5), 0.05)
  }
})

test_that("awkward labels get the documented answers", {
  set.seed(8)
  x <- c(1, 1, 1, 2:20, 101:120, 301:320)
  y <- factor(rep(NA, 62), c("a", "unused", "b", "c"))
  y[c(1:3, 10, 20, 30)] <- c("a", "a", "b", "a", "b", "c")
  expect_message(
    model <- spread(fermat_classifier, x, y), "reaches 20 rows",
    class = "fermat_message_unreached"
  )
  expect_equal(model$probabilities[1, ], c(a = 2, unused = 0, b = 1, c = 0) / 3)
  expect_true(all(model$probabilities[, "unused"] == 0))
  expect_true(all(fitted(model)[23:62] == "c"))
  expect_equal(predict(model, type = "novelty")[43:62], rep(1, 20))
  expect_true(is.na(model$held_out[6]))
  expect_output(print(model), "no label reaches: 20")

  values <- quietly(spread(fermat_regression, x, as.integer(y) * 4e307))
  expect_equal(fitted(values)[c(1, 62)], c(5 / 3, 4) * 4e307)
  for (learner in list(fermat_classifier, fermat_regression)) {
    single <- learner(1:3, c(NA, 7, NA))
    expect_identical(as.character(fitted(single)), rep("7", 3))
    expect_output(print(single), "held-out .*: unknown")
    expect_error(spread(learner, c(1:6, 6), 1:7), "n_neighbors.*6 distinct",
                 class = "fermat_error_argument")
    expect_error(
      spread(learner, x, as.integer(y), k = 3, disconnected = "inf"),
      "3 components", class = "fermat_error_disconnected"
    )
  }
})

test_that("every kind of data gets an answer that rows and batches share", {
  for (x in varied_data()) {
    set.seed(9)
    y <- replace(sample(3, nrow(x), TRUE), -sample(nrow(x), 9), NA)
    for (learner in list(fermat_classifier, fermat_regression)) {
      model <- quietly(learner(x, y, threads = 1))
      expect_false(anyNA(fitted(model)))
      expect_equal(predict(model, x), fitted(model))
      new <- x[1:4, , drop = FALSE] + c(0.01, 0.1, 10, 1e6)
      together <- quietly(predict(model, new))
      expect_identical(quietly(predict(model, new[2, ])), together[2])
      expect_identical(predict(model, new[0, , drop = FALSE]), fitted(model)[0])
    }
  }
})

test_that("propagation ignores units and threads, and survives saving", {
  set.seed(10)
  data <- gaussian_classes(rep(20, 6), columns = 6)
  y <- keep_labels(data$y, 2)
  model <- spread(fermat_classifier, data$x, y, threads = 1)
  expect_identical(spread(fermat_classifier, data$x, y, threads = 2), model)
  for (x in list(data$x * 1e-150, data$x * 1e150, dist(data$x))) {
    expect_equal(
      spread(fermat_classifier, x, y)$probabilities, model$probabilities,
      tolerance = 1e-6
    )
  }
  saved <- unserialize(serialize(model, NULL))
  expect_identical(predict(saved, data$x + 1), predict(model, data$x + 1))
  expect_identical(predict(saved, data$x[0, ], type = "novelty"), numeric())
  expect_identical(dim(predict(saved, data$x[0, ], type = "prob")), c(0L, 6L))
  saved$models[[1]]$node_of_row[1] <- 999L
  expect_error(predict(saved, data$x), "damaged", class = "fermat_error_object")
})
