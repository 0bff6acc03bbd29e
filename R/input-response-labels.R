# Labels as they come from files and other tools: blank, misspelt, marked as
# unknown, or named by row.

#' `y` in the order of the rows of `x`, if both have names
#'
#' Rows that `y` does not name are unlabelled. Names that put no row in another
#' place say nothing, and `y` then goes by position.
#'
#' @param y,x The user's values.
#' @noRd
labels_by_name <- function(y, x) {
  given <- if (is.matrix(y)) rownames(y) else names(y)
  rows <- row_names_of(x)
  is_named <- all(is.atomic(y), NCOL(y) == 1, any(rows %in% given))
  if (!is_named || are_in_place(given, rows)) {
    return(y)
  }
  is_nested <- any(all(rows %in% given), all(given %in% rows))
  if (!is_nested || anyDuplicated(given) + anyDuplicated(rows) > 0) {
    abort_fermat("argument", c(
      "{.arg y} is named by rows of {.arg x} in another order, but some names
       are repeated or match no row.",
      i = "To match by position, use {.code unname(y)}."
    ))
  }
  y[match(rows, given)]
}

are_in_place <- function(given, rows) {
  length(given) == length(rows) &&
    all(rows == given | !rows %in% given, na.rm = TRUE)
}

#' The names of the rows of the user's data, without reading it
#' @noRd
row_names_of <- function(x) {
  if (inherits(x, "fermat")) {
    open_fit(x, "x")$labels
  } else if (is_cells(x)) {
    colnames(x)
  } else if (is.data.frame(x)) {
    if (.row_names_info(x) > 0) rownames(x)
  } else {
    attr(x, "Labels") %||% rownames(x) %||% names(x)
  }
}

#' A factor of text labels, in which blanks are `NA`. Of labels that differ only
#' in the spaces at their ends, the shortest stands for all.
#' @noRd
clean_labels <- function(y) {
  y <- as.factor(y)
  levels <- levels(y)
  clean <- clean_text(level_names(y))
  by_length <- order(nchar(levels, "bytes"))
  spelling <- by_length[match(clean, clean[by_length], incomparables = NA)]
  kept <- unique(spelling[!is.na(spelling)])
  structure(
    match(spelling, kept)[as.integer(y)],
    levels = levels[kept], class = class(y)
  )
}

#' Name the classes that are probably none. They are kept, since "Aa" and "aa"
#' may be genotypes, and -1 a class.
#'
#' @param classes A factor.
#' @noRd
note_odd_classes <- function(classes) {
  used <- levels(droplevels(classes))
  folded <- gsub("\\s+", " ", tolower(clean_text(used)))
  twins <- used[folded %in% folded[duplicated(folded)]]
  if (length(twins) > 0) {
    inform_fermat("labels", "{.arg y} has labels that differ only in case or
      spacing, which stay apart: {list_values(twins)}.")
  }
  is_marker <- is_placeholder(folded) |
    grepl("^un(known|labell?ed|assigned)$", folded)
  numbers <- suppressWarnings(as.numeric(folded))
  is_signed <- setequal(numbers, -1:1) &&
    !is_mostly_marker(numbers[match(classes, used)])
  if (has_marker(numbers) && !is_signed) is_marker[which.min(numbers)] <- TRUE
  if (any(is_marker) && !all(is_marker)) note_markers(used[is_marker])
}

#' Whether the only negative value is -1, -9, -99 or the like, beside two others
#'
#' @param values Distinct numbers. `NA` is text.
#' @noRd
has_marker <- function(values) {
  negative <- values[which(values < 0)]
  length(negative) == 1 && length(values) > 2 && grepl("^-(1|9+)$", negative)
}

is_mostly_marker <- function(values) {
  mean(values < 0) > 0.5 && has_marker(unique(values))
}

note_markers <- function(markers) {
  inform_fermat("labels", c(
    "In {.arg y}, {list_values(markers)} {cli::qty(length(markers))}{?is/are}
     learned like any other label.",
    i = "Mark an unlabelled row with {.code NA}."
  ))
}
