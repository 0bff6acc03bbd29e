expect_properties <- function(seeds, shapes) {
  for (seed in seeds) {
    errors <- property_errors(random_case(seed, shapes = shapes))
    testthat::expect_lte(
      max(errors), 1e-10,
      label = paste("In case", seed, "the error of", names(which.max(errors)))
    )
  }
}

test_that("random cases have every property of the distance", {
  expect_properties(1:80, plain_shapes)
})

test_that("so do outliers, heavy repeats, near-twins and symmetric shapes", {
  skip_on_cran()
  expect_properties(81:130, hard_shapes)
})

test_that("the measures of error notice a wrong distance", {
  distances <- oracle(c(0, 1, 3))
  longer <- replace(distances, c(3, 7), 9 * 1.01)
  expect_equal(relative_error(longer, distances), 0.01)
  expect_equal(excess(longer, distances), 0.01)
  expect_equal(excess(distances, longer), 0)
  expect_equal(triangle_error(longer, 3), 0.01)
  for (wrong in c(0, Inf, NA)) {
    expect_gte(relative_error(wrong, 1e-300), 1)
  }
  expect_gte(excess(Inf, 1), 1)
  expect_gte(relative_error(1, Inf), 1)
})
