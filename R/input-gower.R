# Codes a table of mixed columns as the doubles that space/gower_space.h reads.
# The coding of a column has its `type`; the `levels` that it knows; and `low`
# and `range`, if its values are measured and not just compared. In a logical
# column that has only `TRUE`, that `is_usual`, and says nothing as `FALSE` does
# elsewhere.

#' @param frame A result of `mixed_frame()`.
#' @return A list with the coding of each column.
#' @noRd
learn_coding <- function(frame, arg) {
  lapply(unname(as.list(frame)), function(column) {
    type <- column_type(column)
    values <- plain_values(column, arg)
    if (is.ordered(column)) {
      return(c(
        list(type = type, levels = level_names(column)),
        learn_range(as.double(as.integer(column)))
      ))
    }
    # Sorted, so that the order of the rows changes no code.
    c(list(type = if (all(is.na(values))) "nothing" else type), switch(type,
      levels = list(levels = if (is.factor(column)) {
        level_names(column)
      } else {
        sort(unique(values), method = "radix")
      }),
      `logical values` = if (all(values, na.rm = TRUE)) list(is_usual = TRUE),
      learn_range(values)
    ))
  })
}

learn_range <- function(values) {
  values <- values[is.finite(values)]
  if (length(values) > 0) {
    list(low = min(values), range = max(values) - min(values))
  }
}

#' @param frame A result of `mixed_frame()`, with the sample's columns.
#' @param coding A result of `learn_coding()`.
#' @return A finite matrix.
#' @noRd
code_frame <- function(frame, coding, arg) {
  coded <- lapply(seq_along(coding), function(j) {
    column <- position("column", j, names(frame))
    values <- comparable_values(frame[[j]], coding[[j]]$type, column, arg)
    if (any(is.infinite(values))) abort_infinite(frame, arg)
    codes <- code_column(values, coding[[j]], column, arg)
    replace(codes, is.na(values), gower_missing)
  })
  columns_as_matrix(coded, frame)
}

#' @param values A result of `comparable_values()`. What a missing one gives is
#'   not defined.
#' @param coding The column's.
#' @param column,arg Strings: where the values stand.
#' @noRd
code_column <- function(values, coding, column, arg) {
  if (coding$type == "logical values") {
    is_absent <- values == isTRUE(coding$is_usual)
    return(ifelse(is_absent, gower_absent, gower_label))
  }
  is_measured <- isTRUE(coding$range > 0)
  if (coding$type == "levels") {
    rank <- match(values, coding$levels)
    codes <- rank * gower_label
    if (is_measured) codes <- (rank - coding$low) / coding$range
    return(replace(codes, is.na(rank), unseen_labels(values[is.na(rank)])))
  }
  if (!is_measured) {
    is_new <- which(values != coding$low)
    text <- sprintf("%.17g", values[is_new] + 0)
    codes <- rep(gower_label, length(values))
    return(replace(codes, is_new, unseen_labels(text)))
  }
  codes <- (values - coding$low) / coding$range
  if (!is.finite(coding$range) || any(abs(codes) > 2^399, na.rm = TRUE)) {
    abort_fermat("range", "In {.arg {arg}}, {column} spans so much that its
      differences would overflow.")
  }
  codes
}

# Labels for values that the sample lacks.
# They come from the text alone, so a value has the same label in every batch
# and after `fermat_add()`, beyond those of any factor's levels.
unseen_labels <- function(text) {
  (2^52 + cpp_text_codes(as.character(text))) * gower_label
}

# Codes as numbers to draw: in the column's unit, or the number of a level.
decode_column <- function(codes, coding) {
  values <- if (isTRUE(coding$range > 0)) {
    codes * coding$range + coding$low
  } else if (!is.null(coding$low)) {
    rep(coding$low, length(codes))
  } else {
    codes / gower_label
  }
  values[codes >= 2^52 * gower_label] <- NA
  values[codes == gower_absent] <- 0
  if (isTRUE(coding$is_usual)) 1 - values else values
}
