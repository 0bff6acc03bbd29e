# The approximate search where the buckets are drawn in a chart of pivots.

# The base distance by its definition, from one row to each row of `x`.
lengths_by_hand <- list(
  bray = function(row, x) {
    colSums(abs(t(x) - c(row))) / (rowSums(x) + sum(row))
  },
  jaccard = function(row, x) {
    both <- c(x %*% c(row))
    1 - both / (rowSums(x) + sum(row) - both)
  },
  manhattan = function(row, x) colSums(abs(t(x) - c(row))),
  gower = function(row, x) {
    gaps <- mapply(function(own, column) {
      if (is.numeric(column)) {
        abs(column - own) / diff(range(column, na.rm = TRUE))
      } else if (is.logical(column)) {
        ifelse(column | own, column != own, NA)
      } else {
        column != own
      }
    }, row, x)
    rowMeans(gaps, na.rm = TRUE)
  }
)

as_sparse <- function(x) Matrix::Matrix(x, sparse = TRUE)

set.seed(1)
n <- 6000
mixed <- data.frame(
  gaussian_points(n + 50, 4),
  kind = factor(sample(letters[1:3], n + 50, TRUE)),
  marked = runif(n + 50) < 0.3
)
mixed$X2[sample(n + 50, 200)] <- mixed$kind[sample(n + 50, 200)] <- NA
abundances <- community(n + 50, 40)
tables <- list(
  gower = mixed, bray = abundances, bray = as_sparse(abundances),
  manhattan = as_sparse(abundances), jaccard = community(n + 50, 300) > 2
)
indexed_fit <- function(x, metric, ...) {
  quietly(fermat(x, k = 10, search = "approximate", metric = metric, ...))
}
fits <- Map(function(x, metric) {
  indexed_fit(x[1:n, ], metric)
}, tables, names(tables))

test_that("neighbours have their true lengths, and the stored recall", {
  skip_on_cran()
  for (i in seq_along(tables)) {
    fit <- fits[[i]]
    x <- if (is_sparse(tables[[i]])) as.matrix(tables[[i]]) else tables[[i]]
    rows <- first_rows(fit)
    sources <- spread(seq_along(rows), 100)
    found <- base_neighbors(fit, 10, run_options(), sources)
    hits <- vapply(seq_along(sources), function(s) {
      from <- x[rows[sources[s]], , drop = FALSE]
      truth <- lengths_by_hand[[fit$metric]](from, x[rows, ])
      c(
        error = max(abs(truth[found$index[s, ]] - found$distance[s, ])),
        recall = mean(found$distance[s, ] <= sort(truth)[11] + 1e-12)
      )
    }, numeric(2))
    expect_lt(max(hits["error", ]), 1e-12)
    expect_gte(fit$recall, 0.98)
    expect_lt(abs(mean(hits["recall", ]) - fit$recall), 0.025)
    # The buckets, and no scan of all points, found them.
    index <- fit$space$index
    expect_lt(index$probes[10], length(index$levels[[1]]$start) / 2)
  }
})

test_that("new rows find their equals and neighbours, whatever their batch", {
  for (i in seq_along(tables)) {
    fit <- unserialize(serialize(fits[[i]], NULL))
    new <- tables[[i]][c(1:20, n + 1:50), ]
    nearest <- function(rows) {
      quietly(fermat_knn(fit, 1, newdata = rows, root = TRUE))$distance[, 1]
    }
    found <- unname(nearest(new))
    expect_identical(found[1:20], numeric(20))
    truth <- apply(quietly(step_lengths(fit, new)), 1, min)
    expect_gte(mean(found[-(1:20)] <= truth[-(1:20)] + 1e-12), 0.9)
    expect_identical(unname(nearest(new[c(33, 5), ])), found[c(33, 5)])
  }
  fit$space$index$pivots[1] <- 99999L
  expect_fermat_error(nearest(new), "object", "checksum")
})

test_that("such a fit depends on no threads, kernel, seed or order of rows", {
  rlang::local_options(fermat.kernel = "baseline")
  for (i in c(1, 2, 5)) {
    x <- tables[[i]][sample(n), ]
    before <- .Random.seed
    fit <- indexed_fit(x, fits[[i]]$metric, threads = 1)
    expect_identical(fit[c("graph", "recall")], fits[[i]][c("graph", "recall")])
    expect_identical(.Random.seed, before)
  }
})

test_that("small, tied and disjoint rows give the exact restricted distances", {
  cases <- c(table_data()[1:3], list(
    gower = expand.grid(rep(list(factor(1:4)), 5)), bray = diag(400),
    gower = data.frame(a = 1, b = c(1, NA, NA), c = c(NA, 2, NA), d = NA),
    jaccard = as_sparse(diag(400))
  ))
  for (i in seq_along(cases)) {
    distances <- function(search) {
      c(quietly(fermat_dist(
        cases[[i]],
        k = 1 + (i < 6) * 3, metric = names(cases)[i], search = search
      )))
    }
    expect_equal(distances("approximate"), distances("exact"))
  }
})

test_that("learners take the search by size, and can be kept from it", {
  group <- rep_len(1:2, 3100)
  x <- cbind(runif(3100), runif(3100), runif(3100) + 20 * (group == 1))
  y <- replace(group, -(1:20), NA)
  for (metric in c("gower", "bray")) {
    model <- quietly(fermat_classifier(x, y, metric = metric))
    expect_identical(model$search, "approximate")
    expect_identical(as.integer(model$class), group)
  }
  groups <- fermat_cluster(x, 2, metric = "bray")
  expect_identical(groups$search, "approximate")
  expect_identical(unname(groups$cluster), group)
  search_of <- function(x, metric, ...) {
    settings <- list(metric = metric, search = "auto")
    learner_draft(x, settings, run_options(), ...)$search
  }
  expect_identical(search_of(x, "manhattan"), "approximate")
  expect_identical(search_of(x[1:3000, ], "bray"), "exact")
  expect_identical(search_of(x, "bray", approximate = FALSE), "exact")
})
