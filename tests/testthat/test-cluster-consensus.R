# The evidence for a valley between two given groups.
valley_between <- function(x, side) {
  run <- run_options()
  fit <- fermat(x)
  terrain <- terrain_of(cluster_graph(fit, run), nrow(x), run)
  sides <- cbind(side[first_rows(fit)[terrain$leaf_center]] + 1L)
  cpp_valleys(c(terrain, cluster_rule), sides, run)[1]
}

test_that("the test of valleys has its level and its power", {
  skip_on_cran()
  set.seed(1)
  rate <- function(d, gap) {
    mean(replicate(40, {
      x <- gaussian_points(300, d)
      x[, 1] <- x[, 1] + c(-0.5, 0.5) * gap
      valley_between(x, x[, 1] > 0) > cluster_rule$real_valley
    }))
  }
  for (d in c(2, 8)) {
    # At a level of 5%, over 5 of 40 has a chance of 1.4%.
    expect_lte(rate(d, 0), 5 / 40)
    expect_gte(rate(d, 5), 0.9)
  }
})

test_that("the consensus is the midmean of the trees' cophenetic heights", {
  set.seed(2)
  runs <- lapply(1:8, function(i) {
    merge <- hclust(dist(rnorm(12)))$merge
    list(merge = merge, mass = rep(1, 12), n_parted = sample(4, 1))
  })
  each <- vapply(runs, function(own) {
    height <- 1 / sqrt(11:1) + (11:1 < own$n_parted) / 2
    tree <- list(merge = own$merge, height = height, order = 1:12)
    c(cophenetic(structure(tree, class = "hclust")))
  }, numeric(66))
  expect_close(
    c(as.dist(agreed_heights(runs, run_options()))),
    apply(each, 1, mean, trim = 0.25)
  )
})

test_that("stability and strength are measured on the subsamples", {
  set.seed(3)
  found <- fermat_cluster(gaussian_groups(c(60, 40), 2, 2)$x, 3)
  tree <- found$tree
  expect_false(tree$n_usual == 3)
  measured <- rowMeans(vapply(tree$runs, function(own) {
    cut <- cutree(own["merge"], 3)[tree$leaf]
    is_in <- own$mass[tree$leaf] > 0
    shared <- unclass(table(found$cluster[is_in], factor(cut, 1:3)[is_in]))
    sizes <- rowSums(shared)
    c(
      apply(shared / (outer(sizes, colSums(shared), `+`) - shared), 1, max),
      (shared / sizes)[cbind(found$cluster, cut)]
    )
  }, numeric(103)))
  expect_close(c(found$stability, found$strength), unname(measured))
  expect_identical(fermat_cluster(found, 1)$stability, NA_real_)
  expect_identical(kmedoids(cars, 1, 3)$stability, NA_real_)
})

test_that("the printout says whether clusters are parted or overlap", {
  expect_output(print(fermat_cluster(faithful)), "2, parted by valleys")
  expect_output(print(fermat_cluster(mtcars)), "which overlap")
  set.seed(4)
  expect_output(
    print(fermat_cluster(gaussian_points(200, 5))),
    "cannot be told from one cloud \\(the best division is n_clusters = "
  )
})

test_that("a pile far from a cloud takes none of its rows", {
  set.seed(5)
  x <- rbind(matrix(rnorm(3000, 40), 1000), matrix(0, 250, 3))
  expect_identical(quietly(fermat_cluster(x))$cluster, rep(1:2, c(1000, 250)))
})

test_that("a few rows in far groups are found beside a column of noise", {
  set.seed(6)
  group <- rep(1:3, 7)
  x <- cbind(rnorm(21, 50 * group), rnorm(21))
  expect_identical(fermat_cluster(x)$cluster, group)
})

test_that("no cluster is smaller than `min_size`, and no row is lost", {
  set.seed(7)
  data <- gaussian_groups(c(100, 80, 8), 2, 15)
  expect_identical(tabulate(fermat_cluster(data$x)$cluster), c(100L, 80L, 8L))
  found <- fermat_cluster(data$x, min_size = 10)
  expect_identical(found$n_clusters, 2L)
  expect_same_partition(found$cluster[1:180], data$y[1:180])
  expect_identical(found$novelty, fermat_cluster(data$x)$novelty)
  finer <- fermat_cluster(found, 5)
  expect_true(finer$n_clusters == 5 && all(tabulate(finer$cluster) >= 10))
  expect_identical(finer$cluster[finer$medoids], 1:5)
  expect_identical(fermat_cluster(data$x, min_size = 500)$n_clusters, 1L)
  expect_fermat_error(
    fermat_cluster(found, 3, min_size = 90), "argument", "leaves only"
  )
  for (size in list(0, 1.5, NA, "5")) {
    expect_fermat_error(
      fermat_cluster(found, min_size = size), "argument", "min_size"
    )
  }
  expect_fermat_error(kmedoids(data$x, 2, min_size = 5), "argument", "auto")
})

test_that("each cut is nested in the last, and undone splits are said", {
  set.seed(8)
  found <- fermat_cluster(gaussian_groups(c(500, 300), 3, 3)$x)
  cuts <- vapply(1:12, \(n) fermat_cluster(found, n)$cluster, integer(800))
  for (n in 2:12) expect_identical(nrow(unique(cuts[, n - 1:0])), n)
  expect_same_partition(cutree(fermat_hclust(found), 7), cuts[, 7])
  finer <- fermat_cluster(found, 2, within = 1)
  expect_message(fermat_cluster(finer, 4), class = "fermat_message_splits")
})

test_that("a point far from a tight group is novel, beside a loose group", {
  set.seed(9)
  x <- rbind(gaussian_points(200, 2), 500 + 40 * gaussian_points(200, 2))
  found <- fermat_cluster(x)
  expect_gt(predict(found, rbind(c(30, 0)), type = "novelty"), 0.5)
  expect_lt(mean(found$novelty > 0.5), 0.02)
})

test_that("a clustering of an earlier release is cut, split and described", {
  for (file in c("methods-2.rds", "tables-3.rds")) {
    cases <- readRDS(test_path("fixtures", file))$cases
    old <- (cases[["cluster"]] %||% cases[["auto"]])$object
    expect_output(print(summary(old)), "Cluster 1")
    finer <- quietly(fermat_cluster(old, 2, within = 1))
    expect_identical(finer$n_clusters, length(old$medoids) + 1L)
  }
  expect_identical(max(quietly(fermat_cluster(old, 5))$cluster), 5L)
})
