# A fit whose graph is restricted to the user's own lists of neighbours.

# Another package's lists for `n` rows with the names `labels`, as a matrix of
# row numbers in which `NA` means none.
read_neighbors <- function(neighbors, n, labels) {
  index <- if (isS4(neighbors) && inherits(neighbors, "Neighbor")) {
    seurat_index(neighbors, labels)
  } else {
    neighbor_index(neighbors)
  }
  if (!is.numeric(index)) {
    abort_fermat("argument", "{.arg neighbors} must be a matrix of row numbers,
      or a list with one in `idx`, `nn.idx`, `id` or `index`, not
      {describe(neighbors)}.")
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
  at <- by_row_name(rows, labels, "neighbors")
  if (is.unsorted(at)) index <- renumber_lists(index, at)
  replace(index, index == 0, NA)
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

# A draft from a fit's `parts`, with the `candidates` for its steps that the
# lists in `index` give.
listed_draft <- function(parts, index) {
  point <- parts$point_of_row
  n <- length(point)
  n_points <- parts$space$n_points
  # A row's equals, or an approximate search, can push it out of its own list.
  has_self <- sum(index == seq_len(n), na.rm = TRUE) > n / 2 ||
    ncol(index) > 0 && isTRUE(all(point[index[, 1]] == point))
  width <- ncol(index) - has_self
  if (width < 1 && n > 1) {
    abort_fermat("argument", "{.arg neighbors} must list at least one other row
      for each row.")
  }
  parts$settings$k <- k_for_lists(parts$settings$k, index, width, n_points)
  # A search skips the point itself, which so stands for "none".
  index <- ifelse(is.na(index), row(index), index)
  to <- point[t(index[order(point), , drop = FALSE])]
  # As as_arc_lists() in C++ reads them.
  count <- tabulate(point, n_points) * ncol(index)
  candidates <- list(count = count, to = to, length = numeric(length(to)))
  c(new_draft(parts), list(candidates = candidates))
}

# The user's `k`, or one that keeps all of some lists of `width` other rows.
k_for_lists <- function(k, index, width, n_points) {
  if (!is.null(k)) {
    k <- resolve_k(k, n_points) %||% (n_points - 1)
    if (k > width) {
      abort_fermat("argument", "{.arg k} is {k}, but {.arg neighbors} lists only
        {width} other row{?s} for each row.")
    }
  } else if (anyNA(index)) {
    listed <- rowSums(index != row(index), na.rm = TRUE)
    # A `k` that reaches every other point would allow the steps in the gaps.
    most <- if (min(listed) < n_points - 1) n_points - 2 else Inf
    k <- max(1, min(max(listed), most))
  }
  k %||% width
}
