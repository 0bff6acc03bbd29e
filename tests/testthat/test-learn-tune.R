test_that("a clustering's score is its normalised cut on the base graph", {
  set.seed(1)
  x <- gaussian_points(80, 2)
  result <- kmedoids(x, 3)
  links <- t(apply(as.matrix(dist(x)), 1, rank)) %in% 2:11
  links <- matrix(links, 80) + t(matrix(links, 80))
  cuts <- vapply(1:3, function(label) {
    inside <- result$cluster == label
    sum(links[inside, !inside]) / sum(links[inside, ])
  }, numeric(1))
  scores <- result$tuning$scores
  expect_equal(scores$score[scores$alpha == result$alpha], mean(cuts))
  expect_equal(min(scores$score), mean(cuts))
  expect_identical(result$fit$alpha, result$alpha)
})

test_that("fermat_tune() is what alpha = \"auto\" runs", {
  set.seed(2)
  x <- gaussian_points(60, 2)
  y <- replace(x[, 1], 1:20, NA)
  seeded <- function(code) withr::with_seed(1, code)
  expect_identical(
    seeded(fermat_tune(x, n_clusters = 3)), seeded(kmedoids(x, 3))$tuning
  )
  expect_identical(
    fermat_tune(x, y = y), fermat_regression(x, y, method = "vote")$tuning
  )
  expect_identical(
    fermat_tune(x, y = y > 0),
    fermat_classifier(x, y > 0, method = "vote")$tuning
  )
})

test_that("of tied alphas the middle one wins", {
  set.seed(3)
  tuning <- fermat_tune(two_rings(200)$x, n_clusters = 2,
                        alphas = c(Inf, 1, 8, 16))
  expect_identical(tuning$scores$alpha, c(1, 8, 16, Inf))
  expect_gt(tuning$scores$score[1], 0)
  expect_identical(tuning$scores$score[-1], c(0, 0, 0))
  expect_identical(tuning$alpha, 16)
})

test_that("an alpha out of the range of doubles is passed over", {
  x <- c(0, 1e-30, 1:20)
  tuning <- fermat_tune(x, n_clusters = 2, alphas = c(2, 64), prep = "none")
  expect_identical(is.na(tuning$scores$score), c(FALSE, TRUE))
  expect_identical(tuning$alpha, 2)
  expect_error(fermat_tune(x, n_clusters = 2, alphas = 64, prep = "none"),
               class = "fermat_error_range")
})

test_that("large data are tuned on supernodes, with labelled rows apart", {
  set.seed(4)
  rings <- two_rings(4000)
  y <- replace(factor(rings$ring), -sample(4000, 12), NA)
  model <- fermat_classifier(rings$x, y, method = "vote")
  expect_true(model$tuning$approximate)
  expect_lte(abs(model$tuning$n - 3000), 12)
  expect_true(model$approximate)
  expect_identical(fitted(model), factor(rings$ring))

  tuning <- fermat_tune(rings$x, n_clusters = 2, alphas = c(1, 8),
                        method = "spectral")
  expect_true(tuning$approximate)
  expect_false(
    fermat_tune(rings$x, y = y, alphas = 4, approximate = FALSE)$approximate
  )
})

test_that("a fit keeps its alpha unless asked for \"auto\"", {
  set.seed(5)
  fit <- fermat(two_rings(100)$x, alpha = 1.5)
  expect_identical(kmedoids(fit, 2)$alpha, 1.5)
  expect_gt(kmedoids(fit, 2, alpha = "auto")$alpha, 1.5)
  expect_error(kmedoids(fit, 2, alpha = 3), class = "fermat_error")
})
