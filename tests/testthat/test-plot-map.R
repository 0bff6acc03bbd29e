lines_drawn_by <- function(expr) {
  drawn <- drawn_by(expr)
  lines <- Filter(function(a) a[[2]] == "l", drawn[names(drawn) == "C_plotXY"])
  unique(lapply(lines, function(line) cbind(line[[1]]$x, line[[1]]$y)))
}

test_that("a map is coloured by labels, numbers or a learner", {
  x <- iris[, 1:4]
  map <- withr::with_seed(1, fermat_embed(x, n_epochs = 10))
  species <- levels(iris$Species)
  expect_setequal(text_drawn_by(plot(map, iris$Species)), species)
  expect_setequal(text_drawn_by(plot(map, col = paste(iris$Species))), species)
  expect_setequal(text_drawn_by(plot(map, rep(c(2, 7), 75))), c("2", "7"))
  expect_true("C_rect" %in% names(drawn_by(plot(map, x[, 1]))))
  expect_null(text_drawn_by(plot(map, col = "red")))
  learners <- suppressMessages(list(
    Cluster = fermat_cluster(x, 3, 3), Density = fermat_density(x),
    Class = fermat_classifier(x, iris$Species, 3),
    Fitted = fermat_regression(x, x[, 1], 3),
    Pseudotime = fermat_trajectory(x, 1)
  ))
  for (title in names(learners)) {
    expect_true(title %in% text_drawn_by(plot(map, learners[[title]])))
  }
  for (learner in learners[-1]) {
    expect_equal(
      drawn_by(plot(learner, map = map))$C_plotXY[[1]]$x, map$points[, 1]
    )
  }
  expect_null(text_drawn_by(plot(map, rep(NA, 150))))
  for (by in list(1:3, list(1), x, map)) {
    expect_fermat_error(drawn_by(plot(map, by)), "argument", "by")
  }
})

test_that("paths are drawn through their rows on a map", {
  map <- fermat_mds(USArrests)
  path <- fermat_path(fermat(USArrests[50:1, ]), "Ohio", "Alabama")
  expected <- list(unname(map$points[names(path$index), ]))
  for (paths in list(path, list(path), names(path$index))) {
    expect_equal(lines_drawn_by(plot(map, paths = paths)), expected)
  }
  expect_fermat_error(plot(map, paths = 51), "argument", "paths")
})

test_that("a trajectory draws its paths, and a column along each branch", {
  x <- cbind(a = 1:120, b = c(rep(0, 40), 1:80 * c(-1, 1)))
  result <- fermat_trajectory(x, 1, prep = "none")
  expect_equal(
    lines_drawn_by(plot(result, map = -x)),
    lapply(result$paths, function(rows) unname(-x[rows, ]))
  )
  expect_true(all(c("start", "tip 2") %in% text_drawn_by(plot(result))))
  expect_length(lines_drawn_by(plot(result, along = x[, "b"])), 3)
  for (scale in c(FALSE, TRUE)) {
    for (pcs in list(NULL, 2)) {
      prepared <- fermat_trajectory(x, 1, prep = fermat_prep(scale, pcs))
      drawn <- drawn_by(plot(prepared, along = "b"))
      expect_equal(drawn$C_plotXY[[1]]$y, x[, "b"])
    }
  }
  for (along in list("c", 3, 1:2, NA)) {
    expect_fermat_error(plot(result, along = along), "argument", "along")
  }
})
