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
  modelenv::set_fit(model, mode, "fermat", engine_fit("fermat_cluster", "x"))
  modelenv::set_encoding(model, mode, "fermat", engine_encoding)
  modelenv::set_model_arg(
    model, "fermat", "num_clusters", "n_clusters",
    list(pkg = "dials", fun = "num_clusters"),
    has_submodel = FALSE
  )
  named <- engine_prediction(function(cluster, object) {
    named_clusters(cluster, object$fit)
  })
  modelenv::set_pred(model, mode, "fermat", "cluster", named)
}

#' Clusters as the factor that tidyclust's metrics read
#'
#' @param cluster Integer.
#' @param result The clustering that they are from.
#' @param prefix String.
#' @noRd
named_clusters <- function(cluster, result, prefix = "Cluster_") {
  all <- seq_along(result$medoids)
  factor(unname(cluster), all, paste0(check_string(prefix), all))
}

# nolint start: object_name_linter, object_length_linter. These generics are not
# imported.

#' @exportS3Method tidyclust::extract_cluster_assignment
extract_cluster_assignment.fermat_cluster <- function(object, ...,
                                                      prefix = "Cluster_") {
  check_dots(...)
  result <- open_clustering(object, "object")
  tidy_table(list(.cluster = named_clusters(result$cluster, result, prefix)))
}

#' @exportS3Method tidyclust::extract_fit_summary
extract_fit_summary.fermat_cluster <- function(object, ...,
                                               prefix = "Cluster_") {
  result <- open_clustering(object, "object")
  cluster <- unname(result$cluster)
  named <- named_clusters(cluster, result, prefix)
  x <- measured_columns(result)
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

#' A clustering's columns in their own units, and `NA` for those of levels
#' @noRd
measured_columns <- function(result) {
  fit <- result$fit
  if (is.null(result[["data"]])) {
    abort_fermat("argument", "{.arg object} has no {.field data} to take
      centroids from.")
  }
  columns <- lapply(seq_len(fit$schema$n_columns), function(at) {
    if (identical(column_coding(fit, at)$type, "levels")) {
      return(rep(NA_real_, fit$n))
    }
    user_column(fit, at, result$data)
  })
  do.call(cbind, stats::setNames(columns, user_names(fit$schema)))
}
