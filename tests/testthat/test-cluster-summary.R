# A clustering of `x` into the given groups, which holds its data or not.
clustered_as <- function(x, groups, holds_data = TRUE, ...) {
  fit <- quietly(fermat(x, 2, prep = "auto", ...))
  result <- fermat_cluster(fit, max(groups), method = "kmedoids")
  result$cluster <- as.integer(groups)
  result$data <- if (holds_data) quietly(read_sample(x, fit$settings))$x
  result
}

cliff_delta <- function(values, is_own) {
  mean(sign(outer(values[is_own], values[!is_own], `-`)), na.rm = TRUE)
}

expect_effects <- function(found, x, groups) {
  expected <- mapply(function(cluster, column, level) {
    values <- as.double(if (is.na(level)) x[, column] else x[, column] == level)
    own <- groups == cluster
    means <- tapply(values, !own, mean, na.rm = TRUE)
    c(unname(means), cliff_delta(values, own))
  }, as.integer(found$cluster), found$column, found$level)
  testthat::expect_equal(
    rbind(found$mean, found$mean_rest, found$effect), expected
  )
  testthat::expect_identical(anyDuplicated(found[c("cluster", "column")]), 0L)
}

mixed_rows <- function(groups) {
  n <- length(groups)
  data.frame(
    mass = rlnorm(n, groups), change = round(rnorm(n, groups - 2)),
    plan = ifelse(groups == 2, "pro", sample(c("basic", "plus"), n, TRUE)),
    is_new = runif(n) < groups / 4,
    since = as.Date("2020-01-01") + runif(n, 0, 99) + 400 * (groups == 3)
  )
}

test_that("every column gets its means and Cliff's delta, in its own unit", {
  set.seed(1)
  groups <- rep(1:3, c(30, 20, 10))
  x <- mixed_rows(groups)
  x[cbind(1:10, 1:5)] <- NA
  for (metric in c("euclidean", "gower")) {
    named <- if (metric == "gower") x else cbind(x, id = 1:60)
    described <- summary(clustered_as(named, groups, metric = metric))
    found <- tidy(described)
    expect_setequal(found$column, names(x))
    expect_effects(found, x, groups)
    expect_identical(found$rank, rep(1:5, 3))
    expect_false(any(tapply(-abs(found$effect), found$cluster, is.unsorted)))
    expect_output(print(described), "Cluster 2: 20 rows.*\n +plan = pro +100")
    expect_output(print(described), "since +2021-0")
  }
})

test_that("a fit is described by its points, and any result by other data", {
  set.seed(2)
  groups <- rep(1:3, 20)
  x <- mixed_rows(groups)[c("mass", "plan", "since")]
  rownames(x) <- paste0("row", 1:60)
  expect_effects(tidy(summary(clustered_as(x, groups, FALSE))), x, groups)
  wide <- clustered_as(gaussian_points(60, 40), groups, FALSE)
  expect_setequal(tidy(summary(wide))$column, paste0("PC", 1:30))

  bare <- clustered_as(dist(x["mass"]), groups, FALSE)
  expect_output(print(summary(bare)), "No columns")
  expect_identical(nrow(tidy(summary(bare))), 0L)
  expect_fermat_error(plot(summary(bare)), "argument", "data")
  expect_effects(tidy(summary(bare, x[60:1, ])), x, groups)
  for (data in list(x[-1, ], dist(1:60), list(1), "a")) {
    expect_error(summary(bare, data), "data", class = "fermat_error")
  }
})

test_that("markers are the genes that a cluster has, at the median depth", {
  set.seed(3)
  counts <- simulated_counts(60, 50)
  depth <- rowSums(counts$x)
  scaled <- counts$x / (depth / median(depth))
  sparse <- Matrix::Matrix(counts$x, sparse = TRUE)
  found <- tidy(summary(clustered_as(sparse, counts$group)))
  expect_effects(found, scaled, counts$group)
  fold <- (found$mean + 1 / 60) / (found$mean_rest + 1 / 60)
  expect_equal(found$fold, fold)
  score <- found$effect *
    ifelse(found$effect > 0, pmax((fold - 1) / (fold + 1), 0), 1)
  expect_false(any(tapply(-round(score, 9), found$cluster, is.unsorted)))
  expect_equal(
    found$detected[1], mean(counts$x[counts$group == 1, found$column[1]] > 0)
  )
  local_function("block_values", 500)
  bare <- clustered_as(counts$x, counts$group, FALSE)
  expect_equal(tidy(summary(bare, counts$x)), found)
})

test_that("one cluster has means and no rest, and summaries are drawn", {
  one <- summary(clustered_as(iris, rep(1, 150)))
  expect_equal(tidy(one)$mean[1:4], unname(colMeans(iris[1:4])))
  expect_true(all(is.na(tidy(one)$effect)))
  expect_output(print(one), "1 cluster of 150")
  expect_true("5.84" %in% text_drawn_by(plot(one)))
  three <- summary(clustered_as(iris, as.integer(iris$Species)))
  written <- text_drawn_by(plot(three, main = "Irises"))
  expect_true(all(c("100.0%", "5.55") %in% written))
  expect_fermat_error(print(three, n_columns = 0), "argument", "n_columns")
})

test_that("every saved clustering has a summary", {
  for (file in Sys.glob(test_path("fixtures", "[lm]*.rds"))) {
    saved <- readRDS(file)
    results <- c(saved$results, lapply(saved$cases, `[[`, "object"))
    for (result in Filter(\(x) inherits(x, "fermat_cluster"), results)) {
      expect_output(print(summary(result)), "Cluster 1: ")
    }
  }
})

test_that("a summary shows each cluster's batches, and how far they moved", {
  set.seed(4)
  data <- gaussian_classes(c(80, 80), gap = 12)
  batch <- rep_len(c("one", "one", "one", "two"), 160)
  x <- data$x + outer(batch == "two", c(0, 0, 0, 0, 6))
  described <- summary(clustered_as(x, as.integer(data$y), batch = batch))
  expect_equal(c(described$batches), c(60, 60, 20, 20))
  expect_gt(described$moved[["two"]], described$moved[["one"]])
  expect_output(print(described), "radius: two.*from one 75.0%, two 25.0%")
})
