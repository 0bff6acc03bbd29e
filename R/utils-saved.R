# The one way in for an object that a user hands back, perhaps from an earlier
# release. C++ trusts the indices that it is given, so nothing reads such an
# object before open_saved() has checked it and brought it to today's format.

# The object in `format`, the newest of its kind. The result is kept with the
# object, so only the first call takes time.
#   holds    functions (field, arg) that open the fields of their names
#   fault    (saved, opened) names a damaged part, or gives `NULL`
#   migrate  brings an opened object of an older format up to date
open_saved <- function(object, arg, format, fault, migrate = identity,
                       holds = list()) {
  found <- if (is.list(object)) object[["format"]]
  if (!is_number(found)) abort_damaged(arg, "format")
  if (found > format) {
    abort_fermat("object", c(
      "{.arg {arg}} has format {found}, from a newer version of fermat.",
      i = "This version reads up to format {format}. Update the package."
    ))
  }
  if (!found %in% seq_len(format)) abort_damaged(arg, "format")
  kept(object, "opened", object, {
    opened <- object
    for (field in names(holds)) {
      held <- holds[[field]](object[[field]], arg)
      if (!is.null(held)) opened[[field]] <- held
    }
    part <- fault(object, opened)
    if (!is.null(part)) abort_damaged(arg, part)
    if (found < format) replace(migrate(opened), "format", format) else opened
  })
}

abort_damaged <- function(arg, part) {
  abort_fermat("object", c(
    "{.arg {arg}} is damaged or was edited: its {part} is not as it was made.",
    i = if (startsWith(part, "checksum")) {
      "Saving as text does this too, because {.code saveRDS(ascii = TRUE)} and
       {.fn dput} round numbers. {.code ascii = NA} and the default keep them."
    },
    i = "Make it again from the data."
  ))
}

# A checksum of the types, shapes and values in each field.
# Names of rows and columns are left out: no index depends on them, and a
# change of locale may encode them anew.
field_checksums <- function(fit, run, fields = names(fit)) {
  fit$schema$columns <- length(fit$schema$columns)
  fit$labels <- length(fit$labels) %in% c(0, length(fit$point_of_row))
  vapply(fields, function(field) {
    call_core(cpp_deep_checksum(fit[[field]], run))
  }, character(1))
}

# `NULL`, or what is damaged in a list that must have a `checksum` of `parts`.
checksum_fault <- function(fit, parts, run = run_options(progress = FALSE)) {
  fields <- names(fit$checksum)
  first_failure(
    "list of fields" = is.character(fit$checksum) && !anyDuplicated(fields) &&
      all(parts %in% fields, fields %in% names(fit), is.list(fit$schema)),
    "list of names" = are_names(fit$labels) && are_names(fit$schema$columns)
  ) %||% {
    is_same <- mapply(
      identical, fit$checksum, field_checksums(fit, run, fields)
    )
    if (!all(is_same)) paste0("checksum of `", fields[!is_same][1], "`")
  }
}

# The name of the first argument that is not `TRUE`; later ones may rely on it.
first_failure <- function(...) {
  for (i in seq_len(...length())) {
    if (!isTRUE(...elt(i))) {
      return(...names()[i])
    }
  }
}

# Whether `x` is `size` integers from `min` to `max`.
are_integers <- function(x, size, min, max = .Machine$integer.max) {
  is.integer(x) && length(x) == size && !anyNA(x) &&
    (size == 0 || min(x) >= min && max(x) <= max)
}

# Whether `x` is `size` finite doubles, which may have to be lengths.
are_doubles <- function(x, size = length(x), lengths = FALSE) {
  if (!is.double(x) || length(x) != size) {
    return(FALSE)
  }
  survey <- cpp_survey(x)
  survey$is_finite && !(lengths && survey$has_negative)
}

are_names <- function(x, size = length(x)) {
  is.null(x) || is.character(x) && length(x) == size
}

# Whether `x` is one or more whole numbers from 1 to `n`.
are_indices <- function(x, n) {
  length(x) > 0 && length(n) == 1 && rlang::is_integerish(x, finite = TRUE) &&
    all(x >= 1 & x <= n)
}

# Whether `x` is a finite vector or matrix with `n` rows.
has_finite_rows <- function(x, n) {
  is.numeric(x) && isTRUE(NROW(x) == n) && all(is.finite(x))
}
