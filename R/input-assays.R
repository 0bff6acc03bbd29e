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

# The full name of `assay`, or of the default counts if it is `NULL`.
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

# A cli template that lists the assays, so braces in their names are doubled.
assay_advice <- function(x, arg) {
  have <- assay_label(cell_access(x)$assays(x))
  listed <- gsub("([{}])", "\\1\\1", list_values(have[order(grepl("/", have))]))
  choose <- if (arg == "x") " Choose with {.arg assay}."
  if (length(have) > 0) paste0("It has ", listed, ".", choose)
}

# The full name of the default counts. Seurat's workflows change the default
# assay without a word, so a message points out an unusual one.
default_counts <- function(x, arg) {
  name <- find_assay(x, NULL, arg)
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
  name
}

# The sample's assay, with a word on the reductions that a default passes over.
choose_assay <- function(x, settings) {
  if (!is.null(settings[["assay"]])) {
    return(find_assay(x, settings[["assay"]], "x"))
  }
  name <- default_counts(x, "x")
  access <- cell_access(x)
  is_wide <- function(reduction) ncol(access$coordinates(x, reduction)) > 3
  others <- setdiff(access$reductions(x), c("fermat_aligned", "fermat_mds"))
  others <- if (!isTRUE(asked_prep(settings)$counts)) Filter(is_wide, others)
  if (length(others) > 0) {
    inform_fermat("reduction", c(
      "Using the assay {describe(assay_label(name))}, as {.arg x} has no
       principal components, but it also has {list_values(others)}.",
      i = "Choose with {.arg reduction} or {.arg assay}."
    ))
  }
  name
}

# A fit's `assay` if the object has it, and otherwise the object's own counts.
assay_or_counts <- function(x, assay, arg) {
  is_there <- any(assay %in% cell_access(x)$assays(x))
  if (is_there) assay else default_counts(x, arg)
}

# The values of an assay, with a row for each cell.
read_assay <- function(x, assay, arg, ...) {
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

# The values that a summary describes: any data, or an assay of an object.
described_values <- function(x, assay, arg) {
  if (!is_cells(x)) {
    return(as_input(x, arg))
  }
  read_assay(x, assay_or_counts(x, assay, arg), arg)
}
