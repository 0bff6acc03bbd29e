#' Put a result into a Seurat or SingleCellExperiment object
#'
#' Cells are matched by name, so the object may have been reordered or subset.
#'
#' | `result` | Stored as |
#' |---|---|
#' | [fermat_cluster()] | Column `fermat_cluster`, and Seurat's `Idents()` |
#' | [fermat_classifier()] | Columns `fermat_class`, `fermat_probability` |
#' | [fermat_regression()] | Column `fermat_fitted` |
#' | [fermat_density()] | Column `fermat_density` |
#' | [fermat_trajectory()] | Columns `fermat_pseudotime`, `fermat_branch` |
#' | [fermat_embed()], or a matrix | Reduction `fermat_map` |
#' | A fit, or a learner's `$fit` | Reduction `fermat_aligned` |
#' | [fermat_mds()] | Reduction `fermat_mds` |
#' | [fermat_knn()], in Seurat | `fermat.nn`, `fermat_nn`, `fermat_snn` |
#' | [fermat_knn()], otherwise | `colPair()` `fermat_nn` |
#' | A named vector | Column `fermat_prediction` |
#' | A data frame | Its columns, prefixed `fermat_` |
#'
#' Find neighbours with `root = TRUE`, for `RunUMAP(nn.name = "fermat.nn")` or
#' `FindClusters(graph.name = "fermat_snn")`; see [as_neighbors()].
#'
#' Cells that the result lacks get `NA` in a column, and the identities then
#' stay. A reduction needs every cell, except in Seurat 5, and neighbours need
#' the very same cells.
#'
#' @param object A Seurat or SingleCellExperiment object.
#' @param result One of those in the table.
#' @param name `NULL`, or a string to store it under, which replaces `fermat` if
#'   there are several items. What has the name is overwritten.
#' @return `object`, with the result.
#' @seealso [fermat_cells], `vignette("single-cell")`
#' @examplesIf nzchar(system.file(package = "SeuratObject"))
#' \donttest{
#' cells <- SeuratObject::pbmc_small
#' cells <- fermat_annotate(cells, fermat_cluster(cells, 3))
#' table(cells$fermat_cluster)
#' }
#' @export
fermat_annotate <- function(object, result, name = NULL) {
  check_supplied(object)
  check_supplied(result)
  if (!is_cells(object)) {
    abort_argument(object, "a Seurat or SingleCellExperiment object", "object")
  }
  if (!is.null(name)) check_string(name)
  if (inherits(result, "fermat_knn")) {
    return(put_cell_neighbors(object, result, name %||% "fermat"))
  }
  values <- cell_values(result)
  if (!is.matrix(values)) {
    are_groups <- inherits(result, "fermat_cluster")
    return(put_cell_columns(object, values, name, are_groups))
  }
  access <- cell_access(object)
  needs_all <- if (!access$allows_gaps()) "A reduction"
  at <- match_cells(object, rownames(values), nrow(values), needs_all)
  kind <- if (inherits(result, "fermat_mds")) "fermat_mds" else "fermat_map"
  if (inherits(result, "fermat")) kind <- "fermat_aligned"
  values <- values[at[!is.na(at)], , drop = FALSE]
  dimnames(values) <- list(colnames(object)[!is.na(at)], NULL)
  access$put_reduction(object, values, name %||% kind)
}

# What to store: a matrix, or a list of columns, with the cells' names.
cell_values <- function(result) {
  if (inherits(result, "fermat")) {
    fit <- open_fit(result)
    if (!has_coordinates(fit$space)) {
      abort_fermat("argument", "{.arg result} is a fit that has no
        coordinates.")
    }
    points <- rescale_points(fit$space, -fit$space$log2_scale)
    rows <- t(as.matrix(points_by_column(points)))
    return(label_rows(rows[fit$point_of_row, , drop = FALSE], fit$labels))
  }
  switch(learner_kind(result),
    cluster = list(cluster = as.factor(predict(result))),
    classifier = list(
      class = predict(result), probability = apply(result$probabilities, 1, max)
    ),
    regression = list(fitted = predict(result)),
    density = list(density = predict(result)),
    trajectory = list(
      pseudotime = open_result(result, "result")$pseudotime,
      branch = as.factor(result$branch)
    ),
    embed = ,
    mds = predict(result),
    plain_cell_values(result)
  )
}

plain_cell_values <- function(result) {
  is_column <- function(x) is.atomic(x) && length(x) > 0 && is.null(dim(x))
  if (is_column(result)) {
    list(prediction = result)
  } else if (all(is.matrix(result), is.numeric(result), length(result) > 0)) {
    result
  } else if (is.data.frame(result) && length(result) > 0 &&
               all(vapply(result, is_column, logical(1)))) {
    named_columns(result)
  } else {
    abort_fermat("argument", c(
      "{.arg result} must be a learner's result, neighbours or predictions, not
       {describe(result)}.",
      i = if (inherits(result, "hclust")) "Cut the tree with {.fn cutree}."
    ))
  }
}

# With `are_groups`, the first column also becomes the cells' identities.
put_cell_columns <- function(object, columns, name, are_groups) {
  at <- match_cells(object, names(columns[[1]]), length(columns[[1]]))
  if (anyNA(at)) {
    inform_fermat("unmatched", "{sum(is.na(at))} of the {length(at)} cells
      {cli::qty(sum(is.na(at)))}{?is/are} not in {.arg result}, and
      {?gets/get} {.code NA}.")
  }
  names <- paste0(name %||% "fermat", "_", names(columns))
  if (!is.null(name) && length(columns) == 1) names <- name
  access <- cell_access(object)
  for (j in seq_along(columns)) {
    object <- access$put_column(object, unname(columns[[j]][at]), names[j])
  }
  if (are_groups && !anyNA(at)) access$put_groups(object, names[1]) else object
}

put_cell_neighbors <- function(object, nn, name) {
  check_knn(nn, "result")
  check_within_sample(nn, "result")
  n <- nrow(nn$index)
  at <- match_cells(object, rownames(nn$index), n, "A neighbour graph")
  if (length(at) < n) {
    abort_fermat("argument", c(
      "{.arg result} has neighbours among cells that {.arg object} lacks.",
      i = "Call {.fn fermat_knn} on the cells that are left."
    ))
  }
  nn$index <- label_rows(renumber_lists(nn$index, at), rownames(nn$index)[at])
  nn$distance <- nn$distance[at, , drop = FALSE]
  cell_access(object)$put_neighbors(object, nn, name)
}

# Where each cell of `object` is among the `n` cells of a result, or `NA`.
# `needs_all` names what cannot have such gaps, and makes them an error.
match_cells <- function(object, labels, n, needs_all = NULL) {
  cells <- colnames(object)
  if (n == ncol(object) && identical(as.vector(labels), as.vector(cells))) {
    return(seq_len(n))
  }
  check_cell_names(labels, "result")
  check_cell_names(cells, "object")
  at <- match(cells, labels)
  if (all(is.na(at))) {
    abort_fermat("argument", "{.arg result} has none of the cells of
      {.arg object}: its names are {list_values(labels)}.")
  }
  if (anyNA(at) && !is.null(needs_all)) {
    abort_fermat("argument", c(
      "{needs_all} needs every cell, but {.arg result} lacks
       {list_values(cells[is.na(at)])}.",
      i = "Subset {.arg object}, or compute the result on all of it."
    ))
  }
  at
}

check_cell_names <- function(names, arg) {
  if (is.null(names)) {
    abort_fermat("argument", "Cells are matched by name, but {.arg {arg}} has no
      names.")
  }
  if (anyDuplicated(names)) {
    abort_fermat("argument", "Cells are matched by name, but {.arg {arg}} has
      several named {list_values(names[duplicated(names)])}.")
  }
}
