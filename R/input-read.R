# From the user's data to a table of numbers or a `dist`.

#' Bring the user's data into one of three forms
#'
#' @param ... `settings`, those of the fit, for the methods that need them.
#' @return A double matrix, a `dgCMatrix` without stored zeros, or a double
#'   `dist` of finite lengths. A matrix may be empty or have missing values.
#' @noRd
as_input <- function(x, arg, ...) UseMethod("as_input")

is_numbers <- function(x) {
  (is.numeric(x) || is.logical(x)) && length(dim(x)) <= 2
}

#' @export
as_input.default <- function(x, arg, ...) {
  if (!is_numbers(x)) {
    abort_fermat("input", "{.arg {arg}} must be a numeric matrix, a data frame,
      a sparse {.cls Matrix} or a {.cls dist}, not {describe(x)}.")
  }
  if (is.matrix(x) && is.double(x) && !is.object(x)) {
    return(x)
  }
  labels <- if (is.matrix(x)) dimnames(x) else list(names(x), NULL)
  matrix(as_doubles(x, arg), NROW(x), NCOL(x), dimnames = labels)
}

#' @export
as_input.data.frame <- function(x, arg, ...) {
  columns <- as.list(x)
  bad <- which(!vapply(columns, is_numbers, logical(1)))
  if (length(bad) > 0) {
    abort_fermat("input", c(
      "{cli::qty(length(bad))}Column{?s} {list_values(names(bad) %||% bad)} of
       {.arg {arg}} {cli::qty(length(bad))}{?is/are} not numeric.",
      i = "Use {.code prep = \"auto\"} or {.code metric = \"gower\"}, which take
           columns of any type."
    ))
  }
  x <- as_frame(x)
  columns_as_matrix(lapply(x, as_doubles, arg), x)
}

as_doubles <- function(x, arg) {
  # Without its methods, the bits of an integer64 pass for tiny doubles.
  if (inherits(x, "integer64") && !isNamespaceLoaded("bit64")) {
    abort_fermat("input", c(
      "{.arg {arg}} has {.cls integer64} values, which only bit64 can read.",
      i = "Call {.code library(bit64)} first."
    ))
  }
  as.double(without_declared_missing(x))
}

#' Turn the codes that an SPSS file declares to be missing into `NA`
#'
#' Reads haven's attributes, because its `is.na()` method may not be loaded.
#'
#' @param x Any value.
#' @noRd
without_declared_missing <- function(x) {
  if (!inherits(x, "haven_labelled_spss")) {
    return(x)
  }
  values <- unclass(x)
  is_missing <- values %in% attr(x, "na_values")
  range <- attr(x, "na_range")
  if (!is.null(range)) {
    is_missing <- is_missing | values >= range[1] & values <= range[2]
  }
  values[which(is_missing)] <- NA
  structure(values, class = class(x))
}

# The number of points in the user's data, without reading it.
count_rows <- function(x) if (is_cells(x)) ncol(x) else NROW(x)

#' @export
as_input.Matrix <- function(x, arg, ...) {
  if (methods::is(x, "sparseMatrix")) {
    return(sparse_input(x))
  }
  as_input(as.matrix(x), arg)
}

#' @export
as_input.SVT_SparseMatrix <- function(x, arg, ...) {
  sparse_input(methods::as(x, "dgCMatrix"))
}

#' @export
as_input.COO_SparseMatrix <- as_input.SVT_SparseMatrix

#' @export
as_input.IterableMatrix <- function(x, arg, ...) {
  abort_fermat("input", c(
    "{.arg {arg}} holds a matrix of BPCells, which cannot be read directly.",
    i = "Bring it into memory with {.code as(counts, \"dgCMatrix\")}.",
    i = "Or write it with {.fn BPCells::write_matrix_10x_hdf5}, and pass
         {.code t(HDF5Array::TENxMatrix(path, \"matrix\"))}.",
    i = "An object can also go in from its principal components."
  ))
}

#' @export
as_input.Seurat <- function(x, arg, ..., settings = NULL) {
  if (starts_from_assay(x, settings)) {
    return(cell_counts(x, arg, ..., assay = settings[["assay"]]))
  }
  name <- find_reductions(x, settings$reduction, arg)[1]
  cell_coordinates(x, name, settings$dims, arg)
}

#' @export
as_input.SingleCellExperiment <- as_input.Seurat

#' @export
as_input.DelayedArray <- function(x, arg, ...) disk_input(x, arg, ...)

#' @export
as_input.dist <- function(x, arg, ...) {
  if (!is_valid_dist(x)) {
    abort_fermat("input", "{.arg {arg}} is not a valid {.cls dist}: it must
      hold numbers, and its length and labels must agree with its size.")
  }
  if (attr(x, "Size") == 0) abort_fermat("input", "{.arg {arg}} has no rows.")
  if (!is.double(x)) storage.mode(x) <- "double"
  survey <- cpp_survey(x)
  if (!survey$is_finite) abort_at_pair(x, !is.finite(unclass(x)), arg)
  if (survey$has_negative) {
    x <- structure(without_noise(unclass(x)), class = "dist")
    if (cpp_survey(x)$has_negative) abort_at_pair(x, unclass(x) < 0, arg)
  }
  x
}
