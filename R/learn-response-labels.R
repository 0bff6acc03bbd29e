# Labels as they come from files and other tools: blank, misspelt, or marked as
# unknown.

# A factor of text labels, in which blanks are `NA`. Of labels that differ only
# in the spaces at their ends, the shortest stands for all.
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
    grepl("^(un(known|labell?ed|assigned)|missing|<na>)$", folded)
  numbers <- suppressWarnings(as.numeric(folded))
  if (has_marker(numbers)) is_marker[which.min(numbers)] <- TRUE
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

# Whether measurements have a marker: one that most of them are, or that lies
# further from the rest than any two of those do.
has_marked_values <- function(values) {
  grid <- sort(unique(values))
  gaps <- diff(grid)
  has_marker(grid) && (mean(values < 0) > 0.5 || gaps[1] > max(gaps[-1]))
}

note_markers <- function(markers) {
  inform_fermat("labels", c(
    "In {.arg y}, {list_values(markers)} {cli::qty(length(markers))}{?is/are}
     learned like any other label.",
    i = "Mark an unlabelled row with {.code NA}."
  ))
}
