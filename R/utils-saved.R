# The one way in for an object that a user hands back, perhaps from an earlier
# release. C++ trusts the indices that it is given, so nothing reads such an
# object before open_saved() has checked it and brought it to today's format.

#' Check an object by its own format, open what it holds, and migrate it
#'
#' The result is kept with the object, so only the first call takes time.
#'
#' @param format Integer: the newest format of its kind.
#' @param fault Function of the object as it was saved and the same with its
#'   holdings opened. It gives `NULL`, or a string that names a damaged part.
#' @param migrate Function that brings an object of an older format up to date.
#' @param holds A list of functions of an object and `arg`, which open the
#'   fields of their names.
#' @return The object in today's format.
#' @noRd
open_saved <- function(object, arg, format, fault, migrate = identity,
                       holds = list()) {
  found <- saved_format(object, format, arg)
  store <- store_for(object, "opened", object)
  if (!is.null(store$value)) {
    return(store$value)
  }
  opened <- object
  for (field in names(holds)) {
    held <- holds[[field]](object[[field]], arg)
    if (!is.null(held)) opened[[field]] <- held
  }
  part <- fault(object, opened)
  if (!is.null(part)) abort_damaged(arg, part)
  if (found < format) {
    opened <- migrate(opened)
    opened$format <- format
  }
  store$value <- opened
  opened
}

saved_format <- function(object, newest, arg) {
  found <- if (is.list(object)) object[["format"]]
  if (is_number(found) && found > newest) {
    abort_fermat("object", c(
      "{.arg {arg}} has format {found}, from a newer version of fermat.",
      i = "This version reads up to format {newest}. Update the package."
    ))
  }
  if (!is_number(found) || !found %in% seq_len(newest)) {
    abort_damaged(arg, "format")
  }
  found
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

#' An environment that lasts for as long as its `key` stays the same
#'
#' Comparing a key with itself takes no time, because `identical()` stops at
#' equal addresses. And while the key is held, an edit has to copy it.
#'
#' @param object A fit or another result. Anything else gets a new environment.
#' @param name String: the purpose. Each has one store at a time.
#' @param key Everything that the store's contents are made from.
#' @noRd
store_for <- function(object, name, key) {
  cache <- cpp_cache(object)
  store <- cache[[name]]
  if (is.null(store) || !identical(store$key, key)) {
    store <- new.env(parent = emptyenv())
    store$key <- key
    if (!is.null(cache)) cache[[name]] <- store
  }
  store
}

#' `NULL`, or the name of what is damaged in a list that has a `checksum`
#'
#' @param parts Character: fields that it must have.
#' @noRd
checksum_fault <- function(fit, parts, run = run_options(progress = FALSE)) {
  fields <- names(fit$checksum)
  first_failure(
    "list of fields" = is.character(fit$checksum) && !anyDuplicated(fields) &&
      all(parts %in% fields, fields %in% names(fit), is.list(fit$schema)),
    "list of names" = are_names(fit$labels, length(fit$labels)) &&
      are_names(fit$schema$columns, length(fit$schema$columns))
  ) %||% {
    differ <- fields[!mapply(
      identical, fit$checksum, field_checksums(fit, run, fields)
    )]
    if (length(differ) > 0) paste0("checksum of `", differ[1], "`")
  }
}
