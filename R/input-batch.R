# Reads `batch`: a value for each row, or the name of a column that has them.
# Several variables come as a data frame, or as several names.

# The sample's batches, as `batch_values()` gives them, or `NULL`.
sample_batch <- function(x, table, settings) {
  if (!is.null(settings$batch)) {
    check_alignable(if (inherits(x, "dist")) "precomputed" else settings$metric)
    check_readable(x, "x")
    batch_values(settings$batch, x, table, "x")
  }
}

# The names of the columns that hold the batches, which a fit's settings keep.
batch_column <- function(settings) {
  if (may_be_names(settings[["batch"]])) settings$batch
}

is_column_name <- function(x) rlang::is_string(x) && is.null(names(x))

# Values that all differ would give each row a batch of its own.
may_be_names <- function(x) {
  rlang::is_bare_character(x) && length(x) > 0 && is.null(attributes(x)) &&
    !anyNA(x) && !anyDuplicated(x)
}

is_batch_frame <- function(x) inherits(x, c("data.frame", "DataFrame"))

without_batch_column <- function(x, settings) {
  name <- batch_column(settings)
  if (is.null(name) || is_cells(x)) {
    return(x)
  }
  # A formula may have left some out. As many as there are rows may be values.
  is_in <- name %in% colnames(x)
  if (!any(is_in) || length(name) == NROW(x) && !all(is_in)) {
    return(x)
  }
  is_kept <- !colnames(x) %in% name
  if (!is.data.frame(x)) {
    return(x[, is_kept, drop = FALSE])
  }
  new_frame(as.list(x)[is_kept], .row_names_info(x, 0L))
}

check_batch <- function(batch, arg) {
  is_vector <- function(x) is.atomic(x) && !is.complex(x) && length(dim(x)) < 2
  if (is_batch_frame(batch)) {
    if (ncol(batch) == 0 || !all(vapply(as.list(batch), is_vector, TRUE))) {
      abort_fermat("argument", "A data frame as {.arg {arg}} must have one or
        more columns, each a plain vector or a factor.")
    }
  } else if (!is.null(batch) && !is_vector(batch)) {
    expected <- "a value for each row, a data frame, or the names of columns"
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

#' `batch` as one vector, from itself or from the columns that it names
#'
#' @param x,table The user's data, and the same or the `data` of its formula.
#' @noRd
batch_values <- function(batch, x, table, arg) {
  if (is_batch_frame(batch)) {
    batch <- stats::setNames(combined(as.list(batch)), frame_labels(batch))
  } else if (may_be_names(batch) || is_column_name(batch)) {
    columns <- if (is_cells(x)) cell_access(x)$columns(x) else table
    if (all(batch %in% colnames(columns)) || length(batch) != count_rows(x)) {
      values <- lapply(rlang::set_names(batch), batch_in, columns, arg)
      # A reduction may lack some of the cells.
      names <- if (is_cells(x) && !anyDuplicated(colnames(x))) colnames(x)
      return(stats::setNames(combined(values), names))
    }
  }
  # `as_batch()` matches real row names, once the data is read.
  if (is.null(row_names_of(x))) by_rows_of(batch, x, "batch") else batch
}

frame_labels <- function(frame) {
  if (is.data.frame(frame)) row_names_of(frame) else rownames(frame)
}

#' @param name String.
#' @param columns A matrix, or any kind of data frame.
#' @noRd
batch_in <- function(name, columns, arg) {
  at <- which(colnames(columns) == name)
  if (length(at) != 1) {
    abort_fermat("argument", c(
      "{.arg batch} must name columns of {.arg {arg}}, once each, but
       {describe(name)} names {length(at)}.",
      i = "Or give a value for each row."
    ))
  }
  is_frame <- is.list(columns) || is_batch_frame(columns)
  check_batch(if (is_frame) columns[[at]] else columns[, at], "batch")
}

#' One batch for each combination of some variables, such as `"ann/york"`
#'
#' They go in the order of their names, so that new rows get the same labels.
#'
#' @param variables A named list of vectors.
#' @noRd
combined <- function(variables) {
  if (length(variables) == 1) {
    return(variables[[1]])
  }
  variables <- variables[order(names(variables), method = "radix")]
  parts <- lapply(unname(variables), function(values) {
    text <- as.character(batch_factor(values))
    # Or "a/b" with "c" would be "a" with "b/c".
    ifelse(grepl("[/\"]", text), encodeString(text, quote = "\""), text)
  })
  is_missing <- Reduce(`|`, lapply(parts, is.na))
  replace(do.call(paste, c(parts, sep = "/")), is_missing, NA)
}

# A factor that is `NA` wherever a value is missing or blank.
batch_factor <- function(values) {
  values <- without_declared_missing(values)
  batch <- factor(unname(values))
  levels(batch) <- clean_text(levels(batch))
  replace(batch, is.na(values), NA)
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
  batch <- batch_factor(values)
  missing <- which(is.na(batch))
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
