# fermat_cluster() against its peers, and against itself with the Euclidean
# distance (alpha = 1). Prints Markdown tables of the adjusted Rand index.
#
# Usage: FERMAT_DATA=folder Rscript bench/clusters.R [case ...]
# Cases: real battery generated clouds agreement mnist fashion million sizes
# (default: all). The last four are timed.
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
  do.call(rbind, Map(function(name, set) {
    data <- read(set)
    row <- vapply(columns, function(column) {
      if (!column %in% names(ours)) {
        return(peer_score(column, name, data))
      }
      tools$adjusted_rand(ours[[column]](data$x, max(data$y)), data$y)
    }, numeric(1))
    message(name, ": ", toString(round(row, 3)))
    row
  }, names(sets), sets))
}

public_sets <- function(folder = ".") {
  files <- list.files(file.path(data_folder, folder), "[.]rds$")
  names <- sort(sub("[.]rds$", "", files), method = "radix")
  stats::setNames(file.path(folder, names), names)
}

# The development half is the sets at odd positions in alphabetical order.
show_halves <- function(title, folder, columns) {
  sets <- public_sets(folder)
  if (length(sets) == 0) {
    return(cat("\nSkipped ", title, ": it is not in FERMAT_DATA.\n", sep = ""))
  }
  ari <- score_sets(sets, common$read_public, columns)
  odd <- seq_len(nrow(ari)) %% 2 == 1
  common$show_table(title, rbind(
    ari,
    `development half` = colMeans(ari[odd, , drop = FALSE]),
    `held-out half` = colMeans(ari[!odd, , drop = FALSE]), mean = colMeans(ari)
  ))
}

case_real <- function() {
  show_halves("Real sets", ".", c(
    setdiff(names(ours), "K-medoids"), setdiff(names(tools$peers), "HDBSCAN")
  ))
}

case_battery <- function() {
  show_halves("Battery", "battery", c(names(ours), "Genie", "HDBSCAN"))
}

# Seeds 1 to 108 served in development.
case_generated <- function() {
  sets <- stats::setNames(109:162, paste0("problem", 109:162))
  columns <- c(names(ours), "Genie", "HDBSCAN")
  ari <- score_sets(sets, tools$make_problem, columns)
  family <- vapply(sets, function(seed) tools$make_problem(seed)$family, "")
  common$show_table("Generated problems", rbind(
    rowsum(ari, family) / c(table(family)), mean = colMeans(ari)
  ))
}

# Seeds 1 to 50 served in development.
case_clouds <- function() {
  found <- vapply(51:90, function(seed) {
    max(cluster_of(tools$make_cloud(seed)$x))
  }, numeric(1))
  common$show_table("Gaussian and uniform clouds", table(clusters = found))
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

read_fashion <- function(folder) {
  read <- function(kind, header, size) {
    unlist(lapply(c("train", "t10k"), function(part) {
      file <- gzfile(file.path(folder, paste0(part, kind, "-ubyte.gz")), "rb")
      on.exit(close(file))
      as.integer(readBin(file, "raw", header + 6e4 * size)[-seq_len(header)])
    }))
  }
  x <- matrix(read("-images-idx3", 16, 784) + 0, ncol = 784, byrow = TRUE)
  list(x = x, y = read("-labels-idx1", 8, 1) + 1)
}

case_fashion <- function() {
  folder <- Sys.getenv("FERMAT_FASHION")
  if (!dir.exists(folder)) {
    return(cat("\nSkipped Fashion-MNIST: FERMAT_FASHION is no folder.\n"))
  }
  peer <- function(x, n) {
    tools$peers$`k-means`(tools$run_umap(tools$components(x)), n)
  }
  race(
    "Fashion-MNIST", read_fashion(folder),
    c(ours[1], `PCA, uwot, k-means` = peer)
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
  sizes <- c(3000, 3001, 20000, 20001)
  seconds <- vapply(c("roll", "mixture"), function(name) {
    vapply(sizes, function(n) {
      x <- common$load_points(name, n)
      common$timed(function() cluster_of(x), 1)$seconds
    }, numeric(1))
  }, sizes)
  common$show_table("Seconds around the switches", cbind(n = sizes, seconds))
}

common$run_cases(list(
  real = case_real, battery = case_battery, generated = case_generated,
  clouds = case_clouds, agreement = case_agreement, mnist = case_mnist,
  fashion = case_fashion, million = case_million, sizes = case_sizes
))
