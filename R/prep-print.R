#' @export
format.fermat_prep <- function(x, ...) {
  transforms <- transform_names(x)
  columns <- function(title, values) {
    if (length(values) > 0 && !identical(values, "auto")) {
      if (is.numeric(values)) values <- paste("column", values)
      # As many as fill about a line.
      values <- encodeString(values)
      shown <- max(1, sum(cumsum(nchar(values) + 2) <= 52))
      hidden <- length(values) - shown
      more <- if (hidden > 0) paste(" and", format_count(hidden), "more")
      paste0(title, ": ", toString(values[seq_len(shown)]), more)
    }
  }
  weights <- if (is.numeric(x$weights)) {
    names <- names(x$weights) %||% paste("column", seq_along(x$weights))
    paste(names, "by", signif(x$weights, 2))[x$weights != 1]
  }
  batches <- x$learned$batches
  moves <- sprintf("%s by %.0f%%", levels(batches$of_row), 100 * batches$moved)
  c(
    if (length(transforms) == 0) "none" else toString(transforms),
    columns("left out", x$drop), columns("jittered", x$jitter),
    columns("logged", x$log), columns("tails shortened", x$learned$bent),
    columns("weighted", weights),
    columns("batches moved, relative to the data's spread", moves)
  )
}

#' @export
print.fermat_prep <- function(x, ...) {
  writeLines(prep_lines(x, "Fermat preparation: ", "  "))
  invisible(x)
}

# `title` starts the first line, and `indent` the others.
prep_lines <- function(prep, title, indent) {
  lines <- format(prep)
  paste0(c(title, rep(indent, length(lines) - 1)), lines)
}

# A few words for each transform that is on, in the order in which they run.
transform_names <- function(prep) {
  say <- function(value, name, words = name) {
    if (identical(value, "auto")) {
      paste0(name, "?")
    } else if (length(value) > 0 && !isFALSE(value)) {
      words
    }
  }
  n_variable <- length(prep$learned$variable)
  moved <- prep$learned$batches$moved
  c(
    sprintf("reduction \"%s\"", prep$learned$reduction),
    sprintf("assay \"%s\"", prep$learned$assay),
    say(prep$na_codes, "codes", paste(toString(prep$na_codes), "is missing")),
    say(prep$drop, "drop"), say(prep$impute, "impute"),
    say(prep$counts, "counts", paste0(
      "correct for depth, log",
      if (n_variable > 0) paste(",", count_of(n_variable, "variable column"))
    )),
    say(prep$jitter, "jitter"), say(prep$log, "log"),
    say(prep$learned$shares, "encode levels"),
    say(prep$scale, "scale", scale_words(prep$learned$shapes$evening)),
    say(prep$weights, "weight"),
    say(prep$pcs, "components", count_of(prep$pcs, "principal component")),
    if (length(moved) > 0) paste("align", length(moved), "batches"),
    if (prep$smooth > 0) paste("smooth over", prep$smooth, "points")
  )
}

scale_words <- function(evening) {
  if (is.null(evening) || evening > 0.995) {
    "scale"
  } else if (evening < 0.005) {
    "columns keep their own units"
  } else {
    sprintf("scale %.0f%% of the way to equal spreads", 100 * evening)
  }
}
