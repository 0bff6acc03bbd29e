# The transform `pcs`. No centred copy is made, so sparse rows stay sparse.

# The scatter matrix of this many columns takes 200 MB.
most_scattered_columns <- 5000

pca_transform <- list(
  is_on = function(prep) !is.null(prep$pcs),
  gathers = TRUE,
  learn = function(data, prep, job) {
    width <- length(prep$learned$sd)
    if (prep$pcs > min(data$n, width)) {
      abort_fermat("argument", "{.arg prep} asks for {.code pcs = {prep$pcs}},
        but {.arg x} has only {data$n} row{?s} and {width} column{?s}.")
    }
    check_size(
      8 * width * (3 * prep$pcs + 30), "The principal axes",
      "Use fewer {.arg pcs}, or drop columns."
    )
    # 1. The scatter matrix, in a unit in which its squares stay in range.
    center <- prep$learned$center
    weights <- column_weights(prep) * (prep$learned$sd > 0)
    unit <- max(weights * prep$learned$sd, .Machine$double.xmin)
    if (is_lazy(data) && width <= most_scattered_columns) {
      job$run <- without_progress(job$run)
      multiply <- scatter_of_blocks(data, center, weights / unit, job$run)
      for_parts <- function(f) {
        map_blocks(data, function(x, ...) f(as_points(rows_by_column(x))))
      }
    } else {
      points <- as_points(rows_by_column(data$read()))
      multiply <- scatter_operator(points, center, weights / unit, job$run)
      for_parts <- function(f) list(f(points))
    }
    # 2. Its leading eigenvectors: `rotation` and `sdev` are as in `prcomp()`.
    found <- top_eigen(multiply, width, prep$pcs, 1e-11)
    rm(multiply)
    prep$learned$rotation <- fix_signs(found$vectors)
    # 3. The scores, and the residuals, for which novelty would need a new pass.
    parts <- for_parts(function(points) {
      scores <- project_points(points, prep, job)
      list(scores, log_residuals(points, prep, job$run))
    })
    list(
      rotation = prep$learned$rotation,
      sdev = sqrt(pmax(found$values, 0) / max(1, data$n - 1)) * unit,
      result = bind_blocks(lapply(parts, `[[`, 1)),
      log_residuals = unlist(lapply(parts, `[[`, 2))
    )
  },
  apply = function(data, prep, job) {
    if (is_lazy(data)) job$run <- without_progress(job$run)
    do.call(rbind, map_blocks(data, function(x, covariates) {
      project_points(as_points(rows_by_column(x)), prep, job)
    }))
  }
)

project_points <- function(points, prep, job) {
  axes <- t(prep$learned$rotation * column_weights(prep))
  scores <- call_core(cpp_project(points, prep$learned$center, axes, job$run))
  check_prepared(t(scores), job$arg)
}

# Smaller shares of a row's length are lost in the subtraction of squares.
least_residual <- 1e-4

# The root mean square length of the centred rows that the projection read.
total_deviation <- function(prep) {
  spread <- column_weights(prep) * prep$learned$sd
  max(norm(cbind(spread), "F"), .Machine$double.xmin)
}

# The log of each point's distance from the span of the components, as a share
# of `total_deviation()`.
log_residuals <- function(points, prep, run) {
  lengths <- call_core(cpp_residual_lengths(
    points, prep$learned$center, column_weights(prep) / total_deviation(prep),
    t(prep$learned$rotation), run
  ))
  log(pmax(lengths, least_residual))
}

# A function that applies the scatter matrix of the weighted, centred points.
# The eigenvectors take over a hundred products, and each reads all the data.
# Making the matrix once is faster for dense points, unless it is large.
scatter_operator <- function(points, center, weights, run) {
  is_small <- points$n_columns <= min(points$n_points, 2000)
  if (points$kind == "dense" && is_small) {
    scatter <- call_core(cpp_scatter_matrix(points, center, weights, run))
    return(function(v) drop(scatter %*% v))
  }
  function(v) {
    weights * call_core(cpp_scatter_product(points, center, weights * v, run))
  }
}

# The same for a reader, in one pass.
scatter_of_blocks <- function(data, center, weights, run) {
  scatter <- fold_blocks(data, function(x, covariates) {
    if (is_sparse(x)) {
      call_core(cpp_sparse_scatter(as_points(x), center, weights, run))
    } else {
      points <- as_points(rows_by_column(x))
      call_core(cpp_scatter_matrix(points, center, weights, run))
    }
  }, `+`)
  if (!is.matrix(scatter)) {
    # Sparse blocks give only the lower triangle.
    full <- matrix(0, length(center), length(center))
    is_lower <- lower.tri(full, diag = TRUE)
    full[is_lower] <- scatter
    scatter <- replace(t(full), is_lower, scatter)
    rm(full, is_lower)
  }
  function(v) drop(scatter %*% v)
}
