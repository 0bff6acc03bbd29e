# The scripts tools/release/save-*.R wrote the fixtures. They are never
# rewritten: a new format gets a new file beside them.

saved_files <- Sys.glob(test_path("fixtures", "learners-*.rds"))

test_that("results saved in every format still predict, print and plot", {
  withr::local_pdf(NULL)
  expect_length(saved_files, learner_format)
  for (saved in lapply(saved_files, readRDS)) {
    for (name in names(saved$results)) {
      result <- saved$results[[name]]
      expect_equal(predict(result, saved$newdata), saved$predictions[[name]])
      expect_output(print(result), "alpha")
      expect_identical(plot(result), result)
    }
    expect_output(print(saved$tuning), "normalised cut")
    expect_identical(plot(saved$tuning), saved$tuning)
  }
})

test_that("every saved method and preparation answers as it did", {
  withr::local_pdf(NULL)
  for (file in Sys.glob(test_path("fixtures", c("methods-*", "tables-*")))) {
    cases <- readRDS(file)$cases
    for (name in names(cases)) {
      case <- cases[[name]]
      found <- suppressMessages(answers_of(case$object, case$newdata))
      expect_equal(found[-1], case$answers[-1], tolerance = 1e-6, label = name)
      # The wording may change, but not the number of rows that it gives.
      rows <- function(lines) regmatches(lines, regexpr("[0-9,]+ rows", lines))
      expect_identical(rows(found$printed)[1], rows(case$answers$printed)[1])
      if (!endsWith(name, "approximate")) expect_no_error(plot(case$object))
    }
  }
})

test_that("every saved classifier and regression says if it is coarse", {
  for (file in Sys.glob(test_path("fixtures", c("methods-*", "tables-*")))) {
    for (saved in lapply(readRDS(file)$cases, `[[`, "object")) {
      if (is.null(saved[["response"]])) next
      opened <- open_labeling(saved)
      flag <- saved$on_cells %||% saved$approximate
      expect_identical(opened$on_cells, flag)
    }
  }
})

test_that("K-medoids and the vote give the results of 0.2.0", {
  saved <- readRDS(test_path("fixtures", "methods-2.rds"))
  expect_equal(named_method_results(), saved$named_methods)
})

test_that("a result from a newer format, or a damaged one, is refused", {
  saved <- readRDS(saved_files[1])
  refuses <- function(result, cause = NULL) {
    expect_error(predict(result, saved$newdata), cause,
                 class = "fermat_error_object")
  }
  edit <- function(result, ...) utils::modifyList(result, list(...))
  for (result in saved$results) {
    refuses(edit(result, format = learner_format + 1L), "newer")
    refuses(edit(result, format = NULL), "damaged")
    refuses(edit(result, fit = NULL))
    refuses(edit(result, fit = list(point_of_row = 1L)))
  }
  results <- saved$results
  refuses(edit(results$kmedoids, medoids = c(1L, 999L)), "damaged")
  refuses(edit(results$spectral, cluster = 1L), "damaged")
  refuses(edit(results$mds_cluster, method = NULL), "damaged")
  refuses(edit(results$mds, map = list(landmarks = 0L)), "damaged")
  refuses(edit(results$density, n_neighbors = NA), "damaged")
  refuses(edit(results$regression, response = list(rows = -1L)), "damaged")
  refuses(edit(results$classifier, probabilities = NULL), "damaged")
  expect_error(print(edit(saved$tuning, scores = NULL)),
               class = "fermat_error_object")
})

# The fixture is `summary(fermat_cluster(iris[1:4], 3), iris)`.
test_that("a summary saved by 0.3.0 still prints and plots", {
  withr::local_pdf(NULL)
  saved <- readRDS(test_path("fixtures", "summary-3.rds"))
  expect_output(print(saved), "1: 50 rows \\(33.3%\\).*Species = setosa")
  expect_no_error(plot(saved))
})
