#' Base distances
#'
#' The `metric` gives the length of a step. Unlike a `dist` as `x`, it needs no
#' n by n table, and lets a fit measure new rows.
#'
#' | `metric` | For | Length |
#' |---|---|---|
#' | `"euclidean"` | Measurements | As [dist()] |
#' | `"manhattan"` | Measurements | As `dist(x, "manhattan")` |
#' | `"cosine"` | Directions | Euclidean between rows scaled to length 1 |
#' | `"correlation"` | Profiles | `sqrt(2 * (1 - cor(t(x))))` |
#' | `"gower"` | Mixed tables | As `cluster::daisy(x, "gower")` |
#' | `"bray"` | Abundances | As `vegan::vegdist(x)` |
#' | `"jaccard"` | Fingerprints | 1 - Tanimoto, as `dist(x, "binary")` |
#'
#' The last three take no `prep`. `"gower"` and `"bray"` can break the triangle
#' inequality, so even at `alpha = 1` a path may beat the direct step.
#' `"cosine"` refuses a row of zeros, and `"correlation"` a constant row.
#' `"correlation"` and `"gower"` make a sparse matrix dense.
#'
#' `"bray"` takes values of 0 or more, and `"jaccard"` 0 and 1 or logical
#' values. In both, a row of zeros is at 1 from every row but its equals.
#'
#' @section Mixed tables:
#' Gower's distance is the mean difference over the columns in which neither row
#' is `NA`; there must be one. Drop rows with few values, which make short cuts.
#'
#' * Numbers, dates, times and the ranks of an ordered factor differ by their
#'   gap over the column's range in `x`, so new values can differ by over 1.
#' * Factors, strings that spell no numbers or dates, and numbers that are
#'   constant in `x` differ by 0 or 1. Levels are matched by their text, and a
#'   new one differs by 1 from every other, even if ordered.
#' * A logical column marks a presence. It is left out where both rows are
#'   `FALSE`, or if it has no `FALSE`; rows that share nothing else are at 0.
#'   If `FALSE` tells as much as `TRUE`, use a factor.
#'
#' @section Units and labels:
#' New points are converted to the `units` of `x`, if both have them. A value
#' that `haven::labelled_spss()` declares missing is `NA`.
#' @seealso `vignette("tables")`
#' @examples
#' fit <- fermat(iris[-1, ], metric = "gower")
#' fermat_knn(fit, 3, newdata = iris[1, ], root = TRUE)$distance
#' @name fermat_metrics
NULL

# The points that a metric measures, from a matrix with a column for each.
encode_points <- function(by_column, metric, labels, arg) {
  points <- as_points(by_column)
  encode <- base_metrics[[metric]]$encode
  if (is.null(encode)) points else encode(points, labels, arg)
}

# Points, with a function that names each in a message. `source` is the name of
# an argument, or "the sample", and `rows` has the row of each point.
named_points <- function(points, labels, source,
                         rows = seq_len(points$n_points)) {
  if (source != "the sample") source <- paste0("`", source, "`")
  name <- function(i) paste(position("row", rows[i], labels), "of", source)
  list(points = points, name = name)
}

# Scales each point to length 1. `fault` says why a row may have no direction.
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

packed_points <- function(points, ...) {
  bytes <- 8 * ceiling(points$n_columns / 64)
  check_size(
    bytes * points$n_points, "The fingerprints",
    "Drop the columns that are 0 in every row, or fold them."
  )
  bits <- call_core(cpp_pack_bits(points, bytes))
  c(points[c("n_points", "n_columns")], list(kind = "bits", values = bits))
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

# What R must know of a metric. as_space() in C++ picks the lengths by its name.
#   encode           (points, labels, arg) gives the points that C++ measures
#   check            (x, arg) refuses a finite matrix that it cannot take
#   check_pairs      refuses a pair with no length, within one result of
#                    `named_points()` or across two
#   is_metric        lengths obey the triangle inequality
#   has_coordinates  lengths are a norm of differences, so points can be
#                    averaged, projected and rescaled
#   is_mixed         it reads columns of any type
base_metric <- function(encode = NULL, check = function(...) NULL,
                        check_pairs = function(...) NULL, is_metric = TRUE,
                        has_coordinates = TRUE, is_mixed = FALSE) {
  as.list(environment())
}

base_metrics <- list(
  euclidean = base_metric(),
  manhattan = base_metric(),
  cosine = base_metric(unit_points),
  correlation = base_metric(standard_points),
  gower = base_metric(
    check_pairs = check_shared_columns,
    is_metric = FALSE, has_coordinates = FALSE, is_mixed = TRUE
  ),
  bray = base_metric(
    check = check_abundances, is_metric = FALSE, has_coordinates = FALSE
  ),
  jaccard = base_metric(
    packed_points,
    check = check_fingerprints, has_coordinates = FALSE
  )
)
