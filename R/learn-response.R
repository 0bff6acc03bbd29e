# A response is a checked `y`: the labelled `rows`, a matrix of `values` with a
# row for each of them, and the name of the `loss` that judges predictions.
# Classes are coded as indicator columns, so averaging gives probabilities.

numeric_response <- function(y, n) {
  values <- plain_labels(y)
  rows <- labeled_rows(values, n)
  if (!is.numeric(values)) {
    abort_fermat("argument", c(
      "{.arg y} must be numeric, not of class {.cls {class(y)}}.",
      i = "For classes, use {.fn fermat_classifier}."
    ))
  }
  values <- values[rows]
  # A value such as -99 marks the unknown if most labels are that, or if it lies
  # further from the rest than any two of those do.
  grid <- sort(unique(values))
  gaps <- diff(grid)
  if (has_marker(grid) && (mean(values < 0) > 0.5 || gaps[1] > max(gaps[-1]))) {
    note_markers(min(values))
  }
  list(rows = rows, values = matrix(as.double(values)), loss = "RMSE")
}

class_response <- function(y, n) {
  plain <- plain_labels(y)
  rows <- labeled_rows(plain, n)
  known <- plain[rows]
  classes <- if (inherits(y, "integer64")) {
    # As text, since doubles would merge neighbours above 2^53.
    factor(as.character(y[rows]), as.character(sort(unique(y[rows]))))
  } else if (is.factor(known) || is.logical(known) ||
               rlang::is_integerish(known)) {
    as.factor(known)
  } else {
    abort_fermat("argument", c(
      "{.arg y} must be a factor, strings, logical values or whole numbers.",
      i = "For a continuous response, use {.fn fermat_regression}."
    ))
  }
  note_odd_classes(levels(droplevels(classes)))
  values <- matrix(0, length(rows), nlevels(classes))
  values[cbind(seq_along(rows), as.integer(classes))] <- 1
  list(
    rows = rows, values = values, loss = "Brier score",
    levels = levels(classes), ordered = is.ordered(y)
  )
}

is_classes <- function(response) !is.null(response$levels)

# The number of each label's class. The labels of a regression are all of one.
label_classes <- function(response) max.col(response$values, "first")

# `y` in the order of the rows, and for the cells of a sketch alone if only they
# are used. For a single-cell object, it may name a column of the metadata.
labels_of_rows <- function(y, x, settings) {
  if (is_cells(x) && is_column_name(y)) y <- cell_column(x, y, "y")
  y <- by_rows_of(y, data_of(x, settings), "y")
  cells <- sketched_cells(x, settings)
  if (!is.null(cells) && is.atomic(y) && length(y) == ncol(x)) y[cells] else y
}

# The user's `y` as a vector that base R reads rightly, with `NA` for every
# missing value, whichever packages are loaded.
plain_labels <- function(y) {
  check_supplied(y, "y")
  if (!is.atomic(y) || NCOL(y) != 1) {
    abort_fermat("argument", "{.arg y} must be a vector, not of class
      {.cls {class(y)}}.")
  }
  if (inherits(y, "integer64")) {
    if (!requireNamespace("bit64", quietly = TRUE)) {
      abort_fermat("argument", "{.arg y} has {.cls integer64} values, which
        only bit64 can read.")
    }
    return(suppressWarnings(as.double(y)))
  }
  if (inherits(y, "haven_labelled")) {
    y <- as.vector(unclass(without_declared_missing(y)))
  }
  if (!is.character(y) && !is.factor(y)) {
    return(y)
  }
  # Text becomes a factor in which blanks are `NA`. Of labels that differ only
  # in the spaces at their ends, the shortest stands for all.
  y <- as.factor(y)
  clean <- clean_text(level_names(y))
  by_length <- order(nchar(levels(y), "bytes"))
  spelling <- by_length[match(clean, clean[by_length], incomparables = NA)]
  kept <- unique(spelling[!is.na(spelling)])
  codes <- match(spelling, kept)[as.integer(y)]
  structure(codes, levels = levels(y)[kept], class = class(y))
}

check_label_count <- function(y, n) {
  if (length(y) != n) {
    abort_fermat("argument", "{.arg y} has {length(y)} value{?s}, but {.arg x}
      has {n} rows.")
  }
}

labeled_rows <- function(y, n) {
  check_label_count(y, n)
  bad <- if (is.numeric(y)) which(is.nan(y) | is.infinite(y))
  if (length(bad) > 0) {
    abort_fermat("argument", c(
      "{.arg y} is {y[bad[1]]} in row {bad[1]}.",
      i = "Mark an unlabelled row with {.code NA}."
    ))
  }
  if (all(is.na(y))) {
    abort_fermat("argument", "{.arg y} has no labels: every value is NA or
      blank.")
  }
  unname(which(!is.na(y)))
}

# Names the classes that are probably misspelt or stand for the unknown. They
# are kept, since "Aa" and "aa" may be genotypes, and -1 a class.
note_odd_classes <- function(used) {
  folded <- gsub("\\s+", " ", tolower(clean_text(used)))
  twins <- used[folded %in% folded[duplicated(folded)]]
  if (length(twins) > 0) {
    inform_fermat("labels", "{.arg y} has labels that differ only in case or
      spacing, which stay apart: {list_values(twins)}.")
  }
  is_marker <- is_placeholder(folded) |
    grepl("^(un(known|labell?ed|assigned)|missing|<na>)$", folded)
  numbers <- suppressWarnings(as.numeric(folded))
  if (has_marker(numbers)) is_marker[which.min(numbers)] <- TRUE
  if (any(is_marker) && !all(is_marker)) note_markers(used[is_marker])
}

# Whether the only negative one of three or more distinct values is -1, -9, -99
# or the like. `NA` stands for text.
has_marker <- function(values) {
  negative <- values[which(values < 0)]
  length(negative) == 1 && length(values) > 2 && grepl("^-(1|9+)$", negative)
}

note_markers <- function(markers) {
  inform_fermat("labels", c(
    "In {.arg y}, {list_values(markers)} {cli::qty(length(markers))}{?is/are}
     learned like any other label.",
    i = "Mark an unlabelled row with {.code NA}."
  ))
}
