# Which assay of an object holds its cells. In Seurat, an assay's full name has
# its layer too, as in "RNA/counts".

# Whether the settings take one of an object's assays, and not a reduction.
starts_from_assay <- function(x, settings) {
  has_reduction <- !is.null(settings$reduction) || !is.null(settings$dims)
  if (!is.null(settings[["assay"]])) {
    if (has_reduction) {
      abort_fermat("argument", "{.arg assay} cannot go with {.arg reduction} or
        {.arg dims}: the cells come from an assay or from a reduction.")
    }
    return(TRUE)
  }
  counts <- asked_prep(settings)$counts
  if (has_reduction || !identical(counts, "auto")) {
    return(!has_reduction && isTRUE(counts))
  }
  access <- cell_access(x)
  have <- access$reductions(x)
  length(have) == 0 || !any(is_pca_name(have)) &&
    access$default_assay(x) %in% access$assays(x)
}

is_named_counts <- function(assay) grepl("(^|/)counts$", assay)

# An assay's name as users write it.
assay_label <- function(assay) if (!is.null(assay)) sub("/counts$", "", assay)

#' The full name of an assay
#'
#' @param assay `NULL` for the counts, or a string.
#' @noRd
find_assay <- function(x, assay, arg) {
  access <- cell_access(x)
  have <- access$assays(x)
  default <- access$default_assay(x)
  found <- unname(have[match(assay %||% default, names(have))])
  if (is.na(found) && is.null(assay)) {
    abort_fermat("input", c(
      "{.arg {arg}} has no raw counts in the assay
       {describe(assay_label(default))}.",
      i = assay_advice(x, arg), i = access$advice
    ))
  }
  if (is.na(found)) {
    abort_fermat(if (arg == "x") "argument" else "input", c(
      "{.arg {arg}} has no {.arg assay} {describe(assay_label(assay))}.",
      i = assay_advice(x, arg)
    ))
  }
  found
}

assay_advice <- function(x, arg) {
  have <- assay_label(cell_access(x)$assays(x))
  have <- unique(have[order(grepl("/", have))])
  if (length(have) > 0) {
    paste0(
      "It has ", gsub("([{}])", "\\1\\1", list_values(have)), ".",
      if (arg == "x") " Choose with {.arg assay}."
    )
  }
}

# The schema's `cells`, and a word on what a default passes over.
describe_assay <- function(x, settings, arg) {
  name <- find_assay(x, settings[["assay"]], arg)
  if (is.null(settings[["assay"]]) && !isTRUE(asked_prep(settings)$counts)) {
    access <- cell_access(x)
    is_map <- function(name) ncol(access$coordinates(x, name)) <= 3
    others <- Filter(Negate(is_map), access$reductions(x))
    others <- setdiff(others, c("fermat_aligned", "fermat_mds"))
    if (length(others) > 0) {
      inform_fermat("reduction", c(
        "Using the assay {describe(assay_label(name))}, as {.arg x} has no
         principal components, but it also has {list_values(others)}.",
        i = "Choose with {.arg reduction} or {.arg assay}."
      ))
    }
  }
  if (is.null(settings[["assay"]])) note_default_assay(x, name, arg)
  list(assay = name)
}

# Seurat's workflows change the default assay without a word.
note_default_assay <- function(x, name, arg) {
  have <- cell_access(x)$assays(x)
  others <- assay_label(setdiff(have[is_named_counts(have)], name))
  if (name != "RNA/counts" && length(others) > 0) {
    inform_fermat("assay", c(
      "Using the counts of the default assay {describe(assay_label(name))} of
       {.arg {arg}}, which may be corrected. It also has
       {list_values(others)}.",
      i = if (arg == "x") "Choose with {.arg assay}."
    ))
  }
}

#' The assay of new cells that means what a fit's does
#'
#' @param assay `NULL`, or the schema's.
#' @param is_counts Flag: failing that, their own counts will do.
#' @noRd
matching_assay <- function(x, assay, is_counts, arg) {
  if (!is_counts || any(assay %in% cell_access(x)$assays(x))) {
    return(assay)
  }
  name <- find_assay(x, NULL, arg)
  note_default_assay(x, name, arg)
  name
}

# An object's counts, or another `assay`, with a row for each cell.
cell_counts <- function(x, arg, ..., assay = NULL) {
  assay <- find_assay(x, assay, arg)
  values <- while_reading(cell_access(x)$values(x, assay), arg)
  if (ncol(values) != ncol(x)) {
    abort_fermat("input", c(
      "The assay {describe(assay_label(assay))} of {.arg {arg}} has only
       {ncol(values)} of its {ncol(x)} cells.",
      i = assay_advice(x, arg)
    ))
  }
  if (is_on_disk(values)) {
    return(as_input(t(values), arg, ...))
  }
  values <- as_input(values, arg)
  Matrix::t(values)
}

# Any data, or the values of an object: in a fit's `assay`, or else its counts.
described_values <- function(x, assay, arg) {
  if (!is_cells(x)) {
    return(as_input(x, arg))
  }
  cell_counts(x, arg, assay = matching_assay(x, assay, TRUE, arg))
}
