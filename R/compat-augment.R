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
    abort_argument(data, "a data frame or a matrix", "data")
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

# What an opened result says of its rows, or of new points: a named list of
# vectors, which have the rows' names.
result_columns <- function(result, newdata) {
  kind <- learner_kind(result)
  if (kind == "classifier") {
    shares <- predict(result, newdata, type = "prob")
    class <- likeliest_class(shares, result$response)
    columns <- c(list(class = class), named_columns(shares))
    names(columns) <- make.unique(paste0("pred_", names(columns)))
    if (is.null(newdata)) columns$doubt <- result[["doubt"]]
    return(columns)
  }
  values <- predict(result, newdata)
  switch(kind,
    cluster = {
      columns <- result[c("strength", "novelty")]
      if (!is.null(newdata)) {
        shares <- quietly(predict(result, newdata, type = "prob"))
        columns$strength <- shares[cbind(seq_along(values), values)]
        columns$novelty <- predict(result, newdata, type = "novelty")
      }
      c(list(cluster = factor(values, seq_along(result$medoids))), columns)
    },
    trajectory = {
      values$branch <- factor(values$branch, result$branches$branch)
      named_columns(values)
    },
    density = list(density = values),
    regression = list(fitted = values),
    named_columns(values)
  )
}

# A matrix or data frame as a list of its columns, each named by any row names.
named_columns <- function(x) {
  labels <- if (is.matrix(x) || .row_names_info(x) > 0) rownames(x)
  columns <- lapply(as.data.frame(x), stats::setNames, labels)
  stats::setNames(columns, colnames(x))
}
