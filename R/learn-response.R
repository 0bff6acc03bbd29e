# A response is a checked `y`: the labelled `$rows`, a matrix of `$values` with
# a row for each of them, and the name of the `$loss` that judges predictions.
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
  if (has_marked_values(values[rows])) note_markers(min(values[rows]))
  list(rows = rows, values = matrix(as.double(values[rows])), loss = "RMSE")
}

class_response <- function(y, n) {
  plain <- plain_labels(y)
  rows <- labeled_rows(plain, n)
  classes <- if (inherits(y, "integer64")) {
    # As text, since doubles would merge neighbours above 2^53.
    factor(as.character(y[rows]), as.character(sort(unique(y[rows]))))
  } else {
    as_classes(plain[rows])
  }
  note_odd_classes(classes)
  values <- matrix(0, length(rows), nlevels(classes))
  values[cbind(seq_along(rows), as.integer(classes))] <- 1
  list(
    rows = rows, values = values, loss = "Brier score",
    levels = levels(classes), ordered = is.ordered(y)
  )
}

as_classes <- function(y) {
  if (!is.factor(y) && !is.character(y) && !is.logical(y) &&
        !rlang::is_integerish(y)) {
    abort_fermat("argument", c(
      "{.arg y} must be a factor, strings, logical values or whole numbers.",
      i = "For a continuous response, use {.fn fermat_regression}."
    ))
  }
  as.factor(y)
}

# The user's `y` as a vector that base R reads rightly, with `NA` for every
# missing value, whichever packages are loaded.
plain_labels <- function(y) {
  check_supplied(y, "y")
  if (!is.atomic(y) || NCOL(y) != 1) {
    abort_fermat(
      "argument", "{.arg y} must be a vector, not of class {.cls {class(y)}}."
    )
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
  if (is.character(y) || is.factor(y)) clean_labels(y) else y
}

check_label_count <- function(y, n) {
  if (length(y) != n) {
    abort_fermat(
      "argument",
      "{.arg y} has {length(y)} value{?s}, but {.arg x} has {n} rows."
    )
  }
}

labeled_rows <- function(y, n) {
  check_label_count(y, n)
  rows <- known_rows(y)
  if (length(rows) == 0) {
    abort_fermat("argument", "{.arg y} has no labels: every value is NA or
      blank.")
  }
  rows
}

known_rows <- function(y) {
  bad <- if (is.numeric(y)) which(is.nan(y) | is.infinite(y))
  if (length(bad) > 0) {
    abort_fermat("argument", c(
      "{.arg y} is {y[bad[1]]} in row {bad[1]}.",
      i = "Mark an unlabelled row with {.code NA}."
    ))
  }
  unname(which(!is.na(y)))
}

is_classes <- function(response) !is.null(response$levels)

# The number of each label's class.
label_classes <- function(response) max.col(response$values, "first")

is_intact_response <- function(response, n) {
  is.list(response) && are_indices(response$rows, n) &&
    is.matrix(response$values) &&
    has_finite_rows(response$values, length(response$rows))
}

# `predicted` has a row for each of the `labels`.
response_loss <- function(response, predicted, labels) {
  errors <- predicted - response$values[labels, , drop = FALSE]
  if (is_classes(response)) {
    return(sum(errors^2) / nrow(errors))
  }
  # LAPACK's norm does not overflow on the squares.
  norm(errors, "F") / sqrt(nrow(errors))
}

#' `y` in the order of the rows, and for the cells of a sketch alone if only
#' they are used. For an object, it may name a column of the metadata.
#'
#' @param settings The list that `with_settings()` makes.
#' @noRd
labels_of_rows <- function(y, x, settings) {
  if (is_cells(x) && is_column_name(y)) y <- cell_column(x, y, "y")
  y <- by_rows_of(y, data_of(x, settings), "y")
  cells <- sketched_cells(x, settings)
  if (!is.null(cells) && is.atomic(y) && length(y) == ncol(x)) y[cells] else y
}
