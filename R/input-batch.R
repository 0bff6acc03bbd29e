# Reads `batch`: a value for each row, or the name of a column that has them.

# The sample's batches, as `batch_values()` gives them, or `NULL`.
sample_batch <- function(x, table, settings) {
  if (!is.null(settings$batch)) {
    check_alignable(if (inherits(x, "dist")) "precomputed" else settings$metric)
    check_readable(x, "x")
    batch_values(settings$batch, x, table, "x")
  }
}

# The name of the column that holds the batches, which a fit's settings keep.
batch_column <- function(settings) {
  if (is_column_name(settings[["batch"]])) settings$batch
}

is_column_name <- function(x) rlang::is_string(x) && is.null(names(x))

without_batch_column <- function(x, settings) {
  name <- batch_column(settings)
  if (is.null(name) || is_cells(x) || !name %in% colnames(x)) {
    return(x)
  }
  is_kept <- !colnames(x) %in% name
  if (!is.data.frame(x)) {
    return(x[, is_kept, drop = FALSE])
  }
  new_frame(as.list(x)[is_kept], .row_names_info(x, 0L))
}

check_batch <- function(batch, arg) {
  if (!is.null(batch) && (!is.atomic(batch) || is.complex(batch) ||
                            length(dim(batch)) > 1)) {
    expected <- "a vector with a value for each row, or the name of a column"
    abort_argument(batch, expected, arg, environment())
  }
  batch
}

check_alignable <- function(metric) {
  if (!has_coordinates(list(metric = metric))) {
    abort_fermat("argument", c(
      "{.arg batch} needs coordinates to move, which a {.cls dist} and the
       gower, bray and jaccard metrics lack.",
      i = "Pass the columns with {.code prep = \"auto\"} and no {.arg metric}."
    ))
  }
}

#' `batch` itself, or the column that it names
#'
#' @param x,table The user's data, and the same or the `data` of its formula.
#' @noRd
batch_values <- function(batch, x, table, arg) {
  if (!is_column_name(batch)) {
    # `as_batch()` matches real row names, once the data is read.
    is_named <- !is.null(row_names_of(x))
    return(if (is_named) batch else by_rows_of(batch, x, "batch"))
  }
  columns <- if (is_cells(x)) cell_access(x)$columns(x) else table
  at <- which(colnames(columns) == batch)
  if (length(at) == 0 && count_rows(x) == 1) {
    return(batch)
  }
  if (length(at) != 1) {
    abort_fermat("argument", c(
      "{.arg batch} must name one column of {.arg {arg}}, but
       {describe(batch)} names {length(at)}.",
      i = "Or give a value for each row."
    ))
  }
  is_frame <- is.list(columns) || is_cells(x)
  values <- if (is_frame) columns[[at]] else columns[, at]
  # A reduction may lack some of the cells.
  names <- if (is_cells(x) && !anyDuplicated(colnames(x))) colnames(x)
  stats::setNames(check_batch(values, "batch"), names)
}

#' A factor with each row's batch, and no unused level
#'
#' @param values `NULL`, or a vector: one value for all rows, or one for each,
#'   which is matched by name if both have names.
#' @param n,labels The number of rows, and their names or `NULL`.
#' @param arg String: the data's name.
#' @noRd
as_batch <- function(values, n, labels, arg) {
  if (is.null(values)) {
    return(NULL)
  }
  is_named <- !is.null(names(values)) && !is.null(labels)
  if (is_named && !identical(names(values), as.vector(labels))) {
    values <- values[batch_positions(names(values), labels, arg)]
  }
  if (length(values) == 1 && arg != "x") values <- rep(values, n)
  if (length(values) != n) {
    abort_fermat("argument", "{.arg batch} must have a value for each of the {n}
      row{?s} of {.arg {arg}}, not {length(values)}.")
  }
  values <- without_declared_missing(values)
  batch <- factor(unname(values))
  levels(batch) <- clean_text(levels(batch))
  missing <- which(is.na(batch) | is.na(values))
  if (length(missing) > 0) {
    abort_fermat("argument", c(
      "{.arg batch} is missing for {length(missing)} row{?s} of {.arg {arg}},
       from {position('row', missing[1], labels)} on.",
      i = "Give them a batch, perhaps one of their own, or leave them out."
    ))
  }
  structure(as.integer(batch), levels = levels(batch), class = "factor")
}

batch_positions <- function(names, labels, arg) {
  repeated <- intersect(labels, names[duplicated(names)])
  absent <- setdiff(labels, names)
  if (length(c(repeated, absent)) > 0) {
    abort_fermat("argument", c(
      "{.arg batch} is matched to the rows of {.arg {arg}} by name, but
       {if (length(absent) > 0) 'lacks' else 'repeats'}
       {list_values(if (length(absent) > 0) absent else repeated)}.",
      i = "To match by position, use {.fn unname}."
    ))
  }
  match(labels, names)
}
