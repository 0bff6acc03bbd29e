skip_on_cran()
skip_if_not_installed("SeuratObject")
seurat <- SeuratObject::pbmc_small
pcs <- SeuratObject::Embeddings(seurat, "pca")
tsne <- SeuratObject::Embeddings(seurat, "tsne")
objects <- list(seurat)
# conda-forge has Seurat 5 but no Bioconductor, and must still test the first.
has_experiment <- requireNamespace("SingleCellExperiment", quietly = TRUE)
if (has_experiment) {
  experiment <- objects[[2]] <- SingleCellExperiment::SingleCellExperiment(
    list(counts = matrix(0, 2, 80, dimnames = list(NULL, rownames(pcs)))),
    reducedDims = list(TSNE = tsne, PCA = `colnames<-`(pcs, paste0("PC", 1:19)))
  )
}
column_of <- function(object, name) {
  if (inherits(object, "Seurat")) object[[]][[name]] else object[[name]]
}

test_that("cells are the points of every function, with their names", {
  calls <- c(
    learner_calls(80)[c("kmedoids", "mds", "density", "classifier")],
    fit = fermat, automatic = function(x, ...) {
      fermat(x, prep = if (is.matrix(x)) "none" else "auto", ...)
    }
  )
  for_each_case(function(object, call) {
    found <- withr::with_seed(1, call(object, alpha = 2))
    expected <- withr::with_seed(1, call(pcs, alpha = 2))
    expect_identical(predict(found), predict(expected))
    expect_identical(
      predict(found, object[, 3:9]), predict(expected, pcs[3:9, ])
    )
  }, objects, calls)
  for (object in objects) {
    expect_close(fermat_dist(object), oracle(pcs))
    expect_identical(labels(fermat_dist(object)), rownames(pcs))
    expect_identical(fermat_knn(object, 3), fermat_knn(pcs, 3))
    expect_identical(intrinsic_dim(object), intrinsic_dim(pcs))
    expect_close(fermat_dist(object, reduction = "tsne"), oracle(tsne))
    expect_identical(
      fermat_dist(object, metric = "gower"), fermat_dist(pcs, metric = "gower")
    )
  }
})

test_that("new cells use the fit's reduction, in either kind of object", {
  expected <- oracle_new(tsne[1:70, ], tsne[71:80, ])$rows
  for_each_case(function(old, new) {
    fit <- fermat(old[, 1:70], reduction = "tsne")
    expect_close(predict(fit, new[, 71:80]), expected)
    expect_close(fermat_dist(fermat_add(fit, new[, 71:80])), oracle(tsne))
  }, objects, objects)
  expect_close(predict(fermat(pcs[, 1:5]), seurat), oracle(pcs[, 1:5]))
})

test_that("components computed apart are refused, and projected ones taken", {
  fit <- fermat(seurat)
  with_pca <- function(object, name, sign) {
    object[[name]] <- SeuratObject::CreateDimReducObject(
      sign * pcs, sign * SeuratObject::Loadings(seurat[["pca"]]),
      key = "PC_", assay = "RNA"
    )
    object
  }
  apart <- with_pca(seurat, "pca", -1)
  expect_fermat_error(predict(fit, apart), "input", "computed apart")
  mapped <- suppressWarnings(with_pca(apart, "ref.pca", 1))
  expect_close(predict(fit, mapped), predict(fit))
  expect_close(predict(fermat(mapped), mapped), predict(fit))
  other_genes <- SeuratObject::Loadings(seurat[["pca"]])
  others <- setdiff(rownames(seurat), rownames(other_genes))
  rownames(other_genes) <- others[1:20]
  apart[["pca"]] <- SeuratObject::CreateDimReducObject(
    pcs, other_genes,
    key = "PC_", assay = "RNA"
  )
  expect_fermat_error(predict(fit, apart), "input", "computed apart")
})

test_that("components without loadings are told apart by the genes", {
  skip_if_not_installed("SingleCellExperiment")
  set.seed(1)
  logs <- log1p(simulated_counts(240)$x)
  reduced <- function(rows) {
    SingleCellExperiment::SingleCellExperiment(
      list(logcounts = t(logs[rows, ])),
      reducedDims = list(PCA = prcomp(logs[rows, ], rank. = 10)$x)
    )
  }
  all <- reduced(1:240)
  fit <- fermat(all[, 1:120])
  for (rows in list(121:240, seq(121, 240, 3))) {
    expect_length(predict(fit, all[, rows]), 120 * length(rows))
  }
  expect_fermat_error(predict(fit, reduced(121:240)), "input", "computed apart")
})

with_reduction <- function(object, name, points) {
  suppressWarnings(fermat_annotate(object, points, name))
}

test_that("`dims` picks components, and is named when new cells lack some", {
  for (object in objects) {
    fit <- fermat(object, dims = c(1, 3, 5))
    expect_close(predict(fit, object), oracle(pcs[, c(1, 3, 5)]))
    short <- with_reduction(object, "ref.pca", pcs[, 1:5])
    short <- with_reduction(short, fit$schema$cells$reduction, pcs[, 1:5])
    expect_close(predict(fit, short), predict(fit))
    expect_fermat_error(predict(fermat(object), short), "input", "dims.*1:5")
    expect_fermat_error(fermat(object, dims = 1:20), "argument", "has 19")
  }
})

test_that("the reduction is named, and a corrected one is pointed out", {
  expect_output(print(fermat(seurat)), "reduction \"pca\"")
  both <- with_reduction(seurat, "harmony", -pcs)
  expect_message(fermat(both), "harmony", class = "fermat_message_reduction")
  expect_silent(fermat(both, reduction = "pca"))
})

test_that("batches come from the metadata, and aligned rows go back", {
  batch <- rep(c("a", "b"), 40)
  shifted <- pcs + 5 * (batch == "b")
  expected <- fermat_dist(shifted, batch = batch)
  for (object in objects) {
    object <- with_reduction(object, "shifted", shifted)
    object$sample <- batch
    fit <- fermat(object, reduction = "shifted", batch = "sample")
    expect_identical(fermat_dist(fit), expected)
    found <- predict(fit, object[, 3:9], batch = "sample")
    expect_close(found, predict(fit)[3:9, ])
    found <- fermat_annotate(object[, 80:1], fit)[, colnames(object)]
    expect_close(fermat_dist(found, reduction = "fermat_aligned"), expected)
    expect_identical(
      quietly(predict(fit, object, batch = "new")),
      quietly(predict(fit, object, batch = rep("new", 80)))
    )
    expect_fermat_error(
      predict(fit, object, batch = "samples"), "argument", "samples"
    )
  }
})

test_that("a sketch gives way to its projection, or keeps the cells' numbers", {
  skip_if_not_installed("SeuratObject", "5.0.0")
  kept <- seq(2, 80, 2)
  sketch <- seurat
  sketch[["pca"]] <- NULL
  sketch <- with_reduction(sketch, "pca", pcs[kept, ])
  expect_message(fit <- fermat(sketch), "only 40 of the 80")
  expect_close(fermat_pairs(fit, 2, 8), oracle(pcs[kept, ])[1, 4])
  expect_fermat_error(fermat_pairs(fit, 2, 7), "argument", "lacks: 7")
  full <- with_reduction(sketch, "pca.full", pcs)
  expect_close(predict(fermat(full), full), oracle(pcs))
  expect_close(predict(fermat(full), seurat), oracle(pcs))
})

test_that("a Neighbor restricts the graph, and a Graph is no data", {
  nn <- fermat_knn(pcs[80:1, ], 8, alpha = 1)
  found <- fermat_dist(seurat, neighbors = as_neighbors(nn, "Seurat"))
  expect_close(found, fermat_dist(seurat, k = 8))
  expect_fermat_error(fermat(as_neighbors(nn, "Seurat_snn")), "input", "graph")
})

test_that("a reduction that is absent or out of place is explained", {
  bare <- seurat
  bare[["pca"]] <- NULL
  expect_fermat_error(fermat(bare), "input", "only \"tsne\".*RunPCA")
  expect_fermat_error(predict(fermat(seurat), bare), "input", "`newdata` has")
  bare[["tsne"]] <- NULL
  expect_fermat_error(fermat_mds(bare), "input", "no reduction.*RunPCA.*auto")
  expect_fermat_error(fermat(seurat, reduction = "umap"), "argument", "\"pca\"")
  for (x in list(pcs, dist(pcs))) {
    expect_fermat_error(fermat(x, reduction = "pca"), "argument", "Seurat")
  }
  fit <- fermat(seurat)
  expect_identical(fermat_dist(fit, reduction = "pca"), fermat_dist(fit))
  expect_fermat_error(fermat_dist(fit, reduction = "tsne"), "argument")
})

test_that("an object with no reduction goes in from its counts", {
  counts <- seurat_values(seurat, "RNA/counts")
  expected <- prepared(Matrix::t(counts), fermat_prep(pcs = 30, counts = TRUE))
  bare <- list(SeuratObject::CreateSeuratObject(counts))
  if (has_experiment) {
    assays <- list(counts = counts)
    bare[[2]] <- SingleCellExperiment::SingleCellExperiment(assays)
  }
  for (object in bare) {
    fit <- prepared(object)
    expect_identical(fermat_dist(fit), fermat_dist(expected))
    expect_identical(predict(fit, seurat[, 3:9]), predict(expected)[3:9, ])
    expect_identical(predict(expected, object), predict(expected))
  }
  expect_identical(prepared_dist(seurat, fit$prep), fermat_dist(expected))
  expect_close(prepared_dist(seurat), dist(pcs))
})

test_that("an experiment names its reduction, or what it lacks", {
  skip_if_not_installed("SingleCellExperiment")
  expect_output(print(fermat_density(experiment)), "reduction \"PCA\"")
  expect_identical(dim(predict(fermat(seurat), experiment[, 0])), c(0L, 80L))
  bare <- SingleCellExperiment::`reducedDims<-`(experiment, value = NULL)
  expect_fermat_error(fermat(bare), "input", "no reduction.*runPCA")
  SummarizedExperiment::assayNames(bare) <- "logcounts"
  expect_fermat_error(prepared(bare), "input", "raw counts")
})

test_that("columns go back by the cells' names", {
  set.seed(1)
  shuffled <- pcs[sample(80), ]
  cells <- rownames(pcs)
  y <- replace(shuffled[, 1], 1:40, NA)
  groups <- fermat_cluster(shuffled, 3, 2)
  classes <- fermat_classifier(shuffled, y > 0, alpha = 2)
  results <- list(
    fermat_class = classes, fermat_fitted = fermat_regression(shuffled, y, 2),
    fermat_density = fermat_density(shuffled)
  )
  for (object in objects) {
    for (name in names(results)) {
      expect_identical(
        column_of(fermat_annotate(object, results[[name]]), name),
        unname(predict(results[[name]])[cells])
      )
    }
    expect_identical(
      column_of(fermat_annotate(object, classes, "type"), "type_probability"),
      unname(do.call(pmax, as.data.frame(classes$probabilities[cells, ])))
    )
    expect_identical(
      column_of(fermat_annotate(object[, 1:9], groups, "group"), "group"),
      unname(factor(groups$cluster)[cells[1:9]])
    )
    expect_message(
      found <- fermat_annotate(object, predict(classes, seurat[, 3:80])),
      "2 of the 80 cells are not",
      class = "fermat_message_unmatched"
    )
    expect_identical(which(is.na(column_of(found, "fermat_prediction"))), 1:2)
    found <- fermat_annotate(object, data.frame(a = y, b = 1))
    expect_identical(column_of(found, "fermat_a"), unname(y[cells]))
  }
  idents <- SeuratObject::Idents(fermat_annotate(seurat, groups))
  expect_identical(idents, factor(groups$cluster)[cells])
})

test_that("maps and neighbours go back by the cells' names", {
  order <- withr::with_seed(1, sample(80))
  map <- fermat_mds(pcs[order, ])
  nn <- fermat_knn(tsne[order, ], 5, root = TRUE)
  expected <- fermat_knn(tsne, 5, root = TRUE)
  points <- map$points[rownames(pcs), ]

  found <- fermat_annotate(fermat_annotate(seurat, map), nn)
  expect_close(SeuratObject::Embeddings(found, "fermat_mds"), points)
  lists <- found[["fermat.nn"]]
  expect_close(SeuratObject::Indices(lists), cbind(1:80, expected$index))
  expect_close(SeuratObject::Distances(lists), cbind(0, expected$distance))

  skip_if_not_installed("SingleCellExperiment")
  found <- fermat_annotate(fermat_annotate(experiment, map$points), nn)
  expect_close(SingleCellExperiment::reducedDim(found, "fermat_map"), points)
  graph <- SingleCellExperiment::colPair(found, "fermat_nn", asSparse = TRUE)
  expect_close(graph[cbind(1:80, c(expected$index))], expected$distance)
})

test_that("a trajectory and a map go back, and so do their predictions", {
  set.seed(1)
  reversed <- `colnames<-`(pcs[80:1, ], NULL)
  trajectory <- suppressMessages(fermat_trajectory(reversed, rownames(pcs)[1]))
  map <- fermat_embed(seurat, n_epochs = 20)
  for (object in objects) {
    found <- fermat_annotate(object, trajectory)
    expect_identical(
      column_of(found, "fermat_pseudotime"), rev(unname(trajectory$pseudotime))
    )
    expect_identical(
      column_of(found, "fermat_branch"), factor(rev(unname(trajectory$branch)))
    )
    new <- predict(trajectory, object)
    found <- fermat_annotate(object, new, "new")
    expect_identical(column_of(found, "new_pseudotime"), unname(new$pseudotime))
    found <- fermat_annotate(object, map)
    found <- fermat_dist(found, reduction = "fermat_map")
    expect_close(found, oracle(map$points))
  }
})

test_that("a result that does not fit the object is refused", {
  refused <- function(object, result, text) {
    expect_fermat_error(fermat_annotate(object, result), "argument", text)
  }
  refused(pcs, pcs, "must be a Seurat")
  refused(seurat, list(pcs), "must be a learner's result")
  refused(seurat, fermat(dist(pcs)), "no coordinates")
  refused(seurat, hclust(dist(pcs)), "cutree")
  refused(seurat, 1:80, "`result` has no names")
  refused(seurat, c(a = 1), "none of the cells")
  refused(seurat, pcs[c(1, 1:80), ], "several named")
  refused(seurat[, 1:9], fermat_knn(pcs, 3), "cells that `object` lacks")
  refused(seurat, fermat_knn(pcs, 3, newdata = pcs), "new points")

  skip_if_not_installed("SingleCellExperiment")
  refused(experiment, pcs[-1, ], "needs every cell")
  unnamed <- `colnames<-`(experiment, NULL)
  expect_identical(fermat_annotate(unnamed, 80:1)$fermat_prediction, 80:1)
  refused(unnamed, pcs, "`object` has no names")
})

test_that("Seurat's own functions use what was stored", {
  skip_if_not_installed("Seurat")
  nn <- fermat_knn(tsne, 19, alpha = 1)
  own <- Seurat::FindNeighbors(tsne, nn.method = "rann", verbose = FALSE)
  expect_close(as_neighbors(nn, "Seurat_nn"), as.matrix(own$nn))
  expect_close(as_neighbors(nn, "Seurat_snn"), as.matrix(own$snn))

  found <- fermat_annotate(seurat, fermat_knn(seurat, 14, root = TRUE))
  found <- Seurat::FindClusters(
    found,
    graph.name = "fermat_snn", verbose = FALSE
  )
  expect_gt(nlevels(found$seurat_clusters), 1)
  withr::local_options(Seurat.warn.umap.uwot = FALSE)
  found <- Seurat::RunUMAP(
    found,
    nn.name = "fermat.nn", n.epochs = 11, verbose = FALSE
  )
  expect_identical(dim(SeuratObject::Embeddings(found, "umap")), c(80L, 2L))

  groups <- fermat_cluster(seurat, 4, 2)
  map <- fermat_mds(seurat)
  found <- fermat_annotate(fermat_annotate(found, groups), map)
  drawn <- Seurat::DimPlot(found, reduction = "fermat_mds", combine = FALSE)
  expect_close(drawn[[1]]$data[[1]], map$points[, 1])
  expect_identical(as.integer(drawn[[1]]$data$ident), unname(groups$cluster))
})
