test_that("the learners keep their promises on messy tables and counts", {
  skip_on_cran()
  kept <- unlist(lapply(1:14, function(seed) promises_kept(messy_case(seed))))
  expect_gt(sum(names(kept) == "complete"), 10)
  expect_identical(names(kept)[!kept], character())
})

test_that("narrow counts are one cloud or not, however they are stored", {
  skip_on_cran()
  skip_if_not_installed("DelayedArray")
  x <- messy_case(57)$x
  dense <- quietly(fermat_cluster(x))
  expect_identical(dense$tree$n_finest, 1L)
  for (form in list(sparse_input(x), DelayedArray::DelayedArray(x))) {
    expect_identical(quietly(fermat_cluster(form))$cluster, dense$cluster)
  }
})

test_that("jitter is the same for sparse and dense rows", {
  for (seed in c(666, 696)) {
    x <- messy_case(seed)$x
    dense <- quietly(fermat_prepare(as.matrix(x)))
    expect_gt(length(dense$prep$jitter), 0)
    expect_equal(as.matrix(quietly(fermat_prepare(x))), as.matrix(dense))
  }
})

test_that("the order of rows that imputation makes equal changes nothing", {
  x <- messy_case(659)$x
  found <- quietly(fermat_cluster(x))
  expect_lt(found$fit$n_points, nrow(unique(x[-1])))
  reversed <- quietly(fermat_cluster(x[rev(seq_len(nrow(x))), ]))
  expect_true(is_same_partition(rev(reversed$cluster), found$cluster))
})

test_that("a choice of no steps, passed back, still reads dates and text", {
  set.seed(1)
  days <- round(runif(30, 0, 1e6), 3)
  for (column in list(as.Date("2020-01-01") + days, format(days))) {
    x <- data.frame(column)
    found <- fermat_cluster(x, 2, prep = fermat_prep(log = NULL, pcs = "auto"))
    expect_false(has_transforms(found$prep))
    again <- fermat_cluster(x, 2, prep = found$prep)
    expect_identical(
      again$cluster, fermat_cluster(days, 2, prep = "none")$cluster
    )
  }
})
