skip_on_cran()
skip_if_not_installed("SeuratObject")
set <- withr::with_seed(1, simulated_counts(240))
counts <- set$x + 0
logs <- log1p(100 * counts / rowSums(counts))
by_gene <- function(x) sparse_input(t(x))
seurat <- SeuratObject::CreateSeuratObject(by_gene(counts))
from_counts <- prepared_dist(sparse_input(counts))
aloud <- function(x, ...) fermat(x, 1, prep = "auto", ...)

# Cells as zellkonverter reads them, after scanpy's PCA of the later genes.
like_anndata <- function(rows, values = logs, has_loadings = TRUE) {
  found <- prcomp(logs[rows, -(1:100)], rank. = 10)
  x <- SingleCellExperiment::SingleCellExperiment(
    list(X = t(values[rows, ])),
    reducedDims = list(X_umap = found$x[, 2:3], X_pca = found$x)
  )
  if (has_loadings) {
    loadings <- rbind(matrix(0, 100, 10), unname(found$rotation))
    SummarizedExperiment::rowData(x)$varm <- S4Vectors::DataFrame(
      PCs = I(loadings)
    )
  }
  x
}

# A class that holds a `dgCMatrix`, and stands for one of another package.
mock_matrix <- function(class, x) {
  where <- environment()
  methods::setClass(class, slots = c(x = "ANY"), where = where)
  method <- function(name, f) methods::setMethod(name, class, f, where = where)
  method("dim", function(x) dim(x@x))
  method("dimnames", function(x) dimnames(x@x))
  methods::setAs(class, "dgCMatrix", function(from) from@x, where = where)
  methods::new(class, x = x)
}

test_that("anndata's components are found, and separate ones refused", {
  skip_if_not_installed("SingleCellExperiment")
  for (has_loadings in c(TRUE, FALSE)) {
    for (values in list(logs, counts, scale(logs))) {
      all <- like_anndata(1:240, values, has_loadings)
      fit <- fermat(all[, 1:120])
      expect_output(print(fit), "reduction \"X_pca\"")
      pcs <- SingleCellExperiment::reducedDim(all, "X_pca")
      expect_close(predict(fit, all[, 121:240]), predict(fit, pcs[121:240, ]))
      apart <- like_anndata(121:240, values, has_loadings)
      expect_fermat_error(predict(fit, apart), "input", "computed apart")
    }
  }
  # Loadings tell even a few cells apart.
  fit <- fermat(like_anndata(1:120), reduction = "X_pca")
  few <- like_anndata(121:240)[, 1:5]
  expect_fermat_error(predict(fit, few), "input", "computed apart")
  SingleCellExperiment::reducedDimNames(few) <- c("UMAP", "PCA")
  expect_identical(dim(predict(fit, few)), c(5L, 120L))
})

test_that("anndata's X is taken for counts only if it holds them", {
  skip_if_not_installed("SingleCellExperiment")
  bare <- function(...) {
    SingleCellExperiment::SingleCellExperiment(lapply(list(...), t))
  }
  expect_equal(fermat_dist(prepared(bare(X = counts))), from_counts)
  both <- bare(X = logs, counts = counts)
  expect_equal(fermat_dist(prepared(both)), from_counts)
  expected <- prepared(logs, fermat_prep(pcs = 30))
  for (fit in list(prepared(bare(X = logs)), prepared(both, assay = "X"))) {
    expect_output(print(fit), "assay \"X\", 30 principal")
    expect_identical(predict(fit, both[, 1:3]), predict(expected)[1:3, ])
    expect_fermat_error(predict(fit, bare(counts = counts)), "input", "\"X\"")
  }
})

test_that("a stored map leaves an object to go in from its counts", {
  mapped <- fermat_annotate(seurat, logs[, 1:2])
  mapped <- fermat_annotate(mapped, logs[, 3:4], "mine")
  expect_silent(fit <- aloud(mapped))
  expect_identical(fermat_dist(fit), from_counts)
  clusters <- lapply(list(mapped, seurat), \(x) predict(fermat_cluster(x, 3)))
  expect_identical(clusters[[1]], clusters[[2]])
  mapped <- fermat_annotate(mapped, logs[, 1:9], "lsi")
  expect_message(aloud(mapped), "lsi", class = "fermat_message_reduction")
})

test_that("labels come from the metadata, and new cells are one batch", {
  seurat$type <- replace(letters[set$group], 61:240, NA)
  old <- seurat[, 1:120]
  model <- fermat_classifier(old, "type")
  expect_identical(predict(model), predict(fermat_classifier(old, old$type)))
  found <- quietly(predict(model, seurat[, 121:240], batch = "new"))
  expect_identical(as.character(found), letters[set$group[121:240]])
  expect_identical(
    fermat_select(old, 2, y = "type"), fermat_select(old, 2, y = old$type)
  )
  expect_fermat_error(fermat_regression(old, "age"), "argument", "`y`.*type")
})

test_that("components need no assay that can be read", {
  skip_if_not_installed("SingleCellExperiment")
  skip_if_not_installed("HDF5Array")
  cells <- like_anndata(1:240, has_loadings = FALSE)
  fit <- fermat(cells)
  file <- withr::local_tempfile(fileext = ".h5")
  moved <- HDF5Array::writeHDF5Array(t(logs), file, with.dimnames = TRUE)
  for (values in list(moved, matrix("a", 120, 240))) {
    cells <- SummarizedExperiment::`assay<-`(
      cells, "X",
      withDimnames = FALSE, value = values
    )
    unlink(file)
    expect_identical(fermat_dist(fermat(cells)), fermat_dist(fit))
    expect_close(predict(fit, cells), predict(fit))
    expect_fermat_error(prepared(cells, assay = "X"), "input")
  }
})

test_that("SparseArray's matrices are read, and BPCells' explained", {
  x <- sparse_input(counts)
  fit <- prepared(mock_matrix("SVT_SparseMatrix", x))
  expect_identical(fermat_dist(fit), from_counts)
  new <- mock_matrix("COO_SparseMatrix", x)
  expect_identical(predict(fit, new), predict(fit))
  iterable <- mock_matrix("IterableMatrix", x)
  expect_fermat_error(prepared(iterable), "input", "BPCells.*dgCMatrix")
  expect_fermat_error(predict(fit, iterable), "input", "newdata.*BPCells")

  skip_if_not_installed("SingleCellExperiment")
  holding <- function(class) {
    assays <- list(counts = t(counts))
    cells <- SingleCellExperiment::SingleCellExperiment(assays)
    cells@assays@data$counts <- mock_matrix(class, by_gene(counts))
    cells
  }
  expect_identical(prepared_dist(holding("SVT_SparseMatrix")), from_counts)
  expect_fermat_error(prepared(holding("IterableMatrix")), "input", "BPCells")
})

test_that("Seurat's default assay is named, and `assay` picks another", {
  seurat[["SCT"]] <- SeuratObject::CreateAssayObject(by_gene(counts %/% 2))
  # Version 5 warns of an assay without counts.
  suppressWarnings(
    seurat[["integrated"]] <- SeuratObject::CreateAssayObject(
      data = t(scale(logs))
    )
  )
  with_default <- function(assay) {
    SeuratObject::`DefaultAssay<-`(seurat, value = assay)
  }
  expect_silent(raw <- aloud(seurat))
  expect_output(print(raw), "assay \"RNA\", correct for depth")
  expect_message(
    fit <- aloud(with_default("SCT")), "\"SCT\".*\"RNA\".*`assay`",
    class = "fermat_message_assay"
  )
  expect_output(print(fit), "assay \"SCT\"")
  expect_identical(predict(fit, seurat), predict(fit))
  expect_fermat_error(
    prepared(with_default("integrated")), "input", "\"integrated\".*`assay`"
  )
  for (default in c("SCT", "integrated")) {
    object <- fermat_annotate(with_default(default), logs[, 1:5], "pca")
    expect_silent(fit <- aloud(object, assay = "RNA"))
    expect_identical(fermat_dist(fit, assay = "RNA"), from_counts)
    expect_identical(predict(raw, object), predict(raw))
    ready <- fermat_prepare(object, assay = "RNA")
    expect_identical(prepared_dist(ready), from_counts)
  }
  groups <- fermat_cluster(object, 3, assay = "RNA")
  expect_identical(
    summary(groups, data = object), summary(groups, data = seurat)
  )
  expected <- fermat_dist(scale(logs))
  for (assay in c("integrated", "data", "integrated/data")) {
    fit <- fermat(with_default("integrated"), assay = assay)
    expect_close(fermat_dist(fit), expected)
    expect_close(predict(fit, seurat), predict(fit))
  }
  expect_false(isTRUE(prepared(seurat, assay = "integrated")$prep$counts))
})

test_that("an assay that is absent or out of place is explained", {
  refused <- function(code, text) expect_fermat_error(code, "argument", text)
  refused(fermat(seurat, assay = "ADT"), "\"ADT\".*\"RNA\"")
  refused(fermat(seurat, assay = "RNA", dims = 1:2), "cannot go with")
  refused(fermat(counts, assay = "RNA"), "Seurat")
  refused(fermat_dist(prepared(seurat), assay = "SCT"), "`assay`")
})

test_that("split layers are joined, and a sketch's assay is named", {
  skip_if_not_installed("SeuratObject", "5.0.0")
  split <- seurat
  split[["RNA"]] <- split(seurat[["RNA"]], rep(1:2, 120))
  expect_identical(prepared_dist(split), from_counts)
  seurat[["sketch"]] <- seurat_5("CreateAssay5Object", by_gene(counts[1:50, ]))
  SeuratObject::DefaultAssay(seurat) <- "sketch"
  expect_fermat_error(
    prepared(seurat), "input", "\"sketch\".*50 of its 240.*`assay`"
  )
  expect_identical(fermat_dist(prepared(seurat, assay = "RNA")), from_counts)
})
