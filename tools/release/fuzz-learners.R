# Checks the promises of tests/testthat/helper-messy.R on many random tables and
# counts, with the installed fermat. A case depends only on its seed.
# Usage: Rscript tools/release/fuzz-learners.R [cases, 1000] [first seed, 1]

library(fermat)
source("tests/testthat/helper-messy.R")

arguments <- as.integer(commandArgs(trailingOnly = TRUE))
seeds <- seq(
  if (length(arguments) > 1) arguments[2] else 1,
  length.out = c(arguments, 1000)[1]
)

failed <- 0
checked <- character()
for (seed in seeds) {
  kept <- tryCatch(promises_kept(messy_case(seed)), error = function(error) {
    stats::setNames(FALSE, conditionMessage(error))
  })
  checked <- c(checked, names(kept))
  if (!all(kept)) {
    failed <- failed + 1
    cat(sprintf("Case %d: %s\n", seed, toString(names(kept)[!kept])))
  }
}

cat("Cases on which each promise was checked:")
print(table(checked, dnn = NULL))
cat(sprintf("%d passed, %d failed\n", length(seeds) - failed, failed))
if (failed > 0) quit(status = 1)
