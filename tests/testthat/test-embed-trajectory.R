noisy_y <- function(n = 400, noise = 0.03) {
  time <- runif(n, 0, 2)
  side <- sample(c(-1, 1), n, replace = TRUE) * (time > 1)
  x <- cbind(a = time, b = side * (time - 1)) + rnorm(2 * n, sd = noise)
  list(x = x, time = time, side = side, start = which.min(time))
}

test_that("an even line is one branch, with even pseudotime", {
  for (alpha in c(1.5, 3, 20, Inf)) {
    result <- expect_silent(fermat_trajectory(0:100, 1, alpha = alpha))
    expect_equal(result$pseudotime, 0:100 / 100)
    expect_identical(result$branch, rep(1L, 101))
    expect_identical(result$paths, list(1:101))
  }
  middle <- fermat_trajectory(0:100, 41)
  expect_identical(middle$tips, c(101L, 1L))
  expect_identical(middle$branch[-41], rep(2:1, c(40, 60)))
  expect_identical(middle$branches$parent, rep(NA_integer_, 2))
  expect_equal(fermat_trajectory(1:2, 2)$pseudotime, 1:0)
})

test_that("paths are optimal from the nearest start, and give the order", {
  withr::local_seed(1)
  x <- gaussian_points(70, 2)
  start <- c(3, 20)
  cost <- apply(as.matrix(rooted_oracle(x, 3))[start, ]^3, 2, min)
  result <- suppressMessages(fermat_trajectory(x, start, tips = c(5, 60, 9)))
  for (i in 1:3) {
    path <- result$paths[[i]]
    expect_true(path[1] %in% start)
    expect_close(sum(rowSums(diff(x[path, ])^2)^1.5), cost[[result$tips[i]]])
    expect_false(is.unsorted(result$pseudotime[path], strictly = TRUE))
  }
  expect_identical(result$tips, c(5L, 60L, 9L))
  expect_identical(result$branch[result$tips], 1:3)
  expect_identical(result$pseudotime[start], c(0, 0))
})

test_that("a tree has a tip on each leaf, and a branch on each segment", {
  for (n_tips in 1:5) {
    tree <- withr::with_seed(n_tips, noisy_tree(n_tips))
    result <- expect_silent(fermat_trajectory(tree$x, tree$start))
    expect_equal(sort(tree$segment[result$tips]), sort(tree$leaves))
    expect_gt(min(tree$along[result$tips]), 0.8)
    expect_equal(nrow(result$branches), 2 * n_tips - 1)
    expect_gt(branch_accuracy(result$branch, tree$segment), 0.9)
  }
  again <- fermat_trajectory(
    tree$x, tree$start, prep = result$fit$prep, denoise = result$denoise
  )
  expect_identical(fitted(again), fitted(result))
  expect_identical(fitted(fermat_trajectory(result, tree$start)), fitted(again))
  expect_equal(predict(result, tree$x), fitted(result))
})

test_that("denoising is the trajectory's own, and can be turned off", {
  tree <- withr::with_seed(6, noisy_tree(3, noise = 0.09))
  result <- fermat_trajectory(tree$x, tree$start, prep = "none")
  expect_identical(result$fit$space$n_columns, 50L)
  expect_output(print(result), "up to 10 components")

  scores <- prcomp(tree$x, rank. = 10)$x
  nearest <- apply(as.matrix(dist(scores)), 1, order)[1:8, ]
  means <- t(apply(nearest, 2, function(rows) colMeans(scores[sort(rows), ])))
  plain <- fermat_trajectory(means, tree$start, denoise = 0, prep = "none")
  expect_equal(result$pseudotime, plain$pseudotime, ignore_attr = TRUE)
  expect_fermat_error(
    fermat_trajectory(dist(means), 1, denoise = 3), "argument", "denoise"
  )
})

test_that("three arms from one place are one fork", {
  x <- rbind(0, kronecker(diag(4), 1:40))
  result <- fermat_trajectory(x, 41, denoise = 0)
  expect_identical(result$branches$parent, c(4L, 4L, 4L, NA))
})

test_that("the skeleton of large data gives every row its branch", {
  y <- withr::with_seed(1, noisy_y(30000))
  fit <- fermat(y$x)
  result <- expect_silent(fermat_trajectory(fit, y$start))
  expect_length(result$tips, 2)
  expect_gt(branch_accuracy(result$branch, y$side), 0.95)
  expect_gt(cor(result$pseudotime, y$time), 0.95)
  expect_true(result$approximate)
  apart <- rbind(y$x, y$x[1:20, ] / 100 + rep(c(0.5, 5), each = 20))
  tips <- quietly(fermat_trajectory(apart, y$start))$tips
  expect_identical(sum(tips > 30000), 1L)
  many <- fermat_trajectory(fit, y$time < 0.5, tips = result$tips)
  expect_identical(many$branch[y$time < 0.5], rep(3L, sum(y$time < 0.5)))
})

test_that("outliers are no tips, and squeeze nobody's pseudotime", {
  y <- withr::with_seed(2, noisy_y())
  plain <- fermat_trajectory(y$x, y$start)
  for (far in c(4, 1e3, 1e9)) {
    outliers <- rbind(c(far, far), c(0, -far), c(0.01, -far))
    result <- expect_silent(fermat_trajectory(rbind(y$x, outliers), y$start))
    expect_setequal(result$tips, plain$tips)
    expect_lt(max(abs(result$pseudotime[1:400] - plain$pseudotime)), 0.05)
  }
  for (seed in 1:3) {
    small <- withr::with_seed(seed, noisy_tree(2, size = 50))
    beyond <- 2 * small$x[which.max(small$along + small$segment), ]
    smoothed <- fermat_trajectory(rbind(small$x, beyond), small$start)
    expect_setequal(small$segment[smoothed$tips], 2:3)
  }
  from_outlier <- fermat_trajectory(c(-1e9, 1:100), 1)
  expect_false(is.unsorted(from_outlier$pseudotime, strictly = TRUE))
  expect_lt(from_outlier$pseudotime[2], 0.25)
})

test_that("a cycle and a far group get an answer and a message", {
  angle <- 2 * pi * 0:199 / 200
  expect_message(
    circle <- fermat_trajectory(cbind(cos(angle), sin(angle)), 1),
    class = "fermat_message_cycle"
  )
  expect_equal(circle$pseudotime, c(0:100, 99:1) / 100)
  expect_identical(circle$tips, 101L)

  expect_message(
    apart <- fermat_trajectory(c(1:100, 1e8 + 1:100), 1, alpha = 8),
    "2 disconnected", class = "fermat_message_groups"
  )
  expect_identical(apart$paths, list(1:200))
  expect_false(is.unsorted(apart$pseudotime, strictly = TRUE))
  expect_gt(apart$pseudotime[100], 0.4)

  beside <- rbind(cbind(1:100, 0), cbind(rep(50, 30), 500))
  result <- suppressMessages(fermat_trajectory(beside, 1))
  expect_setequal(result$tips, c(100, 101))
})

test_that("paths from separate starts meet without a cycle", {
  set.seed(7)
  line <- cbind(seq(0, 3, length.out = 300), 0) + rnorm(600, sd = 0.02)
  both <- expect_silent(fermat_trajectory(line, c(1, 300)))
  expect_gt(cor(both$pseudotime, pmin(1:300, 300:1)), 0.95)
  y <- noisy_y()
  for (start in list(y$time > 1.9, order(y$x[, 2])[c(1, 400)])) {
    merged <- expect_silent(fermat_trajectory(y$x, start))
    expect_lt(cor(merged$pseudotime, y$time), -0.8)
  }
  angle <- 2 * pi * 0:599 / 600
  for (start in list(c(1, 301), c(1, 200, 400), 1:20)) {
    circle <- quietly(fermat_trajectory(cbind(cos(angle), sin(angle)), start))
    expect_true(circle$has_cycle)
  }
})

test_that("the gaps in a cloud are no cycle", {
  for (seed in 1:10) {
    cloud <- withr::with_seed(seed, gaussian_points(1000, 2))
    expect_false(quietly(fermat_trajectory(cloud, 1))$has_cycle)
  }
})

test_that("a stray row of the start is named and left out", {
  set.seed(8)
  y <- noisy_y()
  rownames(y$x) <- paste0("cell", 1:400)
  wide <- cbind(y$x, gaussian_points(400, 20) * 0.03)
  early <- which(y$time < 0.3)
  late <- order(-y$time)[c(1, 150)]
  for (x in list(y$x, wide)) {
    clean <- expect_silent(fermat_trajectory(x, early))
    for (stray in list(late[1], late)) {
      expect_message(
        result <- fermat_trajectory(x, c(stray, early)),
        paste0("cell", late[1]), class = "fermat_message_strays"
      )
      expect_identical(result, clean)
    }
  }
  for (size in c(3, 8)) {
    start <- early[seq_len(size)]
    result <- quietly(fermat_trajectory(y$x, c(start, late[seq_len(size / 3)])))
    expect_identical(unname(result$start), start)
  }
})

test_that("a fork is found under noise a seventh as wide as its arms", {
  accuracy <- vapply(1:6, function(seed) {
    tree <- withr::with_seed(seed, noisy_tree(2, size = 200, noise = 0.15))
    result <- quietly(fermat_trajectory(tree$x, tree$start))
    expect_setequal(tree$segment[result$tips], 2:3)
    branch_accuracy(result$branch, tree$segment)
  }, numeric(1))
  expect_gt(mean(accuracy), 0.85)
  tree <- withr::with_seed(1, noisy_tree(2, noise = 0.15))
  branches <- lapply(c(1, 1e-150), function(scale) {
    quietly(fermat_trajectory(tree$x * scale, tree$start))$branch
  })
  expect_identical(branches[[1]], branches[[2]])
})

test_that("a thick stem is not split between arms that run on from it", {
  for (seed in 1:3) {
    set.seed(seed)
    time <- runif(600, 0, 2)
    side <- sample(c(-1, 1), 600, TRUE) * (time > 1)
    x <- cbind(time, side * (time - 1), matrix(0, 600, 8))
    x <- x + rnorm(6000, sd = 0.15)
    result <- quietly(fermat_trajectory(x, which.min(time)))
    expect_gt(branch_accuracy(result$branch, side), 0.85)
  }
})

test_that("rays are not fitted to too few rows, and need no noise", {
  x <- diag(3)[rep(1:3, 10), ] * 1:30
  for (n in c(0, 1, 8, 30)) {
    arm <- rep_len(1:3, n)
    expect_identical(likeliest_rays(head(x, n), arm, 3), arm)
  }
})

test_that("units, the order of rows and the threads change nothing", {
  y <- withr::with_seed(3, noisy_y())
  result <- fermat_trajectory(y$x, y$start, threads = 1)
  for (x in list(y$x * 1e-150, y$x * 1e150, dist(y$x))) {
    other <- fermat_trajectory(x, y$start, threads = 2)
    expect_equal(fitted(other), fitted(result), ignore_attr = TRUE)
  }
  reversed <- fermat_trajectory(y$x[400:1, ], 401 - y$start)
  expect_equal(rev(reversed$pseudotime), result$pseudotime)
  expect_identical(rev(reversed$branch), result$branch)
})

test_that("new points are placed, alone or together, also after saving", {
  y <- withr::with_seed(4, noisy_y(500))
  rownames(y$x) <- paste0("cell", 1:500)
  result <- fermat_trajectory(y$x[1:400, ], names(which.min(y$x[1:400, 1])))
  result <- unserialize(serialize(result, NULL))
  expect_identical(predict(result, y$x[1:400, ]), fitted(result))
  new <- predict(result, y$x[401:500, ])
  expect_gt(cor(new$pseudotime, y$time[401:500]), 0.97)
  expect_gt(branch_accuracy(new$branch, y$side[401:500]), 0.9)
  expect_identical(predict(result, y$x[407, , drop = FALSE]), new[7, ])
  expect_identical(lapply(predict(result, y$x[0, ]), class), lapply(new, class))
  expect_output(print(result), "tips: cell")
  result$branch[1] <- 9L
  expect_fermat_error(predict(result, y$x), "object", "damaged")
})

test_that("bad ends are refused by name", {
  x <- c(1:9, 9)
  for (start in list(0, NA, "a", integer(), logical(10), TRUE, 1:9)) {
    expect_error(fermat_trajectory(x, start), "start", class = "fermat_error")
  }
  expect_fermat_error(fermat_trajectory(x), "argument", "start")
  for (tips in list(1, 9:10, 11, integer())) {
    expect_fermat_error(
      fermat_trajectory(x, 1, tips = tips), "argument", "tips"
    )
  }
  expect_fermat_error(fermat_trajectory(x, 1, alpha = 1), "argument", "alpha")
})

test_that("any small input gets a whole answer", {
  withr::local_seed(5)
  for (case in 1:60) {
    n <- sample(c(3:12, 40, 90), 1)
    x <- matrix(round(rt(n * sample(5, 1), 1), sample(0:2, 1)), n)
    x[1:3, 1] <- 1:3 + 0.001
    result <- suppressMessages(fermat_trajectory(x, 1, k = if (case > 40) 2))
    expect_equal(range(result$pseudotime), 0:1)
    expect_identical(result$branch[result$tips], seq_along(result$tips))
    expect_identical(sum(result$branches$size), as.integer(n))
  }
})
