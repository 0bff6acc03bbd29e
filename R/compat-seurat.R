# Seurat objects, through the accessors that versions 4 and 5 share. The fields
# are those of `experiment_access` too. What is put is in the cells' order.

seurat_access <- list(
  advice = "Run {.fn Seurat::NormalizeData}, {.fn FindVariableFeatures},
    {.fn ScaleData} and {.fn RunPCA} first.",
  reductions = function(x) SeuratObject::Reductions(x),
  columns = function(x) x[[]],
  assays = function(x) seurat_assays(x),
  default_assay = function(x) paste0(SeuratObject::DefaultAssay(x), "/counts"),
  values = function(x, assay) seurat_values(x, assay),
  # Its loadings survive subsetting, so its genes need not be read.
  logs = function(x, cells) NULL,
  coordinates = function(x, name) SeuratObject::Embeddings(x, reduction = name),
  allows_gaps = function() utils::packageVersion("SeuratObject") >= "5.0.0",
  loadings = function(x, name) {
    SeuratObject::Loadings(x[[name]], projected = FALSE)
  },
  put_column = function(x, values, name) {
    SeuratObject::AddMetaData(x, stats::setNames(values, colnames(x)), name)
  },
  put_groups = function(x, name) {
    SeuratObject::`Idents<-`(x, value = x[[]][[name]])
  },
  put_reduction = function(x, points, name) {
    # A key is letters and digits, then an underscore.
    key <- paste0(gsub("[^[:alnum:]]", "", make.names(name)), "_")
    colnames(points) <- paste0(key, seq_len(ncol(points)))
    x[[name]] <- SeuratObject::CreateDimReducObject(
      points,
      key = key, assay = SeuratObject::DefaultAssay(x), global = TRUE
    )
    x
  },
  put_neighbors = function(x, nn, name) {
    x[[paste0(name, ".nn")]] <- seurat_neighbors(nn, "Seurat")
    for (kind in c("_nn", "_snn")) {
      x[[paste0(name, kind)]] <- SeuratObject::`DefaultAssay<-`(
        seurat_neighbors(nn, paste0("Seurat", kind)),
        value = SeuratObject::DefaultAssay(x)
      )
    }
    x
  }
)

# Version 4 lacks some functions, so they cannot be named with `::`.
seurat_5 <- function(name, ...) getExportedValue("SeuratObject", name)(...)

# The full names of all layers, named by each string that stands for one.
# Counts come first, and split layers count as one.
seurat_assays <- function(x) {
  usual <- c("counts", "data", "scale.data")
  assays <- union(SeuratObject::DefaultAssay(x), SeuratObject::Assays(x))
  unlist(lapply(assays, function(assay) {
    layers <- if (inherits(x[[assay]], "StdAssay")) {
      have <- seurat_5("Layers", x[[assay]])
      have <- sub("^(counts|data|scale[.]data)[.].*", "\\1", have)
      union(intersect(usual, have), have)
    } else {
      Filter(function(name) nrow(methods::slot(x[[assay]], name)) > 0, usual)
    }
    full <- sprintf("%s/%s", assay, layers)
    c(
      if (length(full) > 0) rlang::set_names(full[1], assay),
      rlang::set_names(full),
      if (assay == assays[1]) rlang::set_names(full, layers)
    )
  }))
}

# The layer that has the full `name`, as genes by cells.
seurat_values <- function(x, name) {
  assay <- x[[sub("/[^/]*$", "", name)]]
  layer <- sub(".*/", "", name)
  if (!inherits(assay, "StdAssay")) {
    return(methods::slot(assay, layer))
  }
  layers <- seurat_5("Layers", assay)
  if (!layer %in% layers) {
    parts <- layers[startsWith(layers, paste0(layer, "."))]
    if (length(parts) > 1) {
      assay <- seurat_5("JoinLayers", assay, layers = layer, new = layer)
    } else {
      layer <- parts
    }
  }
  values <- seurat_5("LayerData", assay, layer = layer)
  cells <- intersect(colnames(x), colnames(values))
  if (identical(cells, colnames(values))) values else values[, cells]
}

# The lists of a `Neighbor`, numbered as the rows named `labels` are.
seurat_index <- function(neighbors, labels) {
  index <- methods::slot(neighbors, "nn.idx")
  cells <- methods::slot(neighbors, "cell.names")
  if (is.null(labels) || length(cells) != length(labels)) {
    return(index)
  }
  at <- match(labels, cells)
  if (anyNA(at)) {
    abort_fermat("argument", "{.arg neighbors} lacks cells of {.arg x}:
      {list_values(labels[is.na(at)])}.")
  }
  if (is.unsorted(at)) renumber_lists(index, at) else index
}

# A checked result of `fermat_knn()` in a Seurat format of `as_neighbors()`.
seurat_neighbors <- function(nn, format) {
  rlang::check_installed("SeuratObject", "for Seurat's formats.")
  lists <- lapply(lists_with_self(nn), unname)
  cells <- rownames(nn$index) %||% as.character(seq_len(nrow(nn$index)))
  if (format == "Seurat") {
    return(methods::new(
      methods::getClass("Neighbor", where = asNamespace("SeuratObject")),
      nn.idx = lists$idx, nn.dist = lists$dist, cell.names = cells
    ))
  }
  check_within_sample(nn, "nn")
  # A row has 1 for itself and for each of its neighbours.
  links <- Matrix::sparseMatrix(c(row(lists$idx)), c(lists$idx), x = 1)
  if (format == "Seurat_snn") {
    # The Jaccard index of two rows' lists, which Seurat drops below 1/15.
    links <- links %*% Matrix::t(links)
    overlap <- links@x / (2 * ncol(lists$idx) - links@x)
    links@x <- ifelse(overlap < 1 / 15, 0, overlap)
    links <- Matrix::drop0(links)
  }
  dimnames(links) <- list(cells, cells)
  SeuratObject::as.Graph(links)
}

# The lists of the rows `at`, in which those rows are numbered from 1.
renumber_lists <- function(index, at) array(match(index[at, ], at), dim(index))
