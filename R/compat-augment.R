#' @importFrom generics augment
#' @export
generics::augment

#' @rdname fermat_tidiers
#' @export
augment.fermat_cluster <- function(x, data = NULL, newdata = new_data, ...,
                                   new_data = NULL) {
  check_dots(...)
  result <- open_result(x)
  if (!is.null(data) && !is.null(newdata)) {
    abort_fermat("argument", "Give {.arg data} or {.arg newdata}, not both.")
  }
  if (!is.null(data)) check_learned_rows(data, result$fit)
  added <- result_columns(result, newdata)
  labels <- names(added[[1]])
  names(added) <- paste0(".", names(added))
  shown <- data %||% newdata
  kept <- if (is_plain_table(shown)) as.list(as.data.frame(shown))
  tidy_table(c(
    list(.rownames = if (!".rownames" %in% names(kept)) labels),
    kept[!names(kept) %in% names(added)], added
  ))
}

#' @export
augment.fermat_classifier <- augment.fermat_cluster

#' @export
augment.fermat_regression <- augment.fermat_cluster

#' @export
augment.fermat_density <- augment.fermat_cluster

#' @export
augment.fermat_mds <- augment.fermat_cluster

#' @export
augment.fermat_embed <- augment.fermat_cluster

#' @export
augment.fermat_trajectory <- augment.fermat_cluster

is_plain_table <- function(x) is.data.frame(x) || is.matrix(x)

# Refuse a table that cannot be the one a fit was made from.
check_learned_rows <- function(data, fit) {
  if (!is_plain_table(data)) {
    abort_argument(data, "a data frame or a matrix", "data", environment())
  }
  at <- label_rows(seq_len(nrow(data)), row_names_of(data))
  if (nrow(data) != fit$n ||
        is.unsorted(quietly(in_order_of_rows(at, fit, "data")))) {
    abort_fermat("argument", c(
      "{.arg data} must have the {fit$n} rows that {.arg x} learned from, in
       their order.",
      i = "Pass other rows as {.arg newdata}."
    ))
  }
}

#' What an opened result says of its rows, or of new points
#'
#' @return A named list of vectors, which have the rows' names.
#' @noRd
result_columns <- function(result, newdata) {
  if (inherits(result, "fermat_classifier")) {
    shares <- predict(result, newdata, type = "prob")
    columns <- c(
      list(class = likeliest_class(shares, result$response)),
      matrix_columns(shares)
    )
    names(columns) <- make.unique(paste0("pred_", names(columns)))
    if (is.null(newdata)) columns$doubt <- result[["doubt"]]
    return(columns)
  }
  values <- predict(result, newdata)
  if (inherits(result, "fermat_cluster")) {
    c(
      list(cluster = factor(values, seq_along(result$medoids))),
      fit_of_rows(result, values, newdata)
    )
  } else if (inherits(result, "fermat_trajectory")) {
    labels <- if (.row_names_info(values) > 0) rownames(values)
    values$branch <- factor(values$branch, result$branches$branch)
    lapply(values, stats::setNames, labels)
  } else if (is.matrix(values)) {
    matrix_columns(values)
  } else if (inherits(result, "fermat_density")) {
    list(density = values)
  } else {
    list(fitted = values)
  }
}

#' The `strength` and `novelty` of rows, if a clustering is new enough to know
#'
#' @param cluster Integer: what `predict()` gave, with any messages.
#' @noRd
fit_of_rows <- function(result, cluster, newdata) {
  if (is.null(newdata) || is.null(result[["strength"]])) {
    return(result[intersect(c("strength", "novelty"), names(result))])
  }
  shares <- quietly(predict(result, newdata, type = "prob"))
  list(
    strength = shares[cbind(seq_along(cluster), cluster)],
    novelty = predict(result, newdata, type = "novelty")
  )
}

# A matrix as a named list of its columns, each with its row names.
matrix_columns <- function(x) {
  columns <- lapply(seq_len(ncol(x)), function(j) {
    stats::setNames(x[, j], rownames(x))
  })
  stats::setNames(columns, colnames(x))
}
