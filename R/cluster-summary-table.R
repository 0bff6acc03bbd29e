# The columns by which a summary describes the clusters.

#' @param result An opened clustering.
#' @return A list: a matrix or `dgCMatrix` `x`; its columns `at` to describe,
#'   with their `names` and `coding`; and for counts each row's `depth`.
#' @noRd
described_table <- function(result, data) {
  fit <- result$fit
  held <- result[["data"]]
  if (!is.null(data)) {
    return(given_table(data, fit))
  }
  kept <- fit$prep$learned$kept %||% seq_len(fit$schema$n_columns)
  names <- user_names(fit$schema)[kept]
  coding <- lapply(kept, column_coding, fit = fit)
  if (!is.null(held) && is.null(fit$schema$coding)) {
    codes <- fit$prep$learned$na_codes
    if (!is.null(codes)) held <- without_codes(held, codes)
    return(new_table(held, kept, names, coding, isTRUE(fit$prep$counts)))
  }
  if (!is.null(fit$prep$pcs) || fit$space$kind == "sparse") {
    return(prepared_table(fit))
  }
  x <- vapply(kept, user_column, numeric(fit$n), fit = fit, data = NULL)
  new_table(x, seq_along(kept), names, coding)
}

new_table <- function(x, at, names, coding = vector("list", length(at)),
                      is_counts = FALSE) {
  depth <- if (is_counts) {
    totals <- Matrix::rowSums(x[, at, drop = FALSE], na.rm = TRUE)
    totals / stats::median(totals[totals > 0])
  }
  list(x = x, at = at, names = names, coding = coding, depth = depth)
}

# A fit's own points, where they cannot be turned back into columns.
prepared_table <- function(fit) {
  x <- Matrix::t(points_by_column(fit$space))[fit$point_of_row, , drop = FALSE]
  at <- seq_len(ncol(x))
  names <- prepared_columns(fit) %||%
    paste("Column", column_sources(fit$prep$learned, fit$schema))
  new_table(unscale(x, -fit$space$log2_scale), at, names)
}

# Any table of the same rows.
given_table <- function(data, fit) {
  if (inherits(data, "dist")) {
    abort_argument(data, "a table or a matrix", "data", environment())
  }
  coding <- NULL
  if (has_other_types(data)) {
    frame <- mixed_frame(data, "data", fit$settings)
    coding <- learn_coding(frame, "data")
    x <- code_table(frame, coding, "data")
  } else {
    x <- described_values(data, fit$schema$cells$assay, "data")
  }
  rows <- label_rows(seq_len(nrow(x)), rownames(x))
  rows <- in_order_of_rows(rows, fit, "data")
  if (is.unsorted(rows)) x <- x[rows, , drop = FALSE]
  columns <- survey_columns(x, run_options(progress = FALSE))
  is_counts <- is.null(coding) && are_counts(columns)
  coding <- coding %||% vector("list", ncol(x))
  names <- user_names(list(columns = colnames(x), n_columns = ncol(x)))
  new_table(x, columns$at, names, coding, is_counts)
}
