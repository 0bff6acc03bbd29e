# Saves a result of each method and a fit with each preparation, with all that
# they print and predict, which later versions must repeat. Run it once for each
# new `learner_format`, with that version installed.
# Usage: Rscript tools/release/save-method-fixtures.R

library(fermat)
source("tests/testthat/helper-saved.R")

set.seed(1)
# Rounded numbers compress well.
points <- function(n, columns) {
  x <- matrix(rnorm(n * columns), n) + 3 * rep_len(1:3, n)
  colnames(x) <- paste0("v", seq_len(columns))
  round(x, 2)
}
case <- function(x, make, newdata = x[1:4, , drop = FALSE] + 0.25) {
  list(object = suppressMessages(make(x)), newdata = newdata)
}
x <- points(45, 4)
wide <- points(90, 32)
# The routes for large data need many rows, but few distinct ones.
many <- points(300, 2)[rep_len(1:300, 21000), ]
few_labels <- function(y) replace(y, -(1:12), NA)
classes <- function(x) few_labels(letters[rep_len(1:3, nrow(x))])
values <- function(x) few_labels(x[, 1])

cases <- list(
  auto = case(x, fermat_cluster),
  auto_wide = case(wide, fermat_cluster),
  smoothed = case(wide, function(x) {
    fermat_cluster(x, 3, prep = fermat_prep(smooth = 5))
  }),
  within = case(x, \(x) fermat_cluster(fermat_cluster(x, 2), 2, within = 1)),
  auto_approximate = case(cbind(c(1:400, 1001:1400)), fermat_cluster),
  kmedoids_approximate = case(many, function(x) {
    fermat_cluster(x, 3, 2, method = "kmedoids", approximate = TRUE)
  }),
  hclust = case(x, fermat_hclust),
  umap = case(x, fermat_embed),
  tsne = case(x, \(x) fermat_embed(x, method = "tsne")),
  trajectory = case(wide, \(x) fermat_trajectory(x, 1))
)
for (method in c("kmedoids", "spectral", "mds")) {
  cases[[method]] <- case(x, \(x) fermat_cluster(x, 3, method = method))
}
for (method in c("vote", "propagate", "nearest", "kernel", "auto")) {
  learners <- list(classifier = list(fermat_classifier, classes))
  if (method != "nearest") {
    learners$regression <- list(fermat_regression, values)
  }
  for (name in names(learners)) {
    learn <- function(x, ...) {
      learners[[name]][[1]](x, learners[[name]][[2]](x), method = method, ...)
    }
    cases[[paste(name, method)]] <- case(x, learn)
    cases[[paste(name, method, "approximate")]] <- case(many, function(x) {
      learn(x, approximate = TRUE)
    })
    cases[[paste(name, method, "searched")]] <- case(x, function(x) {
      learn(x, search = "approximate", k = 8)
    })
  }
}
frame <- data.frame(x, kind = factor(rep_len(c("p", "q"), 45)))
labeled <- cbind(frame, class = classes(x), value = values(x))
gaps <- replace(x, c(3, 50, 100), NA)
sparse <- Matrix::Matrix(wide * (wide > 6), sparse = TRUE)
counts <- matrix(rpois(3600, exp(wide[, rep_len(1:32, 40)] / 3 - 2)), 90)
colnames(counts) <- paste0("g", 1:40)
prepared <- function(...) function(x) fermat(x, prep = fermat_prep(...))
cases <- c(cases, list(
  classifier_formula = case(labeled, function(x) {
    fermat_classifier(class ~ v1 + abs(v2), x, method = "auto")
  }, frame[5:8, ]),
  regression_formula = case(labeled, function(x) {
    fermat_regression(value ~ . - class - kind, x, method = "vote")
  }, frame[5:8, ]),
  table = case(
    data.frame(frame, id = 1:45, age = rep_len(1:5, 45), size = exp(x[, 1])),
    fermat_cluster, data.frame(frame[1:4, ], id = 1:4, age = 2, size = NA)
  ),
  counts = case(counts, fermat_cluster, counts[1:4, ] + 1),
  batches = case(x + 0:44 %% 2, \(x) fermat_cluster(x, batch = 0:44 %% 2)),
  impute = case(gaps, prepared(impute = TRUE)),
  scale = case(x, prepared(scale = TRUE)),
  pcs = case(wide, prepared(pcs = 3)),
  smooth = case(x, prepared(smooth = 4)),
  every_step = case(
    gaps, prepared(impute = TRUE, scale = TRUE, pcs = 3, smooth = 3)
  ),
  sparse = case(sparse, prepared(scale = TRUE, pcs = 3), sparse[1:4, ] * 1.1),
  sparse_smooth = case(sparse, prepared(smooth = 3), sparse[1:4, ] * 1.1),
  gower = case(frame[1:40, ], \(x) fermat(x, metric = "gower"), frame[41:45, ]),
  searched = case(wide, \(x) fermat(x, k = 8, search = "approximate"))
))

path <- sprintf(
  "tests/testthat/fixtures/methods-%d.rds", cases$auto$object$format
)
if (file.exists(path)) {
  stop(path, " exists, and a released format's fixture must not change.")
}
cases <- lapply(cases, function(case) {
  c(case, list(answers = answers_of(case$object, case$newdata)))
})
saveRDS(
  list(cases = cases, named_methods = named_method_results()), path,
  compress = "xz"
)
