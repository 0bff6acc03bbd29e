expect_same_axes <- function(found, expected) {
  expect_equal(
    abs(unname(found[, 1:2])) / max(abs(expected)),
    abs(unname(expected)) / max(abs(expected)),
    tolerance = 1e-6
  )
}

test_that("a fit draws its edges beneath its points", {
  fit <- fermat(unique(cars))
  drawn <- drawn_by(expect_invisible(plot(fit, main = "Cars")))
  edges <- fermat_edges(fit)
  xy <- unname(as.matrix(unique(cars)))
  segments <- unname(do.call(cbind, drawn$C_segments[1:4]))
  expect_setequal(
    paste(segments[, 1] + segments[, 3], segments[, 2] + segments[, 4]),
    do.call(paste, as.data.frame(xy[edges$from, ] + xy[edges$to, ]))
  )
  expect_equal(cbind(drawn$C_plotXY[[1]]$x, drawn$C_plotXY[[1]]$y), xy)
  expect_lt(match("C_segments", names(drawn)), match("C_plotXY", names(drawn)))
  expect_identical(unlist(drawn$C_title[1:4]), c("Cars", "speed", "dist"))
})

test_that("a path is drawn through its rows, on the chosen columns", {
  path <- fermat_path(fermat(trees), 1, 31)
  columns <- c("Volume", "Girth")
  drawn <- drawn_by({
    plot(path, columns = columns, panel.first = graphics::abline(h = 10))
    lines(path, columns = c(3, 1), lty = 2)
  })
  expect_true("C_abline" %in% names(drawn))
  lines <- Filter(function(a) a[[2]] == "l", drawn[names(drawn) == "C_plotXY"])
  expect_length(lines, 2)
  for (line in lines) {
    expect_close(unlist(line[[1]][1:2]), unlist(trees[path$index, columns]))
  }
  expect_fermat_error(drawn_by(plot(path, columns)), "argument", "named")
})

test_that("wider data is drawn on its principal components", {
  set.seed(1)
  for (columns in c(3, 40)) {
    x <- gaussian_points(60, columns) %*% diag(0.8^(1:columns)) + 5
    expected <- prcomp(x)$x[, 1:2]
    sparse <- Matrix::Matrix(x, sparse = TRUE)
    for (input in list(x, sparse, dist(x))) {
      for (scale in c(1e-25, 1, 1e200)) {
        found <- row_coordinates(fermat(input * scale))
        expect_same_axes(found, expected * scale)
      }
    }
  }
})

test_that("data without a second direction lies on the first axis", {
  line <- outer(1:30, 1:20)
  expected <- cbind(prcomp(line)$x[, 1], 0)
  expect_same_axes(row_coordinates(fermat(line)), expected)
  expect_same_axes(row_coordinates(fermat(dist(line))), expected)
  expect_same_axes(row_coordinates(fermat(1:3)), cbind(1:3, 0))
})

test_that("degenerate data is drawn at finite places", {
  inputs <- list(
    1, cbind(1, 2, 3), matrix(1, 2, 20), dist(1), dist(c(1, 1)), diag(20),
    Matrix::Diagonal(20), Matrix::Matrix(0, 2, 20, sparse = TRUE)
  )
  check <- function(x, alpha) {
    fit <- fermat(x, alpha)
    points <- drawn_by(plot(fit))$C_plotXY[[1]]
    expect_identical(is.finite(points$x + points$y), rep(TRUE, fit$n))
  }
  for_each_case(check, inputs, c(1, 3))
  expect_fermat_error(plot(fermat(dist(1)), columns = 1:2), "argument", "dist")
})

test_that("a table is drawn by scaling of its metric, or by its columns", {
  skip_if_not_installed("cluster")
  table <- warpbreaks[!duplicated(warpbreaks), ]
  fit <- fermat(table, metric = "gower")
  expected <- cmdscale(cluster::daisy(table))
  expect_same_axes(row_coordinates(fit), expected)
  expect_equal(row_coordinates(fit, c("breaks", "wool"))[, 1], table$breaks)
})
