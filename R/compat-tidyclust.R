# The engine "fermat" of tidyclust::hier_clust(); see ?fermat_engines.

register_with_tidyclust <- function() {
  model <- "hier_clust"
  mode <- "partition"
  # If fermat is loaded again, modelenv would refuse what it has already.
  if ("fermat" %in% modelenv::get_from_env(model)$engine) {
    return(invisible())
  }
  modelenv::set_model_engine(model, mode, "fermat")
  modelenv::set_dependency(model, mode, "fermat", "fermat")
  modelenv::set_fit(model, mode, "fermat", list(
    interface = "data.frame", data = c(x = "data"), protect = "data",
    func = c(pkg = "fermat", fun = "fermat_cluster"),
    defaults = list(x = as.call(list(engine_formula, quote(x))))
  ))
  modelenv::set_encoding(model, mode, "fermat", engine_encoding)
  modelenv::set_model_arg(
    model, "fermat", "num_clusters", "n_clusters",
    list(pkg = "dials", fun = "num_clusters"),
    has_submodel = FALSE
  )
  # The wrapper's method takes the arguments that tidyclust passes on.
  named <- engine_prediction(NULL)
  named$args$object <- quote(structure(object["fit"], class = "fermat_engine"))
  modelenv::set_pred(model, mode, "fermat", "cluster", named)
}

# A formula for the columns of a data frame that are meant. tidyclust passes on
# a model frame, which also has those that the user's formula subtracts.
engine_formula <- function(frame) {
  uses <- attr(attr(frame, "terms"), "factors")
  unused <- if (is.matrix(uses)) names(frame)[rowSums(uses) == 0]
  side <- Reduce(\(side, name) call("-", side, as.name(name)), unused, quote(.))
  rlang::new_formula(NULL, side, baseenv())
}

# The opened clustering, cut again if `num_clusters` asks for that.
engine_clustering <- function(object, num_clusters) {
  result <- open_clustering(object, "object")
  if (is.null(num_clusters)) {
    return(result)
  }
  fermat_cluster(result, check_whole(num_clusters, max = result$fit$n_points))
}

# Numbers of the clusters of `result`, as the factor that tidyclust reads.
named_clusters <- function(cluster, result, prefix, labels) {
  all <- seq_along(result$medoids)
  labels <- labels %||% paste0(check_string(prefix), all)
  if (!rlang::is_character(labels, length(all)) || !are_keys(labels)) {
    expected <- paste(length(all), "different strings, one for each cluster")
    abort_argument(labels, expected, "labels")
  }
  factor(unname(cluster), all, labels)
}

#' @export
predict.fermat_engine <- function(object, newdata, ..., num_clusters = NULL,
                                  prefix = "Cluster_", labels = NULL) {
  result <- engine_clustering(object$fit, num_clusters)
  named_clusters(predict(result, newdata, ...), result, prefix, labels)
}

# nolint start: object_name_linter, object_length_linter. These generics are not
# imported.

#' @exportS3Method tidyclust::extract_cluster_assignment
extract_cluster_assignment.fermat_cluster <- function(
    object, ..., num_clusters = NULL, prefix = "Cluster_", labels = NULL,
    call = NULL) {
  check_dots(...)
  result <- engine_clustering(object, num_clusters)
  named <- named_clusters(result$cluster, result, prefix, labels)
  tidy_table(list(.cluster = named))
}

#' @exportS3Method tidyclust::extract_fit_summary
extract_fit_summary.fermat_cluster <- function(
    object, ..., num_clusters = NULL, prefix = "Cluster_", labels = NULL,
    call = NULL) {
  check_dots(...)
  result <- engine_clustering(object, num_clusters)
  cluster <- unname(result$cluster)
  named <- named_clusters(cluster, result, prefix, labels)
  if (is.null(result[["data"]])) {
    abort_fermat("argument", "{.arg object} has no {.field data} to take
      centroids from.")
  }
  # The columns in their own units. One of levels has no mean.
  fit <- result$fit
  x <- do.call(cbind, lapply(seq_len(fit$schema$n_columns), function(at) {
    has_levels <- identical(column_coding(fit, at)$type, "levels")
    if (has_levels) rep(NA_real_, fit$n) else user_column(fit, at, result$data)
  }))
  colnames(x) <- user_names(fit$schema)
  centroids <- rowsum(x, cluster, na.rm = TRUE) / rowsum(1 - is.na(x), cluster)
  squares <- function(gaps) rowSums(gaps^2, na.rm = TRUE)
  within <- squares(x - centroids[cluster, , drop = FALSE])
  list(
    cluster_names = sort(unique(named)),
    centroids = tidy_table(as.data.frame(centroids)),
    n_members = tabulate(cluster),
    sse_within_total_total = c(rowsum(within, cluster)),
    sse_total = sum(squares(sweep(x, 2, colMeans(x, na.rm = TRUE)))),
    orig_labels = cluster, cluster_assignments = named
  )
}

# nolint end
