#' Read another package's neighbour lists
#'
#' @param neighbors The user's argument.
#' @param n Integer: the number of rows.
#' @param labels `NULL` or character: their names.
#' @return A matrix of row numbers, with `NA` for "none found", or `NULL` if
#'   there are no lists.
#' @noRd
read_neighbors <- function(neighbors, n, labels = NULL) {
  if (is.null(neighbors)) {
    return(NULL)
  }
  is_seurats <- isS4(neighbors) && inherits(neighbors, "Neighbor")
  index <- if (is_seurats) {
    seurat_index(neighbors, labels)
  } else {
    neighbor_index(neighbors)
  }
  if (!is.numeric(index)) {
    abort_argument(
      neighbors,
      paste(
        "a matrix of row numbers, or a list with one in",
        "`idx`, `nn.idx`, `id` or `index`"
      ),
      "neighbors", environment()
    )
  }
  if (nrow(index) != n) {
    abort_fermat("argument", "{.arg neighbors} has {nrow(index)} row{?s}, but
      {.arg x} has {n}.")
  }
  bad <- which(index < 0 | index > n | index %% 1 != 0)
  if (length(bad) > 0) {
    abort_fermat("argument", "{.arg neighbors} must hold row numbers from 1 to
      {format_count(n)}, or 0 or NA for none, but has
      {describe_first_cell(index, bad)}.")
  }
  rows <- label_rows(seq_len(n), rownames(index))
  renumber_lists(index, by_row_name(rows, labels, "neighbors"))
}

#' The lists of the rows `at`, in which those rows are numbered from 1
#' @noRd
renumber_lists <- function(index, at) {
  array(match(index[at, ], at), dim(index))
}

#' The index matrix within a search's result, or `NULL`
#' @noRd
neighbor_index <- function(x) {
  if (is.matrix(x) || !is.list(x)) {
    return(if (is.matrix(x)) x)
  }
  # uwot nests it in `nn` and the metric's name, and rnndescent in `graph`.
  known <- c("idx", "nn.idx", "id", "index", "nn.index", "nn", "graph")
  field <- intersect(known, names(x))
  if (length(field) > 0) {
    neighbor_index(x[[field[1]]])
  } else if (length(x) == 1) {
    neighbor_index(x[[1]])
  }
}
