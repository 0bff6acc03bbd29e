# A fit whose graph is restricted to the user's own lists of neighbours.

#' A draft whose `candidates` restrict its graph
#'
#' @param parts A fit's parts, without the graph.
#' @param index A result of `read_neighbors()`.
#' @noRd
draft_with_neighbors <- function(parts, index) {
  # A row's equals, or an approximate search, can push it out of its own list.
  point <- parts$point_of_row
  n <- length(point)
  n_points <- parts$space$n_points
  has_self <- sum(index == seq_len(n), na.rm = TRUE) > n / 2 ||
    ncol(index) > 0 && isTRUE(all(point[index[, 1]] == point))
  width <- ncol(index) - has_self
  if (width < 1 && n > 1) {
    abort_fermat("argument", "{.arg neighbors} must list at least one other row
      for each row.")
  }
  parts$settings$k <- if (is.null(parts$settings$k) && anyNA(index)) {
    k_of_longest_list(index, n_points)
  } else {
    k_within_neighbors(parts$settings$k, width, n_points)
  }
  # A search skips the point itself, which so stands for "none".
  index <- ifelse(is.na(index), row(index), index)
  to <- point[t(index[order(point), , drop = FALSE])]
  # As as_arc_lists() in C++ reads them.
  candidates <- list(
    count = tabulate(point, n_points) * ncol(index),
    to = to, length = numeric(length(to))
  )
  c(new_draft(parts), list(candidates = candidates))
}

#' @param k A checked setting.
#' @param listed Integer: the number of other rows in each list.
#' @param n_points Integer.
#' @noRd
k_within_neighbors <- function(k, listed, n_points) {
  if (is.null(k)) {
    return(listed)
  }
  k <- resolve_k(k, n_points) %||% (n_points - 1)
  if (k > listed) {
    abort_fermat("argument", "{.arg k} is {k}, but {.arg neighbors} lists only
      {listed} other row{?s} for each row.")
  }
  k
}

#' The `k` that keeps all of some lists with gaps, and still restricts the graph
#'
#' @param index A result of `read_neighbors()`.
#' @param n_points Integer.
#' @noRd
k_of_longest_list <- function(index, n_points) {
  listed <- rowSums(index != row(index), na.rm = TRUE)
  # A `k` that reaches every other point would allow the steps in the gaps too.
  most <- if (min(listed) < n_points - 1) n_points - 2 else Inf
  max(1, min(max(listed), most))
}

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
      {describe_first_entry(index, bad)}.")
  }
  rows <- label_rows(seq_len(n), rownames(index))
  renumber_lists(index, by_row_name(rows, labels, "neighbors"))
}

# The index matrix within a search's result, or `NULL`.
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
