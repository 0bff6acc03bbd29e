# `prep = "auto"`: the one function that chooses the transforms, and the
# constants of the preparation's rules.

prep_rule <- list(
  # The share of a column's rows, at each end, that may be wild.
  tail = 0.02,
  # Columns in one unit differ by up to the first factor in spread, and columns
  # in units of their own by the second or more.
  uneven = c(2, 10),
  # A tail is long if it is twice the other, and gets a whole log at four times.
  skewed = c(2, 4),
  # A log spans two decades at most, lest it spread out the noise near its foot.
  most_skew = 10,
  # This many deviations, spreads or ranges are more than chance gives.
  far = 3,
  # The chance that two rows tie, from that of 12 even values to that of 6.
  coarse = c(0.08, 0.16),
  # Components beyond these are mostly noise.
  components = 30L,
  # Among more columns than this, none can cut the rows by itself.
  table_columns = 200L,
  # As is the convention in Seurat and scanpy.
  variable_columns = 2000L,
  # No log of a count is larger.
  largest_log = 20,
  # What "nearly all" means, of columns, values or variance.
  nearly_all = 0.95,
  # A column with fewer values than this would be mostly made up.
  least_known = 0.5,
  # How often a table may lose a measurement that looks like row numbers.
  false_id = 1e-3,
  # The fewest rows whose median is that of one group, and no mean of two.
  like_rows = 3L,
  # Among these, a group of 0.3% of the rows has its like rows.
  donors = 1000L,
  # Quantiles are steady in this many rows.
  typical_rows = 1e5,
  # A gap of the first share of a column's range hints at groups, and one of the
  # second shows them.
  gap = c(0.2, 0.4),
  # A column this many times wider than another is not a shape beside its noise.
  vastly_wider = c(100, 200),
  # Levels beyond these get no column: each has under 2% of the rows.
  levels = 50,
  # A kd-tree serves up to this many columns, and needs them dense.
  dense_columns = 16,
  # As is usual for mutual neighbours, they are sought among this many.
  partners = 20L,
  # The tests of whether batches differ need no more points from each.
  tested_points = 1000L,
  # The cosine between two places of one kind. Two of several equidistant kinds
  # have at most a third, and a kind seen in two species about a half.
  same_way = 0.45
)

# From 0 at the first of two `ends` to 1 at the second, evenly in the log.
ramp <- function(x, ends) {
  pmin(pmax(log(x / ends[1]) / log(ends[2] / ends[1]), 0), 1)
}

# The `fermat_prep()` that settles each "auto" in a result of `asked_prep()`.
choose_prep <- function(data, prep, job) {
  if (!any(vapply(prep, identical, logical(1), "auto"))) {
    return(prep)
  }
  schema <- job$schema
  is_raw <- is.null(schema$cells)
  # 1. Codes for missing values, which no later choice may see.
  prep <- settle(prep, na_codes = if (is_raw) find_na_codes(data, job))
  if (codes_transform$is_on(prep)) {
    codes <- codes_transform$learn(data, prep, job)$na_codes
    data <- with_values(data, without_codes(data$read(), codes))
  }
  # 2. Raw counts, and the columns that are no measurements.
  columns <- survey_rows(data, job$run)
  may_count <- !any(
    is_angular(job$settings), is_chosen(prep$log), is_chosen(prep$jitter)
  )
  prep <- settle(prep, drop = if (is_raw) column_keys(useless_columns(
    data, columns, may_count && !isFALSE(prep$counts), job
  ), schema))
  columns <- some_columns(columns, kept_columns(prep, schema))
  is_level <- is_nominal(schema)[columns$at]
  prep <- settle(
    prep,
    impute = if (any(columns$known < data$n)) "neighbors" else FALSE,
    counts = is_assay_of_counts(schema$cells$assay, columns) ||
      all(is_raw, may_count, !is_level) && are_counts(columns)
  )
  # 3. The units and tails of measurements, and their coarse columns.
  is_table <- all(
    is_raw, !isTRUE(prep$counts), any(columns$sd > 0),
    any(is_level) || !is_angular(job$settings)
  )
  if (is_table) {
    prep <- choose_for_table(data, settle(prep, scale = "robust"), columns, job)
  }
  # 4. The components of wide data.
  n_levels <- lengths(lapply(schema$table[columns$at], `[[`, "levels"))
  width <- sum(ifelse(is_level, pmin(n_levels, prep_rule$levels), 1))
  is_wide <- job$settings$metric == "euclidean" &
    min(data$n, width) > prep_rule$components
  prep <- check_prep(settle(
    prep,
    scale = FALSE, log = NULL, weights = NULL, jitter = NULL,
    pcs = if (is_wide) prep_rule$components
  ), "prep")
  # Passed back, no transforms at all would refuse columns such as dates.
  needs_reading <- !is.null(schema$table) & identical(prep, no_transforms)
  if (needs_reading) fermat_prep(drop = character()) else prep
}

# Give a value to those of the options in `...` that are `"auto"`. The other
# values are not evaluated.
settle <- function(prep, ...) {
  for (i in seq_len(...length())) {
    name <- ...names()[i]
    if (identical(prep[[name]], "auto")) prep[name] <- list(...elt(i))
  }
  prep
}

# Columns by name if their names tell them apart, and else by number.
column_keys <- function(at, schema) {
  names <- schema$columns
  if (length(at) > 0) {
    if (are_keys(names) && !"auto" %in% names) names[at] else at
  }
}
