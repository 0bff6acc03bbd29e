# SingleCellExperiment objects. The fields are those of `seurat_access` too.

experiment_access <- list(
  advice = "Run {.fn scater::logNormCounts} and {.fn scater::runPCA} first, or
    set {.code reducedDim(x, \"PCA\")}.",
  reductions = function(x) SingleCellExperiment::reducedDimNames(x),
  columns = function(x) SummarizedExperiment::colData(x),
  assays = function(x) rlang::set_names(assay_names(x)),
  default_assay = function(x) {
    c(intersect(c("counts", "X"), assay_names(x)), "counts")[1]
  },
  values = function(x, assay) SummarizedExperiment::assay(x, assay),
  logs = function(x, cells) {
    name <- intersect(c("logcounts", "counts", "X"), assay_names(x))
    if (length(name) > 0) {
      values <- SummarizedExperiment::assay(x, name[1])[, cells, drop = FALSE]
      values <- as_input(values, "x")
      is_counts <- name[1] == "counts" || all(stored_values(values) %% 1 == 0)
      if (is_counts) log1p(abs(values)) else values
    }
  },
  allows_gaps = function() FALSE,
  coordinates = function(x, name) {
    as.matrix(SingleCellExperiment::reducedDim(x, name))
  },
  # scater, anndataR and zellkonverter each have their own place for these.
  loadings = function(x, name) {
    reduction <- SingleCellExperiment::reducedDim(x, name)
    if (inherits(reduction, "LinearEmbeddingMatrix")) {
      return(SingleCellExperiment::featureLoadings(reduction))
    }
    scanpy <- if (name == "X_pca") SummarizedExperiment::rowData(x)[["varm"]]
    attr(reduction, "rotation") %||% if ("PCs" %in% names(scanpy)) {
      label_rows(as.matrix(scanpy[["PCs"]]), rownames(x))
    }
  },
  put_column = function(x, values, name) {
    x[[name]] <- values
    x
  },
  # colLabels() is an ordinary column, which may hold the user's own labels.
  put_groups = function(x, name) x,
  put_reduction = function(x, points, name) {
    SingleCellExperiment::`reducedDim<-`(x, name, value = points)
  },
  put_neighbors = function(x, nn, name) {
    pairs <- S4Vectors::SelfHits(
      c(row(nn$index)), c(nn$index), ncol(x),
      distance = c(nn$distance)
    )
    SingleCellExperiment::`colPair<-`(x, paste0(name, "_nn"), value = pairs)
  }
)

assay_names <- function(x) as.character(SummarizedExperiment::assayNames(x))
