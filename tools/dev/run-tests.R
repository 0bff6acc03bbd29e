# Runs the tests on the installed fermat, those that skip on CRAN included, and
# counts the test_that() blocks.
# Usage: Rscript tools/dev/run-tests.R [regular expression for the test files]
# If FERMAT_MAY_SKIP is set, a skip whose reason does not match it is a failure.

Sys.setenv(NOT_CRAN = "true")
pattern <- commandArgs(trailingOnly = TRUE)
reporter <- testthat::CheckReporter$new()
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(pattern) > 0) pattern,
  package = "fermat", load_package = "installed",
  reporter = reporter, stop_on_failure = FALSE
))

failed <- results$failed > 0 | results$error
skipped <- results$skipped & !failed
cat(sprintf(
  "%d passed, %d failed, %d skipped\n",
  sum(!failed & !skipped), sum(failed), sum(skipped)
))
reasons <- vapply(reporter$skips$as_list(), as.character, character(1))
refused <- reasons[!grepl(Sys.getenv("FERMAT_MAY_SKIP"), reasons)]
writeLines(sprintf("Must not skip. %s", unique(refused)))
if (any(failed) || length(refused) > 0) quit(status = 1)
