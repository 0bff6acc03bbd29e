# Which reduction of an object holds its cells, and whether that of new cells
# means what the fit's does.

# The names in `x` that the setting `reduction` may mean, best first, after any
# of the `prefixes`. A sketch gives way to its projection on all the cells.
find_reductions <- function(x, reduction, arg, prefixes = "") {
  access <- cell_access(x)
  have <- access$reductions(x)
  wanted <- paste0(prefixes, reduction %||% "pca")
  plain <- paste0(prefixes, plain_name(reduction %||% "pca"))
  at <- c(match(wanted, have), match(tolower(wanted), tolower(have)))
  at <- setdiff(c(at, match(plain, plain_name(have))), NA)
  if (length(at) == 0) abort_no_reduction(x, reduction, arg)
  vapply(unique(have[at]), function(name) {
    full <- paste0(name, ".full")
    is_sketch <- full %in% have && nrow(access$coordinates(x, name)) < ncol(x)
    if (is_sketch) full else name
  }, character(1), USE.NAMES = FALSE)
}

abort_no_reduction <- function(x, reduction, arg) {
  access <- cell_access(x)
  have <- access$reductions(x)
  from_counts <- if (arg == "x" && is.null(reduction)) {
    "Or start from its counts, with {.code prep = \"auto\"} or {.arg assay}."
  }
  if (length(have) == 0) {
    abort_fermat("input", c(
      "{.arg {arg}} has no reduction to take the cells' coordinates from.",
      i = access$advice, i = from_counts
    ))
  }
  is_choice <- !is.null(reduction) && arg == "x"
  abort_fermat(if (is_choice) "argument" else "input", c(
    "{.arg {arg}} has no reduction {describe(reduction %||% 'pca')}, only
     {list_values(have)}.",
    i = if (arg == "x") "Choose one with {.arg reduction}.",
    i = if (is.null(reduction)) access$advice, i = from_counts
  ))
}

# A reduction's name without its case, or the prefix that anndata gives it.
plain_name <- function(reduction) sub("^x_", "", tolower(reduction))

is_pca_name <- function(reduction) plain_name(reduction) == "pca"

# The positions of the cells that a reduction has, or `NULL` if it has all.
covered_cells <- function(x, reduction) {
  covered <- rownames(cell_access(x)$coordinates(x, reduction))
  if (length(covered) %in% seq_len(ncol(x) - 1)) match(covered, colnames(x))
}

# The same for the reduction that a call will use, from its unchecked settings.
sketched_cells <- function(x, settings) {
  if (!is_cells(x)) {
    return(NULL)
  }
  deciding <- c("metric", "prep", "reduction", "assay", "dims")
  settings <- complete_settings(settings[intersect(deciding, names(settings))])
  if (!starts_from_assay(x, settings)) {
    covered_cells(x, find_reductions(x, settings$reduction, "x")[1])
  }
}

# Enough of a reduction's loadings to tell it from another, or `NULL`.
first_loadings <- function(x, reduction, size = 100) {
  loadings <- cell_access(x)$loadings(x, reduction)
  if (is.matrix(loadings) && length(loadings) > 0) {
    features <- rownames(loadings) %||% seq_len(nrow(loadings))
    # scanpy gives 0 to each gene that it left out.
    at <- utils::head(which(loadings[, 1] != 0), size)
    values <- utils::head(loadings[at, , drop = FALSE], c(NA, 2))
    if (length(at) > 0) list(features = features[at], values = unname(values))
  }
}

# Whether a reduction has the `loadings` of a fit, or `NA` if one lacks them.
has_loadings <- function(reduction, x, loadings) {
  own <- first_loadings(x, reduction, .Machine$integer.max)
  if (is.null(own) || is.null(loadings)) {
    return(NA)
  }
  shared <- intersect(loadings$features, own$features)
  values <- function(x) x$values[match(shared, x$features), ]
  length(shared) > 0 &&
    isTRUE(all.equal(values(loadings), values(own), tolerance = 1e-3))
}

# The logs of some cells, or `NULL`. They only serve a check, so an assay that
# cannot be read is no fault.
cell_logs <- function(x, cells) {
  tryCatch(cell_access(x)$logs(x, cells), error = function(error) NULL)
}

# The covariances of the leading components with the most variable genes, or
# `NULL`. Subsetting a SingleCellExperiment drops its loadings, and these are
# nearly proportional to them.
gene_profile <- function(x, reduction) {
  cells <- spread(seq_len(ncol(x)), 1000)
  logs <- if (is_pca_name(reduction)) cell_logs(x, cells)
  if (!are_keys(rownames(logs)) || length(cells) < 30) {
    return(NULL)
  }
  variance <- Matrix::rowMeans(logs^2) - Matrix::rowMeans(logs)^2
  logs <- logs[utils::head(order(-variance), 1000), , drop = FALSE]
  scores <- cell_access(x)$coordinates(x, reduction)[cells, , drop = FALSE]
  scores <- scale(utils::head(scores, c(NA, 10)), scale = FALSE)
  list(genes = rownames(logs), values = unname(as.matrix(logs %*% scores)))
}

# Whether the genes of new cells predict their components by the fit's
# `profile`, or `NA` if there is too little to tell. Components that were
# computed apart have signs at random, and past the first few are unrelated.
has_profile <- function(reduction, x, profile) {
  cells <- spread(seq_len(ncol(x)), 1000)
  logs <- if (!is.null(profile)) cell_logs(x, cells)
  at <- match(profile$genes, rownames(logs))
  if (length(cells) < 30 || !isTRUE(mean(!is.na(at)) > 0.5)) {
    return(NA)
  }
  predicted <- as.matrix(Matrix::crossprod(
    logs[at[!is.na(at)], , drop = FALSE],
    profile$values[!is.na(at), , drop = FALSE]
  ))
  scores <- cell_access(x)$coordinates(x, reduction)[cells, , drop = FALSE]
  fits <- diag(suppressWarnings(stats::cor(predicted, as.matrix(scores))))
  min(fits) > -0.5 && stats::median(fits) > 0.2
}

# The name of the reduction of new cells that lies in the space of a fit's.
# `cells` is the schema's, and `NULL` for a fit from other data.
matching_reduction <- function(x, cells, arg) {
  wanted <- cells$reduction %||% "pca"
  is_there <- wanted %in% cell_access(x)$reductions(x)
  if (!is_there) wanted <- sub("[.]full$", "", wanted)
  names <- find_reductions(x, if (!is.null(cells)) wanted, arg, c("ref.", ""))
  is_same <- vapply(names, has_loadings, logical(1), x, cells$loadings)
  name <- c(names[which(is_same)], names)[1]
  is_same <- is_same[[name]]
  if (is.na(is_same)) is_same <- has_profile(name, x, cells$profile)
  is_projected <- startsWith(name, "ref.") && !startsWith(wanted, "ref.")
  if (isFALSE(is_same) && !is_projected) {
    abort_fermat("input", c(
      "The reduction {describe(name)} of {.arg {arg}} was computed apart from
       the fit's: its loadings differ, so its coordinates mean something else.",
      i = "Reduce all the cells together, project the new ones as
           {.fn Seurat::MapQuery} does, or fit on the counts."
    ))
  }
  name
}
