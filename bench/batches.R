# Batches: alignment and mapping, against Harmony and Seurat's anchors.
#
# Usage: FERMAT_DATA=folder Rscript bench/batches.R [case ...]
# Cases: clusters labels part other shares markers variables novelty unique
# false large (default: all).
# FERMAT_PEERS=false leaves the peers out, FERMAT_SETS is a regular expression
# for the sets, and FERMAT_SIZE, 1 by default, multiplies the rows of `large`.

common <- new.env()
sys.source("bench/common.R", common)
sys.source("bench/scores.R", common)
invisible(loadNamespace("Matrix"))
has_peers <- Sys.getenv("FERMAT_PEERS") != "false"
has_harmony <- has_peers && requireNamespace("harmony", quietly = TRUE)

# The scores that `score(set)` gives for each set, and their means.
show_scores <- function(title, score) {
  files <- list.files(file.path(Sys.getenv("FERMAT_DATA"), "batches"), "rds$")
  names <- sub("[.]rds$", "", files[grepl(Sys.getenv("FERMAT_SETS"), files)])
  if (length(names) == 0) {
    return(cat("Skipped batches: they are not in FERMAT_DATA.\n"))
  }
  sets <- lapply(file.path("batches", names), common$read_public)
  rows <- do.call(rbind, lapply(sets, function(set) {
    dimnames(set$x) <- Map(paste0, c("c", "g"), lapply(dim(set$x), seq_len),
                           USE.NAMES = FALSE)
    set.seed(1)
    suppressWarnings(suppressMessages(score(set)))
  }))
  rownames(rows) <- names
  mean_of <- function(is) colMeans(rows[is, , drop = FALSE], na.rm = TRUE)
  common$show_table(title, rbind(
    rows,
    `sets of genes` = mean_of(vapply(sets, has_genes, logical(1))),
    mean = mean_of(TRUE),
    `standard error` = apply(rows, 2, stats::sd, na.rm = TRUE) /
      sqrt(colSums(!is.na(rows)))
  ))
}

has_genes <- function(set) ncol(set$x) > 30

some_rows <- function(set, rows) {
  list(x = set$x[rows, ], y = set$y[rows], batch = factor(set$batch[rows]))
}

# The peers, each in its standard workflow.

seurat_cells <- function(set) {
  cells <- Seurat::CreateSeuratObject(Matrix::t(set$x))
  cells$batch <- set$batch
  if (all(set$x == round(set$x))) {
    cells <- Seurat::NormalizeData(cells, verbose = FALSE)
  }
  Seurat::FindVariableFeatures(cells, verbose = FALSE)
}

with_components <- function(cells) {
  Seurat::ScaleData(cells, verbose = FALSE) |>
    Seurat::RunPCA(npcs = 30, verbose = FALSE)
}

run_harmony <- function(x, batch) {
  harmony::RunHarmony(x, data.frame(batch), "batch", verbose = FALSE)
}

by_harmony <- function(set) {
  x <- set$x
  if (has_genes(set)) {
    x <- Seurat::Embeddings(with_components(seurat_cells(set)))
  }
  `rownames<-`(run_harmony(x, set$batch), rownames(x))
}

by_anchors <- function(set) {
  parts <- lapply(split(seq_along(set$y), set$batch), function(rows) {
    seurat_cells(some_rows(set, rows))
  })
  # The defaults need more cells than the smallest batches have.
  fewest <- min(table(set$batch))
  cells <- Seurat::FindIntegrationAnchors(
    parts,
    k.filter = min(200, fewest), verbose = FALSE
  ) |>
    Seurat::IntegrateData(k.weight = min(100, fewest / 2), verbose = FALSE)
  Seurat::Embeddings(with_components(cells))[rownames(set$x), ]
}

seurat_clusters <- function(x) {
  graph <- Seurat::FindNeighbors(x, verbose = FALSE)$snn
  Seurat::FindClusters(graph, verbose = FALSE)[[1]]
}

# The labels and scores of MapQuery(), which are those of TransferData().
by_transfer <- function(reference, query) {
  anchors <- Seurat::FindTransferAnchors(
    with_components(seurat_cells(reference)), seurat_cells(query),
    reference.reduction = "pca", k.filter = NA, verbose = FALSE
  )
  Seurat::TransferData(
    anchors, as.character(reference$y),
    k.weight = min(50, length(unique(anchors@anchors[, 2])) - 1),
    verbose = FALSE
  )
}

case_clusters <- function() {
  show_scores("ARI with the types, the number open", function(set) {
    ari <- function(found) common$adjusted_rand(found, set$y)
    c(
      fermat = ari(fermat_cluster(set$x, batch = set$batch)$cluster),
      unaligned = ari(fermat_cluster(set$x)$cluster),
      Harmony = if (has_harmony) ari(seurat_clusters(by_harmony(set))),
      anchors = if (has_peers) {
        if (has_genes(set)) ari(seurat_clusters(by_anchors(set))) else NA
      }
    )
  })
}

learn_labels <- function(set) {
  fermat_classifier(set$x, factor(set$y), batch = set$batch)
}

vote <- function(x, y, is_query) {
  nearest <- RANN::nn2(x[!is_query, ], x[is_query, ], 10)$nn.idx
  apply(nearest, 1, function(rows) which.max(tabulate(y[!is_query][rows])))
}

case_labels <- function() {
  show_scores("Balanced accuracy in each batch left out", function(set) {
    harmonized <- if (has_harmony) by_harmony(set)
    scores <- lapply(levels(set$batch), function(batch) {
      is_query <- set$batch == batch
      reference <- some_rows(set, !is_query)
      query <- some_rows(set, is_query)
      is_known <- query$y %in% reference$y
      score <- function(found) {
        is_right <- as.character(found) == query$y
        mean(tapply(is_right[is_known], query$y[is_known], mean))
      }
      model <- learn_labels(reference)
      c(
        fermat = score(predict(model, query$x, batch = query$batch)),
        unaligned = score(predict(model, query$x)),
        Harmony = if (has_harmony) score(vote(harmonized, set$y, is_query)),
        MapQuery = if (has_peers) {
          if (has_genes(set)) score(by_transfer(reference, query)[[1]]) else NA
        }
      )
    })
    colMeans(do.call(rbind, scores))
  })
}

# At most 3,000 rows, as the next cases fit once for each type.
thinned <- function(set) {
  some_rows(set, sort(sample(length(set$y), min(length(set$y), 3000))))
}

# The types that have 10 rows both in and out of the batch `is_in`.
shared_types <- function(set, is_in) {
  sizes <- function(rows) tabulate(set$y[rows], max(set$y))
  which(pmin(sizes(is_in), sizes(!is_in)) >= 10)
}

# The accuracy with and without `batch`, in a column for each type alone and for
# each with the next, when the query has no other.
ask_in_parts <- function(set, is_query) {
  model <- if (is.null(set$batch)) {
    fermat_classifier(set$x[!is_query, ], factor(set$y[!is_query]))
  } else {
    learn_labels(some_rows(set, !is_query))
  }
  x <- set$x[is_query, ]
  y <- set$y[is_query]
  is_right <- as.character(predict(model, x)) == y
  types <- shared_types(set, is_query)
  pairs <- if (length(types) > 2) Map(c, types, c(types[-1], types[1]))
  vapply(c(types, pairs), function(chosen) {
    rows <- which(y %in% chosen)
    found <- predict(model, x[rows, ], batch = rep("new", length(rows)))
    c(mean(as.character(found) == y[rows]), mean(is_right[rows]))
  }, numeric(2))
}

losses <- function(accuracy) {
  lost <- accuracy[2, ] - accuracy[1, ]
  c(
    queries = length(lost), fermat = mean(accuracy[1, ]),
    unaligned = mean(accuracy[2, ]), loss = mean(lost), worst = max(lost)
  )
}

# The same as `show_scores()` for sets without batches, cut to `size` rows.
show_plain <- function(title, names, size, score) {
  sets <- lapply(stats::setNames(nm = names), function(name) {
    if (name != "iris") {
      return(common$read_public(name))
    }
    list(x = datasets::iris[1:4], y = as.integer(datasets::iris$Species))
  })
  rows <- do.call(rbind, lapply(Filter(length, sets), function(set) {
    set.seed(1)
    rows <- utils::head(sample(length(set$y)), size)
    suppressMessages(score(list(x = set$x[rows, ], y = set$y[rows])))
  }))
  if (length(rows) > 0) common$show_table(title, common$with_means(rows))
}

count_sets <- file.path(
  "counts", c("camp", "kang_control", "paul15", "pbmc3k", "zeisel")
)

case_part <- function() {
  tables <- c("crabs", "glass", "olive", "penguins", "thyroid", "wdbc", "wines")
  names <- c(count_sets, "sc_worm_neuron", file.path("tables", tables), "iris")
  title <- "Accuracy on one or two types with no batch effect"
  show_plain(title, names, 3000, function(set) {
    losses(ask_in_parts(set, seq_along(set$y) %% 2 == 0))
  })
}

case_other <- function() {
  show_scores("Accuracy on one or two types of another batch", function(set) {
    set <- thinned(set)
    losses(do.call(cbind, lapply(levels(set$batch), function(batch) {
      ask_in_parts(set, set$batch == batch)
    })))
  })
}

# Each type in turn is five times as common as it was in the last batch, and a
# fifth as common in the others. The aligned rows vote on the last one's labels.
case_shares <- function() {
  show_scores("Balanced accuracy with unequal shares", function(set) {
    set <- thinned(set)
    set$x <- as.matrix(fermat_prepare(set$x))
    is_last <- set$batch == utils::tail(levels(set$batch), 1)
    rowMeans(vapply(shared_types(set, is_last), function(type) {
      is_kept <- is_last == (set$y == type) | stats::runif(length(set$y)) < 0.2
      rest <- some_rows(set, is_kept)
      is_query <- is_last[is_kept]
      y <- rest$y[is_query]
      is_known <- y %in% rest$y[!is_query]
      score <- function(x) {
        is_right <- vote(x, rest$y, is_query) == y
        mean(tapply(is_right[is_known], y[is_known], mean))
      }
      aligned <- fermat_prepare(rest$x, "none", batch = rest$batch)
      c(fermat = score(as.matrix(aligned)), unaligned = score(rest$x))
    }, numeric(2)))
  })
}

raise <- function(x, rows, genes) {
  x[rows, genes] <- 4 * x[rows, genes]
  x
}

# Each type in turn is nine tenths from a batch that has a tenth of the others,
# and in which 30 common genes that do not mark the type are raised fourfold.
case_markers <- function() {
  show_plain("A batch's genes among ten markers", count_sets, 400, \(set) {
    x <- unname(as.matrix(set$x))
    colnames(x) <- paste0("g", seq_len(ncol(x)))
    shares <- proportions(x, 1)
    rowMeans(vapply(which(tabulate(set$y) >= 20), function(type) {
      is_own <- set$y == type
      batch <- stats::runif(nrow(x)) < ifelse(is_own, 0.9, 0.1)
      is_marker <- colMeans(shares[is_own, ]) > colMeans(shares[!is_own, ])
      genes <- sample(order(is_marker, -colMeans(x > 0))[1:300], 30)
      count <- function(...) {
        found <- fermat_cluster(
          raise(x, batch, genes), 2, 1,
          method = "kmedoids", ...
        )
        found$cluster <- 2L - is_own
        sum(summary(found)$columns$column[1:10] %in% colnames(x)[genes])
      }
      c(within = count(batch = batch), pooled = count())
    }, numeric(2)))
  })
}

# A donor and a site, drawn at random, each raise a tenth of the genes fourfold.
case_variables <- function() {
  show_plain("ARI with two batch variables", count_sets, 1000, function(set) {
    draw <- function() stats::runif(length(set$y)) < 0.5
    batch <- data.frame(donor = draw(), site = draw())
    x <- Reduce(function(x, rows) {
      raise(x, rows, sample(ncol(x), ncol(x) / 10))
    }, batch, as.matrix(set$x))
    ari <- \(...) common$adjusted_rand(fermat_cluster(...)$cluster, set$y)
    c(
      both = ari(x, batch = batch), one = ari(x, batch = batch$donor),
      `no effect` = ari(set$x)
    )
  })
}

auc <- function(score, is_positive) {
  n <- sum(is_positive)
  (mean(rank(score)[is_positive]) - (n + 1) / 2) / sum(!is_positive)
}

case_novelty <- function() {
  show_scores("AUC of novelty, for a type not in the reference", function(set) {
    set <- thinned(set)
    is_query <- set$batch == utils::tail(levels(set$batch), 1)
    query <- some_rows(set, is_query)
    scores <- lapply(shared_types(set, is_query), function(type) {
      reference <- some_rows(set, !is_query & set$y != type)
      is_new <- query$y == type
      is_known <- query$y %in% reference$y
      score <- function(x) auc(x[is_new | is_known], is_new[is_new | is_known])
      model <- learn_labels(reference)
      found <- predict(model, query$x, batch = query$batch, type = "novelty")
      c(
        fermat = score(found), `known over 0.5` = mean(found[is_known] > 0.5),
        unaligned = score(predict(model, query$x, type = "novelty")),
        Seurat = if (has_peers && has_genes(set)) {
          score(-by_transfer(reference, query)$prediction.score.max)
        } else if (has_peers) {
          NA
        }
      )
    })
    colMeans(do.call(rbind, scores))
  })
}

case_unique <- function() {
  show_scores("Best F1 of a type that is left in one batch", function(set) {
    set <- thinned(set)
    is_kept <- set$batch == utils::tail(levels(set$batch), 1)
    types <- shared_types(set, is_kept)
    found <- fermat_cluster(set$x, batch = set$batch)$cluster
    everywhere <- vapply(types, function(type) {
      common$best_f1(found, set$y == type)
    }, numeric(1))
    alone <- vapply(types, function(type) {
      rest <- some_rows(set, is_kept | set$y != type)
      found <- fermat_cluster(rest$x, batch = rest$batch)$cluster
      common$best_f1(found, rest$y == type)
    }, numeric(1))
    c(
      `in all` = mean(everywhere), `in one` = mean(alone),
      loss = mean(everywhere - alone)
    )
  })
}

case_false <- function() {
  show_scores("ARI of false batches with the plain result", function(set) {
    x <- thinned(some_rows(set, set$batch == levels(set$batch)[1]))$x
    clusters <- function(...) {
      withr::with_seed(1, fermat_cluster(x, ...)$cluster)
    }
    plain <- clusters()
    vapply(c(two = 2, five = 5), function(count) {
      found <- clusters(batch = sample(count, nrow(x), TRUE))
      if (max(found, plain) == 1) 1 else common$adjusted_rand(found, plain)
    }, numeric(1))
  })
}

# Twenty types in 30 columns. Each batch moves all of them, and each a little.
make_batches <- function(n) {
  draw <- function(rows, sd) matrix(stats::rnorm(30 * rows, sd = sd), rows)
  type <- sample(20, n, TRUE, prob = 1 / seq_len(20))
  batch <- sample(10, n, TRUE)
  x <- draw(20, 1.5)[type, ] + draw(10, 1)[batch, ] +
    draw(200, 0.3)[10 * (type - 1) + batch, ] + draw(n, 1)
  list(x = x, type = type, batch = factor(batch))
}

# The share of the variance within types that lies between batches.
batch_share <- function(x, set) {
  within <- function(group) sum(x^2) - sum(rowsum(x, group)^2 / c(table(group)))
  1 - within(paste(set$type, set$batch)) / within(set$type)
}

case_large <- function() {
  n <- 5e5 * as.numeric(Sys.getenv("FERMAT_SIZE", "1"))
  set.seed(1)
  set <- make_batches(n)
  methods <- list(
    unaligned = function() set$x,
    fermat = function() {
      fit <- fermat(set$x, 1, batch = set$batch)
      t(fit$space$values)[fit$point_of_row, ]
    },
    Harmony = if (has_harmony) function() run_harmony(set$x, set$batch)
  )
  rows <- sapply(Filter(length, methods), function(method) {
    run <- common$timed(method, 1)
    c(seconds = run$seconds, `batches' share` = batch_share(run$value, set))
  })
  common$show_table(paste("Aligning", n, "rows x 30 in 10 batches"), t(rows))
}

common$run_cases(list(
  clusters = case_clusters, labels = case_labels, part = case_part,
  other = case_other, shares = case_shares, markers = case_markers,
  variables = case_variables, novelty = case_novelty, unique = case_unique,
  false = case_false, large = case_large
))
