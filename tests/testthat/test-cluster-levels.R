# Three far pairs of near groups.
set.seed(1)
group <- rep(1:6, each = 80)
pair <- (group + 1) %/% 2
x <- cbind(c(0, 100, 50)[pair] + 10 * group %% 2, c(0, 0, 90)[pair]) +
  gaussian_points(480, 2)
result <- fermat_cluster(x)

expect_nested <- function(levels) {
  for (j in seq_len(ncol(levels))[-1]) {
    parents <- unique(levels[, j - 1:0])
    testthat::expect_identical(anyDuplicated(parents[, 2]), 0L)
  }
}

test_that("levels are nested, and each has its evidence", {
  expect_same_partition(result$levels[, "3"], pair)
  expect_identical(result$levels[, "6"], result$cluster)
  expect_same_partition(result$cluster, group)
  expect_identical(paste(result$evidence$n_clusters), colnames(result$levels))
  expect_true(all(result$evidence$evidence > cluster_rule$real_valley))
  expect_false(is.unsorted(-result$evidence$fall))
  expect_nested(result$levels)
  expect_output(print(result), "6, parted by valleys.*\n  other levels: 3")
})

test_that("cutting again gives what asking at first gives", {
  file <- withr::local_tempfile()
  saveRDS(result, file)
  for (count in c(1, 4, 6, 9)) {
    again <- fermat_cluster(readRDS(file), count)
    expect_equal(again, fermat_cluster(x, count))
    expect_identical(again$levels[, paste(count)], again$cluster)
    expect_identical(predict(again, x), again$cluster)
    expect_identical(again$cluster[again$medoids], seq_len(count))
    expect_nested(again$levels)
  }
  expect_output(print(again), "not all are parted by valleys")
  expect_identical(fermat_cluster(again)$cluster, result$cluster)
})

test_that("a split learns its preparation anew, and leaves the others", {
  set.seed(2)
  # Over all rows the second column is far too wide to show the first pair.
  table <- data.frame(
    id = paste0("r", 1:300), a = rnorm(300, rep(c(0, 0, 300), each = 100), 10),
    b = rnorm(300, rep(c(1, 1.8, 1000), each = 100), 0.1)
  )
  truth <- rep(c(1L, 3L, 2L), each = 100)
  first <- quietly(fermat_cluster(table, 2, prep = fermat_prep(
    auto = TRUE, log = NULL, scale = TRUE
  )))
  expect_identical(first$n_clusters, 2L)
  expect_message(
    finer <- fermat_cluster(first, within = 1:2), "Cluster 2 stays whole",
    class = "fermat_message_whole"
  )
  expect_identical(finer$cluster, truth)
  expect_identical(finer$levels[, "3"], truth)
  expect_nested(finer$levels)
  expect_identical(finer$cluster[finer$medoids], 1:3)
  new <- transform(table, a = a + 0.01)
  expect_identical(predict(finer, new), truth)
  finest <- fermat_cluster(finer, 3, within = 3)
  expect_identical(finest$cluster[-(101:200)], truth[-(101:200)])
  expect_setequal(finest$cluster[101:200], 3:5)
  expect_identical(predict(finest, table), finest$cluster)
  for (newdata in list(NULL, new)) {
    shares <- predict(finest, newdata, type = "prob")
    expect_equal(unname(rowSums(shares)), rep(1, 300))
    expect_gt(mean(max.col(shares) == finest$cluster), 0.95)
  }
  expect_identical(summary(finest)$clusters$size, tabulate(finest$cluster))
})

test_that("a fit, a dist and K-medoids can be split too", {
  for (first in list(
    fermat_cluster(fermat(x), 3), fermat_cluster(dist(x), 3), kmedoids(x, 3, 3)
  )) {
    finer <- fermat_cluster(first, within = 2)
    expect_identical(finer$cluster, c(1L, 1L, 2L, 4L, 3L, 3L)[group])
    new <- if (first$fit$metric == "precomputed") as.matrix(dist(x)) else x
    expect_identical(unname(predict(finer, new)), finer$cluster)
  }
})

test_that("shares are those of the nearest rows", {
  set.seed(3)
  y <- gaussian_groups(c(60, 40), 2, 2)$x
  new <- gaussian_points(6, 2) + 1
  found <- fermat_cluster(y, 2)
  shares <- function(distances) {
    t(apply(distances, 1, function(d) {
      nearest <- order(d)[1:5]
      weights <- exp(-4 * (d[nearest] / d[nearest[5]])^2)
      c(sum(weights[found$cluster[nearest] == 1]), 0) / sum(weights)
    }))[, 1]
  }
  own <- shares(rooted_oracle(y, 3))
  expect_equal(predict(found, type = "prob")[, 1], own, ignore_attr = TRUE)
  theirs <- shares(rooted_oracle_new(y, new, 3))
  expect_equal(predict(found, new, type = "prob")[, 1], theirs)
  expect_identical(predict(found, new), ifelse(theirs > 0.5, 1L, 2L))
})

test_that("a row far outside the sample is named", {
  found <- fermat_cluster(faithful)
  new <- data.frame(eruptions = 4, waiting = c(80, 400))
  expect_message(predict(found, new), class = "fermat_message_novel")
  expect_identical(predict(found, new, type = "novelty") > 0.5, c(FALSE, TRUE))
  expect_identical(predict(found, type = "novelty"), found$novelty)
  expect_length(predict(found, new[0, ]), 0)
})

test_that("the score of each number of clusters is drawn", {
  withr::local_pdf(NULL)
  plot(result, which = "counts")
  expect_equal(par("usr")[1:2], extendrange(c(2, 16), f = 0.04))
  expect_error(plot(kmedoids(x, 2, 3), which = "counts"),
               class = "fermat_error_argument")
})

test_that("what cannot be cut or split is refused", {
  refuses <- function(code, text, class = "fermat_error_argument") {
    expect_error(code, text, class = class)
  }
  refuses(fermat_cluster(x, within = 1), "within")
  refuses(fermat_cluster(result, within = 7), "from 1 to 6")
  refuses(fermat_cluster(result, 81, within = 1), "only 80 distinct")
  refuses(fermat_cluster(result, 481), "only 480 distinct")
  refuses(fermat_cluster(result, 2, alpha = 2), "alpha")
  refuses(fermat_cluster(kmedoids(x, 2, 3), 3), "cannot be cut")
  for (field in c("leaf", "merge", "center")) {
    damaged <- result
    damaged$tree[[field]][1] <- 9999L
    refuses(fermat_cluster(damaged, 2), "damaged", "fermat_error_object")
  }
})
