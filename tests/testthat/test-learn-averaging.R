vote_values <- function(...) fermat_regression(..., method = "vote")
vote_classes <- function(...) fermat_classifier(..., method = "vote")

# The documented average of `y`, from one point's distances to the labels.
average_oracle <- function(distances, y, count) {
  nearest <- order(distances)
  used <- nearest[seq_len(count)]
  weighted.mean(y[used], distances[nearest[count + 1]] - distances[used])
}

test_that("regression is the documented average, with or without unlabelled", {
  set.seed(1)
  x <- gaussian_points(50, 2)
  new <- gaussian_points(4, 2)
  for (labeled in list(sort(sample(50, 25)), 1:50)) {
    y <- rnorm(length(labeled))
    d <- rooted_oracle(x, 3)[, labeled]
    model <- vote_values(x, replace(rep(NA, 50), labeled, y), alpha = 3)
    left_out <- vapply(model$cv$n_neighbors, function(count) {
      sqrt(mean(vapply(seq_along(y), function(i) {
        average_oracle(d[labeled[i], -i], y[-i], count) - y[i]
      }, numeric(1))^2))
    }, numeric(1))
    count <- model$cv$n_neighbors[which.min(left_out)]
    expect_equal(model$cv$score, left_out)
    expect_identical(model$n_neighbors, count)
    expect_equal(fitted(model), apply(d, 1, average_oracle, y, count))
    to_new <- rooted_oracle_new(x, new, 3)[, labeled]
    expect_equal(
      predict(model, new), apply(to_new, 1, average_oracle, y, count)
    )
  }
})

test_that("class probabilities are the averages of indicators", {
  set.seed(2)
  x <- gaussian_points(40, 2)
  y <- factor(sample(c("b", "a", NA), 40, TRUE), levels = c("b", "none", "a"))
  d <- rooted_oracle(x, 2)[, !is.na(y)]
  expected <- sapply(levels(y), function(level) {
    apply(d, 1, average_oracle, y[!is.na(y)] == level, 4)
  })
  model <- vote_classes(x, y, alpha = 2, n_neighbors = 4)
  expect_equal(predict(model, type = "prob"), expected)
  expect_identical(
    fitted(model), factor(levels(y)[max.col(expected, "first")], levels(y))
  )
  expect_equal(predict(model, x[1:3, ], type = "prob"), expected[1:3, ])
  expect_identical(predict(model, x[1:3, ]), fitted(model)[1:3])
})

test_that("classes come as strings, logicals, numbers or ordered factors", {
  x <- c(1, 2, 11, 12)
  for (y in list(c("u", "v"), c(FALSE, TRUE), c(3, 7), ordered(c("l", "m")))) {
    model <- vote_classes(x, y[c(1, NA, NA, 2)], alpha = 2)
    expect_identical(fitted(model), as.factor(y)[c(1, 1, 2, 2)])
  }
})

test_that("unlabelled rows carry one label around each ring", {
  set.seed(3)
  rings <- two_rings(300)
  y <- replace(rep(NA, 300), c(1, 150), 1:2)
  expect_equal(fitted(vote_values(rings$x, y, alpha = 8)), rings$ring)
  straight <- fitted(vote_values(rings$x, y, alpha = 1))
  expect_lt(mean(straight == rings$ring), 0.8)
})

test_that("one label, equal rows and huge values all get an answer", {
  single <- vote_values(1:5, c(NA, 7, NA, NA, NA), alpha = 2)
  expect_identical(fitted(single), rep(7, 5))
  expect_identical(single$cv$score, NA_real_)

  x <- rep(c(0, 1), each = 40)
  y <- replace(x * 1e300, c(1, 80), NA)
  model <- vote_values(x, y)
  expect_equal(fitted(model), x * 1e300)
  expect_true(all(is.finite(model$cv$score)))
})

test_that("a bad y is refused with its cause", {
  for (learner in list(vote_values, vote_classes)) {
    refuses <- function(cause, ...) {
      expect_error(learner(1:4, ...), cause, class = "fermat_error_argument")
    }
    refuses("must be supplied")
    refuses("3 values, but `x` has 4 rows", 1:3)
    refuses("no labels", rep(NA, 4))
    refuses("Inf in row 2", c(1, Inf, 2, 3))
    refuses("NaN in row 3", c(1, 2, NaN, 3))
    refuses("must be a vector", as.list(1:4))
    refuses("must be a vector", matrix(1:4, 2))
    refuses("at least 2 labels", c(1, NA, NA, NA))
    refuses("only 2 labels", c(1, 2, NA, NA), n_neighbors = 3)
  }
  expect_error(vote_values(1:4, letters[1:4]), "fermat_classifier",
               class = "fermat_error_argument")
  expect_error(vote_classes(1:4, 1:4 / 3), "fermat_regression",
               class = "fermat_error_argument")
})

test_that("all the labels of equal rows count, in any order", {
  x <- rep(c(1:3, 1:3), c(30, 100, 170, 170, 100, 30))
  y <- rep(c("case", "control"), each = 300)
  for (rows in list(1:600, 600:1)) {
    model <- vote_classes(x[rows], y[rows])
    shares <- predict(model, cbind(1:3), type = "prob")[, "case"]
    expect_equal(shares, c(0.15, 0.5, 0.85))
  }
  model <- vote_values(c(1, 1, 1, 2, 4), c(10, 20, 60, NA, 5), 2,
                             n_neighbors = 1)
  expect_equal(fitted(model), c(30, 30, 30, 30, 5))
})

test_that("with equal rows, each score is that of learning without the label", {
  set.seed(5)
  x <- gaussian_points(8, 2)[c(1:8, 1, 1, 2), ]
  for (y in list(rnorm(11), replace(rnorm(11), 3, NA))) {
    for (count in c(1, 3, 7)) {
      learn <- function(y) vote_values(x, y, 2, n_neighbors = count)
      errors <- vapply(which(!is.na(y)), function(i) {
        fitted(learn(replace(y, i, NA)))[i] - y[i]
      }, numeric(1))
      expect_equal(learn(y)$cv$score, sqrt(mean(errors^2)))
      expect_equal(predict(learn(y), x), fitted(learn(y)))
    }
  }
})

test_that("a step that dwarfs the others still leads to the nearest labels", {
  x <- c(1:100, 1000, 1001)
  y <- replace(x, x %% 5 != 0 | x > 100, NA)
  for (alpha in c(3, 32, Inf)) {
    model <- vote_values(x, y, alpha, n_neighbors = 2)
    far <- c(fitted(model)[101:102], predict(model, 5000))
    expect_true(all(far >= 95 & far <= 100))
    expect_equal(predict(model, x), fitted(model))
  }
})

test_that("classes with one label get the nearest label at a large alpha", {
  set.seed(6)
  rings <- two_rings(300)
  x <- rbind(rings$x, rings$x + 10)
  truth <- c(rings$ring, rings$ring + 2)
  for (counts in list(c(1, 1, 1, 1), c(2, 1, 1, 1), c(12, 1, 3, 1))) {
    model <- vote_classes(x, keep_labels(truth, counts))
    expect_identical(c(model$alpha, model$n_neighbors), c(8, 1))
    expect_identical(fitted(model), factor(truth))
    expect_identical(sum(is.na(model$held_out)), sum(counts == 1))
  }
})
