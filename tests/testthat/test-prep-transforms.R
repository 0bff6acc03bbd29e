prep_sets <- list(
  list(scale = TRUE), list(pcs = 3), list(smooth = 4), list(impute = TRUE),
  list(scale = TRUE, pcs = 1), list(scale = TRUE, smooth = 2),
  list(impute = TRUE, scale = TRUE, pcs = 4, smooth = 5)
)

test_that("every transform equals the oracle, on the sample and new points", {
  set.seed(1)
  check <- function(asked, form, metric) {
    all <- uneven_columns(45, form$columns)
    if (isTRUE(asked$impute)) all[sample(length(all), 12)] <- NA
    x <- all[1:42, ]
    new <- all[43:48, ]
    prepared <- do.call(oracle_prep, c(list(x, new), asked))
    fit <- quietly(
      fermat(form$as(x), prep = do.call(fermat_prep, asked), metric = metric)
    )
    info <- paste(toString(names(asked)), form$columns, metric)
    expect_close(
      fermat_dist(fit), oracle(prepared$x, metric = metric), 1e-7, info
    )
    expected <- oracle_new(prepared$x, prepared$new, metric = metric)$rows
    for (points in list(new, general_sparse(new))) {
      expect_close(quietly(predict(fit, points)), expected, 1e-7, info)
    }
    # Alone or in company, a row lands exactly on itself.
    expect_identical(diag(quietly(predict(fit, x))), numeric(42), info = info)
    expect_identical(quietly(predict(fit, x[7, ]))[7], 0, info = info)
  }
  forms <- list(
    list(columns = 6, as = identity), list(columns = 130, as = identity),
    list(columns = 130, as = general_sparse)
  )
  for_each_case(check, prep_sets, forms, "euclidean")
  for_each_case(check, prep_sets[c(1, 7)], forms[-2], c("manhattan", "cosine"))
})

test_that("the components are those of prcomp(), at any scale and offset", {
  set.seed(2)
  x <- uneven_columns(200, 140)
  outlier <- replace(x, 1, 1e7)
  whitened <- prcomp(x)$x %*% diag(1 / prcomp(x)$sdev)
  for (data in list(x, x * 1e-100, x * 1e100, x + 1e7, outlier, whitened)) {
    learned <- fermat(data, 1, prep = fermat_prep(pcs = 5))$prep$learned
    expect_close(learned$sdev, prcomp(data)$sdev[1:5], 1e-7)
    expect_close(apply(data %*% learned$rotation, 2, sd), learned$sdev, 1e-7)
  }
})

test_that("components beyond the rank add nothing", {
  set.seed(3)
  x <- gaussian_points(40, 2) %*% gaussian_points(2, 150)
  expect_close(fermat_dist(x, prep = fermat_prep(pcs = 6)), oracle(x), 1e-9)
  constant <- matrix(1, 4, 150)
  asked <- fermat_prep(scale = TRUE, pcs = 2)
  expect_close(fermat_dist(constant, prep = asked), numeric(6))
})

test_that("a constant column is 0 after scaling, in new points too", {
  fit <- fermat(cbind(c(1, 2, 4), 0.1), prep = fermat_prep(scale = TRUE))
  expect_close(predict(fit, c(1, 55)), c(0, 1, 9) / sd(c(1, 2, 4))^3)
})

test_that("the order of the rows and the threads change nothing", {
  set.seed(4)
  x <- uneven_columns(1500, 130)
  asked <- fermat_prep(scale = TRUE, pcs = 4, smooth = 6)
  fit <- fermat(x, prep = asked, threads = 1)
  expect_identical(fermat(x, prep = asked, threads = 2), fit)
  reversed <- fermat(x[1503:1, ], prep = asked)
  expect_close(fermat_cross(reversed, 1503), rev(fermat_cross(fit, 1)), 1e-7)
})

test_that("a sparse matrix stays sparse through its preparation", {
  set.seed(5)
  x <- Matrix::rsparsematrix(3000, 5000, nnz = 9000)
  withr::local_options(fermat.max_bytes = 1e7)
  for (asked in list(fermat_prep(TRUE, smooth = 2), fermat_prep(pcs = 2))) {
    fit <- fermat(x, 1, prep = asked)
    expect_lt(object.size(fit), 2e6)
  }
  expect_fermat_error(
    fermat(x, prep = fermat_prep(scale = TRUE), metric = "cosine"), "size"
  )
})

test_that("imputation says what it did, and takes no infinite value", {
  asked <- fermat_prep(impute = TRUE)
  expect_message(
    fermat(airquality, prep = asked), "44 missing values in 2 columns",
    class = "fermat_message_imputed"
  )
  expect_silent(fit <- fermat(cars, prep = asked))
  expect_message(found <- predict(fit, c(NA, 10)), "1 missing value")
  expect_identical(found, predict(fit, c(median(cars$speed), 10)))
  expect_fermat_error(predict(fit, c(Inf, 10)), "input", "Inf in row 1")
  expect_fermat_error(fermat(cbind(cars, z = NA), prep = asked), "input", "z")
  expect_fermat_error(
    fermat(airquality, prep = fermat_prep(scale = TRUE)), "input", "NA in row 5"
  )
})

test_that("transforms that the data cannot take are refused, with the reason", {
  refuses <- function(x, cause, ...) {
    expect_fermat_error(fermat(x, prep = fermat_prep(...)), "argument", cause)
  }
  refuses(eurodist, "no columns", scale = TRUE)
  refuses(cars, "2 columns", pcs = 3)
  refuses(c(1, 1, 2), "2 distinct", smooth = 3)
  expect_close(fermat_dist(eurodist, prep = "auto"), oracle(eurodist))
})

test_that("a fit shows its transforms, and they can be passed back", {
  set.seed(6)
  x <- uneven_columns(60, 70)
  fit <- fermat(x, prep = "auto")
  expect_output(print(fit), "Preparation: .*principal components")
  expect_output(print(fit$prep), "principal components")
  expect_identical(fermat_dist(x, prep = fit$prep), fermat_dist(fit))
  expect_identical(fermat_dist(fit, prep = fit$prep), fermat_dist(fit))
  expect_fermat_error(fermat_dist(fit, prep = "none"), "argument", "prep")
})

test_that("every learner prepares its sample and its new points", {
  set.seed(8)
  x <- uneven_columns(37, 6)
  new <- gaussian_points(4, 6)
  prepared <- oracle_prep(x, new, scale = TRUE, smooth = 3)
  for (learner in learner_calls(40)) {
    learn <- function(...) withr::with_seed(1, learner(..., alpha = 2))
    found <- learn(x, prep = fermat_prep(scale = TRUE, smooth = 3))
    expected <- learn(prepared$x, prep = "none")
    expect_equal(predict(found, new), predict(expected, prepared$new))
  }
})

test_that("a row lands on itself when its projection rounds differently", {
  set.seed(9)
  x <- gaussian_points(40, 6)
  fit <- fermat(x, prep = fermat_prep(pcs = 3, smooth = 4))
  expect_identical(diag(predict(fit, x * (1 + 2^-52))), numeric(40))
})

test_that("empty columns change no component, and are not stored", {
  set.seed(9)
  filled <- uneven_columns(40, 20)
  x <- Matrix::Matrix(0, nrow(filled), 5000, sparse = TRUE)
  x[, 250 * 1:20] <- filled
  fit <- prepared(x, fermat_prep(pcs = 4))
  expect_close(fermat_dist(fit), prepared_dist(filled, fermat_prep(pcs = 4)))
  expect_identical(dim(fit$prep$learned$rotation), c(20L, 4L))
  x[, 1] <- 1
  expect_identical(predict(fit, x), predict(fit))
})
