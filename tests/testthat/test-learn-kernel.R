kernel_regression <- function(x, y, ..., prep = "none") {
  fermat_regression(x, y, ..., method = "kernel", prep = prep)
}

matern <- function(lengths, kernel) {
  u <- unname(lengths) / kernel$scale
  exp(-u) * (1 + u * (kernel$shape == "smooth"))
}

r_squared <- function(found, truth) 1 - mean((found - truth)^2) / var(truth)

test_that("the kernel fit is ridge regression, with copies and any metric", {
  shapes <- character()
  for (seed in 1:6) {
    set.seed(seed)
    x <- with_duplicates(gaussian_points(50, 3), 8)
    x <- rbind(x, gaussian_points(5, 3))
    metric <- c("euclidean", "manhattan")[1 + seed %% 2]
    truth <- if (seed < 4) x[, 1] else sign(x[, 1] * x[, 2])
    known <- sort(sample(58, 45))
    y <- truth[known] + rnorm(45, sd = 0.1)
    model <- kernel_regression(
      x[1:58, ], replace(rep(NA, 58), known, y), metric = metric,
      learn_metric = FALSE
    )
    kernel <- model$models[[1]]$kernel
    gram <- matern(as.matrix(dist(x, metric)), kernel)[, known]
    weights <- solve(gram[known, ] + diag(kernel$ridge, 45), y - mean(y))
    expect_close(
      c(fitted(model), predict(model, x[59:63, ])),
      c(mean(y) + gram %*% weights), 1e-6
    )
    shapes <- c(shapes, kernel$shape)
  }
  expect_setequal(shapes, c("rough", "smooth"))
})

test_that("the gradients are the fit's finite differences", {
  set.seed(1)
  run <- run_options(1, FALSE)
  fit <- fermat(gaussian_points(30, 3), 1)
  sites <- list(nodes = 1:30, sizes = rep(1, 30))
  sites$means <- gaussian_points(30, 2)
  for (shape in c("rough", "smooth")) {
    like <- list(shape = shape, ridge = 0.1, reach = 3)
    kernel <- fit_kernel(fit$space, sites, run, like)
    x <- t(fit$space$values)
    values <- function(step) {
      lengths <- as.matrix(dist(rbind(t(t(x) + step), x)))[1:30, 31:60]
      c(matern(lengths, kernel) %*% kernel$sums[[1]]$weights)
    }
    slopes <- apply(diag(1e-5, 3), 1, \(h) (values(h) - values(-h)) / 2e-5)
    expect_close(
      gradient_products(kernel, fit$space, run),
      crossprod(slopes) * kernel$scale^2, 1e-6
    )
  }
})

test_that("the learned metric finds two columns that the components hide", {
  set.seed(2)
  x <- gaussian_points(650, 60)
  truth <- x[, 7] + x[, 20]^2
  model <- fermat_regression(x[1:450, ], truth[1:450])
  expect_identical(model$fit$space$n_columns, 30L)
  expect_gt(r_squared(predict(model, x[-(1:450), ]), truth[-(1:450)]), 0.85)
  expect_setequal(names(model$importance)[1:2], c("Column 7", "Column 20"))
  given <- fermat_regression(x[1:450, ], truth[1:450], learn_metric = FALSE)
  expect_lt(r_squared(predict(given, x[-(1:450), ]), truth[-(1:450)]), 0.5)
})

test_that("a prediction can leave the range of the labels", {
  set.seed(3)
  x <- runif(40)
  model <- fermat_regression(x, 2 * x, prep = "none")
  expect_equal(predict(model, 1.2), 2.4, tolerance = 0.02)
})

test_that("every kind of data and metric gets a learned metric", {
  set.seed(4)
  bits <- matrix(rbinom(200 * 20, 1, 0.4), 200)
  y <- bits[, 3] - 2 * bits[, 11] + rnorm(200, sd = 0.1)
  lengths <- as.matrix(dist(bits))
  wide <- Matrix::Matrix(cbind(bits, matrix(0, 200, 300)), sparse = TRUE)
  old <- 1:150
  cases <- c(
    lapply(c("jaccard", "bray", "gower", "cosine"), function(metric) {
      list(bits[old, ], bits[-old, ], metric)
    }),
    list(
      list(wide[old, ], wide[-old, ], "euclidean"),
      list(as.dist(lengths[old, old]), lengths[-old, old], "euclidean")
    )
  )
  for (case in cases) {
    model <- kernel_regression(
      case[[1]], y[old], metric = case[[3]], learn_metric = TRUE
    )
    expect_gt(r_squared(predict(model, case[[2]]), y[-old]), 0.85)
    if (!inherits(case[[1]], "dist")) {
      expect_identical(names(model$importance)[1:2], paste("Column", c(11, 3)))
    }
  }
})

test_that("lengths that give no positive definite kernel still get an answer", {
  set.seed(5)
  lengths <- as.dist(matrix(rexp(3600)^4, 60))
  model <- fermat_regression(lengths, rnorm(60))
  expect_true(all(is.finite(c(fitted(model), model$held_out))))
})

test_that("around landmarks, the fit is near the exact one and has no seams", {
  set.seed(6)
  x <- matrix(runif(3200), ncol = 2)
  truth <- sin(12 * x[, 1]) * sin(12 * x[, 2])
  y <- replace(truth + rnorm(1600, sd = 0.1), 1:200, NA)
  error <- function(model) sqrt(mean((fitted(model) - truth)[1:200]^2))
  learn <- function(most) {
    local_function("most_kernel_sites", most)
    kernel_regression(x, y, learn_metric = FALSE)
  }
  exact <- learn(2000)
  local <- learn(500)
  expect_length(local$models[[1]]$kernel$landmarks, 7)
  expect_lt(error(local), 1.25 * error(exact))
  line <- cbind(seq(0, 1, 1e-4), 0.5)
  along <- predict(local, line)
  expect_lt(max(abs(diff(along))), 0.005)
  expect_identical(predict(local, line[77, , drop = FALSE]), along[77])
})
