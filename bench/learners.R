# Time and memory of the learners, each against a reference in the same run.
#
# Usage: Rscript bench/learners.R [case ...]
# Cases: pam auto sampled million (default: all).

common <- new.env()
sys.source("bench/common.R", common)
scores <- new.env()
sys.source("bench/scores.R", scores)

kmedoids <- function(...) fermat_cluster(..., method = "kmedoids")

make_problems <- function(n) {
  list(
    roll = list(x = common$load_points("roll", n), n_clusters = 4),
    mixture = list(x = common$load_points("mixture", n), n_clusters = 8)
  )
}

# pam's variants 0 to 2 are the search of variant 3 without its shortcuts.
case_pam <- function() {
  rows <- vapply(make_problems(5000), function(problem) {
    n_clusters <- problem$n_clusters
    fit <- fermat(problem$x)
    d <- common$timed(function() fermat_dist(fit, root = TRUE), 3)
    ours <- common$timed(function() kmedoids(fit, n_clusters)$cost, 3)
    peers <- lapply(c("f_3", "f_4", "f_5", "faster"), function(variant) {
      common$timed(function() {
        cluster::pam(d$value, n_clusters, variant = variant,
                     cluster.only = TRUE)
      }, times = 3, budget = 2)
    })
    classical <- cluster::pam(d$value, n_clusters, variant = "f_3")
    c(
      `cost above pam's, %` =
        100 * (ours$value / classical$objective[["swap"]] - 1),
      `seconds, dist included` = ours$seconds, `the dist alone` = d$seconds,
      `fastest pam, dist excluded` = min(vapply(peers, `[[`, 0, "seconds"))
    )
  }, numeric(4))
  common$show_table("K-medoids against pam, n = 5,000, alpha = 3", t(rows))
}

case_auto <- function() {
  sizes <- c(1000, 3000, 5000)
  problems <- do.call(c, lapply(sizes, make_problems))
  names(problems) <- paste(names(problems), rep(sizes, each = 2))
  rows <- vapply(problems, function(problem) {
    seconds <- vapply(list(3, "auto"), function(alpha) {
      common$timed(function() {
        kmedoids(problem$x, problem$n_clusters, alpha)
      }, times = 5, budget = 3)$seconds
    }, numeric(1))
    c(`alpha = 3` = seconds[1], auto = seconds[2],
      ratio = seconds[2] / seconds[1])
  }, numeric(3))
  common$show_table("Seconds of alpha = \"auto\", from coordinates", t(rows))
}

case_sampled <- function() {
  rows <- vapply(make_problems(5000), function(problem) {
    fit <- fermat(problem$x)
    cost <- function(seed, approximate) {
      set.seed(seed)
      kmedoids(fit, problem$n_clusters, approximate = approximate)$cost
    }
    excess <- 100 * (vapply(1:5, cost, numeric(1), TRUE) / cost(1, FALSE) - 1)
    c(mean = mean(excess), worst = max(excess))
  }, numeric(2))
  common$show_table(
    "K-medoids' extra cost without the matrix, in %, n = 5,000", t(rows)
  )
}

# A job runs in another process, and must carry along what it uses.
clustering_job <- function(...) {
  settings <- list(...)
  ari <- scores$adjusted_rand
  list(
    run = function(d) do.call(fermat_cluster, c(list(d$fit, 4), settings)),
    score = function(result, d) c(score = ari(result$cluster, d$cluster))
  )
}

million_jobs <- function() {
  rmse <- scores$rmse
  list(
    `K-medoids (ARI)` = clustering_job(method = "kmedoids"),
    `K-medoids, auto (ARI)` =
      clustering_job(alpha = "auto", method = "kmedoids"),
    `spectral (ARI)` = clustering_job(method = "spectral"),
    `MDS and k-means (ARI)` = clustering_job(method = "mds"),
    `MDS (correlation with u)` = list(
      run = function(d) fermat_mds(d$fit),
      score = function(result, d) abs(stats::cor(result$points[, 1], d$u))
    ),
    `density (RMSE of the log)` = list(
      run = function(d) fermat_density(d$fit),
      score = function(result, d) rmse(log(result$density), log(d$density))
    ),
    `regression, 1,000 labels (RMSE)` = list(
      run = function(d) fermat_regression(d$fit, replace(d$u, -d$labeled, NA)),
      score = function(result, d) rmse(fitted(result), d$u)
    ),
    `classifier, 1,000 labels (accuracy)` = list(
      run = function(d) {
        fermat_classifier(d$fit, replace(d$cluster, -d$labeled, NA))
      },
      score = function(result, d) mean(fitted(result) == d$cluster)
    )
  )
}

case_million <- function() {
  set.seed(1)
  roll <- swiss_roll(1e6)
  unit <- common$timed(function() dim(RANN::nn2(roll$x, k = 16)$nn.idx), 3)
  path <- tempfile(fileext = ".rds")
  on.exit(unlink(path))
  saveRDS(list(
    fit = fermat(roll$x), cluster = roll$cluster, u = roll$unrolled[, 1],
    density = roll$density, labeled = sample(1e6, 1000)
  ), path, compress = FALSE)
  rm(roll)
  rows <- t(vapply(million_jobs(), function(job) {
    common$timed_apart(function() readRDS(path), job$run, job$score)
  }, numeric(4)))
  common$show_table(
    sprintf("Learners on a fit of 1,000,000 points; T = %.2f s", unit$seconds),
    cbind(`in T` = rows[, "seconds"] / unit$seconds, rows)
  )
}

common$run_cases(list(
  pam = case_pam, auto = case_auto, sampled = case_sampled,
  million = case_million
))
