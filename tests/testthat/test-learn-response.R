test_that("integer64 labels are whole numbers, however large", {
  skip_if_not_installed("bit64")
  ids <- c("9007199254740993", "9007199254740992", "10")
  y <- bit64::as.integer64(c(ids[1], NA, ids[2], NA, ids[3], NA))
  x <- c(1, 2, 11, 12, 21, 22)
  expect_identical(
    fitted(fermat_classifier(x, y)), factor(rep(ids, each = 2), rev(ids))
  )
  small <- c(1, NA, 5, NA, -3, NA)
  expect_identical(
    fitted(fermat_regression(x, bit64::as.integer64(small))),
    fitted(fermat_regression(x, small))
  )
})

test_that("a value that haven declares missing is no label", {
  skip_if_not_installed("haven")
  x <- c(1, 2, 3, 11, 12, 13)
  y <- haven::labelled_spss(
    c(1, 99, -5, 2, NA, 99), c(refused = 99), 99, c(-9, -1)
  )
  plain <- c(1, NA, NA, 2, NA, NA)
  for (learner in list(fermat_classifier, fermat_regression)) {
    expect_identical(fitted(learner(x, y)), fitted(learner(x, plain)))
  }
  expect_identical(fermat_select(x, 4, y), fermat_select(x, 4, plain))
})

test_that("y and n_neighbors are checked before x is prepared", {
  impossible <- fermat_prep(pcs = 50)
  for (learner in list(fermat_classifier, fermat_regression)) {
    expect_error(learner(diag(4), 1:3, prep = impossible), "3 values")
    expect_error(learner(diag(4), rep(NA, 4), prep = impossible), "no labels")
    expect_error(
      learner(diag(4), 1:4, n_neighbors = 9, prep = impossible), "n_neighbors"
    )
  }
})

few_species <- function() {
  replace(as.character(iris$Species), -c(1:5, 51:55, 101:105), NA)
}

test_that("blank labels are unlabelled, and spaces at the ends are ignored", {
  x <- iris[1:4]
  y <- few_species()
  messy <- replace(y, is.na(y), c("", " ", "n/a"))
  messy[2:3] <- c("setosa ", "\u00a0setosa")
  expected <- fermat_classifier(x, y)
  for (labels in list(messy, factor(messy, unique(messy)))) {
    model <- expect_silent(fermat_classifier(x, labels))
    expect_identical(fitted(model), fitted(expected))
    expect_identical(fermat_select(x, 3, labels), fermat_select(x, 3, y))
  }
  expect_identical(fermat_select(x, 3, character(150)), fermat_select(x, 3))
  expect_fermat_error(fermat_classifier(x, character(150)), "argument", "blank")
})

test_that("likely misspellings and marks for unknown are named", {
  x <- iris[1:4]
  y <- few_species()
  codes <- as.integer(factor(y)) - 1
  says <- function(learner, y, text) {
    expect_message(learner(x, y), text, class = "fermat_message_labels")
  }
  select <- function(x, y) fermat_select(x, 1, replace(y, 150, NA))
  for (learner in list(fermat_classifier, select)) {
    says(learner, replace(y, 1, "Setosa"), "Setosa")
    says(learner, replace(y, is.na(y), "unknown"), "unknown")
    says(learner, replace(y, is.na(y), "-1"), "-1")
    says(learner, replace(y, is.na(y), "<NA>"), "<NA>")
    says(learner, replace(codes, 6, -1), "-1")
    says(learner, replace(pmin(codes, 1), 6, -1), "-1")
  }
  says(fermat_regression, ifelse(is.na(y), -999, x[, 1]), "-999")
  says(fermat_regression, replace(x[, 1], 1:5, -1), "-1")
  expect_silent(fermat_regression(x, codes - 1))
  for (signed in list(ifelse(codes > 1, 1, -1), codes - 2)) {
    expect_silent(fermat_classifier(x, signed))
    expect_silent(fermat_regression(x, signed))
  }
})

test_that("labels with names are matched to the rows by name", {
  set.seed(1)
  x <- as.matrix(USArrests)
  y <- replace(round(x[, 1] / 8), 16:50, NA)
  learners <- list(
    function(x, y) fitted(quietly(fermat_classifier(x, y))),
    function(x, y) fitted(quietly(fermat_regression(x, y))),
    function(x, y) fermat_select(x, 3, y)
  )
  for (learner in learners) {
    for (input in list(x, USArrests, dist(x), fermat(x))) {
      expect_identical(learner(input, sample(y)), learner(input, unname(y)))
    }
    expected <- learner(x, y)
    for (same in list(rev(y[1:15]), c(extra = 1, y), cbind(rev(y)))) {
      expect_identical(learner(x, same), expected)
    }
    for (name in c("Atlantis", "Alabama")) {
      wrong <- setNames(y, c(name, rev(names(y))[-1]))
      expect_fermat_error(learner(x, wrong), "argument", "unname")
    }
  }
  expect_identical(
    fermat_select(~., USArrests, 3, rev(y)), fermat_select(x, 3, y)
  )
})

test_that("a formula, flags and row numbers are matched by name too", {
  set.seed(2)
  y <- setNames(USArrests$Murder, rownames(USArrests))
  expect_identical(
    fermat_tune(~., y = rev(y), data = USArrests)$scores,
    fermat_tune(USArrests, y = unname(y))$scores
  )
  from <- function(y) {
    quietly(fermat_trajectory(USArrests, y < 2, tips = y == max(y)))
  }
  expect_identical(from(sample(y)), from(unname(y)))

  x <- iris[1:4]
  for (call in list(
    function(y) fitted(fermat_classifier(x, y)),
    function(y) fermat_cluster(x + as.integer(iris[, 5]), batch = y)$cluster,
    function(y) fermat_trajectory(x, setNames(y == "setosa", names(y)))$start
  )) {
    named <- sample(setNames(iris$Species, 1:150))
    quietly(expect_message(
      found <- call(named), "is matched",
      class = "fermat_message_names"
    ))
    expect_identical(found, quietly(call(iris$Species)))
  }
})

test_that("names that are no row's go by position, with a message", {
  y <- USArrests$Murder
  for (case in list(
    list(USArrests, paste0(rownames(USArrests), "-1")),
    list(unname(as.matrix(USArrests)), 50:1)
  )) {
    expect_message(
      found <- fermat_regression(case[[1]], setNames(y, case[[2]])),
      "by position",
      class = "fermat_message_names"
    )
    expect_identical(fitted(found), fitted(fermat_regression(case[[1]], y)))
  }
})

test_that("flags may name some rows, and numbers that name others are noted", {
  flags <- setNames(USArrests$Murder < 3, rownames(USArrests))
  from <- function(start) fermat_trajectory(USArrests, start)$start
  expect_identical(quietly(from(rev(flags[flags]))), quietly(from(flags)))
  quietly(expect_message(
    from(which(rev(flags))), "names of other rows",
    class = "fermat_message_names"
  ))
  setosa <- rev(setNames(iris$Species == "setosa", 1:150))
  expect_identical(
    quietly(fermat_trajectory(~., setosa, data = iris[1:4]))$start,
    quietly(fermat_trajectory(iris[1:4], 1:50))$start
  )
})

test_that("a reordered table is matched to a result's rows, or refused", {
  groups <- fermat_cluster(iris[1:4], 3)
  sorted <- iris[order(iris$Sepal.Width), ]
  expect_fermat_error(augment.fermat_cluster(groups, sorted), "argument")
  expect_message(
    found <- summary(groups, sorted),
    class = "fermat_message_names"
  )
  expect_equal(found, summary(groups, iris))
  renamed <- USArrests[50:1, ]
  rownames(renamed)[1] <- "Atlantis"
  states <- fermat_cluster(USArrests, 2)
  for (use in list(summary, augment.fermat_cluster)) {
    expect_fermat_error(use(states, renamed), "argument", "match no row")
  }
  flowers <- unname(as.matrix(iris[1:4]))
  quietly(expect_message(
    predict(groups, flowers, batch = setNames(rep(1:2, 75), 150:1)),
    class = "fermat_message_names"
  ))
})
