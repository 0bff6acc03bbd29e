# fermat_cluster() against its peers, and against itself with the Euclidean
# distance (alpha = 1). Prints Markdown tables of the adjusted Rand index.
#
# Usage: FERMAT_DATA=folder Rscript bench/clusters.R [case ...]
# Cases: real battery cytometry generated clouds agreement mnist fashion million
# sizes (default: all). The last four are timed.
#
# FERMAT_SEEDS is the number of seeds of the peers (default 3). The clusterings
# of this package depend on no seed, which `agreement` checks, and run once.
# FERMAT_COLUMNS is a regular expression for the columns to run (default all).
# The peers' scores are kept in bench/out/; delete it to run them again.

common <- new.env()
sys.source("bench/common.R", common)
tools <- new.env()
for (file in c("scores", "problems", "clusters-peers")) {
  sys.source(file.path("bench", paste0(file, ".R")), tools)
}

data_folder <- Sys.getenv("FERMAT_DATA")
seeds <- seq_len(as.integer(Sys.getenv("FERMAT_SEEDS", "3")))

cluster_of <- function(...) suppressMessages(fermat_cluster(...))$cluster

# "Open" is without the number of clusters.
ours <- list(
  auto = function(x, n) cluster_of(x, n),
  open = function(x, n) cluster_of(x),
  `K-medoids` = function(x, n) cluster_of(x, n, method = "kmedoids"),
  Euclidean = function(x, n) cluster_of(x, n, alpha = 1),
  `Euclidean open` = function(x, n) cluster_of(x, alpha = 1)
)

peer_score <- function(peer, name, data) {
  mean(vapply(seeds, function(seed) {
    path <- file.path("bench", "out", make.names(paste(peer, name, seed)))
    if (!file.exists(path)) {
      set.seed(seed)
      found <- tools$peers[[peer]](tools$components(data$x), max(data$y))
      dir.create(dirname(path), showWarnings = FALSE)
      saveRDS(tools$adjusted_rand(found, data$y), path)
    }
    readRDS(path)
  }, numeric(1)))
}

# A row for each of the named `sets`, which `read` turns into list(x, y).
score_sets <- function(sets, read, columns) {
  columns <- grep(Sys.getenv("FERMAT_COLUMNS"), columns, value = TRUE)
  do.call(rbind, common$map_sets(names(sets), function(name) {
    data <- read(sets[[name]])
    # One tree serves the number given and open.
    delayedAssign("own", fermat_cluster(data$x))
    delayedAssign("twin", fermat_cluster(data$x, alpha = 1))
    vapply(columns, function(column) {
      if (!column %in% names(ours)) {
        return(peer_score(column, name, data))
      }
      x <- switch(column, `K-medoids` = data$x, auto = , open = own, twin)
      run <- if (endsWith(column, "open")) ours$open else ours$auto
      if (column == "K-medoids") run <- ours[[column]]
      tools$adjusted_rand(run(x, max(data$y)), data$y)
    }, numeric(1))
  }))
}

public_sets <- function(folder = ".") {
  files <- list.files(file.path(data_folder, folder), "[.]rds$")
  names <- sort(sub("[.]rds$", "", files), method = "radix")
  stats::setNames(file.path(folder, names), names)
}

show_scores <- function(title, folder, columns) {
  sets <- public_sets(folder)
  if (length(sets) == 0) {
    return(cat("\nSkipped ", title, ": it is not in FERMAT_DATA.\n", sep = ""))
  }
  ari <- score_sets(sets, common$read_public, columns)
  common$show_table(title, common$with_means(ari))
}

case_real <- function() {
  show_scores("Real sets", ".", c(
    setdiff(names(ours), "K-medoids"), setdiff(names(tools$peers), "HDBSCAN")
  ))
}

case_battery <- function() {
  show_scores("Battery", "battery", c(names(ours), "Genie", "HDBSCAN"))
}

# Seeds 1 to 108 served in development.
case_generated <- function() {
  sets <- stats::setNames(109:162, paste0("problem", 109:162))
  columns <- c(names(ours), "Genie", "HDBSCAN")
  ari <- score_sets(sets, tools$make_problem, columns)
  family <- vapply(sets, function(seed) tools$make_problem(seed)$family, "")
  common$show_table("Generated problems", rbind(
    rowsum(ari, family) / c(table(family)),
    utils::tail(common$with_means(ari), 2)
  ))
}

# Seeds 1 to 96 served in development.
case_clouds <- function() {
  is_one <- do.call(rbind, common$map_sets(101:220, function(seed) {
    x <- tools$make_cloud(seed)$x
    c(fermat = max(cluster_of(x)), Euclidean = max(cluster_of(x, alpha = 1)))
  })) == 1
  kinds <- vapply(101:220, function(seed) tools$make_cloud(seed)$kind, "")
  common$show_table("Clouds of 120 that give one cluster", rbind(
    rowsum(is_one + 0, kinds), all = colSums(is_one)
  ))
}

case_cytometry <- function() {
  for (set in public_sets("cytometry")) {
    data <- common$read_public(set)
    n <- max(data$y)
    twins <- lapply(c(fermat = 3, Euclidean = 1), function(alpha) {
      result <- suppressMessages(fermat_cluster(data$x, alpha = alpha))
      list(result$levels[, ncol(result$levels)], cluster_of(result, n))
    })
    if (grepl(Sys.getenv("FERMAT_COLUMNS"), "Seurat; Genie")) {
      twins$`Seurat; Genie` <- list(
        tools$run_seurat(tools$components(data$x)),
        tools$peers$Genie(tools$components(data$x), n)
      )
    }
    rows <- vapply(twins, function(found) {
      c(
        clusters = max(found[[1]]), F1 = tools$mean_best_f1(found[[1]], data$y),
        `ARI, number given` = tools$adjusted_rand(found[[2]], data$y)
      )
    }, numeric(3))
    common$show_table(set, t(rows))
  }
}

# Between a run and one with another seed on shuffled rows, or on 90% of them.
case_agreement <- function() {
  ari <- t(vapply(c(public_sets(), public_sets("battery")), function(set) {
    x <- common$read_public(set)$x
    set.seed(1)
    first <- cluster_of(x)
    vapply(c(shuffled = 1, `90% of the rows` = 0.9), function(share) {
      rows <- sample(nrow(x), share * nrow(x))
      found <- cluster_of(x[rows, ])
      is_one <- max(found, first) == 1
      if (is_one) 1 else tools$adjusted_rand(found, first[rows])
    }, numeric(1))
  }, numeric(2)))
  common$show_table("Agreement between runs", rbind(ari, mean = colMeans(ari)))
}

race <- function(title, data, runners) {
  rows <- t(vapply(runners, function(runner) {
    run <- common$timed(function() runner(data$x, max(data$y)), 3, 30)
    c(seconds = run$seconds, ARI = tools$adjusted_rand(run$value, data$y))
  }, numeric(2)))
  common$show_table(title, cbind(rows, ratio = rows[, 1] / rows[nrow(rows), 1]))
}

case_mnist <- function() {
  data <- common$read_public("mnist_test")
  loadNamespace("Seurat")
  seurat <- function(x, n) tools$run_seurat(tools$components(x))
  if (!is.null(data)) race("MNIST", data, c(ours[1:2], Seurat = seurat))
}

case_fashion <- function() {
  data <- common$read_fashion()
  if (is.null(data)) {
    return(invisible())
  }
  peer <- function(x, n) {
    tools$peers$`k-means`(tools$run_umap(tools$components(x)), n)
  }
  map <- function(x, n) tools$peers$`k-means`(fermat_embed(x)$points, n)
  race(
    "Fashion-MNIST", data,
    c(ours[1:2], `map, k-means` = map, `PCA, uwot, k-means` = peer)
  )
}

case_million <- function() {
  make_roll <- function() withr::with_seed(1, swiss_roll(1e6))
  environment(make_roll) <- globalenv()
  fit <- common$timed_apart(make_roll, function(roll) fermat(roll$x))
  found <- common$timed_apart(
    make_roll, function(roll) fermat_cluster(roll$x), function(result, roll) {
      sys.source("bench/scores.R", environment())
      score <- get("adjusted_rand")(result$cluster, roll$cluster)
      c(clusters = result$n_clusters, ARI = score)
    }
  )
  common$show_table("A million points of the roll", t(c(
    found, `times the fit` = found[["seconds"]] / fit[["seconds"]]
  )))
}

# One row below and above each switch of route.
case_sizes <- function() {
  sizes <- c(700, 701, 3000, 3001, 20000, 20001)
  seconds <- vapply(c("roll", "mixture"), function(name) {
    vapply(sizes, function(n) {
      x <- common$load_points(name, n)
      common$timed(function() cluster_of(x), 1)$seconds
    }, numeric(1))
  }, sizes)
  common$show_table("Seconds around the switches", cbind(n = sizes, seconds))
}

common$run_cases(list(
  real = case_real, battery = case_battery, cytometry = case_cytometry,
  generated = case_generated, clouds = case_clouds, agreement = case_agreement,
  mnist = case_mnist, fashion = case_fashion,
  million = case_million, sizes = case_sizes
))
