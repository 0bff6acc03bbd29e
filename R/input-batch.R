# Reads `batch`: a value for each row, or the name of a column that has them.
# Several variables come as a data frame, or as several names.

is_column_name <- function(x) rlang::is_string(x) && is.null(names(x))

# Strings that all differ are likelier names of columns than values, as they
# would give each row a batch of its own.
may_be_names <- function(x) {
  rlang::is_bare_character(x) && length(x) > 0 && is.null(attributes(x)) &&
    !anyNA(x) && !anyDuplicated(x)
}

is_any_frame <- function(x) inherits(x, c("data.frame", "DataFrame"))

# The names of the columns that hold the batches, which a fit's settings keep.
batch_column <- function(settings) {
  if (may_be_names(settings[["batch"]])) settings$batch
}

without_batch_column <- function(x, settings) {
  name <- batch_column(settings)
  is_in <- if (!is.null(name) && !is_cells(x)) name %in% colnames(x)
  # A formula may have left some out. As many as there are rows may be values.
  if (!any(is_in) || length(name) == NROW(x) && !all(is_in)) {
    return(x)
  }
  select_columns(x, !colnames(x) %in% name)
}

check_batch <- function(batch, arg) {
  is_vector <- function(x) is.atomic(x) && !is.complex(x) && length(dim(x)) < 2
  if (is_any_frame(batch)) {
    if (ncol(batch) == 0 || !all(vapply(as.list(batch), is_vector, TRUE))) {
      abort_fermat("argument", "A data frame as {.arg {arg}} must have one or
        more columns, each a plain vector or a factor.")
    }
  } else if (!is.null(batch) && !is_vector(batch)) {
    expected <- "a value for each row, a data frame, or the names of columns"
    abort_argument(batch, expected, arg)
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

# `batch` as one vector, from itself or from the columns that it names. `table`
# has those columns: it is the user's data `x`, or the `data` of its formula.
batch_values <- function(batch, x, table, arg) {
  check_readable(x, arg)
  if (is_any_frame(batch)) {
    labels <- if (is.data.frame(batch)) row_names_of(batch) else rownames(batch)
    batch <- stats::setNames(combined(as.list(batch)), labels)
  } else if (may_be_names(batch) || is_column_name(batch)) {
    if (is_cells(x)) table <- cell_access(x)$columns(x)
    if (all(batch %in% colnames(table)) || length(batch) != count_rows(x)) {
      values <- lapply(rlang::set_names(batch), batch_in, table, arg)
      # Named by cell, as a reduction may lack some of the cells.
      labels <- if (is_cells(x) && !anyDuplicated(colnames(x))) colnames(x)
      return(stats::setNames(combined(values), labels))
    }
  }
  # `as_batch()` matches real row names, once the data is read.
  if (is.null(row_names_of(x))) by_rows_of(batch, x, "batch") else batch
}

batch_in <- function(name, table, arg) {
  at <- which(colnames(table) == name)
  if (length(at) != 1) {
    abort_fermat("argument", c(
      "{.arg batch} must name columns of {.arg {arg}}, once each, but
       {describe(name)} names {length(at)}.",
      i = "Or give a value for each row."
    ))
  }
  is_frame <- is.list(table) || is_any_frame(table)
  check_batch(if (is_frame) table[[at]] else table[, at], "batch")
}

# One batch for each combination of a named list of variables, as "ann/york".
# They go in the order of their names, so that new rows get the same labels.
combined <- function(variables) {
  if (length(variables) == 1) {
    return(variables[[1]])
  }
  variables <- variables[order(names(variables), method = "radix")]
  parts <- lapply(unname(variables), function(values) {
    text <- as.character(batch_factor(values))
    # Without quotes, "a/b" with "c" would equal "a" with "b/c".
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

# A factor with the batch of each of `n` rows. Named `values` are matched to the
# rows' `labels`, and one value stands for all new rows.
as_batch <- function(values, n, labels, arg) {
  given <- if (!is.null(labels)) names(values)
  if (!is.null(given) && !identical(given, as.vector(labels))) {
    absent <- setdiff(labels, given)
    repeated <- intersect(labels, given[duplicated(given)])
    if (length(c(absent, repeated)) > 0) {
      abort_fermat("argument", c(
        "{.arg batch} is matched to the rows of {.arg {arg}} by name, but
         {if (length(absent) > 0) 'lacks' else 'repeats'}
         {list_values(if (length(absent) > 0) absent else repeated)}.",
        i = "To match by position, use {.fn unname}."
      ))
    }
    values <- values[match(labels, given)]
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

# New rows and their batches, in an environment where `read_like_sample()` keeps
# what it has read of them. `NULL` stays `NULL`.
with_batch <- function(newdata, batch = NULL) {
  if (!is.null(check_batch(batch, "batch"))) {
    if (!typeof(newdata) %in% c("list", "S4") && !rlang::is_atomic(newdata)) {
      abort_fermat("argument", "{.arg batch} needs rows in {.arg newdata}.")
    }
    if (!is_batch_label(batch, newdata)) {
      batch <- batch_values(batch, newdata, newdata, "newdata")
    }
  }
  if (is.null(newdata) || inherits(newdata, "fermat_newdata")) {
    return(newdata)
  }
  `class<-`(list2env(list(x = newdata, batch = batch)), "fermat_newdata")
}

# Whether `batch` is one label for all new rows. A string is meant as a column
# in a data frame, and in metadata that has it but for a slip of one letter.
is_batch_label <- function(batch, newdata) {
  check_readable(newdata, "newdata")
  if (is.data.frame(newdata) || !is_column_name(batch)) {
    return(FALSE)
  }
  if (!is_cells(newdata)) {
    return(!batch %in% colnames(newdata))
  }
  columns <- as.character(colnames(cell_access(newdata)$columns(newdata)))
  # A name and a number, as in "donor2", is a value of the column "donor".
  is_value <- grepl("[0-9]$", batch) & !grepl("[0-9]$", columns)
  all(c(utils::adist(batch, columns, ignore.case = TRUE)) > 1 | is_value)
}
