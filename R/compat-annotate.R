#' Put a result into a Seurat or SingleCellExperiment object
#'
#' Stores a result where the object's own functions look for it. Cells are
#' matched by name, so the object may have been reordered or subset since.
#'
#' | `result` | Stored as |
#' |---|---|
#' | [fermat_cluster()] | Column `fermat_cluster`, and Seurat's `Idents()` |
#' | [fermat_classifier()] | Columns `fermat_class` and `fermat_probability` |
#' | [fermat_regression()] | Column `fermat_fitted` |
#' | [fermat_density()] | Column `fermat_density` |
#' | [fermat_trajectory()] | Columns `fermat_pseudotime` and `fermat_branch` |
#' | [fermat_embed()], or a matrix | Reduction `fermat_map` |
#' | A fit, such as a learner's `$fit` | Reduction `fermat_aligned` |
#' | [fermat_mds()] | Reduction `fermat_mds` |
#' | [fermat_knn()], in Seurat | `fermat.nn`, `fermat_nn` and `fermat_snn` |
#' | [fermat_knn()], otherwise | `colPair()` `fermat_nn`, with a `distance` |
#' | A named vector, as from `predict()` | Column `fermat_prediction` |
#' | A data frame | Its columns, each after `fermat_` |
#'
#' Columns go into the cells' metadata. After a result of `fermat_knn()`, which
#' should have `root = TRUE`, call `FindClusters(graph.name = "fermat_snn")` or
#' `RunUMAP(nn.name = "fermat.nn")`; [as_neighbors()] describes these objects.
#'
#' Cells that the result lacks get `NA` in a column, with a message, and the
#' identities then stay as they are. A reduction needs every cell of the object,
#' except in Seurat 5, and neighbours need the very same cells.
#'
#' @param object A Seurat or SingleCellExperiment object.
#' @param result One of the results in the table, with the cells' names.
#' @param name `NULL`, or a string to store it under. Where there are several
#'   items, the string replaces `fermat` in their names. What already has the
#'   name is replaced.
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
    abort_argument(
      object, "a Seurat or SingleCellExperiment object", "object", environment()
    )
  }
  if (!is.null(name)) check_string(name)
  access <- cell_access(object)
  if (inherits(result, "fermat_knn")) {
    nn <- neighbors_of_cells(result, object)
    return(access$put_neighbors(object, nn, name %||% "fermat"))
  }
  values <- cell_values(result)
  if (is.matrix(values)) {
    needs_all <- if (!access$allows_gaps()) "A reduction"
    at <- match_cells(object, rownames(values), nrow(values), needs_all)
    kind <- if (inherits(result, "fermat_mds")) "fermat_mds" else "fermat_map"
    if (inherits(result, "fermat")) kind <- "fermat_aligned"
    values <- values[at[!is.na(at)], , drop = FALSE]
    dimnames(values) <- list(colnames(object)[!is.na(at)], NULL)
    return(access$put_reduction(object, values, name %||% kind))
  }
  put_cell_columns(object, values, name, inherits(result, "fermat_cluster"))
}

#' A result's value for each cell
#'
#' @return A matrix, or a list of vectors, with the cells' names.
#' @noRd
cell_values <- function(result) {
  learners <- paste0("fermat_", c(
    "cluster", "classifier", "regression", "density", "trajectory", "embed",
    "mds"
  ))
  if (inherits(result, "fermat")) {
    return(prepared_rows(open_fit(result)))
  }
  if (!inherits(result, learners)) {
    return(plain_cell_values(result))
  }
  values <- stats::predict(result)
  switch(intersect(class(result), learners)[1],
    fermat_cluster = list(cluster = as.factor(values)),
    fermat_classifier = list(
      class = values, probability = apply(result$probabilities, 1, max)
    ),
    fermat_regression = list(fitted = values),
    fermat_density = list(density = values),
    fermat_trajectory = list(
      pseudotime = result$pseudotime, branch = as.factor(result$branch)
    ),
    values
  )
}

prepared_rows <- function(fit) {
  if (!has_coordinates(fit$space)) {
    abort_fermat("argument", "{.arg result} is a fit that has no coordinates.")
  }
  points <- rescale_points(fit$space, -fit$space$log2_scale)
  rows <- t(as.matrix(points_by_column(points)))
  label_rows(rows[fit$point_of_row, , drop = FALSE], fit$labels)
}

is_cell_column <- function(x) is.atomic(x) && length(x) > 0 && is.null(dim(x))

plain_cell_values <- function(result) {
  if (is_cell_column(result)) {
    return(list(prediction = result))
  }
  if (all(is.matrix(result), is.numeric(result), length(result) > 0)) {
    return(result)
  }
  is_table <- is.data.frame(result) && length(result) > 0 &&
    all(vapply(result, is_cell_column, logical(1)))
  if (!is_table) {
    abort_fermat("argument", c(
      "{.arg result} must be a learner's result, neighbours or predictions, not
       {describe(result)}.",
      i = if (inherits(result, "hclust")) "Cut the tree with {.fn cutree}."
    ))
  }
  cells <- if (.row_names_info(result) > 0) row.names(result)
  lapply(result, stats::setNames, cells)
}

#' @param columns A list of vectors, named by cell.
#' @param name `NULL` or a string.
#' @param are_groups Flag: the first column is to be the cells' identities.
#' @noRd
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
  if (are_groups && !anyNA(at)) object <- access$put_groups(object, names[1])
  object
}

#' The position in a result of each cell of an object
#'
#' @param object A Seurat or SingleCellExperiment object.
#' @param labels `NULL` or character: the result's cells.
#' @param n Integer: how many it has.
#' @param needs_all `NULL` to allow `NA`, or a string: what cannot have gaps.
#' @noRd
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

# A result of `fermat_knn()`, renumbered for the order of an object's cells.
neighbors_of_cells <- function(nn, object) {
  check_knn(nn, "result")
  check_within_sample(nn, "result")
  at <- match_cells(object, rownames(nn$index), nrow(nn$index), "A graph")
  if (length(at) < nrow(nn$index)) {
    abort_fermat("argument", c(
      "{.arg result} has neighbours among cells that {.arg object} lacks.",
      i = "Call {.fn fermat_knn} on the cells that are left."
    ))
  }
  nn$index <- nn$index[at, , drop = FALSE]
  nn$index[] <- order(at)[nn$index]
  nn$distance <- nn$distance[at, , drop = FALSE]
  nn
}
