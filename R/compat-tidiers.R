#' Tidy a learner's result
#'
#' `tidy()` gives a row for each part, `glance()` one row, and `augment()` the
#' data with more columns. Scores are those of held-out predictions.
#'
#' | Result | A row of `tidy()` is | `augment()` adds |
#' |---|---|---|
#' | [fermat_cluster()] | a cluster | `.cluster`, `.strength`, `.novelty` |
#' | [fermat_classifier()] | a class | `.pred_class`, `.pred_*`, `.doubt` |
#' | [fermat_regression()] | a labelled row | `.fitted` |
#' | [fermat_density()] | a row | `.density` |
#' | [fermat_mds()] | an axis | `.MDS1` and so on |
#' | [fermat_embed()] | a row | `.UMAP1` or `.tSNE1`, and so on |
#' | [fermat_trajectory()] | a branch | `.pseudotime`, `.branch` |
#'
#' @param x The result of a learner.
#' @param data `NULL`, or the data frame or matrix that `x` learned from.
#' @param newdata,new_data `NULL`, or new points, under either name.
#' @param ... Must be empty.
#' @return A tibble. Row names become the column `.rownames`.
#' @seealso [summary.fermat_cluster()], [fermat_autoplot], [step_fermat()]
#' @examples
#' groups <- fermat_cluster(iris[1:4], 3)
#' tidy(groups)
#' glance(groups)
#' head(augment(groups, iris))
#' @name fermat_tidiers
NULL

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

# A tibble of the `columns` that are not `NULL`, without needing that package.
tidy_table <- function(columns) {
  columns <- lapply(Filter(Negate(is.null), columns), function(column) {
    if (is.null(dim(column))) unname(column) else column
  })
  structure(
    columns,
    class = c("tbl_df", "tbl", "data.frame"),
    row.names = .set_row_names(NROW(columns[[1]]))
  )
}

# Which learner made `x`, such as "cluster", or `NA` if none did.
learner_kind <- function(x) {
  kinds <- c(
    "cluster", "classifier", "regression", "density", "mds", "embed",
    "trajectory"
  )
  kinds[paste0("fermat_", kinds) %in% class(x)][1]
}

# The result of any learner, opened as its own methods open it.
open_result <- function(x, arg = "x") {
  switch(learner_kind(x),
    cluster = open_clustering(x, arg),
    density = open_density(x, arg),
    mds = open_learner(x, is_intact_mds, arg = arg),
    embed = open_learner(x, is_intact_embedding, arg = arg),
    trajectory = open_learner(x, is_intact_trajectory, arg = arg),
    open_labeling(x, arg)
  )
}

# An S3 method that opens a result and makes a table of `columns(result)`.
tidier <- function(columns) {
  function(x, ...) {
    check_dots(...)
    tidy_table(columns(open_result(x)))
  }
}

# The same for one row, which starts with what every learner has.
glancer <- function(columns) {
  tidier(function(x) {
    c(nobs = x$fit$n, x[c("alpha", "approximate")], columns(x))
  })
}

#' @rdname fermat_tidiers
#' @export
tidy.fermat_cluster <- tidier(function(x) {
  each <- seq_along(x$medoids)
  list(
    cluster = factor(each), size = tabulate(x$cluster, length(each)),
    medoid = x$medoids, stability = x$stability,
    strength = c(tapply(x$strength, x$cluster, mean))
  )
})

#' @export
tidy.fermat_classifier <- tidier(function(x) {
  levels <- levels(x$class)
  labels <- likeliest_class(x$response$values, x$response)
  is_right <- x$held_out == labels
  judged <- !is.na(is_right)
  list(
    class = factor(levels, levels), size = tabulate(x$class, length(levels)),
    n_labels = tabulate(labels, length(levels)),
    accuracy = as.numeric(tapply(is_right[judged], labels[judged], mean))
  )
})

#' @export
tidy.fermat_regression <- tidier(function(x) {
  rows <- x$response$rows
  list(
    row = rows, observed = c(x$response$values), fitted = x$fitted[rows],
    held_out = x$held_out
  )
})

#' @export
tidy.fermat_density <- tidier(function(x) {
  list(row = seq_len(x$fit$n), density = x$density)
})

#' @export
tidy.fermat_mds <- tidier(function(x) {
  list(axis = seq_along(x$eig), eigenvalue = x$eig, explained = x$explained)
})

#' @export
tidy.fermat_embed <- tidier(function(x) {
  c(list(row = seq_len(x$fit$n)), named_columns(x$points))
})

#' @export
tidy.fermat_trajectory <- tidier(function(x) as.list(x$branches))

#' @rdname fermat_tidiers
#' @export
glance.fermat_cluster <- glancer(function(x) {
  list(
    method = x$method, n_clusters = x$n_clusters, n_levels = ncol(x$levels),
    stability = mean(x$stability)
  )
})

#' @export
glance.fermat_classifier <- glancer(function(x) label_summary(x, "accuracy"))

#' @export
glance.fermat_regression <- glancer(function(x) label_summary(x, "rmse"))

label_summary <- function(x, score_name) {
  held_out <- held_out_score(x)
  c(list(
    method = x$method, n_neighbors = x$n_neighbors,
    n_labels = length(x$response$rows), n_held_out = held_out$n
  ), stats::setNames(held_out["score"], score_name))
}

#' @export
glance.fermat_density <- glancer(function(x) {
  x[c("n_neighbors", "shape", "intrinsic_dim")]
})

#' @export
glance.fermat_mds <- glancer(function(x) {
  explained <- if (!is.null(x$explained)) sum(x$explained)
  list(n_dims = ncol(x$points), explained = explained, negative = x$negative)
})

#' @export
glance.fermat_embed <- glancer(function(x) {
  list(method = x$method, n_dims = ncol(x$points), n_neighbors = x$n_neighbors)
})

#' @export
glance.fermat_trajectory <- glancer(function(x) {
  list(
    n_tips = length(x$tips), n_branches = nrow(x$branches),
    has_cycle = x$has_cycle, n_groups = x$n_groups
  )
})
