# Saves a result of each learner on a table that takes every automatic step,
# with all that they predict, which later versions must repeat. Run it once for
# each new `learner_format`, with that version installed.
# Usage: Rscript tools/release/save-table-fixtures.R

library(fermat)
source("tests/testthat/helper-saved.R")

set.seed(1)
n <- 90
group <- rep_len(1:3, n)
x <- data.frame(
  name = paste0("r", seq_len(n)), score = 3 * group + rbinom(n, 2, 0.5),
  income = round(rlnorm(n, group, 1.5), 2), site = sample(c("p", "q"), n, TRUE),
  size = replace(round(rnorm(n, 5 * group), 2), 1:4, NA),
  day = format(as.Date("2020-01-01") + 40 * group + sample(30, n, TRUE))
)
new <- transform(x[c(1, 5:9), ], income = 1.1 * income)
labeled <- cbind(x, class = replace(letters[group], -(1:30), NA))
stripes <- cbind(round(rnorm(300, 45, 2)), round(rnorm(300, 45, 2), 3))

cases <- suppressMessages(lapply(list(
  fit = fermat(x, prep = "auto"),
  cluster = fermat_cluster(x),
  batches = fermat_cluster(~ . - name, x, batch = "site"),
  within = fermat_cluster(fermat_cluster(x, 2), 2, within = 1),
  classifier = fermat_classifier(class ~ log(income) + score + size, labeled),
  regression = fermat_regression(score ~ . - name, x),
  density = fermat_density(x, prep = "auto"),
  map = fermat_embed(x)
), function(object) list(object = object, newdata = new)))
cases$jitter <- list(
  object = fermat(stripes, prep = "auto"), newdata = stripes[1:4, ] + 1
)

path <- sprintf(
  "tests/testthat/fixtures/tables-%d.rds", cases$cluster$object$format
)
if (file.exists(path)) {
  stop(path, " exists, and a released format's fixture must not change.")
}
cases <- suppressMessages(lapply(cases, function(case) {
  c(case, list(answers = answers_of(case$object, case$newdata)))
}))
saveRDS(list(cases = cases), path, compress = "xz")
