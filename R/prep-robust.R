# `scale = "robust"`. It learns `shapes`, which has for each column:
#   from, to  the ends of its central range
#   bend      0 for none, or how nearly a log is taken of that range
#   room      what the result, which spans 4 over that range, is divided by
#   far       where it is then pulled in, which is nowhere in its own units
#   factor    what it is multiplied by at last
# and `evening`, from 0 for columns in their own units to 1 for equal spreads.

robust_transform <- list(
  is_on = function(prep) identical(prep$scale, "robust"),
  learn = function(data, prep, job) {
    sources <- column_sources(prep$learned, job$schema)
    shapes <- learn_shapes(typical_rows(data), are_levels(prep, job), job$run)
    if (length(sources) <= prep_rule$table_columns && shapes$evening > 0) {
      note_wild_rows(data, shapes, sources, job)
    }
    bent <- unique(sources[shapes$bend > 0 | shapes$room < 1])
    list(shapes = shapes, bent = column_keys(bent, job$schema))
  },
  apply = function(data, prep, job) {
    check_prepared(reshape_columns(data$read(), prep$learned$shapes), job$arg)
  }
)

# How many times longer each column's upper tail is than its lower.
# A far group lengthens a tail too, but leaves the quartiles even. In a
# log-normal, their ratio is about the cube root of the tails'.
tail_ratio <- function(profile) {
  ratio <- function(low, high) (high - profile$middle) / (profile$middle - low)
  found <- pmin(
    ratio(profile$low, profile$high), ratio(profile$lower, profile$upper)^3
  )
  replace(pmax(found, 1), is.na(found) | profile$n_values <= most_codes, 1)
}

# `x` is a matrix or `dgCMatrix` without missing values.
learn_shapes <- function(x, is_level, run) {
  profile <- profile_columns(x, run)
  # A quarter of the range without about 3% of the rows at each end.
  spread <- profile$high / 4 - profile$low / 4
  is_flag <- profile$n_values == 2 & spread == 1 / 4
  is_number <- spread > 0 & !is_flag & !is_level
  # 1. How far to even the spreads. In wide data many columns hardly vary, so
  # only the widest are compared.
  at <- utils::head(
    intersect(order(-spread), which(is_number)), prep_rule$components
  )
  widest <- if (length(at) > 0) spread[at] else 1
  evening <- evening_of(x[, at, drop = FALSE], widest, tail_ratio(profile)[at])
  # 2. The tails. Columns in one unit share a cure, lest it distort their shape.
  shared <- function(ratios) {
    usual <- max(stats::quantile(ratios[is_number], 0.25), 1, na.rm = TRUE)
    ifelse(is_number, ratios^evening * usual^(1 - evening), 1)
  }
  skew <- shared(pmin(tail_ratio(profile), prep_rule$most_skew))
  # The shorter tail reaches 2.8 times as far as its quartile in a normal, and
  # 11 times in Cauchy's. Where it is long, all beyond the quartiles is far.
  reach <- function(end, quartile) {
    (end - profile$middle) / (quartile - profile$middle)
  }
  tails <- pmin(
    reach(profile$high, profile$upper), reach(profile$low, profile$lower)
  )
  tails[!is.finite(tails) | profile$n_values <= most_codes] <- 1
  tails <- shared(tails)
  heavy <- ramp(tails / 2, prep_rule$skewed)
  shift <- heavy * (profile$middle - profile$low - 2 * spread)
  high <- profile$high + shift + 4 * widest[1] * (spread == 0)
  room <- (2 / tails / prep_rule$far)^heavy
  shapes <- list(
    from = replace(profile$low + shift, is_level, 0),
    to = replace(high, is_level, 1),
    bend = skew^(2 * ramp(skew, prep_rule$skewed)) - 1, room = room,
    far = prep_rule$far / pmax(evening * (spread > 0), heavy),
    factor = room
  )
  # 3. The factors, from the deviations of the columns so reshaped.
  sd <- survey_columns(reshape_columns(x, shapes), run)$sd
  sd <- sd * sqrt(1 - 1 / nrow(x))
  factor <- spread^(1 - evening) / sd^evening
  # Two levels are as far apart as two rows typically are in a measurement.
  sizes <- cbind(if (any(is_number)) (factor * sd)[is_number] else 1)
  unit <- norm(sizes, "F") / sqrt(length(sizes))
  factor[!is_number] <- unit * ifelse(is_level, 1, sqrt(2))[!is_number] / 4
  factor[spread == 0 & !is_level] <- widest[1]^(1 - evening)
  shapes$room <- room * ifelse(is_number, widest[1] / spread, 1)^(1 - evening)
  shapes$factor <- factor * shapes$room
  c(shapes, list(evening = evening, unit = unit))
}

# How far to even the falling `spreads` of the columns of `x`, from 0 to 1.
# Unequal spreads suggest unequal units, but not in principal components, nor
# in thin columns of normal noise beside a shape. `skew` is their tail ratio.
evening_of <- function(x, spreads, skew) {
  uneven <- ramp(spreads[1] / spreads, prep_rule$uneven)
  if (all(uneven == 0)) {
    return(0)
  }
  x <- as.matrix(x)
  x <- t(t(x) / apply(abs(x), 2, max))
  n <- sum(!duplicated(cpp_row_noise(1e3 * x, 1)))
  linked <- apply(abs(stats::cor(x)) - diag(ncol(x)), 2, max)
  if (max(linked, abs(colMeans(x))) < 1e-4) {
    return(0)
  }
  # Whether each column is surely not normal, or not independent of the others.
  normal <- stats::cor(apply(x, 2, sort), stats::qnorm(stats::ppoints(nrow(x))))
  shown <- pmax(
    ramp(sqrt(n * abs(1 - c(normal)^2)), prep_rule$far - 1:0),
    ramp(sqrt(n) * linked, prep_rule$far + 1:2)
  )
  # A shape has two columns of one spread, or one with a wide gap, or one even
  # column that is not vastly wider than its noise.
  values <- sort(unique(x[, 1]))
  gaps <- utils::head(diff(values)[-(1:4)], -4) / diff(range(values))
  is_shape <- max(
    min(shown[1:2], 1 - uneven[2]), ramp(max(gaps, 0), prep_rule$gap),
    min(shown[1], 1 - ramp(skew[1], prep_rule$skewed),
        1 - ramp(spreads[1] / min(spreads), prep_rule$vastly_wider))
  )
  max(uneven * pmax(shown, 1 - is_shape))
}

# Values on the scale on which the widest central range is -2 to 2. `j` is the
# column of each, or of all.
straightened <- function(values, shapes, j) {
  share <- (values - shapes$from[j]) / (shapes$to[j] - shapes$from[j])
  bend <- shapes$bend[j]
  if (any(bend > 0)) {
    # Below its foot the log goes on as a line.
    logs <- (log1p(bend * pmax(share, 0)) + bend * pmin(share, 0)) / log1p(bend)
    share[bend > 0] <- logs[bend > 0]
  }
  (4 * share - 2) / shapes$room[j]
}

# Values whose distance beyond their column's `far` is replaced by `f` of it.
beyond_far <- function(z, far, f) {
  at <- which(abs(z) > far)
  if (length(far) > 1) far <- far[at]
  replace(z, at, sign(z[at]) * (far + f(abs(z[at]) - far)))
}

reshape_columns <- function(x, shapes) {
  reshape <- function(values, j) {
    z <- straightened(values, shapes, j)
    beyond_far(z, shapes$far[j], asinh) * shapes$factor[j]
  }
  if (is_sparse(x)) {
    # Zeros stay zeros, which changes no length.
    j <- rep(seq_len(ncol(x)), diff(x@p))
    x@x <- reshape(x@x, j) - reshape(numeric(ncol(x)), seq_len(ncol(x)))[j]
  } else {
    for (j in seq_len(ncol(x))) x[, j] <- reshape(x[, j], j)
  }
  x
}

# Name the rows whose value lies far beyond all others of its column.
note_wild_rows <- function(data, shapes, sources, job) {
  columns <- survey_rows(data, job$run)
  ends <- pmax(abs(straightened(columns$low, shapes, columns$at)),
               abs(straightened(columns$high, shapes, columns$at)))
  at <- which(ends > prep_rule$far^2)
  x <- if (length(at) > 0) as.matrix(data$read()[, at, drop = FALSE])
  places <- unlist(lapply(seq_along(at), function(j) {
    z <- abs(straightened(x[, j], shapes, at[j]))
    if (max(z) > prep_rule$far * max(z[z < max(z)])) {
      paste(position("row", which.max(z), data$covariates$label), "in",
            position("column", sources[at[j]], job$schema$columns))
    }
  }))
  if (length(places) > 0) {
    inform_fermat("wild", c(
      "{.arg x} has {length(places)} value{?s} far beyond all others:
       {toString(utils::head(places, 3))}.",
      i = "Check for a slip, or for a code that means missing."
    ))
  }
}
