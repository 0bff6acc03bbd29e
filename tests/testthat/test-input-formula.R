flowers <- iris
flowers$Species[-c(1:4, 51:54, 101:104)] <- NA

test_that("a formula gives the result of its columns, and keeps NA rows", {
  direct <- fermat_classifier(flowers[1:4], flowers$Species, 3)
  model <- fermat_classifier(Species ~ ., flowers, 3)
  expect_identical(model$probabilities, direct$probabilities)
  expect_identical(
    fitted(fermat_classifier(Species ~ ., data = flowers, alpha = 3)),
    fitted(direct)
  )
  new <- cbind(note = "extra", iris[c(7, 80), 5:1])
  for (type in c("class", "prob", "novelty")) {
    expect_identical(
      predict(model, new, type = type), predict(direct, new[6:3], type = type)
    )
  }
  expect_identical(predict(model, iris[0, ]), fitted(model)[0])
  expect_error(predict(model, iris[-2]), "Sepal.Width",
               class = "fermat_error_input")
})

test_that("terms are those of model.matrix(), and are replayed on new rows", {
  cars <- mtcars[1:6]
  cars$mpg[1:10] <- NA
  unit <- 100
  for (formula in c(
    mpg ~ . - hp - cyl, log(mpg) ~ -1 + (wt + drat) + wt,
    mpg ~ scale(disp) + poly(wt, 2) + I(hp / unit)
  )) {
    frame <- model.frame(formula, cars, na.action = na.pass)
    x <- model.matrix(formula, frame)
    x <- x[, colnames(x) != "(Intercept)"]
    model <- fermat_regression(formula, cars, 2)
    expect_equal(
      fitted(model), fitted(fermat_regression(x, model.response(frame), 2))
    )
    expect_equal(predict(model, cars[3:5, ]), fitted(model)[3:5])
  }
  a <- cars$wt
  outside <- fermat_regression(cars$mpg ~ a, alpha = 2)
  expect_equal(predict(outside, data.frame(a = a)), fitted(outside))
})

test_that("a saved model has the formula's constants and no more", {
  learn <- function(ballast, unit) {
    force(ballast)
    fermat_classifier(Species ~ I(Petal.Length / unit), flowers, 2)
  }
  sizes <- lengths(list(
    serialize(learn(numeric(1e5), 2), NULL), serialize(learn(0, 2), NULL)
  ))
  expect_identical(sizes[1], sizes[2])
  model <- unserialize(serialize(learn(0, 2), NULL))
  expect_identical(predict(model, iris), fitted(model))
})

test_that("a formula serves thousands of columns, whatever their names", {
  set.seed(1)
  x <- gaussian_points(12, 3000)
  colnames(x) <- paste("gene {", 1:3000)
  table <- data.frame(x, y = c(1:6, rep(NA, 6)), check.names = FALSE)
  expected <- fitted(fermat_regression(x, table$y, 2))
  expect_equal(fitted(fermat_regression(y ~ ., table, 2)), expected)
})

test_that("a bad formula is refused with its cause", {
  refuses <- function(cause, ...) {
    expect_error(fermat_classifier(...), cause, class = "fermat_error")
  }
  refuses("needs a response", ~., iris)
  refuses("no predictors", Species ~ 1, iris)
  refuses("no use for", Species ~ Sepal.Length * Sepal.Width, iris)
  refuses("Colour", Species ~ Colour, iris)
  refuses("Colour", Species ~ . - Colour, iris)
  refuses("Kind", Kind ~ ., iris)
  refuses("each of the 150", Species ~ mean(Sepal.Width), iris)
  refuses("data frame", Species ~ ., 1:3)
  refuses("several columns", Species ~ ., cbind(iris, iris[1]))
  refuses("not both", Species ~ ., iris, data = iris)
  refuses("needs a formula", iris[1:4], iris$Species, data = iris)
  refuses("Ozone", Month ~ ., airquality, prep = "none")
})

test_that("factors and missing values reach a metric that reads them", {
  table <- data.frame(
    size = c(1:5, NA, 11:16), kind = rep(c("u", "v"), each = 6),
    y = c("a", rep(NA, 10), "b")
  )
  model <- quietly(
    fermat_classifier(y ~ ., table, method = "auto", metric = "gower")
  )
  expect_identical(fitted(model), factor(rep(c("a", "b"), each = 6)))
  expect_identical(predict(model, table[3:1]), fitted(model))
})

test_that("a one-sided formula gives its columns, wherever the data stands", {
  expected <- fermat_dist(cbind(log(trees[1]), trees[3]), 2)
  formula <- ~ log(Girth) + . - Girth - Height
  wrapper <- function(...) fermat_dist(...)
  found <- list(
    fermat_dist(formula, trees, 2), fermat_dist(formula, 2, data = trees),
    fermat_dist(formula, trees, alpha = 2, k = NULL),
    fermat_dist(trees, x = formula, 2), wrapper(formula, trees, 2),
    do.call(fermat_dist, list(formula, trees, 2)),
    lapply(list(formula), fermat_dist, trees, 2)[[1]],
    with(trees, fermat_dist(~ log(Girth) + Volume, alpha = 2))
  )
  for (distances in found) expect_close(distances, expected)
  fit <- unserialize(serialize(fermat(formula, trees, 2), NULL))
  expect_close(predict(fit, trees[4, -2]), as.matrix(expected)[4, ])
  expect_null(fit$settings$data)
  expect_fermat_error(predict(fit, trees[1:2]), "input", "Volume")
  expect_fermat_error(fermat(Girth ~ ., trees), "argument", "nothing on its")
  expect_fermat_error(fermat(~., 3), "input", "data frame")
  expect_fermat_error(fermat(fit, data = trees), "argument", "needs a formula")
})
