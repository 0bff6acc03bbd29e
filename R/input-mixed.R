# Reads a table whose columns are of any type, for input-gower.R to code.

# The user's table as a frame.
mixed_frame <- function(x, arg, settings) {
  is_plain <- is.data.frame(x) || !is.na(column_type(x)) && length(dim(x)) <= 2
  if (!is_plain) {
    x <- as_input(x, arg, settings = settings)
    check_size(
      8 * prod(dim(x)), "The table in full",
      "Use {.code metric = \"bray\"} or {.code \"jaccard\"} for sparse data."
    )
    x <- as.matrix(x)
  }
  frame <- as_frame(x)
  types <- vapply(frame, column_type, character(1))
  bad <- which(is.na(types) | lengths(lapply(frame, dim)) > 1)
  if (length(bad) > 0) {
    abort_fermat("input", "In {.arg {arg}}, {position('column', bad[1],
      names(frame))} must hold numbers, dates, times, logical values, strings or
      a factor.")
  }
  frame
}

# What a vector holds, as a message would say it, or `NA`.
column_type <- function(column) {
  is_type <- c(
    dates = inherits(column, "Date"), times = inherits(column, "POSIXt"),
    durations = inherits(column, "difftime"),
    levels = is.factor(column) || is.character(column),
    `logical values` = is.logical(column), numbers = is.numeric(column)
  )
  names(which(is_type))[1]
}

# A column's values as doubles, as logical values or as strings.
plain_values <- function(column, arg) {
  switch(column_type(column),
    levels = level_text(column),
    `logical values` = as.vector(column),
    durations = as.double(column, units = "secs"),
    as_doubles(column, arg)
  )
}

level_text <- function(column) {
  if (!is.factor(column)) {
    return(enc2utf8(as.vector(unclass(without_declared_missing(column)))))
  }
  level_names(column)[as.integer(column)]
}

# addNA() makes a level of NA, which is then not missing.
level_names <- function(factor) {
  enc2utf8(replace(levels(factor), is.na(levels(factor)), "<NA>"))
}

#' The plain values of a column, in the form that the sample's had
#'
#' @param values A column.
#' @param type String: the sample's.
#' @param column,arg Strings: where the values stand.
#' @noRd
comparable_values <- function(values, type, column, arg) {
  found <- column_type(values)
  values <- plain_values(values, arg)
  if (type == "nothing" || all(is.na(values))) {
    return(rep(NA, length(values)))
  }
  if (type == "levels" && found %in% c("numbers", "logical values")) {
    return(replace(as.character(values), is.na(values), NA))
  }
  is_binary <- all(c(type, found) %in% c("numbers", "logical values")) &&
    all(values %in% c(0, 1, NA))
  if (found != type && !is_binary) {
    abort_fermat("input", "In {.arg {arg}}, {column} has {found}, but the fit
      has {type} there.")
  }
  values
}

abort_infinite <- function(frame, arg) {
  numbers <- lapply(frame, function(column) {
    values <- plain_values(column, arg)
    if (is.double(values)) values else numeric(length(values))
  })
  abort_at_entry(
    columns_as_matrix(numbers, frame), is.infinite, "finite or missing", arg
  )
}
