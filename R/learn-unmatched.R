# The evidence of novelty in a new batch: rows that find few mutual neighbours
# in the sample.

# The excess of each new row, or `NULL` if they came without `batch`. Novelty is
# one half where pairs are a fifth as dense as in the whole batch.
unmatched_of_new <- function(fit, newdata, run) {
  if (!inherits(newdata, "fermat_newdata") || is.null(newdata$batch)) {
    return(NULL)
  }
  new <- as_new_points(fit, newdata, run)$points
  data <- read_like_sample(newdata, fit, "newdata", run)
  batches <- split(seq_len(data$n), data$covariates$batch)
  anchors <- lapply(batches, function(rows) {
    distinct <- call_core(cpp_distinct(select_points(new, rows), run))
    rows[spread(distinct$first_row, most_anchors)]
  })
  unseen <- unseen_scores(fit, data, anchors, run)
  values <- function(points) as.matrix(points_by_column(points))
  sample <- values(some_points(fit$space, 2 * most_anchors))
  density <- rep(Inf, data$n)
  for (b in which(lengths(anchors) >= n_averaged)) {
    extended <- function(rows) {
      rbind(values(select_points(new, rows)), unseen[, rows, drop = FALSE])
    }
    own <- extended(anchors[[b]])
    nearest <- nearest_columns(own, extended(batches[[b]]), n_averaged, run)
    around <- pair_density(own, sample, run)
    density[batches[[b]]] <- column_means(around, nearest, run)
  }
  4 - log(pmax(5 * density, 1e-6))
}

# The number of pairs around each column of `x`, over their mean number. `x` has
# the coordinates of `sample`, and then unseen ones, in which the sample is
# taken to lie where the paired points do.
pair_density <- function(x, sample, run) {
  nearest <- nearest_columns(x, x, n_averaged, run)
  unseen <- seq_len(nrow(x))[-seq_len(nrow(sample))]
  # The sample's noise in them is unknown, so that of the batch is taken out.
  x[unseen, ] <- column_means(x, nearest, run)[unseen, ]
  paired <- seq_len(ncol(x))
  for (round in 1:2) {
    center <- rowMeans(x[unseen, paired, drop = FALSE])
    reference <- rbind(sample, matrix(center, length(unseen), ncol(sample)))
    paired <- mutual_pairs(x, reference, run)$from
  }
  count <- tabulate(paired, ncol(x))
  # Two kinds that each side has alone pair up too, but across a longer gap.
  facing <- nearest_columns(reference, x, n_averaged, run)
  gaps <- x - column_means(reference, facing, run)
  gaps <- sqrt(colSums(column_means(gaps, nearest, run)^2))
  trust <- pmin(stats::median(gaps[paired]) / gaps, 1, na.rm = TRUE)^2
  column_means(rbind(trust * count / mean(count)), nearest, run)
}

# A column for each row of the reader `data`, in the scale of the fit's space:
# its scores on the ten leading axes of its batch's `anchors`, among those that
# the fit's components leave out. A new kind may differ there and nowhere else.
unseen_scores <- function(fit, data, anchors, run) {
  prep <- fit$prep
  seen <- prep$learned$rotation
  count <- min(10, NROW(seen) - NCOL(seen))
  if (count < 1 || data$n == 0 || is_angular(fit$settings)) {
    return(matrix(0, 0, data$n))
  }
  data <- before_scaling(fit, data, run)
  weights <- column_weights(prep) / total_deviation(prep)
  outside <- function(v) v - seen %*% crossprod(seen, v)
  axes <- lapply(anchors, function(rows) {
    x <- some_rows(data, sort(rows))
    points <- as_points(rows_by_column(x))
    multiply <- scatter_operator(points, Matrix::colMeans(x), weights, run)
    found <- top_eigen(function(v) {
      drop(outside(multiply(drop(outside(v)))))
    }, nrow(seen), count, 1e-9)
    t(outside(found$vectors) * column_weights(prep))
  })
  scores <- map_blocks(data, function(x, covariates) {
    points <- as_points(rows_by_column(x))
    scores <- matrix(0, count, nrow(x))
    for (b in unique(as.integer(covariates$batch))) {
      at <- which(as.integer(covariates$batch) == b)
      scores[, at] <- call_core(cpp_project(
        select_points(points, at), prep$learned$center, axes[[b]],
        without_progress(run)
      ))
    }
    scores
  })
  unscale(do.call(cbind, scores), fit$space$log2_scale)
}
