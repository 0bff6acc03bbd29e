test_that("a regression's summary has its error, the mean's, and the columns", {
  set.seed(1)
  data <- data.frame(
    noise = rnorm(200), large = rnorm(200), small = 1000 * rnorm(200),
    kind = sample(letters[1:3], 200, TRUE)
  )
  y <- 2 * data$large + data$small / 1000 + rnorm(200, sd = 0.1)
  model <- fermat_regression(data, y)
  found <- summary(model)
  others <- vapply(seq_along(y), function(i) mean(y[-i]), numeric(1))
  expect_close(
    tidy(found, type = "errors")$error,
    sqrt(c(mean((model$held_out - y)^2), mean((others - y)^2)))
  )
  columns <- tidy(found)
  expect_setequal(columns$column, names(data))
  expect_identical(columns$column[1:2], c("large", "small"))
  expect_equal(columns$importance, c(0.8, 0.2, 0, 0), tolerance = 0.1)
  expect_output(print(found, n_columns = 1), "200 held-out.*R-squared.*large")
})

test_that("a classifier's summary has each class's errors", {
  y <- factor(iris$Species, c("unused", levels(iris$Species)))[-(1:20)]
  model <- fermat_classifier(iris[-(1:20), 1:2], y)
  found <- summary(model)
  is_wrong <- model$held_out != y
  expect_equal(found$errors$error, c(mean(is_wrong), 80 / 130))
  classes <- tidy(found, type = "classes")
  expect_identical(classes$class, levels(iris$Species))
  expect_equal(classes$error, as.vector(tapply(is_wrong, y, mean))[-1])
  expect_identical(classes$taken_for[2:3], c("virginica", "versicolor"))
  expect_output(print(found), "against 0.615 for the commonest class")
})

test_that("every result has a summary, and a plot if it held labels out", {
  withr::local_pdf(NULL)
  saved <- readRDS(test_path("fixtures", "learners-3.rds"))$results
  for (model in list(
    fermat_regression(trees[1:2], trees$Volume), saved$regression,
    fermat_classifier(dist(iris[1:4]), iris$Species), saved$classifier,
    fermat_regression(trees, rep(3, 31))
  )) {
    found <- summary(model)
    expect_output(print(found), "held-out labels")
    expect_identical(plot(found, main = "Title", col = 2), found)
    expect_identical(par("mfrow"), c(1L, 1L))
    expect_identical(nrow(tidy(found)), length(model$importance))
  }
  for (learner in list(fermat_regression, fermat_classifier)) {
    found <- summary(learner(1:3, c(1, NA, NA)))
    expect_identical(found$errors$error, c(NA_real_, NA_real_))
    expect_output(print(found), "0 held-out labels")
    expect_fermat_error(plot(found), "argument", "no held-out")
  }
})
