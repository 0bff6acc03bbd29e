# What a column of text spells. Its spelling is a list of a `type`, which is
# "levels", "durations", "numbers", "dates" or "times", and for the last three
# the `form` that reads it: a decimal mark, or a format of `strptime()`. Numbers
# may have a `unit` after them, and durations a `start` of their day.

# Up to as many different whole numbers as a rating scale has may be codes.
most_codes <- 10

# The text of a factor or strings, without spaces at its ends. Blanks are `NA`.
clean_text <- function(column) {
  text <- level_text(column %||% character())
  seen <- unique(text)
  clean <- iconv(seen, "UTF-8", "UTF-8", sub = "byte")
  clean <- trimws(clean, whitespace = "[\\h\\v]")
  clean[tolower(clean) %in% c("", "n/a")] <- NA
  clean[match(text, seen)]
}

# Among numbers and dates, these too stand for a missing value.
is_placeholder <- function(text) {
  is.na(text) | grepl("^(na|nan|null|[?.]|-+|#[a-z/0]+[!?]?)$", tolower(text))
}

# The spelling of column `j`, or `NULL` if it is not text. Only in the sample
# may whole numbers be codes, or a day get its start: new rows follow it.
learn_spelling <- function(j, frame, arg, is_sample = TRUE) {
  column <- frame[[j]]
  if (column_type(column) != "levels") {
    return(if (inherits(column, "hms")) clock_spelling(column, is_sample))
  }
  if (is.ordered(column)) {
    return(list(type = "levels"))
  }
  text <- clean_text(column)
  seen <- unique(text)
  seen <- seen[!is_placeholder(seen)]
  rows <- tabulate(match(text, seen), length(seen))
  # A few strings such as 1:10 and 1:20 are more often ratios than times of day.
  is_clock <- grepl(clock_shape, seen)
  if (all(sum(is_clock) > is_sample * most_codes, is_most(is_clock, rows))) {
    return(clock_spelling(read_clock(text), is_sample))
  }
  best <- best_readings(seen, rows)
  is_levels <- length(best) == 0 ||
    all(is_sample, best[[1]]$type == "numbers") &&
      are_codes(column, text, seen[!is.na(best[[1]]$values)])
  if (is_levels) {
    return(list(type = "levels"))
  }
  differs <- unlist(lapply(best[-1], \(b) which(b$values != best[[1]]$values)))
  if (length(differs) > 0) {
    row <- match(seen[differs[1]], text)
    abort_text(frame, j, row, arg, "which can be read in two ways")
  }
  best[[1]][names(best[[1]]) != "values"]
}

# The spelling of times of day. Their day starts in their emptiest stretch, so
# that a group around midnight stays whole.
clock_spelling <- function(times, is_sample) {
  day <- 86400
  times <- sort(unique(as.double(times, units = "secs")))
  gaps <- diff(c(times, times[1] + day))
  widest <- which.max(gaps)
  is_cut <- is_sample && all(times >= 0, times < day, widest < length(times)) &&
    isTRUE(gaps[widest] > 2 * stats::median(gaps))
  list(type = "durations", start = if (is_cut) times[widest] + gaps[widest] / 2)
}

# Whether the strings that are read have four fifths of all their `rows`.
is_most <- function(is_read, rows) sum(rows[is_read]) >= max(1, 0.8 * sum(rows))

# The spellings that read the most rows, if that is most of them, each with its
# `values`. `text` has the different strings, and `rows` their counts.
best_readings <- function(text, rows) {
  is_enough <- function(is_read) is_most(is_read, rows)
  spell <- function(type, forms, ...) {
    lapply(forms, function(form) list(type = type, form = form, ...))
  }
  spellings <- if (is_enough(grepl(date_shape, text))) {
    is_timed <- any(grepl(":", text, fixed = TRUE))
    spell(if (is_timed) "times" else "dates", date_formats)
  } else if (is_enough(grepl("[0-9]", text))) {
    # Numbers with different endings, such as 1st and 2nd, are levels.
    ending <- sub("^[^[:alpha:]]*[0-9]\\h*", "", text, perl = TRUE)
    unit <- setdiff(ending[ending != text], "")
    is_unit <- length(unit) == 1 && all(
      length(text) > most_codes, is_enough(ending == unit),
      grepl("^[[:alpha:]\u00b0\u00b5][^ ]{0,7}$", unit)
    )
    spell("numbers", c(".", ","), unit = if (is_unit) unit)
  }
  readings <- lapply(spellings, function(spelling) {
    c(spelling, list(values = read_text(text, spelling)))
  })
  is_read <- lapply(readings, function(reading) !is.na(reading$values))
  counts <- vapply(is_read, function(is) sum(rows[is]), numeric(1))
  best <- readings[counts == max(counts, 0) & vapply(is_read, is_enough, NA)]
  # As in R, a point is a decimal point unless an entry speaks against it, and
  # always in dollars and pounds. Dates with dots start with the day.
  form <- best[1][[1]]$form %||% ""
  is_usual <- form == "." &&
    (!any(grepl(",", text)) || is_enough(grepl("[$\u00a3]", text))) ||
    startsWith(form, "%d") && is_enough(grepl("^[0-9]+[.][0-9]+[.]", text))
  if (is_usual) best[1] else best
}

# Whether whole numbers in text are names of levels, and no quantities.
# `numbers` has those different strings of its clean `text` that are numbers.
are_codes <- function(column, text, numbers) {
  if (!all(grepl("^-?[0-9]+$", numbers))) {
    return(FALSE)
  }
  # An entry that is no number is why a parser left the column as text.
  others <- text[!is.na(level_text(column)) & !text %in% numbers]
  # One such as "X" or "c168" is itself a code.
  is_code <- grepl("^[[:alpha:]]([[:alpha:]]*[0-9]+)?$", others)
  has_cause <- length(others) > 0 && !any(is_code)
  is_meant <- is.factor(column) || length(numbers) > 0.9 * length(text)
  length(numbers) <= most_codes || any(grepl("^0.", numbers)) ||
    is_meant && !has_cause
}

clock_shape <- "^([0-9]+):([0-5][0-9])(:([0-5][0-9][.0-9]*))? ?([AaPp][Mm])?$"
date_shape <- paste0(
  "^([0-9]{1,4}[-/. ]([0-9]{1,2}|[[:alpha:]]+)[-/. ]|",
  "[[:alpha:]]{3,} [0-9]{1,2},? )[0-9]{1,4}([ T][0-9]+:.*)?$"
)
date_formats <- c(
  "%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%b %d %Y", "%d %m %y",
  "%m %d %y", "%d %b %y"
)

# Values of the spelling's type, with `NA` for strings that are not so spelt.
read_text <- function(text, spelling) {
  if (spelling$type == "numbers") {
    if (!is.null(spelling$unit)) {
      text <- trimws(sub(paste0("\\Q", spelling$unit, "\\E$"), "", text,
                         perl = TRUE))
    }
    return(read_numbers(text, spelling$form))
  }
  if (spelling$type == "durations") {
    return(read_clock(text))
  }
  day <- gsub("[-/., ]+", " ", sub("[ T][0-9]+:.*$", "", text))
  has_century <- grepl("[0-9]{4}", day)
  is_shaped <- grepl(date_shape, text) &
    has_century == grepl("Y", spelling$form, fixed = TRUE) &
    grepl("^[0-9]{4}", day) == startsWith(spelling$form, "%Y")
  dates <- as.Date(replace(day, !is_shaped, NA), spelling$form)
  if (spelling$type == "dates") {
    return(dates)
  }
  clock <- sub("^.*?[ T]([0-9]+:)", "\\1", text)
  clock[!grepl(":", text)] <- "0:0"
  clock <- sub("^([0-9]+:[0-9]+)($|[^:0-9])", "\\1:0\\2", clock)
  format <- ifelse(grepl("[AP]M$", clock), "%F %I:%M:%OS %p", "%F %H:%M:%OS")
  as.POSIXct(strptime(paste(dates, clock), c(format, "%F")[-length(text) - 1],
                      tz = "UTC"))
}

# Hours and minutes as the time since midnight.
read_clock <- function(text) {
  text[!grepl(clock_shape, text)] <- NA
  part <- \(form) suppressWarnings(as.double(sub(clock_shape, form, text)))
  half <- tolower(sub(clock_shape, "\\5", text))
  hours <- part("\\1")
  hours <- ifelse(half == "", hours, hours %% 12 + 12 * (half == "pm"))
  as.difftime(3600 * hours + 60 * part("\\2") + part("0\\4"), units = "secs")
}

# `mark` is the decimal mark. The other, a space or an apostrophe may set off
# thousands.
read_numbers <- function(text, mark) {
  text <- gsub("\u2212", "-", text, fixed = TRUE)
  text <- gsub("\\h*[$%\u00a3\u20ac]\\h*", "", text, perl = TRUE)
  group <- paste0("[\\h'", setdiff(c(".", ","), mark), "]")
  shape <- paste0(
    "^[-+]?([1-9][0-9]{0,2}(", group, "[0-9]{3})+|[0-9]*)",
    "([", mark, "][0-9]*)?([eE][-+]?[0-9]+)?$"
  )
  text[!grepl(shape, text, perl = TRUE)] <- NA
  text <- chartr(mark, ".", gsub(group, "", text, perl = TRUE))
  suppressWarnings(as.double(text))
}

# A frame whose text is replaced by what it spells, by each column's `spelling`.
respell <- function(frame, spelling, arg) {
  for (j in which(lengths(spelling) > 0)) {
    if (column_type(frame[[j]]) == "levels") {
      frame[[j]] <- read_column(frame, j, spelling[[j]], arg)
    }
    # Times before the start of the day belong to its end.
    if (!is.null(spelling[[j]]$start) && inherits(frame[[j]], "difftime")) {
      times <- as.double(frame[[j]], units = "secs")
      times <- times + 86400 * (times < spelling[[j]]$start)
      frame[[j]] <- as.difftime(times, units = "secs")
    }
  }
  frame
}

read_column <- function(frame, j, spelling, arg) {
  column <- frame[[j]]
  text <- clean_text(column)
  if (spelling$type == "levels") {
    if (is.factor(column)) {
      levels <- setdiff(clean_text(level_names(column)), NA)
      text <- factor(text, levels, ordered = is.ordered(column))
    }
    return(text)
  }
  values <- read_text(text, spelling)
  stray <- which(is.na(values) & !is_placeholder(text))
  # A stray among numbers or dates may mean that the column is misread. Times of
  # day have only one reading.
  if (length(stray) > 0 && spelling$type == "durations") {
    inform_fermat("levels", "In {.arg {arg}}, {position('column', j,
      names(frame))} has entries that are not times of day, which count as
      missing: {list_values(text[stray])}.")
  } else if (length(stray) > 0) {
    abort_text(frame, j, stray[1], arg, paste("among", spelling$type))
  }
  values
}

# New rows, read as the sample's were, and with its names for their levels.
respell_like <- function(frame, spelling, coding, arg) {
  types <- vapply(coding, `[[`, character(1), "type")
  spelling <- lapply(seq_along(coding), function(j) {
    if (types[j] %in% c("numbers", time_types)) {
      spelling[[j]] %||% learn_spelling(j, frame, arg, is_sample = FALSE)
    } else if (types[j] == "levels") {
      spelling[[j]]
    }
  })
  frame <- respell(frame, spelling, arg)
  for (j in which(types == "levels" & lengths(spelling) > 0)) {
    frame[[j]] <- as_levels(frame[[j]], coding[[j]]$levels, arg)
  }
  frame
}

# Values as the levels that they stand for. A parser such as `read.csv()` makes
# `FALSE` of "F" and 1e5 of "100000" when it sees no other entry.
as_levels <- function(values, levels, arg) {
  type <- column_type(values)
  if (!type %in% c("levels", "numbers", "logical values")) {
    return(values)
  }
  values <- plain_values(values, arg)
  keys <- switch(type,
    levels = tolower(levels), numbers = suppressWarnings(as.double(levels)),
    as.logical(levels)
  )
  keys[keys %in% keys[duplicated(keys)]] <- NA
  wanted <- if (type == "levels") tolower(values) else values
  at <- match(wanted, keys, incomparables = NA)
  text <- replace(as.character(values), is.na(values), NA)
  replace(text, !is.na(at), levels[at[!is.na(at)]])
}

abort_text <- function(frame, j, row, arg, fault) {
  abort_fermat("input", c(
    "In {.arg {arg}}, {position('column', j, names(frame))} has
     {describe(level_text(frame[[j]])[row])} in row {row}, {fault}.",
    i = "Correct the entry, convert the column, or leave it out. Codes are read
         as levels if you put a letter before each."
  ))
}
