#' Seurat and SingleCellExperiment objects
#'
#' These go in as `x` and as new points, and [fermat_annotate()] puts a result
#' back. `batch`, `group` and `y` may name a column of the metadata. In
#' `predict()`, any other string as `batch` makes all new cells one batch.
#'
#' @section From a reduction:
#' The coordinates are the `dims` of `reduction`, by default `"pca"` or
#' `"X_pca"`. `prep = "auto"` keeps 30. A sketch gives way to its projection,
#' such as `"pca.full"`. Without one only the sketch's cells are used: row
#' numbers then count the object's cells in arguments but the sketch's in
#' results, so pass cells back by name.
#'
#' New cells need a reduction with the fit's loadings, or the `"ref.pca"` of
#' `Seurat::MapQuery()`. Components computed apart are refused, where loadings
#' or genes show it.
#'
#' @section From an assay:
#' With `prep = "auto"`, an object with no principal components goes in from its
#' counts: all layers of Seurat's default assay, or the assay `"counts"` or else
#' `"X"`.
#'
#' `assay` picks another. In Seurat it is an assay (`"RNA"`), a layer of the
#' default assay (`"data"`), or both (`"RNA/data"`). An assay without counts
#' gives its `"data"`. Only counts are corrected for depth and logged. New cells
#' are read from the same assay, or, for a fit of counts, else from their own.
#'
#' An assay may be dense, sparse or [on disk][fermat_disk]. One of BPCells must
#' be converted first.
#'
#' @seealso `vignette("single-cell")`, [fermat_batches]
#' @examplesIf nzchar(system.file(package = "SeuratObject"))
#' \donttest{
#' cells <- SeuratObject::pbmc_small
#' fit <- fermat(cells[, 1:70])
#' fermat_knn(fit, 3, newdata = cells[, 71:80], root = TRUE)$distance
#' }
#' @name fermat_cells
NULL

is_cells <- function(x) {
  isS4(x) && inherits(x, c("Seurat", "SingleCellExperiment"))
}

# The list of functions that read and write an object of cells.
cell_access <- function(x) {
  if (inherits(x, "Seurat")) seurat_access else experiment_access
}

# The components `dims` of a reduction, or all if that is `NULL`.
read_reduction <- function(x, reduction, dims, arg) {
  coordinates <- as_input(cell_access(x)$coordinates(x, reduction), arg)
  have <- ncol(coordinates)
  if (any(dims > have)) {
    abort_fermat(if (arg == "x") "argument" else "input", c(
      "The reduction {describe(reduction)} of {.arg {arg}} has {have}
       component{?s}, but the fit needs {max(dims)}.",
      i = "Fit with {.arg dims} of at most {.code 1:{have}}."
    ))
  }
  if (is.null(dims)) coordinates else coordinates[, dims, drop = FALSE]
}

# The column of an object's metadata that the argument `arg` names.
cell_column <- function(x, name, arg) {
  columns <- cell_access(x)$columns(x)
  if (sum(colnames(columns) == name) != 1) {
    abort_fermat("argument", c(
      "{.arg {arg}} must have a value for each cell, or name one column of the
       metadata of {.arg x}, not {describe(name)}.",
      i = if (ncol(columns) > 0) "It has {list_values(colnames(columns))}."
    ))
  }
  columns[[name]]
}

# The schema's `cells`, which is `NULL` for other data. It has the `assay`; or
# the `reduction`, the `loadings` and `profile` by which new cells are checked,
# and the `rows` that the reduction has if it lacks any.
describe_cells <- function(x, settings) {
  if (!is_cells(x)) {
    given <- Filter(length, settings[c("reduction", "assay", "dims")])
    for (name in names(given)) {
      abort_fermat("argument", "{.arg {name}} needs a Seurat or
        SingleCellExperiment object as {.arg x}, not {describe(x)}.")
    }
    return(NULL)
  }
  if (starts_from_assay(x, settings)) {
    return(list(assay = choose_assay(x, settings)))
  }
  name <- find_reductions(x, settings$reduction, "x")[1]
  others <- setdiff(cell_access(x)$reductions(x), name)
  words <- "harmony|integrat|corrected|mnn|scvi|aligned"
  is_corrected <- grepl(words, others, TRUE) & !grepl("umap|tsne", others, TRUE)
  if (is.null(settings$reduction %||% settings$batch) && any(is_corrected)) {
    inform_fermat("reduction", c(
      "Using the reduction {describe(name)}, but {.arg x} also has
       {list_values(others[is_corrected])}, which may be corrected for
       batches.",
      i = "Choose with {.arg reduction}, or give {.arg batch}."
    ))
  }
  cells <- list(reduction = name, loadings = first_loadings(x, name))
  cells$profile <- gene_profile(x, name)
  cells$rows <- covered_cells(x, name)
  if (!is.null(cells$rows)) {
    inform_fermat("reduction", "The reduction {describe(name)} has only
      {length(cells$rows)} of the {ncol(x)} cells, so the others are not used.")
  }
  cells
}

# New cells from the assay, or in the reduction, that a fit was made from.
read_new_cells <- function(x, fit, arg) {
  cells <- fit$schema$cells
  assay <- cells$assay
  if (isTRUE(fit$prep$counts) && is.null(cells$reduction)) {
    assay <- assay_or_counts(x, assay, arg)
  }
  if (!is.null(assay)) {
    return(read_assay(x, assay, arg, may_stay = TRUE))
  }
  dims <- fit$settings[["dims"]] %||%
    if (!is.null(cells)) seq_len(fit$schema$n_columns)
  name <- matching_reduction(x, cells, arg)
  coordinates <- read_reduction(x, name, dims, arg)
  # Components go by their order, as each package names them in its own way.
  if (!is.null(cells)) colnames(coordinates) <- NULL
  coordinates
}

check_dims <- function(dims, arg) {
  if (!is.null(dims) && (!are_indices(dims, 1e9) || anyDuplicated(dims) > 0)) {
    expected <- "different whole numbers such as `1:30`, or NULL"
    abort_argument(dims, expected, arg)
  }
  if (!is.null(dims)) as.integer(dims)
}
