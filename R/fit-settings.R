# From the settings that the user gave to those of a fit. They are declared in
# aaa-settings.R.

#' Check settings, and fill in the defaults. A fit does not keep `data`.
#'
#' @param given A list of some settings.
#' @noRd
complete_settings <- function(given) {
  all <- lapply(fit_settings, `[[`, "default")
  all[names(given)] <- given
  for (name in names(all)) {
    all[name] <- list(fit_settings[[name]]$check(all[[name]], name))
  }
  check_search(all[names(all) != "data"])
}

#' @param k The user's value.
#' @param arg String.
#' @noRd
check_k <- function(k, arg) {
  if (is_number(k) && is.finite(k) && k >= 1 && k == round(k)) {
    return(as.double(k))
  }
  if (!is.null(k) && !rlang::is_string(k, "auto")) {
    abort_argument(
      k, "a positive whole number, \"auto\" or NULL", arg, environment()
    )
  }
  as.vector(k)
}

#' @param k A checked setting.
#' @param n_points Integer.
#' @return An integer, or `NULL` when every step is allowed.
#' @noRd
resolve_k <- function(k, n_points) {
  if (is.character(k)) k <- max(1, ceiling(4 * log(n_points)))
  if (!is.null(k) && k < n_points - 1) as.integer(k)
}

#' Refuse settings that a fit was not made with
#'
#' @param fit A fit.
#' @param given The list that `with_settings()` makes.
#' @noRd
check_no_conflict <- function(fit, given) {
  check_no_data(given[["data"]])
  asked <- Filter(function(name) was_given(given, name), names(given))
  for (name in setdiff(asked, "data")) {
    declared <- fit_settings[[name]]
    agrees <- declared$agrees %||% function(value, fit) {
      identical(value, fit$settings[[name]]) ||
        !is.null(value) && identical(value, fit[[name]])
    }
    if (!agrees(declared$check(given[[name]], name), fit)) {
      abort_conflict(name, given[[name]], fit[[name]])
    }
  }
}

abort_conflict <- function(name, given, used) {
  abort_fermat("argument", c(
    if (name %in% c("neighbors", "batch")) {
      "{.arg {name}} cannot be given with a fit."
    } else if (name %in% c("prep", "reduction", "dims")) {
      "{.arg {name}} is not the one that the fit was made with."
    } else {
      "{.arg {name}} is {describe(given)}, but the fit was made with
       {describe(used)}."
    },
    i = "Leave it out, or make a new fit with {.fn fermat}."
  ))
}
