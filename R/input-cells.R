#' Seurat and SingleCellExperiment objects
#'
#' These go in as `x` and as new points, with the cells as the points.
#' [fermat_annotate()] puts a result back.
#'
#' `batch`, `group` and `y` may each name a column of the cells' metadata. In
#' `predict()`, any other string as `batch` makes all new cells one batch.
#'
#' @section From a reduction:
#' The coordinates are the `dims` of `reduction`, or else of `"pca"` or
#' anndata's `"X_pca"`; a message points out a batch-corrected reduction that
#' was passed over. `prep = "auto"` keeps 30 components. A sketch gives way to
#' its projection, such as `"pca.full"`. Without one only the sketch's cells are
#' used, and row numbers in arguments still count the object's. Those in
#' results, such as `medoids`, count the sketch's, so pass cells back by name.
#'
#' For a fit from a reduction, new cells must lie in its space. The reduction
#' with the fit's loadings is taken, or else the `"ref.pca"` of
#' `Seurat::MapQuery()`. Components that were computed apart are refused, where
#' loadings or genes show it. anndata's loadings are those in
#' `rowData(x)$varm`. The assays need not be readable.
#'
#' @section From an assay:
#' With `prep = "auto"`, an object with no principal components goes in from its
#' counts: those of Seurat's default assay, in all its layers, or the assay
#' `"counts"` or else `"X"`. The result prints which. A message points out a
#' default such as `"SCT"`, whose counts are not raw.
#'
#' `assay` picks another, whatever reductions the object has. In Seurat it is an
#' assay (`"RNA"`), a layer of the default assay (`"data"`), or both
#' (`"RNA/data"`). An assay without counts, such as `"integrated"`, gives its
#' `"data"`. Values that are not counts are neither corrected for depth nor
#' logged. New cells are read from the same assay, or, if they lack it and the
#' fit is of counts, from their own counts.
#'
#' An assay may be dense, sparse (Matrix or SparseArray) or on disk, as in
#' [fermat_disk]. One of BPCells must be converted first.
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

#' The functions that read and write an object of cells
#'
#' @param x A Seurat or SingleCellExperiment object.
#' @noRd
cell_access <- function(x) {
  if (inherits(x, "Seurat")) seurat_access else experiment_access
}

#' @param dims `NULL` for all, or integer: the components.
#' @noRd
cell_coordinates <- function(x, reduction, dims, arg) {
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

#' The schema's `cells`: the `assay`; or the `reduction`'s name, some of its
#' `loadings` and its `profile`, and the `rows` that it has if it lacks any
#'
#' @return `NULL` for other data, which must come without these settings.
#' @noRd
describe_cells <- function(x, settings, arg) {
  if (is_cells(x) && starts_from_assay(x, settings)) {
    return(describe_assay(x, settings, arg))
  }
  if (is_cells(x)) {
    return(describe_reduction(x, settings, arg))
  }
  given <- Filter(length, settings[c("reduction", "assay", "dims")])
  for (name in names(given)) {
    abort_fermat("argument", "{.arg {name}} needs a Seurat or
      SingleCellExperiment object as {.arg {arg}}, not {describe(x)}.")
  }
}

describe_reduction <- function(x, settings, arg) {
  name <- find_reductions(x, settings$reduction, arg)[1]
  if (is.null(settings$reduction) && is.null(settings$batch)) {
    note_if_corrected(x, name)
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

#' New cells from the assay, or in the reduction, that a fit was made from
#'
#' @param x A Seurat or SingleCellExperiment object.
#' @noRd
new_cells <- function(x, fit, arg) {
  cells <- fit$schema$cells
  is_counts <- isTRUE(fit$prep$counts) && is.null(cells$reduction)
  if (is_counts || !is.null(cells$assay)) {
    assay <- matching_assay(x, cells$assay, is_counts, arg)
    return(cell_counts(x, arg, may_stay = TRUE, assay = assay))
  }
  dims <- fit$settings[["dims"]] %||%
    if (!is.null(cells)) seq_len(fit$schema$n_columns)
  name <- matching_reduction(x, cells, arg)
  coordinates <- cell_coordinates(x, name, dims, arg)
  # Components go by their order, as each package names them in its own way.
  if (!is.null(cells)) colnames(coordinates) <- NULL
  coordinates
}

#' Point out counts that have a column for each cell
#'
#' @param names `NULL` or character: the columns'.
#' @noRd
note_if_barcodes <- function(names) {
  names <- utils::head(names, 100)
  if (sum(grepl("[ACGT]{12}", names, useBytes = TRUE)) > length(names) / 2) {
    inform_fermat("barcodes", c(
      "The columns of {.arg x} are named like cell barcodes, but its rows are
       taken as the points.",
      i = "If the rows are genes, pass {.code t(x)}."
    ))
  }
}

check_dims <- function(dims, arg) {
  if (!is.null(dims) && (!are_indices(dims, 1e9) || anyDuplicated(dims) > 0)) {
    expected <- "different whole numbers such as `1:30`, or NULL"
    abort_argument(dims, expected, arg, environment())
  }
  if (!is.null(dims)) as.integer(dims)
}
