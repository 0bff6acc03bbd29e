test_that("blocks cover the rows in order, each with its own covariates", {
  set.seed(1)
  x <- matrix(rpois(3000 * 2000, 2), 3000, dimnames = list(1:3000, NULL)) + 0
  for (values in list(x, sparse_input(x))) {
    blocks <- map_blocks(as_reader(values), function(block, covariates) {
      expect_identical(rownames(block), covariates$label)
      as.matrix(block)
    })
    expect_gt(length(blocks), 1)
    expect_true(identical(do.call(rbind, blocks), x))
  }
  sizes <- map_blocks(as_reader(x[0, ]), function(block, ...) dim(block))
  expect_identical(sizes, list(c(0L, 2000L)))
})
