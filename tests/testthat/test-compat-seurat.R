# Objects as Seurat 5's own workflows leave them.
skip_on_cran()
skip_if_not_installed("Seurat", "5.0.0")

# Seurat warns of its defaults, and of data this small.
by_seurat <- function(code) suppressWarnings(suppressMessages(code))

reduced <- function(object, n_components = 20) {
  by_seurat(
    Seurat::NormalizeData(object, verbose = FALSE) |>
      Seurat::FindVariableFeatures(verbose = FALSE) |>
      Seurat::ScaleData(verbose = FALSE) |>
      Seurat::RunPCA(npcs = n_components, verbose = FALSE)
  )
}

components <- function(object, name = "pca") {
  SeuratObject::Embeddings(object, name)
}

set.seed(1)
type <- factor(rep_len(c("a", "b", "c"), 600))
rates <- matrix(rexp(3 * 200), 200, dimnames = list(paste0("g", 1:200), NULL))
counts <- matrix(
  rpois(200 * 600, rates[, type]), 200,
  dimnames = list(rownames(rates), paste0("cell", 1:600))
)
cells <- SeuratObject::CreateSeuratObject(Matrix::Matrix(counts, sparse = TRUE))
cells$type <- type
cells$sample <- sample(c("x", "y"), 600, TRUE)
in_layers <- cells
in_layers[["RNA"]] <- split(cells[["RNA"]], cells$sample)

test_that("split layers give the cells' counts in the object's order", {
  expected <- fermat(t(counts), prep = "auto", batch = cells$sample)
  normalized <- Seurat::NormalizeData(in_layers, verbose = FALSE)
  merged <- merge(cells[, 1:250], cells[, 251:600])
  for (object in list(cells, in_layers, normalized, merged)) {
    fit <- fermat(object, prep = "auto", batch = "sample")
    expect_equal(fermat_cross(fit, 1:3), fermat_cross(expected, 1:3))
  }
  for (some in list(3:9, which(cells$sample == "y")[1:4], 5)) {
    expect_equal(
      predict(fit, by_seurat(in_layers[, some])),
      predict(expected, t(counts)[some, , drop = FALSE])
    )
  }
})

test_that("a mapped query serves the reference's fit, and a fit of its own", {
  reference <- reduced(cells[, 1:400])
  query <- reduced(cells[, 401:600])
  model <- fermat_classifier(reference, reference$type, dims = 1:10)
  expect_fermat_error(predict(model, query), "input", "computed apart")

  anchors <- by_seurat(Seurat::FindTransferAnchors(
    reference, query,
    reference.reduction = "pca", dims = 1:10, verbose = FALSE
  ))
  query <- by_seurat(Seurat::MapQuery(
    anchors, query, reference,
    refdata = list(kind = "type"), verbose = FALSE
  ))
  expect_identical(predict(model, query), query$type)
  projected <- unname(components(query, "ref.pca"))
  expect_close(predict(model$fit, query), predict(model$fit, projected))
  own <- fermat_classifier(query, query$type)
  expect_identical(predict(own, query), query$type)
  expect_close(predict(own$fit, query), predict(own$fit, components(query)))
  expect_fermat_error(predict(fermat(reference), query), "input", "dims.*1:10")
})

test_that("integrated layers are pointed out, and aligned cells go back", {
  object <- by_seurat(Seurat::IntegrateLayers(
    reduced(in_layers), Seurat::CCAIntegration,
    dims = 1:10, k.weight = 30, verbose = FALSE
  ))
  expect_message(
    fit <- fermat(object), "\"pca\".*integrated.dr",
    class = "fermat_message_reduction"
  )
  expect_identical(fit$graph, fermat(components(object))$graph)
  expect_silent(fit <- fermat(object, reduction = "integrated.dr"))
  expect_identical(fit$graph, fermat(components(object, "integrated.dr"))$graph)

  groups <- fermat_cluster(object, batch = "sample")
  object <- fermat_annotate(fermat_annotate(object, groups), groups$fit)
  expect_identical(as.integer(SeuratObject::Idents(object)), as.integer(type))
  aligned <- fermat(object, reduction = "fermat_aligned")
  expect_close(fermat_cross(aligned, 1:3), fermat_cross(groups$fit, 1:3))
})

test_that("a sketch keeps the object's numbers until it is projected", {
  object <- by_seurat(
    Seurat::NormalizeData(cells, verbose = FALSE) |>
      Seurat::FindVariableFeatures(verbose = FALSE) |>
      Seurat::SketchData(ncells = 200, method = "Uniform", verbose = FALSE) |>
      reduced(10)
  )
  kept <- rownames(components(object))
  start <- match(kept[150], colnames(object))
  path <- suppressMessages(fermat_trajectory(object, start))
  expect_identical(names(which.min(path$pseudotime)), kept[150])
  expect_message(groups <- fermat_cluster(object), "only 200 of the 600")
  expect_message(found <- fermat_annotate(object, groups), "400 of the 600")
  expect_identical(found$fermat_cluster[kept], factor(groups$cluster))
  found <- fermat_annotate(object, fermat_mds(groups$fit))
  expect_setequal(rownames(components(found, "fermat_mds")), kept)
  model <- suppressMessages(fermat_classifier(object, object$type))
  expect_identical(predict(model), object$type[kept])
  y <- replace(unname(object$type), start, NA)
  chosen <- quietly(fermat_select(object, 1, y = y))
  expect_equal(unname(chosen), start)

  object <- by_seurat(Seurat::ProjectData(
    object,
    sketched.reduction = "pca", full.reduction = "pca.full", dims = 1:10,
    verbose = FALSE
  ))
  expect_silent(fit <- fermat(object))
  expect_identical(fit$graph, fermat(components(object, "pca.full"))$graph)
  expect_identical(predict(model, object), object$type)
})

test_that("FindNeighbors() gives neighbours, and its graphs are no data", {
  object <- reduced(cells, 10)
  find <- function(...) {
    by_seurat(
      Seurat::FindNeighbors(object, k.param = 11, nn.method = "rann", ...)
    )
  }
  object <- find(return.neighbor = TRUE)
  expect_identical(
    quietly(fermat(object, neighbors = object[["RNA.nn"]]))$graph,
    quietly(fermat(object, k = 10))$graph
  )
  expect_fermat_error(fermat(find()[["RNA_snn"]]), "input", "graph")
})
