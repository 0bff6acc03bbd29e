# Small changes in the data, and the small changes that they must make.

# Three groups in units of their own.
birds <- function(n = 150) {
  blobs <- three_blobs(n)
  list(group = blobs$group, x = data.frame(
    bill = round(30 + blobs$x$a, 1), mass = round(250 * blobs$x$b),
    wing = rnorm(n, 180, 3) + 12 * blobs$group
  ))
}

clusters_of <- function(x, ...) unname(quietly(fermat_cluster(x, ...))$cluster)

# How far the prepared distances between the first rows move, over their size.
shift_of <- function(changed, x) {
  before <- as.matrix(prepared_dist(x))
  rows <- seq_len(nrow(x))
  after <- as.matrix(prepared_dist(changed))[rows, rows]
  norm(after / mean(after) - before / mean(before), "F") / nrow(x)
}

test_that("copies, origins and units do not move the prepared rows", {
  set.seed(1)
  for (i in 1:4) {
    x <- cbind(birds(90)$x, fee = rlnorm(90, 0, 1.5), f = sample(c("u", "v")))
    x$wing[1:3] <- NA
    centered <- replace(x, 1:4, lapply(x[1:4], \(v) v - mean(v, na.rm = TRUE)))
    for (same in list(rbind(x, x), centered, transform(x, fee = 1000 * fee))) {
      expect_lt(shift_of(same, x), 1e-7)
    }
  }
})

test_that("a wild row or idle flags move them little, at any width", {
  set.seed(2)
  x <- birds()$x
  for (wild in list(-999, c(4100, 4000, 200), c(-1e6, 1e9, 0))) {
    expect_lt(shift_of(rbind(x, wild), x), 0.1)
  }
  for (width in c(26, 27, 28, 60)) {
    flags <- matrix(runif(150 * width) < 0.02, 150)
    expect_lt(shift_of(cbind(x, flags), x), 0.1)
  }
  many <- cbind(x, matrix(runif(4500, 30, 60), 150), diag(150)[, 1:60])
  expect_null(chosen(many)$counts)
})

test_that("a growing spread moves them without a jump", {
  set.seed(3)
  x <- as.matrix(three_blobs(100)$x)
  stretched <- lapply(1.05^(0:60), \(by) x * rep(c(by, 1), each = 100))
  expect_lt(max(unlist(Map(shift_of, stretched[-1], stretched[-61]))), 0.03)
})

test_that("a code for missing is named, and gives what NA gives", {
  set.seed(4)
  data <- birds()
  gaps <- data$x
  gaps$bill[1:8] <- gaps$mass[6:13] <- NA
  coded <- replace(gaps, is.na(gaps), -999)
  suppressMessages(expect_message(
    fit <- fermat(coded, 1, prep = "auto"), "-999.*bill",
    class = "fermat_message_coded"
  ))
  expect_identical(c(fermat_dist(fit)), c(prepared_dist(gaps)))
  expect_identical(quietly(predict(fit, coded[1, ]))[1], 0)
  expect_identical(prepared_dist(coded, fit$prep), fermat_dist(fit))
  slipped <- replace(data$x, "bill", data$x$bill * rep(c(10, 1), c(1, 149)))
  expect_message(found <- fermat_cluster(slipped), "row 1 in column 1")
  expect_same_partition(found$cluster[-1], data$group[-1])
})

test_that("a gap gets a value of the rows that are alike", {
  set.seed(5)
  group <- rep(1:2, 100)
  truth <- cbind(rnorm(200, 20 * group), rnorm(200, 900 * group, 30))
  x <- replace(truth, 201:240, NA)
  filled <- quietly(fermat_prepare(x, fermat_prep(impute = "neighbors")))
  filled <- as.matrix(filled)[1:40, 2]
  expect_identical(group[match(filled, x[, 2])], group[1:40])
  expect_gt(length(unique(filled)), 20)
})

test_that("gaps form no pile, and a blank row is unknown", {
  skip_on_cran()
  withr::local_pdf(NULL)
  set.seed(6)
  cloud <- replace(gaussian_points(2000, 2), 1:400, NA)
  expect_identical(max(clusters_of(cloud)), 1L)
  blobs <- three_blobs(600)
  for (share in c(0.02, 0.15)) {
    x <- replace(blobs$x, matrix(runif(1200) < share, 600), NA)
    expect_identical(max(clusters_of(x), na.rm = TRUE), 3L)
  }
  found <- quietly(fermat_cluster(rbind(blobs$x, blobs$x[1:30, ] * NA)))
  expect_same_partition(unname(found$cluster[1:600]), blobs$group)
  expect_true(all(is.na(found$cluster[601:630]), found$novelty[601:630] == 1))
  expect_output(print(found), "unknown, for lack of any value: 30 rows")
  expect_identical(summary(found)$clusters$size, rep(200L, 3))
  new <- data.frame(a = c(NA, 10), b = c(NA, 10))
  expect_identical(quietly(predict(found, new)), c(NA, 1L))
  finer <- quietly(fermat_cluster(found, 2, within = 1))
  for (result in list(found, finer, fermat_cluster(found, 2))) {
    expect_no_error(plot(result))
    expect_identical(sum(tidy(result)$size), 600L)
    expect_identical(nrow(augment(result)), 630L)
    expect_false(anyNA(predict(result, type = "prob")))
  }
})

test_that("copies of every row, heaps and long tails make no clusters", {
  skip_on_cran()
  set.seed(7)
  x <- gaussian_groups(c(70, 50), 4, 3)$x
  expect_identical(clusters_of(rbind(x, x)), rep(clusters_of(x), 2))
  values <- rnorm(2000, 50, 12)
  heaped <- ifelse(runif(2000) < 0.5, 5 * round(values / 5), round(values))
  noise <- gaussian_points(200, 2)
  for (x in list(matrix(heaped, 1000), matrix(rcauchy(2000), 1000))) {
    expect_identical(max(clusters_of(x)), 1L)
  }
  # About one cloud in 30 passes for groups by chance, with or without copies.
  clouds <- c(list(noise), replicate(7, gaussian_points(200, 2), FALSE))
  counts <- vapply(clouds, function(x) {
    expect_identical(clusters_of(x[rep(1:200, 5), ]), rep(clusters_of(x), 5))
    max(clusters_of(x))
  }, 1L)
  expect_lte(sum(counts > 1), 1)
})

test_that("spikes, postal codes and repeated flags hide no groups", {
  set.seed(8)
  blobs <- three_blobs(300)
  sex <- sample(c("f", "m"), 300, TRUE)
  for (other in list(
    list(claims = rlnorm(300, 5) * (runif(300) < 0.3)),
    list(zip = sample(c(10001:10009, 60601:60609, 94101:94109), 300, TRUE)),
    list(sex = sex, is_male = sex == "m")
  )) {
    expect_same_partition(clusters_of(cbind(blobs$x, other), 3), blobs$group)
  }
})

test_that("channels of unequal brightness have their tails shortened", {
  skip_on_cran()
  set.seed(9)
  kinds <- rbind(diag(3), 1 - diag(3))[rep(1:6, 150), ]
  x <- kinds * rlnorm(2700, 8, 0.5) + rnorm(2700, 0, 60)
  found <- clusters_of(x * rep(c(1, 8, 0.3), each = 900))
  expect_gt(rand_index(found, rep(1:6, 150)), 0.95)
})

test_that("counts stay counts beside fractions and other columns", {
  set.seed(10)
  x <- simulated_counts(90, 400)$x
  expect_true(chosen(replace(x, 1, 0.5))$counts)
  sparse <- x * (runif(length(x)) < 0.4) * runif(length(x), 0.9, 1)
  expect_true(chosen(3 * sparse)$counts)
  others <- list(list(pct_mito = runif(90, 1, 9)), list(donor = letters[1:3]))
  for (other in others) {
    expect_message(
      fit <- fermat(data.frame(x, other), 1, prep = "auto"), names(other)
    )
    expect_close(fermat_dist(fit), prepared_dist(x))
  }
  expect_message(
    found <- predict(fit, log1p(1e4 * x[1:3, ] / rowSums(x[1:3, ]))), "logs"
  )
  expect_equal(found, predict(fit, x[1:3, ]))
})

test_that("totals that hold the groups are pointed out, and can be kept", {
  set.seed(11)
  group <- rep(1:3, 100)
  x <- matrix(rpois(15000, outer(c(1, 5, 25)[group], runif(50, 0.1, 0.6))), 300)
  expect_message(fermat_prepare(x), "counts = FALSE") |> quietly()
  kept <- clusters_of(x, prep = fermat_prep(counts = FALSE, auto = TRUE))
  expect_gt(rand_index(kept, group), 0.95)
})

test_that("a named term, a date or a measurement is no label of the rows", {
  set.seed(12)
  days <- data.frame(
    date = as.Date("2020-01-01") + 1:99, n = 1:99, hum = runif(99)
  )
  expect_identical(chosen(days[-2])$drop, NULL)
  expect_identical(chosen(~ n + hum, data = days)$drop, NULL)
  expect_identical(chosen(~ . - date, data = days)$drop, "n")
  expect_identical(chosen(women)$drop, NULL)
})

test_that("units, dollars, dotted dates and the clock are read", {
  mass <- 3000 + 50 * 1:20
  months <- seq(as.Date("1998-01-01"), by = "month", length.out = 20)
  plain <- function(text) {
    asked <- fermat_prep(drop = character())
    c(as.matrix(fermat_prepare(data.frame(text), asked)))
  }
  expect_identical(plain(paste(mass, "g")), mass)
  expect_identical(plain(paste0("$", format(mass, big.mark = ","))), mass)
  expect_identical(plain(format(months, "%d.%m.%Y")), as.double(months))
  minutes <- c(-20:20 * 3, 600 + 1:20)
  clock <- sprintf("%d:%02d", minutes %/% 60 %% 24, minutes %% 60)
  expect_identical(diff(plain(clock)[1:41]), rep(180, 40))
})
