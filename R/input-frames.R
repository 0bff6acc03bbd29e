# A frame is a plain data frame whose columns are vectors that still have their
# classes. Its names may be absent, blank or repeated, as in a matrix.

# A data frame, vector or matrix as a frame. A column that is a matrix becomes
# several, named as `as.matrix()` would name them.
as_frame <- function(x) {
  if (!is.data.frame(x)) {
    columns <- stats::setNames(split_column(x), if (is.matrix(x)) colnames(x))
    labels <- if (is.matrix(x)) rownames(x) else names(x)
    return(new_frame(columns, labels %||% .set_row_names(NROW(x))))
  }
  columns <- as.list(x)
  if (any(vapply(columns, is.matrix, logical(1)))) {
    names <- Map(function(column, name) {
      parts <- colnames(column) %||% seq_len(NCOL(column))
      is_split <- is.matrix(column) && ncol(column) != 1
      if (is_split) sprintf("%s.%s", name, parts) else name
    }, columns, rlang::names2(columns))
    columns <- do.call(c, lapply(unname(columns), split_column))
    names(columns) <- if (!is.null(names(x))) unlist(names)
  }
  new_frame(columns, .row_names_info(x, 0L))
}

new_frame <- function(columns, row_names) {
  attributes(columns) <- list(
    names = names(columns), row.names = row_names, class = "data.frame"
  )
  columns
}

# A list of the columns of a matrix, or of one vector.
split_column <- function(x) {
  if (!is.matrix(x)) {
    return(list(x))
  }
  # These classes give the numbers their meaning, and may have no `[` loaded.
  class <- if (inherits(x, c("units", "integer64"))) class(x)
  lapply(seq_len(ncol(x)), function(j) {
    values <- unname(.subset(x, seq_len(nrow(x)), j))
    structure(values, class = class, units = attr(x, "units"))
  })
}

# `[` would rename the repeated columns of a data frame, and keep sticky ones.
select_columns <- function(x, at) {
  if (!is.data.frame(x)) {
    return(x[, at, drop = FALSE])
  }
  new_frame(as.list(x)[at], .row_names_info(x, 0L))
}

# A list of numeric `columns` as a matrix with the shape and names of `frame`.
columns_as_matrix <- function(columns, frame) {
  values <- as.double(unlist(columns, use.names = FALSE))
  labels <- if (.row_names_info(frame) > 0) row.names(frame)
  matrix(values, nrow(frame), length(frame), FALSE, list(labels, names(frame)))
}

# A list with each column's unit of the units package or `NULL`, if any has one.
column_units <- function(x) {
  units <- lapply(if (is.data.frame(x)) unname(as.list(x)), function(column) {
    if (inherits(column, "units")) attr(column, "units")
  })
  if (any(lengths(units) > 0)) units
}

format_unit <- function(unit) {
  above <- paste(unit$numerator, collapse = "*")
  paste(c(if (nzchar(above)) above else "1", unit$denominator), collapse = "/")
}

# New points in the sample's `units`. Where only one side has a unit, a message
# says what is assumed. A wrong number of columns is refused later.
in_units <- function(x, units, arg) {
  have <- column_units(x) %||% vector("list", length(units))
  units <- units %||% vector("list", length(have))
  if (length(have) != length(units) || NROW(x) == 0) {
    return(x)
  }
  for (j in utils::head(which(xor(lengths(have), lengths(units))), 1)) {
    inform_fermat("units", if (is.null(have[[j]])) {
      "In {.arg {arg}}, {position('column', j, colnames(x))} has no unit, and is
       taken to be in the fit's {format_unit(units[[j]])}."
    } else {
      "In {.arg {arg}}, {position('column', j, colnames(x))} is in
       {format_unit(have[[j]])}. The fit has no unit for it, so the numbers are
       taken as they are."
    })
  }
  for (j in which(lengths(have) > 0 & lengths(units) > 0)) {
    if (identical(have[[j]], units[[j]])) next
    rlang::check_installed("units", "to convert between units.")
    x[[j]] <- rlang::try_fetch(
      units::set_units(x[[j]], units[[j]], mode = "standard"),
      error = function(error) {
        abort_fermat("input", "In {.arg {arg}}, {position('column', j,
          names(x))} is in {format_unit(have[[j]])}, which cannot be converted
          to the fit's {format_unit(units[[j]])}.")
      }
    )
  }
  x
}
