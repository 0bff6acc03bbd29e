# SingleCellExperiment objects. The fields are those of `seurat_access` too.

experiment_access <- list(
  advice = "Run {.fn scater::logNormCounts} and {.fn scater::runPCA} first, or
    set {.code reducedDim(x, \"PCA\")}.",
  reductions = function(x) SingleCellExperiment::reducedDimNames(x),
  columns = function(x) SummarizedExperiment::colData(x),
  counts = function(x) {
    if ("counts" %in% SummarizedExperiment::assayNames(x)) {
      SummarizedExperiment::assay(x, "counts")
    }
  },
  logs = function(x, cells) {
    have <- SummarizedExperiment::assayNames(x)
    name <- intersect(c("logcounts", "counts"), have)
    if (length(name) > 0) {
      values <- SummarizedExperiment::assay(x, name[1])[, cells, drop = FALSE]
      values <- as_input(values, "x")
      if (name[1] == "counts") log1p(abs(values)) else values
    }
  },
  allows_gaps = function() FALSE,
  coordinates = function(x, name) {
    as.matrix(SingleCellExperiment::reducedDim(x, name))
  },
  loadings = function(x, name) {
    attr(SingleCellExperiment::reducedDim(x, name), "rotation")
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
