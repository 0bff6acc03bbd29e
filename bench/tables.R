# Tables and counts as they come, against the usual preparations and peers.
#
# Usage: FERMAT_DATA=folder Rscript bench/tables.R [case ...]
# Cases: tables counts fields cells mixed (default: all). FERMAT_SIZE, 1 by
# default, multiplies the rows of the last two.

common <- new.env()
sys.source("bench/common.R", common)
sys.source("bench/scores.R", common)
sys.source("bench/clusters-peers.R", common)
size <- as.numeric(Sys.getenv("FERMAT_SIZE", "1"))

# The scores that `score(set)` gives for each set of a folder, and their means.
show_scores <- function(title, folder, score) {
  files <- list.files(file.path(Sys.getenv("FERMAT_DATA"), folder), "[.]rds$")
  names <- sort(sub("[.]rds$", "", files), method = "radix")
  if (length(names) == 0) {
    return(cat("Skipped ", folder, ": it is not in FERMAT_DATA.\n", sep = ""))
  }
  rows <- do.call(rbind, common$map_sets(names, function(name) {
    score(common$read_public(file.path(folder, name)))
  }))
  common$show_table(title, common$with_means(rows))
}

# Our clusters with the number given and open, and their Euclidean twins.
our_clusters <- function(set) {
  open <- list(fermat_cluster(set$x), fermat_cluster(set$x, alpha = 1))
  given <- lapply(open, fermat_cluster, max(set$y))
  stats::setNames(
    lapply(c(given, open), `[[`, "cluster"),
    c("given", "given, Euclidean", "open", "open, Euclidean")
  )
}

# What a peer is given: no text that names the rows, medians for missing values,
# scaled numbers, and a column for each level.
scaled_table <- function(x) {
  do.call(cbind, lapply(usable_columns(x), function(column) {
    if (is.factor(column) && !is.ordered(column)) {
      is_level <- outer(column, levels(column), `==`)
      return(replace(is_level, is.na(is_level), 0))
    }
    values <- as.double(column)
    scale(replace(values, is.na(values), stats::median(values, na.rm = TRUE)))
  }))
}

usable_columns <- function(x) {
  x[] <- lapply(x, function(v) if (is.character(v)) factor(v) else v)
  x[] <- lapply(x, function(v) if (inherits(v, "Date")) as.double(v) else v)
  Filter(function(column) {
    length(unique(stats::na.omit(column))) > 1 && nlevels(column) <= 50
  }, x)
}

k_means <- function(x, k) stats::kmeans(x, k, 100, nstart = 20)$cluster

by_silhouette <- function(x) {
  distances <- stats::dist(x)
  found <- lapply(2:10, k_means, x = x)
  found[[which.max(vapply(found, function(cluster) {
    mean(cluster::silhouette(cluster, distances)[, "sil_width"])
  }, numeric(1)))]]
}

mixture <- function(x, k) {
  # Mclust() looks for this function in its caller.
  mclustBIC <- mclust::mclustBIC # nolint
  mclust::Mclust(x, k, verbose = FALSE)$classification
}

case_tables <- function() {
  show_scores("ARI on tables", "tables", function(set) {
    k <- max(set$y)
    scaled <- scaled_table(set$x)
    found <- c(our_clusters(set), list(
      `k-means` = k_means(scaled, k), mclust = mixture(scaled, k),
      `open, k-means` = by_silhouette(scaled)
    ))
    vapply(found, common$adjusted_rand, numeric(1), set$y)
  })
}

# Seurat's whole pipeline, on counts with a row for each cell.
seurat_clusters <- function(counts) {
  counts <- Matrix::t(counts)
  dimnames(counts) <- Map(paste0, c("g", "c"), lapply(dim(counts), seq_len),
                          USE.NAMES = FALSE)
  cells <- Seurat::CreateSeuratObject(counts) |>
    Seurat::NormalizeData(verbose = FALSE) |>
    Seurat::FindVariableFeatures(verbose = FALSE) |>
    Seurat::ScaleData(verbose = FALSE) |>
    Seurat::RunPCA(npcs = 30, verbose = FALSE) |>
    Seurat::FindNeighbors(dims = 1:30, verbose = FALSE) |>
    Seurat::FindClusters(verbose = FALSE)
  as.integer(cells$seurat_clusters)
}

case_counts <- function() {
  show_scores("ARI on raw counts", "counts", function(set) {
    found <- c(our_clusters(set), list(Seurat = seurat_clusters(set$x)))
    vapply(found, common$adjusted_rand, numeric(1), set$y)
  })
}

case_fields <- function() {
  show_scores("ARI on data of other fields", "fields", function(set) {
    peer <- common$run_seurat(common$components(as.matrix(set$x)))
    found <- c(our_clusters(set), list(Seurat = peer))
    vapply(found, common$adjusted_rand, numeric(1), set$y)
  })
}

# A function that makes `n` cells of ten types, in turn, by 20,000 genes. About
# 5% of the counts are not 0.
cell_maker <- function(n) {
  function() {
    set.seed(1)
    depth <- stats::rlnorm(n, sdlog = 0.4)
    rates <- stats::rlnorm(20000, -4.1, 1.7)
    draws <- stats::rpois(20000, n * rates)
    genes <- lapply(draws, function(total) {
      by_type <- stats::rlnorm(10, sdlog = 0.5)
      weights <- cumsum(depth * rep_len(by_type, n))
      rle(findInterval(sort(stats::runif(total, 0, weights[n])), weights))
    })
    rows <- lapply(genes, `[[`, "values")
    methods::new(
      methods::getClass("dgCMatrix", where = asNamespace("Matrix")),
      i = unlist(rows), p = c(0L, cumsum(lengths(rows))),
      x = as.double(unlist(lapply(genes, `[[`, "lengths"))),
      Dim = c(as.integer(n), 20000L)
    )
  }
}

# Each call reads the counts in a new process, so making them adds no memory.
time_cells <- function(clusters, file) {
  environment(clusters) <- list2env(list(seurat_clusters = seurat_clusters))
  common$timed_apart(function() readRDS(file), clusters, function(found, x) {
    sys.source("bench/scores.R", common)
    c(
      input_gb = as.numeric(utils::object.size(x)) / 1e9,
      ARI = common$adjusted_rand(found, rep_len(1:10, nrow(x)))
    )
  })
}

case_cells <- function() {
  file <- withr::local_tempfile()
  n <- 1e5 * size
  saveRDS(cell_maker(n)(), file, compress = FALSE)
  gc()
  rows <- data.frame(rbind(
    fermat = time_cells(function(x) fermat::fermat_cluster(x)$cluster, file),
    Seurat = time_cells(function(x) seurat_clusters(x), file)
  ))
  rows$`time / Seurat's` <- rows$seconds / rows$seconds[2]
  rows$`peak / input` <- rows$peak_gb / rows$input_gb
  common$show_table(paste(n, "cells x 20,000 genes, counts to clusters"), rows)
}

make_table <- function(n) {
  group <- rep_len(1:4, n)
  related <- function() {
    letters[ifelse(stats::runif(n) < 0.9, group, sample(4, n, TRUE))]
  }
  x <- data.frame(
    id = seq_len(n), age = round(stats::rnorm(n, 20 + 12 * group, 3)),
    income = stats::rlnorm(n, 9 + group %% 2 * 2, 0.4),
    height = stats::rnorm(n, 150 + 30 * (group > 2), 5),
    score = replace(stats::rnorm(n, 4 * group), sample(n, n / 50), NA),
    noise = stats::runif(n), plan = related(), region = related(),
    shop = sample(LETTERS[1:5], n, TRUE), member = stats::runif(n) < 0.5,
    grade = ordered(sample(5, n, TRUE)),
    joined = as.Date("2020-01-01") + sample(1000, n, TRUE)
  )
  list(x = x, y = group)
}

case_mixed <- function() {
  rows <- sapply(c(small = 1e4, large = 1e5) * size, function(n) {
    set.seed(1)
    set <- make_table(n)
    labels <- factor(replace(set$y, -(1:100), NA))
    groups <- common$timed(function() fermat_cluster(set$x), 3)
    model <- common$timed(function() {
      fermat_classifier(set$x, labels, method = "auto")
    }, 3)
    c(
      rows = n, clusters = groups$seconds, labels = model$seconds,
      both = groups$seconds + model$seconds,
      ARI = common$adjusted_rand(groups$value$cluster, set$y),
      accuracy = mean(fitted(model$value) == set$y)
    )
  })
  common$show_table(
    "Seconds on 12 mixed columns", cbind(rows, ratio = rows[, 2] / rows[, 1])
  )
}

common$run_cases(list(
  tables = case_tables, counts = case_counts, fields = case_fields,
  cells = case_cells, mixed = case_mixed
))
