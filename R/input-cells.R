#' Seurat and SingleCellExperiment objects
#'
#' Every function takes a Seurat or SingleCellExperiment object as `x` and as
#' new points. The cells are the points, and their names carry through.
#' [fermat_annotate()] puts a result back into the object.
#'
#' The coordinates are those of a reduction: the one named by `reduction`, or
#' else `"pca"`, in any case of letters. The result is that of the reduction's
#' matrix. `prep = "auto"` keeps the leading 30 of more principal components,
#' and does nothing else to them. For another number, pass
#' `prep = fermat_prep(pcs = 10)`.
#'
#' An object with no reduction goes in from its raw counts, which
#' `prep = "auto"` prepares as [fermat_prep()] describes. They are those of
#' Seurat's default assay, with all the layers of a split one, or the assay
#' `"counts"` of a SingleCellExperiment. To start from the counts of an object
#' that has reductions, pass `prep = fermat_prep(counts = TRUE, auto = TRUE)`.
#' New cells then go in from their counts too.
#'
#' For a fit from a reduction, new cells must lie in its space: reduce all the
#' cells together and split them, or project the new ones. The reduction
#' `"ref.pca"`, which `Seurat::MapQuery()` makes, is preferred to `"pca"`, and
#' likewise for other names. Components that were computed apart are refused, if
#' both objects store their loadings.
#'
#' @seealso `vignette("single-cell")`
#' @examplesIf requireNamespace("SeuratObject", quietly = TRUE)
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

cell_coordinates <- function(x, reduction, arg) {
  as_input(cell_access(x)$coordinates(x, reduction), arg)
}

#' Whether the settings take an object's counts, and not a reduction
#' @noRd
starts_from_counts <- function(x, settings) {
  counts <- asked_prep(settings)$counts
  is.null(settings$reduction) && (
    isTRUE(counts) || !is.null(counts) &&
      length(cell_access(x)$reductions(x)) == 0
  )
}

#' An object's counts, with a row for each cell
#' @noRd
cell_counts <- function(x, arg) {
  counts <- cell_access(x)$counts(x)
  if (NROW(counts) == 0 || NCOL(counts) != ncol(x)) {
    abort_fermat("input", c(
      "{.arg {arg}} does not have raw counts for each of its cells.",
      i = cell_access(x)$advice
    ))
  }
  as_input(Matrix::t(counts), arg)
}

#' @param x A Seurat or SingleCellExperiment object.
#' @param reduction `NULL` or a string: the setting.
#' @param arg String.
#' @param prefixes Character: what may stand before the name, best first.
#' @return String: the reduction's name in `x`.
#' @noRd
find_reduction <- function(x, reduction, arg, prefixes = "") {
  access <- cell_access(x)
  have <- access$reductions(x)
  wanted <- paste0(prefixes, reduction %||% "pca")
  at <- c(match(wanted, have), match(tolower(wanted), tolower(have)))
  if (!all(is.na(at))) {
    return(have[at[!is.na(at)][1]])
  }
  if (length(have) == 0) {
    abort_fermat("input", c(
      "{.arg {arg}} has no reduction to take the cells' coordinates from.",
      i = access$advice,
      i = if (arg == "x" && is.null(reduction)) {
        "Or start from its counts, with {.code prep = \"auto\"}."
      }
    ))
  }
  is_choice <- !is.null(reduction) && arg == "x"
  abort_fermat(if (is_choice) "argument" else "input", c(
    "{.arg {arg}} has no reduction {describe(reduction %||% 'pca')}, only
     {list_values(have)}.",
    i = if (arg == "x") "Choose one with {.arg reduction}.",
    i = if (is.null(reduction)) access$advice
  ))
}

#' The schema's `cells`: the `reduction`'s name, and some of its `loadings`
#'
#' @param x The user's value.
#' @param settings Checked settings.
#' @param arg String.
#' @return `NULL` for other data, which must come without a `reduction`.
#' @noRd
describe_cells <- function(x, settings, arg) {
  reduction <- settings$reduction
  if (is_cells(x) && starts_from_counts(x, settings)) {
    return(list(assay = "counts"))
  }
  if (is_cells(x)) {
    name <- find_reduction(x, reduction, arg)
    return(list(reduction = name, loadings = first_loadings(x, name)))
  }
  for (name in names(Filter(length, settings[c("reduction", "dims")]))) {
    abort_fermat("argument", "{.arg {name}} needs a Seurat or
      SingleCellExperiment object as {.arg {arg}}, not {describe(x)}.")
  }
}

#' Enough of a reduction's loadings to tell it from another, or `NULL`
#' @noRd
first_loadings <- function(x, reduction) {
  loadings <- cell_access(x)$loadings(x, reduction)
  if (is.matrix(loadings) && !is.null(rownames(loadings))) {
    list(
      features = utils::head(rownames(loadings), 100),
      values = unname(utils::head(loadings, c(100, 2)))
    )
  }
}

#' New cells as the counts, or in the reduction, that a fit was made from
#'
#' @param x A Seurat or SingleCellExperiment object.
#' @param fit A fit.
#' @param arg String.
#' @noRd
new_cells <- function(x, fit, arg) {
  cells <- fit$schema$cells
  if (isTRUE(fit$prep$counts) && is.null(cells$reduction)) {
    return(cell_counts(x, arg))
  }
  name <- find_reduction(x, cells$reduction, arg, c("ref.", ""))
  coordinates <- cell_coordinates(x, name, arg)
  if (is.null(cells)) {
    return(coordinates)
  }
  is_projected <- tolower(name) != tolower(cells$reduction)
  if (!is_projected) {
    check_same_loadings(first_loadings(x, name), cells$loadings, name, arg)
  }
  # Components go by their order, as each package names them in its own way.
  kept <- seq_len(min(ncol(coordinates), fit$schema$n_columns))
  colnames(coordinates) <- NULL
  coordinates[, kept, drop = FALSE]
}

#' @param new,old Results of `first_loadings()`.
#' @param name,arg Strings.
#' @noRd
check_same_loadings <- function(new, old, name, arg) {
  if (is.null(new) || is.null(old)) {
    return(invisible())
  }
  shared <- intersect(old$features, new$features)
  values <- function(x) x$values[match(shared, x$features), ]
  if (!isTRUE(all.equal(values(old), values(new), tolerance = 1e-3))) {
    abort_fermat("input", c(
      "The reduction {describe(name)} of {.arg {arg}} was computed apart from
       the fit's: its loadings differ, so its coordinates mean something else.",
      i = "Reduce all the cells together, or project the new ones, as
           {.fn Seurat::MapQuery} does."
    ))
  }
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
