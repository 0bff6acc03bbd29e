# The base distances. as_space() in C++ picks the lengths by the metric's name.

#' @param encode Function of a set of points, their labels and the argument's
#'   name, which gives the points whose lengths C++ measures.
#' @param check Function of a finite matrix or `dgCMatrix` of rows and the
#'   argument's name, which refuses values that the metric cannot take.
#' @param check_pairs Function of one or two results of `named_points()`, which
#'   refuses a pair, within the one or across the two, that has no length.
#' @param is_metric Flag: lengths obey the triangle inequality.
#' @param has_coordinates Flag: lengths are a norm of the points' differences,
#'   so the columns can be prepared and the points rescaled.
#' @param is_mixed Flag: it reads columns of any type, through `code_frame()`.
#' @noRd
base_metric <- function(encode = NULL, check = function(...) NULL,
                        check_pairs = function(...) NULL, is_metric = TRUE,
                        has_coordinates = TRUE, is_mixed = FALSE) {
  as.list(environment())
}

base_metrics <- list(
  euclidean = base_metric(),
  manhattan = base_metric(),
  cosine = base_metric(function(...) unit_points(...)),
  correlation = base_metric(function(...) standard_points(...)),
  gower = base_metric(
    check_pairs = function(...) check_shared_columns(...),
    is_metric = FALSE, has_coordinates = FALSE, is_mixed = TRUE
  ),
  bray = base_metric(
    check = function(...) check_abundances(...),
    is_metric = FALSE, has_coordinates = FALSE
  ),
  jaccard = base_metric(
    function(points, ...) packed_points(points),
    check = function(...) check_fingerprints(...), has_coordinates = FALSE
  )
)

#' @param by_column A matrix or `dgCMatrix` with a column for each point.
#' @param metric,arg Strings.
#' @param labels `NULL` or character: the points' names.
#' @noRd
encode_points <- function(by_column, metric, labels, arg) {
  points <- as_points(by_column)
  encode <- base_metrics[[metric]]$encode
  if (is.null(encode)) points else encode(points, labels, arg)
}

#' A set of points, and how a message names each
#'
#' @param labels `NULL` or character: the names of the rows.
#' @param source String: the argument's name, or "the sample".
#' @param rows Integer: the row of each point.
#' @noRd
named_points <- function(points, labels, source,
                         rows = seq_len(points$n_points)) {
  if (source != "the sample") source <- paste0("`", source, "`")
  name <- function(i) paste(position("row", rows[i], labels), "of", source)
  list(points = points, name = name)
}

#' @param fault String: why a row has no direction.
#' @noRd
unit_points <- function(points, labels, arg, metric = "cosine",
                        fault = "all zero") {
  shape <- dim(points$values)
  sizes <- if (is.null(shape)) diff(points$start) else rep(shape[1], shape[2])
  points$values <- cpp_unit_runs(points$values, sizes)
  dim(points$values) <- shape
  zero <- which(if (is.null(shape)) sizes == 0 else is.na(points$values[1, ]))
  if (length(zero) > 0) {
    abort_fermat("input", "The {metric} metric needs a direction, but
      {position('row', zero[1], labels)} of {.arg {arg}} is {fault}.")
  }
  points
}

standard_points <- function(points, labels, arg) {
  if (points$kind == "sparse") {
    check_size(
      8 * points$n_points * points$n_columns, "The centred rows",
      "Use {.code metric = \"cosine\"}, which keeps them sparse."
    )
  }
  centered <- cpp_center_columns(as.matrix(points_by_column(points)))
  unit_points(as_points(centered), labels, arg, "correlation", "constant")
}

packed_points <- function(points) {
  bytes <- 8 * ceiling(points$n_columns / 64)
  check_size(
    bytes * points$n_points, "The fingerprints",
    "Drop the columns that are 0 in every row, or fold them."
  )
  bit_points(call_core(cpp_pack_bits(points, bytes)), points$n_columns)
}

check_abundances <- function(x, arg) {
  survey <- cpp_survey(stored_values(x))
  if (survey$has_negative) {
    abort_at_entry(x, function(v) v < 0, "0 or more for the bray metric", arg)
  }
  if (!is.finite(4 * survey$largest * ncol(x))) {
    abort_fermat("range", "The totals of the rows of {.arg {arg}} would overflow
      the range of a double.")
  }
  note_empty_rows(x, arg)
}

check_fingerprints <- function(x, arg) {
  survey <- cpp_survey(stored_values(x))
  if (survey$has_negative || survey$largest > 1 || survey$smallest < 1) {
    abort_at_entry(
      x, function(v) v != 0 & v != 1, "0 or 1 for the jaccard metric", arg,
      "For counts, pass {.code {arg} > 0}, or use {.code metric = \"bray\"}."
    )
  }
  note_empty_rows(x, arg)
}

note_empty_rows <- function(x, arg) {
  empty <- which(Matrix::rowSums(x) == 0)
  if (length(empty) > 0) {
    inform_fermat("empty", c(
      "{.arg {arg}} has {length(empty)} row{?s} of zeros, from
       {position('row', empty[1], rownames(x))} on.",
      i = "Empty rows are at 0 from each other, and a step of 1 from the rest."
    ))
  }
}

is_angular <- function(settings) {
  !is.null(base_metrics[[settings$metric]]$encode)
}
