test_that("the printed error is honest where the labels are noise", {
  found <- vapply(1:20, function(seed) {
    set.seed(seed)
    x <- gaussian_points(80, 25)
    y <- rnorm(80)
    classes <- sample(rep(1:2, 40))
    c(
      sqrt(mean(residuals(fermat_regression(x, y))^2)) / sd(y),
      mean(fermat_classifier(x, classes)$held_out == classes)
    )
  }, numeric(2))
  expect_gt(mean(found[1, ]), 0.97)
  expect_lt(mean(found[2, ]), 0.56)
})

test_that("a group's rows are held out together, by every method", {
  set.seed(1)
  person <- rep(1:30, each = 6)
  x <- gaussian_points(30, 4)[person, ] + gaussian_points(180, 4) / 50
  y <- rnorm(30)[person]
  for (method in c("auto", "propagate", "kernel", "vote")) {
    error <- function(...) {
      model <- quietly(fermat_regression(x, y, method = method, ...))
      sqrt(mean(residuals(model)^2)) / sd(y)
    }
    expect_lt(error(), 0.3)
    expect_gt(error(group = person), 0.9)
  }
  # With no more groups than folds, each is predicted from all the others.
  site <- person %% 3
  learn <- function(y, ...) {
    fermat_regression(x, y, 1, method = "vote", n_neighbors = 4, ...)
  }
  expect_close(
    learn(y, group = site)$held_out[site == 1],
    fitted(learn(replace(y, site == 1, NA)))[site == 1]
  )
})

test_that("a column of groups is no predictor, and its names do not matter", {
  data <- cbind(iris, plot = rep(letters[1:6], 25))
  expected <- fermat_classifier(iris[1:4], iris$Species, group = rep(6:1, 25))
  for (model in list(
    fermat_classifier(Species ~ ., data, group = "plot"),
    fermat_classifier(data[-5], data$Species, group = "plot")
  )) {
    expect_identical(model$held_out, expected$held_out)
    expect_identical(predict(model, iris[1:4]), predict(expected, iris[1:4]))
    expect_output(print(model), "from 150 labels in 6 groups")
  }
  alone <- fermat_classifier(iris[1:4], iris$Species, group = iris$Species)
  expect_true(all(is.na(alone$held_out)))
})

test_that("copies share a fold, but replicates judge each other", {
  set.seed(2)
  x <- gaussian_points(60, 3)
  y <- rnorm(60)
  copies <- fermat_regression(rbind(x, x), c(y, y))
  expect_gt(sd(residuals(copies)), 0.9 * sd(y))
  dose <- rep(1:5, 40)
  replicates <- fermat_regression(dose, c(0, 9, 1, 7, 2)[dose] + rnorm(200))
  expect_equal(sd(residuals(replicates)), 1, tolerance = 0.15)
})

test_that("intervals hold their share of new rows, for skewed errors too", {
  covered <- vapply(1:12, function(seed) {
    set.seed(seed)
    x <- gaussian_points(1080, 3)
    y <- sin(x[, 1]) + x[, 2] + rexp(1080)
    model <- fermat_regression(x[1:80, ], y[1:80])
    vapply(c(0.5, 0.9), function(level) {
      ends <- predict(model, x, interval = "prediction", level = level)
      mean((ends[, "lwr"] <= y & y <= ends[, "upr"])[-(1:80)])
    }, numeric(1))
  }, numeric(2))
  expect_lt(max(abs(rowMeans(covered) - c(0.5, 0.9))), 0.035)
})

test_that("intervals and residuals have lm()'s form", {
  cars <- transform(mtcars, mpg = replace(mpg, 1:2, NA))
  model <- fermat_regression(mpg ~ ., cars)
  ends <- predict(model, mtcars[1:2, ], interval = "prediction", level = 0.9)
  expect_identical(
    dimnames(ends), list(rownames(mtcars)[1:2], c("fit", "lwr", "upr"))
  )
  expect_identical(ends[, "fit"], predict(model, mtcars[1:2, ]))
  expect_identical(residuals(model), mtcars$mpg[-(1:2)] - model$held_out)
  expect_identical(
    residuals(model, type = "fitted"), (mtcars$mpg - fitted(model))[-(1:2)]
  )
  width <- function(level) {
    ends <- predict(model, interval = "prediction", level = level)
    ends[[1, "upr"]] - ends[[1, "fit"]]
  }
  expect_equal(width(28 / 31), sort(unname(abs(residuals(model))))[28])
  expect_false(is.unsorted(vapply(1 - 2^-(1:12), width, numeric(1))))
  expect_identical(
    dim(predict(model, mtcars[0, ], interval = "prediction")), c(0L, 3L)
  )
  expect_fermat_error(
    predict(fermat_regression(1:3, c(1, NA, NA)), interval = "prediction"),
    "argument", "held-out"
  )
})
