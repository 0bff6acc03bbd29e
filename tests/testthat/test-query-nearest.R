# On a line every optimal path visits all the points on its way, so the order of
# the neighbours on one side is known, however the costs round.

test_that("neighbours beyond a long step go by what follows it", {
  x <- c(1:100, 110)
  for (input in list(x, dist(x), fermat(x, 16), fermat(x, 16, k = 4))) {
    nn <- fermat_knn(input, 3, alpha = 16, root = TRUE)
    expect_identical(nn$index[101, ], 100:98)
    expect_close(nn$distance[101, ], rep(10, 3))
  }
})

test_that("long steps may follow each other, in any order of the rows", {
  set.seed(1)
  x <- c(1:40, 40 + cumsum(100^(1:5)))
  for (alpha in c(3, 8, 16)) {
    rows <- sample(45)
    nn <- fermat_knn(x[rows], 20, alpha = alpha)
    expect_identical(rows[nn$index[rows == 45, ]], 44:25)
    expect_false(any(apply(nn$distance, 1, is.unsorted)))
  }
})

test_that("equal long steps cancel, and true ties go to the lower row", {
  # Beyond the two steps from 0, the costs are 1, 2, 3 and 1, 2^16 + 1.
  x <- c(103, 101, -103:-100, 100, 0)
  nn <- fermat_knn(x, 7, alpha = 16)
  expect_identical(x[nn$index[8, ]], c(-100, 100, 101, -101, -102, -103, 103))
})

test_that("sums that are equal but for rounding tie", {
  # Rows 1 and 3 both cost 2 from row 4, and the square of sqrt(2) is above 2.
  x <- rbind(c(-1, -1), c(1, 0), c(2, 0), c(0, 0))
  expect_identical(fermat_knn(x, 3, alpha = 2)$index[4, ], c(2L, 1L, 3L))
  nearest <- nearest_rows(fermat(x, 2), 2, run_options(), among = c(1L, 3L))
  expect_identical(unname(nearest$index[4, ]), c(1L, 3L))
})

test_that("the learners' searches see past a long step too", {
  set.seed(1)
  run <- run_options()
  x <- sample(c(1:60, 100 + cumsum(100^(1:3)), 1e7 + 1:20))
  among <- which(x %in% seq(3, 60, 3))
  for (k in list(NULL, 3)) {
    fit <- quietly(fermat(x, 16, k))
    from_rows <- nearest_rows(fit, 5, run, among)$index[x > 60, ]
    expect_identical(x[t(from_rows)], rep(seq(60, 48, -3), 23))
    new <- nearest_rows(fit, 5, run, among, c(-500, 2e7))$index
    expect_identical(x[t(new)], c(seq(3, 15, 3), seq(60, 48, -3)))
    new <- nearest_rows(fit, 5, run, newdata = c(-500, 2e7))$index
    expect_identical(x[t(new)], c(1:5, 1e7 + 20:16))
  }
})

test_that("sources behind two equal long steps go by the rest", {
  x <- c(-110:-100, 100:110, 0)
  among <- which(x %in% c(-105, -102, 101, 102, 104))
  fit <- fermat(x, 16)
  expected <- c(101, -102, 102, 104, -105)
  run <- run_options()
  expect_identical(x[nearest_rows(fit, 5, run, among)$index[23, ]], expected)
  new <- nearest_rows(fermat(x[-23], 16), 5, run, among, 0)
  expect_identical(x[new$index], expected)
})

test_that("in every search the lower row wins an exact tie", {
  set.seed(2)
  run <- run_options()
  for (alpha in rep(c(2, 3, Inf), 3)) {
    # Whole coordinates and Manhattan lengths keep every tie exact.
    grid <- grid_points(12, 9)[sample(108), ]
    x <- with_duplicates(grid[1:60, ], 15)
    z <- grid[55:75, ]
    among <- sort(sample(75, 25))
    fit <- fermat(x, alpha, metric = "manhattan")
    rows <- oracle(x, alpha, metric = "manhattan")
    new <- oracle_new(x, z, alpha, metric = "manhattan")$rows
    expect_lowest <- function(found, all, columns) {
      ranks <- apply(all[, columns], 1, order)[1:6, ]
      expect_identical(c(t(found$index)), columns[ranks])
    }
    expect_lowest(nearest_rows(fit, 6, run, newdata = z), new, 1:75)
    if (alpha == Inf) next
    expect_lowest(nearest_rows(fit, 6, run, among), rows, among)
    expect_lowest(nearest_rows(fit, 6, run, among, z), new, among)
  }
})
