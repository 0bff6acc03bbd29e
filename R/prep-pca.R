# The step `pcs`.

# The scatter matrix of this many columns takes 200 MB.
most_scattered_columns <- 5000

pca_step <- list(
  is_on = function(prep) !is.null(prep$pcs),
  gathers = TRUE,
  learn = function(data, prep, job) {
    shape <- c(data$n, length(prep$learned$sd))
    if (prep$pcs > min(shape)) {
      abort_fermat("argument", "{.arg prep} asks for {.code pcs = {prep$pcs}},
        but {.arg x} has only {shape[1]} row{?s} and {shape[2]} column{?s}.")
    }
    if (is_lazy(data) && shape[2] <= most_scattered_columns) {
      axes <- principal_axes(scatter_of_blocks, data, data$n, prep, job$run)
      job$run <- without_progress(job$run)
      for_parts <- function(f) {
        map_blocks(data, function(x, ...) f(as_points(rows_by_column(x))))
      }
    } else {
      points <- as_points(rows_by_column(data$read()))
      axes <- principal_axes(scatter_operator, points, data$n, prep, job$run)
      for_parts <- function(f) list(f(points))
    }
    prep$learned$rotation <- axes$rotation
    # Novelty needs the residuals, and would take another pass to find them.
    parts <- for_parts(function(points) {
      list(
        project_points(points, prep, job), log_residuals(points, prep, job$run)
      )
    })
    c(axes, list(
      result = bind_blocks(lapply(parts, `[[`, 1)),
      log_residuals = unlist(lapply(parts, `[[`, 2))
    ))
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

#' The leading principal axes
#'
#' No centred copy is made, so a sparse matrix stays sparse.
#'
#' @param scatter A function like `scatter_operator()`.
#' @param rows,n What it reads, and the number of rows in that.
#' @param prep A preparation that has learned the columns' moments.
#' @return A list: `rotation` and `sdev`, as in `prcomp()`.
#' @noRd
principal_axes <- function(scatter, rows, n, prep, run) {
  n_columns <- length(prep$learned$sd)
  check_size(
    8 * n_columns * (3 * prep$pcs + 30), "The principal axes",
    "Use fewer {.arg pcs}, or drop columns."
  )
  learned <- prep$learned
  weights <- column_weights(prep) * (learned$sd > 0)
  unit <- max(weights * learned$sd, .Machine$double.xmin)
  multiply <- scatter(rows, learned$center, weights / unit, run)
  found <- top_eigen(multiply, n_columns, prep$pcs, 1e-11)
  variances <- pmax(found$values, 0) / max(1, n - 1)
  list(rotation = fix_signs(found$vectors), sdev = sqrt(variances) * unit)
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
  run <- without_progress(run)
  scatter <- fold_blocks(data, function(x, covariates) {
    if (is_sparse(x)) {
      call_core(cpp_sparse_scatter(as_points(x), center, weights, run))
    } else {
      points <- as_points(rows_by_column(x))
      call_core(cpp_scatter_matrix(points, center, weights, run))
    }
  }, `+`)
  if (!is.matrix(scatter)) scatter <- from_lower(scatter, length(center))
  function(v) drop(scatter %*% v)
}

# The symmetric matrix with `side` rows whose lower triangle is `values`.
from_lower <- function(values, side) {
  lower <- matrix(0, side, side)
  lower[lower.tri(lower, diag = TRUE)] <- values
  replace(t(lower), lower.tri(lower, diag = TRUE), values)
}
