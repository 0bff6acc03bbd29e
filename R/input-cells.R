#' Seurat and SingleCellExperiment objects
#'
#' These go in as `x` and as new points, with the cells as the points.
#' [fermat_annotate()] puts a result back.
#'
#' The coordinates are the `dims` of `reduction`, or else of `"pca"`; a message
#' points out a batch-corrected reduction that was passed over. `prep = "auto"`
#' keeps 30 components. A sketch gives way to its projection, such as
#' `"pca.full"`. Without one only the sketch's cells are used, and row numbers
#' in arguments still count the object's. Those in results, such as `medoids`,
#' count the sketch's, so pass cells back by name.
#'
#' An object with no reduction goes in from its raw counts: all layers of
#' Seurat's default assay, or the assay `"counts"`. To start from the counts in
#' any case, pass `prep = fermat_prep(counts = TRUE, auto = TRUE)`.
#'
#' For a fit from a reduction, new cells must lie in its space. The reduction
#' with the fit's loadings is taken, or else the `"ref.pca"` of
#' `Seurat::MapQuery()`. Components that were computed apart are refused, where
#' loadings or genes show it. A fit from counts needs none of this.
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

# Whether the settings take an object's counts, and not a reduction.
starts_from_counts <- function(x, settings) {
  counts <- asked_prep(settings)$counts
  is.null(settings$reduction) && is.null(settings$dims) && (
    isTRUE(counts) || !is.null(counts) &&
      length(cell_access(x)$reductions(x)) == 0
  )
}

# An object's counts, with a row for each cell.
cell_counts <- function(x, arg, ...) {
  counts <- cell_access(x)$counts(x)
  if (NROW(counts) == 0 || NCOL(counts) != ncol(x)) {
    abort_fermat("input", c(
      "{.arg {arg}} does not have raw counts for each of its cells.",
      i = cell_access(x)$advice
    ))
  }
  as_input(if (is_on_disk(counts)) t(counts) else Matrix::t(counts), arg, ...)
}

#' The schema's `cells`: the `assay`; or the `reduction`'s name, some of its
#' `loadings` and its `profile`, and the `rows` that it has if it lacks any
#'
#' @return `NULL` for other data, which must come without a `reduction`.
#' @noRd
describe_cells <- function(x, settings, arg) {
  if (is_cells(x) && starts_from_counts(x, settings)) {
    return(list(assay = "counts"))
  }
  if (is_cells(x)) {
    return(describe_reduction(x, settings, arg))
  }
  for (name in names(Filter(length, settings[c("reduction", "dims")]))) {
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

#' New cells as the counts, or in the reduction, that a fit was made from
#'
#' @param x A Seurat or SingleCellExperiment object.
#' @noRd
new_cells <- function(x, fit, arg) {
  cells <- fit$schema$cells
  if (isTRUE(fit$prep$counts) && is.null(cells$reduction)) {
    return(cell_counts(x, arg, may_stay = TRUE))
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
