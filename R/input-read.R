# Brings the user's data into one of three forms: a double matrix, which may be
# empty or have missing values; a `dgCMatrix` without stored zeros; or a double
# `dist` of finite lengths. Some methods take the fit's `settings`, and
# `may_stay`, which lets data that is wide enough for components stay on disk.
as_input <- function(x, arg, ...) UseMethod("as_input")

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
  bad <- which(!vapply(as.list(x), is_numbers, logical(1)))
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

#' @export
as_input.Matrix <- function(x, arg, ...) {
  is_dense <- !methods::is(x, "sparseMatrix")
  if (is_dense) as_input(as.matrix(x), arg) else sparse_input(x)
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
    return(read_assay(x, settings[["assay"]], arg, ...))
  }
  name <- find_reductions(x, settings$reduction, arg)[1]
  read_reduction(x, name, settings$dims, arg)
}

#' @export
as_input.SingleCellExperiment <- as_input.Seurat

#' @export
as_input.DelayedArray <- function(x, arg, ..., may_stay = FALSE) {
  check_readable(x, arg)
  # Unsigned 8-bit numbers are read as raw.
  if (DelayedArray::type(x) == "raw") x <- DelayedArray::`type<-`(x, "integer")
  type <- DelayedArray::type(x)
  if (length(dim(x)) != 2 || !type %in% c("double", "integer", "logical")) {
    abort_fermat("input", "{.arg {arg}} must be a matrix of numbers, not an
      array of type {type} with {length(dim(x))} dimension{?s}.")
  }
  if (any(dim(x) == 0)) {
    matrix(0, nrow(x), ncol(x), dimnames = dimnames(x))
  } else if (may_stay && ncol(x) > 30) {
    x
  } else {
    disk_reader(x, arg, run_options(progress = FALSE))$read()
  }
}

#' @export
as_input.dist <- function(x, arg, ...) {
  n <- attr(x, "Size")
  is_valid <- is_number(n) && all(
    typeof(x) %in% c("double", "integer", "logical"), n >= 0, n == round(n),
    length(x) == n * (n - 1) / 2, length(attr(x, "Labels")) %in% c(0, n)
  )
  if (!is_valid) {
    abort_fermat("input", "{.arg {arg}} is not a valid {.cls dist}: it must
      hold numbers, and its length and labels must agree with its size.")
  }
  if (n == 0) abort_fermat("input", "{.arg {arg}} has no rows.")
  if (!is.double(x)) storage.mode(x) <- "double"
  survey <- cpp_survey(x)
  if (!survey$is_finite) abort_at_pair(x, !is.finite(unclass(x)), arg)
  if (survey$has_negative) {
    x <- structure(without_noise(unclass(x)), class = "dist")
    if (cpp_survey(x)$has_negative) abort_at_pair(x, unclass(x) < 0, arg)
  }
  x
}

# Set to 0 the negative lengths that are only rounding noise: what `all.equal()`
# would overlook in the median length, or else the last digits of the longest.
without_noise <- function(lengths) {
  positive <- lengths[lengths > 0]
  if (length(positive) == 0) positive <- 0
  noise <- max(1.5e-8 * stats::median(positive), 1e-14 * max(positive))
  replace(lengths, lengths < 0 & lengths >= -noise, 0)
}

is_numbers <- function(x) {
  (is.numeric(x) || is.logical(x)) && length(dim(x)) <= 2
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

# Turn the codes that an SPSS file declares to be missing into `NA`. This reads
# haven's attributes, because its `is.na()` method may not be loaded.
without_declared_missing <- function(x) {
  if (!inherits(x, "haven_labelled_spss")) {
    return(x)
  }
  values <- unclass(x)
  range <- attr(x, "na_range") %||% c(NA, NA)
  is_in_range <- values >= range[1] & values <= range[2]
  values[which(values %in% attr(x, "na_values") | is_in_range)] <- NA
  structure(values, class = class(x))
}

# The number of points in the user's data, without reading it.
count_rows <- function(x) if (is_cells(x)) ncol(x) else NROW(x)

# proxy's similarities have the shape, and even the class, of distances.
check_not_similarity <- function(x, arg) {
  if (inherits(x, c("simil", "crosssimil", "pairsimil"))) {
    abort_fermat("input", c(
      "{.arg {arg}} holds similarities, which grow as distances shrink.",
      i = "Measure distances with {.fn proxy::dist}, or convert a {.cls simil}
           with {.fn proxy::as.dist}."
    ))
  }
  if (isS4(x) && inherits(x, c("Graph", "Neighbor"))) {
    abort_fermat("input", c(
      "{.arg {arg}} is a graph of Seurat's, and has no coordinates.",
      i = "Pass the Seurat object. A {.cls Neighbor} can be its
           {.arg neighbors}."
    ))
  }
}

# Point out a matrix whose rows are probably not points: one of distances, even
# if they were rounded, or counts that have a column for each cell.
note_if_mistaken <- function(x, may_be_distances) {
  if (may_be_distances && nrow(x) == ncol(x) && nrow(x) > 1) {
    largest <- function(x) cpp_survey(stored_values(x))$largest
    noise <- 1e-4 * largest(x)
    is_hollow <- is.finite(noise) && isTRUE(all(abs(Matrix::diag(x)) <= noise))
    if (is_hollow && largest(x - Matrix::t(x)) <= noise) {
      inform_fermat("square", c(
        "{.arg x} is square and symmetric with a zero diagonal, and its rows are
         taken as coordinates.",
        i = "If it holds distances, pass it through {.fn as.dist}."
      ))
    }
  }
  names <- utils::head(colnames(x), 100)
  if (sum(grepl("[ACGT]{12}", names, useBytes = TRUE)) > length(names) / 2) {
    inform_fermat("barcodes", c(
      "The columns of {.arg x} are named like cell barcodes, but its rows are
       taken as the points.",
      i = "If the rows are genes, pass {.code t(x)}."
    ))
  }
}
