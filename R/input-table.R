# Reads a table whose columns are of any type into a matrix. For Gower's
# distance it holds the codes of input-gower.R. For the preparation it holds
# numbers, the number of each level, and NA.

# The matrix `x`, with the schema's `spelling` and its `coding` or `table`.
# `NULL` if the sample is to be read as numbers.
read_table <- function(x, settings) {
  is_gower <- base_metrics[[settings$metric]]$is_mixed && !inherits(x, "dist")
  if (!is_gower && !(has_other_types(x) && reads_tables(settings))) {
    return(NULL)
  }
  frame <- mixed_frame(x, "x", settings)
  dropped <- asked_prep(settings)$drop
  if (is_chosen(dropped)) {
    shape <- list(n_columns = length(frame), columns = names(frame))
    for (j in find_columns(dropped, shape, "drop")) {
      frame[[j]] <- rep(NA, nrow(frame))
    }
  }
  spelling <- lapply(seq_along(frame), learn_spelling, frame, "x")
  frame <- respell(frame, spelling, "x")
  coding <- learn_coding(frame, "x")
  note_case_variants(coding, names(frame))
  code <- if (is_gower) code_frame else code_table
  list(
    x = code(frame, coding, "x"), coding = if (is_gower) coding,
    table = if (!is_gower) coding,
    spelling = if (any(lengths(spelling) > 0)) spelling
  )
}

note_case_variants <- function(coding, names) {
  for (j in seq_along(coding)) {
    folded <- tolower(clean_text(coding[[j]]$levels))
    twins <- coding[[j]]$levels[folded %in% folded[duplicated(folded)]]
    if (length(twins) > 0) {
      inform_fermat("levels", "In {.arg x}, {position('column', j, names)} has
        levels that differ only in case, which stay apart:
        {list_values(twins)}.")
    }
  }
}

# Whether the user's value is a table with columns that are not numbers.
has_other_types <- function(x) {
  if (is.data.frame(x)) {
    return(!all(vapply(x, is_numbers, logical(1))))
  }
  is_other <- is.atomic(x) && !is.numeric(x) && !is.logical(x)
  is_other && !is.na(column_type(x)) && (NROW(x) > 1 || is.matrix(x))
}

# The user's table as a frame, each of whose columns has a `column_type()`.
mixed_frame <- function(x, arg, settings) {
  if (!is.data.frame(x) && (is.na(column_type(x)) || length(dim(x)) > 2)) {
    x <- as_input(x, arg, settings = settings)
    advice <- "Use {.code metric = \"bray\"} or {.code \"jaccard\"} for sparse
      data."
    check_size(8 * prod(dim(x)), "The table in full", advice)
    x <- as.matrix(x)
  }
  frame <- as_frame(x)
  is_bad <- function(one) is.na(column_type(one)) || length(dim(one)) > 1
  for (j in which(vapply(frame, is_bad, logical(1)))) {
    abort_fermat("input", "In {.arg {arg}}, {position('column', j,
      names(frame))} must hold numbers, dates, times, logical values, strings or
      a factor.")
  }
  frame
}

# What a vector holds, as a message would say it, or `NA`.
column_type <- function(column) {
  names(which(c(
    dates = inherits(column, "Date"), times = inherits(column, "POSIXt"),
    durations = inherits(column, "difftime"),
    levels = is.factor(column) || is.character(column),
    `logical values` = is.logical(column), numbers = is.numeric(column)
  )))[1]
}

time_types <- c("dates", "times", "durations")

# A column's values as doubles, as logical values or as strings.
plain_values <- function(column, arg) {
  switch(column_type(column),
    levels = level_text(column),
    `logical values` = as.vector(column),
    durations = as.double(column, units = "secs"),
    as_doubles(column, arg)
  )
}

level_text <- function(column) {
  if (is.factor(column)) {
    return(level_names(column)[as.integer(column)])
  }
  enc2utf8(as.vector(unclass(without_declared_missing(column))))
}

# addNA() makes a level of NA, which is then not missing.
level_names <- function(factor) {
  enc2utf8(replace(levels(factor), is.na(levels(factor)), "<NA>"))
}

# The coding of each column: its `type`; the `levels` that it knows; and `low`
# and `range`, if its values are measured and not just compared. In a logical
# column that has only `TRUE`, that `is_usual`, and says nothing, as `FALSE`
# does elsewhere.
learn_coding <- function(frame, arg) {
  range_of <- function(values) {
    values <- as.double(values[is.finite(values)])
    if (length(values) > 0) list(low = min(values), range = diff(range(values)))
  }
  lapply(unname(as.list(frame)), function(column) {
    type <- column_type(column)
    values <- plain_values(column, arg)
    learned <- if (is.factor(column)) {
      ranks <- if (is.ordered(column)) as.integer(column)
      c(list(levels = level_names(column)), range_of(ranks))
    } else if (type == "levels") {
      # Sorted, so that the order of the rows changes no code.
      list(levels = sort(unique(values), method = "radix"))
    } else if (type == "logical values") {
      if (all(values, na.rm = TRUE)) list(is_usual = TRUE)
    } else {
      range_of(values)
    }
    if (all(is.na(values)) && !is.ordered(column)) type <- "nothing"
    c(list(type = type), learned)
  })
}

# The plain values of a column, in the form that the sample's `type` had.
# `column` is its place, as a message says it.
comparable_values <- function(values, type, column, arg) {
  found <- column_type(values)
  values <- plain_values(values, arg)
  if (type == "nothing" || all(is.na(values))) {
    return(rep(NA, length(values)))
  }
  if (type == "levels" && found %in% c("numbers", "logical values")) {
    return(replace(as.character(values), is.na(values), NA))
  }
  is_binary <- all(c(type, found) %in% c("numbers", "logical values")) &&
    all(values %in% c(0, 1, NA))
  if (found != type && !is_binary) {
    abort_fermat("input", "In {.arg {arg}}, {column} has {found}, but the fit
      has {type} there.")
  }
  values
}

# A frame with the sample's columns as the matrix that the preparation takes.
code_table <- function(frame, coding, arg) {
  columns_as_matrix(lapply(seq_along(coding), function(j) {
    column <- position("column", j, names(frame))
    values <- comparable_values(frame[[j]], coding[[j]]$type, column, arg)
    if (coding[[j]]$type != "levels") {
      return(values)
    }
    unseen <- setdiff(values, c(coding[[j]]$levels, NA))
    if (length(unseen) > 0) {
      inform_fermat("levels", "In {.arg {arg}}, {column} has levels that the fit
        lacks, which count as missing: {list_values(unseen)}.")
    }
    match(values, coding[[j]]$levels)
  }), frame)
}

column_types <- function(schema) vapply(schema$table, `[[`, "", "type")

# Whether each column of a schema has levels in no order.
is_nominal <- function(schema) {
  is_ranked <- lengths(lapply(schema$table, `[[`, "low")) > 0
  seq_len(schema$n_columns) %in%
    which(column_types(schema) == "levels" & !is_ranked)
}

# A schema that neither stores nor reads the values of columns not `kept`.
without_unused_levels <- function(schema, kept) {
  if (!is.null(kept) && !is.null(schema$table)) {
    schema$table[-kept] <- list(list(type = "nothing"))
  }
  schema
}
