# Codes a table of mixed columns as the doubles that space/gower_space.h reads.
# A measured value is its place in the column's range. A value that is only
# compared for equality is a multiple of `gower_label`.

# A frame with the sample's columns as a finite matrix, by their `coding`.
code_frame <- function(frame, coding, arg) {
  columns_as_matrix(lapply(seq_along(coding), function(j) {
    column <- position("column", j, names(frame))
    values <- comparable_values(frame[[j]], coding[[j]]$type, column, arg)
    if (any(is.infinite(values))) {
      numbers <- lapply(frame, plain_values, arg)
      numbers[!vapply(numbers, is.double, NA)] <- list(numeric(nrow(frame)))
      numbers <- columns_as_matrix(numbers, frame)
      abort_at_entry(numbers, is.infinite, "finite or missing", arg)
    }
    codes <- code_column(values, coding[[j]], column, arg)
    replace(codes, is.na(values), gower_missing)
  }), frame)
}

# The codes of one column, whose missing values may get any.
code_column <- function(values, coding, column, arg) {
  if (coding$type == "logical values") {
    return(ifelse(values == isTRUE(coding$is_usual), gower_absent, gower_label))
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
    labels <- unseen_labels(sprintf("%.17g", values[is_new] + 0))
    return(replace(rep(gower_label, length(values)), is_new, labels))
  }
  codes <- (values - coding$low) / coding$range
  if (!is.finite(coding$range) || any(abs(codes) > 2^399, na.rm = TRUE)) {
    abort_fermat("range", "In {.arg {arg}}, {column} spans so much that its
      differences would overflow.")
  }
  codes
}

# Labels for values that the sample lacks, beyond those of any level. They come
# from the text alone, so they agree between calls and after `fermat_add()`.
unseen_labels <- function(text) {
  (2^52 + cpp_text_codes(as.character(text))) * gower_label
}

# Codes as numbers to draw: in the column's unit, or the number of a level.
decode_column <- function(codes, coding) {
  values <- if (isTRUE(coding$range > 0)) {
    codes * coding$range + coding$low
  } else {
    rep_len(coding$low %||% (codes / gower_label), length(codes))
  }
  values[codes >= 2^52 * gower_label] <- NA
  values[codes == gower_absent] <- 0
  if (isTRUE(coding$is_usual)) 1 - values else values
}
