# The evidence of novelty that a preparation keeps from the distance: the part
# of a row that the components leave out, and a value beyond its column's range,
# which a log or a small weight would shrink.

# The `excess` of each row, and the `model` for new rows.
learn_discarded <- function(fit, data, run) {
  model <- list(limits = if (!is.null(data)) column_limits(fit, data, run))
  if (is.null(fit$prep$pcs)) {
    return(list(model = model, excess = -Inf))
  }
  logs <- fit$prep$learned[["log_residuals"]]
  has_rows <- length(logs) == fit$n
  usual <- if (has_rows) {
    usual_of(logs)
  } else {
    # A fit whose rows have changed knows only the variance that was left out,
    # so they are allowed to vary as widely as images do.
    left <- 1 - sum((fit$prep$learned$sdev / total_deviation(fit$prep))^2)
    c(middle = log(max(sqrt(max(left, 0)), least_residual)), step = 0.4)
  }
  # The components lean towards the rows that they came from, so a new row is
  # left with more: as in regression, by one over one less the leverage.
  leverage <- min((fit$prep$pcs + 1) / fit$n, 1)
  middle <- min(usual[["middle"]] - log1p(-leverage), max(usual[["middle"]], 0))
  model$residual <- replace(usual, "middle", middle)
  batch <- if (has_rows) batch_summary(fit)$batch
  excess <- within_batch(if (has_rows) excess_over(logs, usual) else 0, batch)
  list(model = model, excess = excess)
}

# The excess of each of the user's new rows, or `-Inf` for all.
discarded_of_new <- function(model, fit, newdata, run) {
  if (is.null(model$limits) && is.null(model$residual)) {
    return(-Inf)
  }
  data <- read_like_sample(newdata, fit, "newdata")
  excess <- rep(-Inf, data$n)
  if (data$n > 0 && !is.null(model$residual)) {
    logs <- map_blocks(before_scaling(fit, data, run), function(x, covariates) {
      log_residuals(as_points(rows_by_column(x)), fit$prep, run)
    })
    excess <- excess_over(unlist(logs), model$residual)
  }
  if (data$n > 0 && !is.null(model$limits)) {
    beyond <- map_blocks(data, \(x, covariates) beyond_limits(x, model$limits))
    excess <- pmax(excess, unlist(beyond, use.names = FALSE))
  }
  within_batch(excess, data$covariates$batch)
}

# Each excess less its batch's median, as what a batch shares is no row's own.
# Fewer than ten rows say too little of their batch. `batch` may be `NULL`.
within_batch <- function(excess, batch) {
  for (rows in split(seq_along(batch), batch %||% integer())) {
    shared <- if (length(rows) >= 10) stats::median(excess[rows]) else 0
    if (is.finite(shared)) excess[rows] <- excess[rows] - max(shared, 0)
  }
  excess
}

# The `middle` and `half` the range of each column of measurements, after any
# log, or `NULL` where columns are not judged one by one.
column_limits <- function(fit, data, run) {
  learned <- fit$prep$learned
  kept <- learned$kept %||% seq_len(ncol(data))
  is_table <- all(
    has_coordinates(fit$space), !is_angular(fit$settings),
    !isTRUE(fit$prep$counts),
    isTRUE(fit$prep$scale) || isTRUE(learned$shapes$evening > 0) ||
      length(kept) <= prep_rule$components
  )
  if (!is_table) {
    return(NULL)
  }
  if (!is.null(learned$na_codes)) {
    data <- without_codes(as_input(data, "x"), learned$na_codes)
  }
  columns <- some_columns(survey_rows(sample_reader(data, run), run), kept)
  knees <- learned$knees %||% numeric(length(kept))
  # A long upper tail that the robust scale shortened is judged by its log too.
  j <- match(kept, column_sources(learned, fit$schema))
  foot <- (learned$shapes$to - learned$shapes$from) / learned$shapes$bend
  is_bent <- which(is.finite(foot[j]) & knees == 0)
  knees[is_bent] <- foot[j[is_bent]]
  ends <- lapply(columns[c("low", "high")], function(values) {
    ifelse(knees > 0, tamed(values, knees), values)
  })
  half <- ends$high / 2 - ends$low / 2
  is_measured <- !is_nominal(fit$schema)[kept]
  if (any(is_measured)) {
    some_columns(list(
      at = kept, knee = knees, middle = ends$low + half,
      half = ifelse(half > 0, half, pmax(abs(ends$low), 1))
    ), is_measured)
  }
}

# The excess of each row's furthest value, ignoring missing ones. Novelty is one
# half where that lies half its column's range beyond the end.
beyond_limits <- function(x, limits) {
  furthest <- numeric(nrow(x))
  for (j in seq_along(limits$at)) {
    values <- x[, limits$at[j]]
    if (limits$knee[j] > 0) values <- tamed(values, limits$knee[j])
    gap <- abs(values - limits$middle[j]) / limits$half[j]
    furthest <- pmax(furthest, gap, na.rm = TRUE)
  }
  ifelse(furthest > 1, 4 * (furthest - 1), -Inf)
}
