# The transform `jitter`, and the hash of a row's values that it draws from.

jitter_transform <- list(
  is_on = function(prep) length(prep$jitter) > 0,
  learn = function(data, prep, job) {
    at <- numeric_columns(prep, "jitter", job$schema)
    x <- data$read()
    check_size(8 * prod(dim(x)), "The jittered matrix", "Drop {.arg jitter}.")
    x <- as.matrix(x)
    grains <- profile_columns(x[, at, drop = FALSE], job$run)$grain
    limits <- column_ranges(x, job$run)
    # Columns are directed and ordered by their values, so that reverse coding
    # and their places in the table change nothing. Each gets a key, and one for
    # its mirror image. Means of short scales often tie. These are of
    # exponentials, and each row has a weight that no direction or order of the
    # columns changes, so they tie only where the whole table has a symmetry.
    centered <- function(j) as_share(x[, j], limits[, j]) - 0.5
    squares <- 1
    for (j in seq_len(ncol(x))) squares <- squares + centered(j)^2
    weights <- sqrt(squares)
    keys <- vapply(seq_len(ncol(x)), function(j) {
      powers <- exp(centered(j))
      round(c(mean(weights * powers), mean(weights / powers)), 10)
    }, numeric(2))
    is_reversed <- keys[1, ] > keys[2, ]
    limits[, is_reversed] <- limits[2:1, is_reversed]
    list(
      intervals = replace(numeric(ncol(x)), at, grains), limits = limits,
      turns = order(pmin(keys[1, ], keys[2, ]))
    )
  },
  apply = function(data, prep, job) {
    x <- as.matrix(data$read())
    turns <- prep$learned$turns
    at <- turns[prep$learned$intervals[turns] > 0]
    limits <- prep$learned$limits
    widths <- (prep$learned$intervals * sign(limits[2, ] - limits[1, ]))[at]
    noise <- row_noise(
      x[, turns, drop = FALSE], limits[, turns, drop = FALSE], length(at)
    )
    x[, at] <- x[, at] + rep(widths, each = nrow(x)) * noise
    x
  }
)

# For each row, `count` numbers from -1/2 to 1/2 that depend on its values, and
# not on their units. `limits` has each column's two ends in the sample.
row_noise <- function(x, limits, count) {
  for (j in seq_len(ncol(x))) x[, j] <- as_share(x[, j], limits[, j])
  cpp_row_noise(x, count)
}

# A whole number for each row, by which it is drawn into subsamples. Neither
# units nor other rows should change it. So it reads only the columns of few
# values, whose ends many rows share, and the first of many values.
row_keys <- function(x, run) {
  n_values <- profile_columns(x, run)$n_values
  richest <- which.max(n_values > max(n_values) / 2)
  x <- x[, union(which(n_values <= most_codes), richest), drop = FALSE]
  noise <- row_noise(replace(x, is.na(x), Inf), column_ranges(x, run), 1)
  floor(2^40 * (0.5 + c(noise)))
}

# How far values lie from the first of two ends towards the second.
as_share <- function(values, ends) {
  span <- ends[2] - ends[1]
  if (span != 0 && is.finite(span)) (values - ends[1]) / span else 0
}
