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
  expect_output(print(described), "spread: two.*from one 75.0%, two 25.0%")
})

test_that("markers are found within batches", {
  set.seed(21)
  set <- unequal_counts()
  rows <- summary(clustered_as(set$x, set$kind, batch = set$batch))$columns
  leading <- rows$column[rows$cluster == 2 & rows$rank <= 10]
  expect_true(all(leading %in% paste0("g", 21:40)))
  of_batch <- rows[rows$column %in% paste0("g", 371:400), ]
  expect_lt(abs(mean(of_batch$effect[of_batch$cluster == 2])), 0.1)
  expect_lt(abs(mean(log(of_batch$fold[of_batch$cluster == 2]))), 0.15)
})

test_that("numbers, levels and missing values are compared within batches", {
  set.seed(22)
  groups <- rep(c(1, 2, 1, 2, 3), c(40, 10, 10, 30, 20))
  batch <- rep(c("a", "b", "c"), c(50, 40, 20))
  x <- cbind(rnorm(110, 10 * groups), rnorm(110))
  data <- data.frame(
    size = rnorm(110, groups + 5 * (batch == "b")), lab = batch,
    note = ifelse(batch == "b", NA, rnorm(110))
  )
  rows <- summary(clustered_as(x, groups, batch = batch), data)$columns
  first <- rows[rows$cluster == 1, ]
  each <- function(f) {
    vapply(c("a", "b"), \(b) f(data$size[batch == b], groups[batch == b]), 0)
  }
  deltas <- each(\(size, groups) cliff_delta(size, groups == 1))
  rest <- each(\(size, groups) mean(size[groups != 1]))
  expect_equal(
    unlist(first[first$column == "size", c("mean", "mean_rest", "effect")]),
    c(
      mean = mean(data$size[groups == 1]),
      mean_rest = weighted.mean(rest, c(40, 10)),
      effect = weighted.mean(deltas, c(400 / 51, 300 / 41))
    )
  )
  expect_equal(first$effect[!is.na(first$level)], c(0, 0))
  # The third is a whole batch.
  third <- rows[rows$cluster == 3 & rows$column == "size", ]
  expect_equal(third$effect, cliff_delta(data$size, groups == 3))
})

# Two families of two clusters. `twin` parts the first, and `size` the second.
families <- function(groups) {
  n <- length(groups)
  data.frame(
    a = rnorm(n, 9 * (groups > 2)), b = rnorm(n, 9 * (groups > 2)),
    kind = ifelse(groups > 2, "far", "near"),
    size = rnorm(n, 5 * (groups == 4)),
    twin = ifelse(groups == 1, "left", ifelse(groups == 2, "right", "none"))
  )
}

test_that("a cluster is told from its sibling, for any order of the rows", {
  set.seed(5)
  groups <- rep(1:4, c(30, 20, 25, 15))
  x <- families(groups)
  described <- summary(clustered_as(x, groups))
  siblings <- described$siblings
  first <- siblings[siblings$rank == 1, ]
  expect_identical(as.integer(first$sibling), c(2L, 1L, 4L, 3L))
  expect_identical(first$column, c("twin", "twin", "size", "size"))
  expect_effects(
    siblings[siblings$cluster %in% 3:4, ], x[groups > 2, ], groups[groups > 2]
  )
  expect_output(print(described), "vs 1: twin = right +100.0% +0.0% +\\+1.00")
  turned <- rev(seq_along(groups))
  bare <- clustered_as(dist(x$a[turned]), groups[turned], FALSE)
  data <- data.frame(x[turned, ], row.names = NULL)
  expect_equal(summary(bare, data)$siblings, siblings)
  expect_null(summary(clustered_as(x, pmin(groups, 2)))$siblings)
})

test_that("`between` compares some clusters with one another alone", {
  set.seed(6)
  groups <- rep(1:4, c(30, 20, 25, 15))
  x <- families(groups)
  result <- clustered_as(x, groups)
  for (between in list(c(4, 2), c("1", "3", "4"), factor(c(3, 4, 4)))) {
    described <- summary(result, between = between)
    own <- groups %in% between
    found <- tidy(described)
    found$cluster <- as.character(found$cluster)
    expect_setequal(found$cluster, as.character(between))
    expect_effects(found, x[own, ], groups[own])
    expect_identical(described$clusters$size, as.vector(table(groups[own])))
    expect_output(print(described), "Cluster 4: 15 rows \\(16.7%")
    expect_true(as.character(sum(own)) %in% text_drawn_by(plot(described)))
  }
  bad <- list(2, c(2, 2), c(1, 5), c(1, NA), c(1, 2.5), "{a}", list(1, 2), TRUE)
  for (between in bad) {
    expect_fermat_error(summary(result, between = between), "argument", "betw")
  }
})

test_that("missing values are reported where they mark a cluster", {
  set.seed(7)
  groups <- rep(1:4, 20)
  x <- families(groups)
  x$a[groups == 3] <- NA
  x$twin[which(groups == 2)[1:8]] <- NA
  x$b[1:5] <- NA
  for (metric in c("euclidean", "gower")) {
    described <- summary(clustered_as(x, groups, metric = metric))
    found <- tidy(described)
    absent <- found[found$level %in% "(missing)", ]
    expect_setequal(absent$column, c("a", "twin"))
    absent$level <- NA
    expect_effects(absent, is.na(x), groups)
    expect_output(print(described, n_columns = 1), "twin = .missing. +40.0%")
    expect_false(any(is.nan(found$mean)))
  }
})

test_that("a specific marker leads a gene that all cells have", {
  set.seed(8)
  groups <- rep(1:3, 40)
  counts <- matrix(rpois(120 * 60, 3), 120, dimnames = list(NULL, 1:60))
  counts[, 1] <- rpois(120, ifelse(groups == 1, 60, 30))
  counts[, 2] <- rpois(120, ifelse(groups == 1, 1.5, 0))
  result <- clustered_as(Matrix::Matrix(counts, sparse = TRUE), groups)
  found <- tidy(summary(result))
  expect_identical(found$column[1:2], c("2", "1"))
  expect_gt(found$effect[2], found$effect[1])
  expect_true(all(is.finite(found$fold)))
  depth <- rowSums(counts) / median(rowSums(counts))
  pair <- tidy(summary(result, between = 1:2))
  expect_effects(pair, (counts / depth)[groups < 3, ], groups[groups < 3])
})

test_that("a line of the plot has one level, and every cell has its value", {
  groups <- rep(1:3, c(10, 20, 30))
  long <- paste(strrep("A long answer, ", 5), c("first", "second", "third"))
  x <- data.frame(answer = long[groups], value = seq_along(groups))
  drawn <- drawn_by(plot(summary(clustered_as(x, groups), x)))
  lines <- drawn[names(drawn) == "C_mtext"][[2]][[1]]
  cells <- drawn$C_text
  written <- tapply(cells[[2]], cells[[1]][c("y", "x")], identity)
  line <- function(name) unname(written[grep(name, lines), ])
  expect_identical(line("Rows"), c("10", "20", "30", "60"))
  expect_identical(line("= A.*second"), c("0.0%", "100.0%", "0.0%", "33.3%"))
  expect_identical(line("value"), c("5.5", "20.5", "45.5", "30.5"))
})

test_that("any text can name a column or a level", {
  latin <- c("gr\xf6\xdfe", "caf\xe9")
  groups <- rep(1:2, 15)
  for (encoding in c("unknown", "latin1")) {
    Encoding(latin) <- encoding
    x <- data.frame(groups + 1:30 / 99, c(latin[2], "{tea}")[groups])
    names(x) <- c(latin[1], "{drink}")
    result <- clustered_as(x, groups)
    for (described in list(summary(result), summary(result, x))) {
      expect_output(print(described), "gr.+e .*\\{drink\\} = caf")
      expect_true("100.0%" %in% text_drawn_by(plot(described)))
      expect_true(latin[1] %in% tidy(described)$column)
    }
    expect_no_error(drawn_by(plot(result, columns = 1:2)))
  }
})

test_that("a stability that is not known is not printed", {
  result <- clustered_as(iris, rep(1, 150))
  result$stability <- NA_real_
  expect_output(print(summary(result)), "150 rows \\(100.0%\\)\n")
})
