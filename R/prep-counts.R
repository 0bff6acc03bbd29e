# The transform `counts`, and how raw counts are recognised.

counts_transform <- list(
  is_on = function(prep) isTRUE(prep$counts),
  learn = function(data, prep, job) {
    if (any(are_levels(prep, job), length(c(prep$log, prep$jitter)) > 0)) {
      abort_fermat("argument", "{.arg counts} of {.arg prep} needs numbers in
        every column, and cannot go with {.arg log} or {.arg jitter}.")
    }
    depth <- row_depths(data, job$arg)
    # The blocks of data on disk need not repeat what that has said.
    is_first("x empty", job$run)
    # A larger total would make too much of the gap from no count to one.
    usual <- if (any(depth > 0)) stats::median(depth[depth > 0]) else 1
    note_depth_groups(depth[depth > 0])
    data$covariates$depth <- depth / usual
    run <- without_progress(job$run)
    found <- fold_blocks(data, function(x, covariates) {
      x <- sparse_input(x)
      list(
        totals = unname(Matrix::colSums(x)),
        logs = survey_columns(log_counts(x, covariates$depth), run)
      )
    }, function(a, b) {
      list(totals = a$totals + b$totals, logs = join_surveys(a$logs, b$logs))
    })
    spread <- signif(found$logs$sd, 9)
    variable <- sort(utils::head(order(-spread), prep_rule$variable_columns))
    list(
      depth = usual, totals = found$totals, variable = variable,
      log_means = found$logs$center[variable],
      log_sds = found$logs$sd[variable],
      is_whole = mean(depth %% 1 == 0) > prep_rule$nearly_all,
      result = if (!is_lazy(data)) {
        x <- sparse_input(data$read()[, variable, drop = FALSE])
        log_counts(x, data$covariates$depth)
      }
    )
  },
  apply = function(data, prep, job) replay_counts(data, prep$learned, job$arg)
)

replay_counts <- function(data, learned, arg) {
  # 1. New rows that came as logs become counts again.
  x <- if (isTRUE(learned$is_whole & arg != "x")) sparse_input(data$read())
  is_logs <- !is.null(x) && length(x@x) > 0 &&
    all(min(x@x) > 0, max(x@x) < prep_rule$largest_log) &&
    mean(x@x %% 1 != 0) > prep_rule$nearly_all
  if (is_logs) {
    inform_fermat("logs", c(
      "{.arg {arg}} looks like logs, but the fit is of counts, so {.fn expm1}
       was taken of it.",
      i = "If it is not {.fn log1p} of scaled counts, pass the counts."
    ))
    x@x <- expm1(x@x)
    data <- with_values(data, x)
  }
  # 2. The logs of the variable columns.
  is_absent <- (learned$kept %||% seq_along(learned$totals)) %in% data$absent
  depth <- row_depths(data, arg) / learned$depth
  x <- sparse_input(data$read()[, learned$variable, drop = FALSE])
  if (!any(is_absent)) {
    return(log_counts(x, depth))
  }
  # 3. Absent columns get their means, and their share of the sample's counts
  # is made up in the depth.
  share <- sum(learned$totals[!is_absent]) / sum(learned$totals)
  is_missed <- is_absent[learned$variable]
  text <- "{.arg {arg}} lacks {sum(is_absent)} of the fit's {length(is_absent)}
    columns, and {sum(is_missed)} of the {length(is_missed)} variable ones."
  if (mean(is_missed) > 0.9 || !isTRUE(share > 0)) {
    abort_fermat("input", c(text, i = "Name the columns as the fit's are."))
  }
  inform_fermat("absent", c(text, i = "They are taken to be at their means."))
  means <- sparse_input(rbind(learned$log_means * is_missed))
  log_counts(x, depth / share) + means[rep(1, data$n), , drop = FALSE]
}

# `x` is a `dgCMatrix`, and `depth` each row's total over the sample's median.
log_counts <- function(x, depth) {
  x@x <- log1p(x@x / depth[x@i + 1L])
  x
}

# The total of each row, after a check that the values are counts.
row_depths <- function(data, arg) {
  depth <- if (all(data$surveyed$columns$low >= 0)) data$surveyed$totals
  depth <- unname(depth %||% unlist(map_blocks(data, function(x, covariates) {
    if (cpp_survey(stored_values(x))$has_negative) {
      if (!is_lazy(data)) x <- data$read()
      abort_at_entry(x, function(v) v < 0, "0 or more in counts", arg)
    }
    Matrix::rowSums(sparse_input(x))
  }), use.names = FALSE))
  empty <- which(check_prepared(depth, arg) == 0)
  if (length(empty) > 0) {
    inform_fermat("empty", c(
      "{.arg {arg}} has {length(empty)} row{?s} with no counts, from
       {position('row', empty[1], data$covariates$label)} on.",
      i = "Such rows are kept, as one point at which every log is 0."
    ))
  }
  depth
}

# Whether a survey is of many columns of counts, perhaps corrected to fractions.
# Counts are often 0, and vary about as much as Poisson's or more. Most are far
# below the largest, where pixels and scores fill their scale. Fractions must
# be mostly 0, and too large for logs. A column that ends at 1 may be a flag.
are_counts <- function(columns) {
  columns <- some_columns(columns, columns$sd > 0 & columns$high != 1)
  nearly_all <- prep_rule$nearly_all
  filled <- sum(columns$known - columns$zeros)
  is_whole <- mean(columns$is_whole) > nearly_all
  length(columns$at) > prep_rule$components && all(
    columns$low >= 0, filled < nearly_all * sum(columns$known),
    stats::median(columns$sd / sqrt(abs(columns$center))) > nearly_all,
    sum(columns$center * columns$known) / filled <
      max(columns$high) / prep_rule$far,
    is_whole | filled < sum(columns$known) / 2 &
      sum(columns$high > prep_rule$largest_log) > most_codes
  )
}

# Whether an object's assay holds counts, by its name or else by its values.
is_assay_of_counts <- function(assay, columns) {
  !is.null(assay) && (
    is_named_counts(assay) || all(columns$low >= 0 & columns$is_whole) ||
      !grepl("log|/", assay) && are_counts(columns)
  )
}

# Say so if the totals that are corrected for fall into groups.
# Three means explain 81% of the variance of a normal, and 89% of a uniform.
note_depth_groups <- function(depth) {
  logs <- spread(sort(log(depth)), prep_rule$donors)
  starts <- unique(stats::quantile(logs, c(0.1, 0.5, 0.9), type = 1))
  if (length(unique(logs)) > prep_rule$components && length(starts) > 1) {
    found <- stats::kmeans(logs, cbind(starts), 100)
    if (found$betweenss > prep_rule$nearly_all * found$totss) {
      inform_fermat("totals", c(
        "The rows' totals fall into groups, which are lost when {.arg x} is
         taken for counts and corrected for depth.",
        i = "To keep them, use
             {.code prep = fermat_prep(counts = FALSE, auto = TRUE)}."
      ))
    }
  }
}
