# A frame is a plain data frame whose columns are vectors that still have their
# classes. Its names may be absent, blank or repeated, as in a matrix.

#' @param x A data frame, or an atomic vector or matrix.
#' @noRd
as_frame <- function(x) {
  if (!is.data.frame(x)) {
    columns <- split_column(x)
    labels <- if (is.matrix(x)) rownames(x) else names(x)
    names(columns) <- if (is.matrix(x)) colnames(x)
    return(new_frame(columns, labels %||% .set_row_names(NROW(x))))
  }
  columns <- as.list(x)
  if (any(vapply(columns, is.matrix, logical(1)))) {
    pieces <- lapply(unname(columns), split_column)
    names <- unlist(Map(column_names, columns, rlang::names2(columns)))
    columns <- do.call(c, pieces)
    names(columns) <- if (!is.null(names(x))) names
  }
  new_frame(columns, .row_names_info(x, 0L))
}

#' @param columns A list of vectors.
#' @param row_names As the attribute of a data frame has them.
#' @noRd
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

#' The names that `as.matrix()` gives to a data frame's column
#'
#' @param column A vector or a matrix.
#' @param name String.
#' @noRd
column_names <- function(column, name) {
  if (!is.matrix(column) || ncol(column) == 1) {
    return(name)
  }
  sprintf("%s.%s", name, colnames(column) %||% seq_len(ncol(column)))
}

#' @param columns A list of doubles, one for each column of `frame`.
#' @param frame A frame, which gives the names.
#' @noRd
columns_as_matrix <- function(columns, frame) {
  matrix(
    as.double(unlist(columns, use.names = FALSE)), nrow(frame), length(frame),
    dimnames = list(
      if (.row_names_info(frame) > 0) row.names(frame), names(frame)
    )
  )
}
