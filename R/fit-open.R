# How a fit is sealed, checked and migrated.

fit_format <- 4L

# The fit in today's format, if `fit` is one as a release made it.
open_fit <- function(fit, arg = caller_arg(fit)) {
  force(arg)
  check_supplied(fit, arg)
  if (!inherits(fit, "fermat")) {
    abort_argument(fit, "a fit from `fermat()`", arg)
  }
  open_saved(fit, arg, fit_format, function(saved, opened) {
    fault <- if (saved$format == 1) format_1_fault else fit_fault
    fault(unclass(saved), run_options(progress = FALSE))
  }, migrate_fit)
}

# Later formats have more settings, transforms and schemas, which an older fit
# does not use.
migrate_fit <- function(old) {
  run <- run_options(progress = FALSE)
  if (old$format == 1) {
    return(seal_fit(format_1_draft(old), run))
  }
  settings <- old$settings
  if (old$format == 2) settings[c("dims", "batch")] <- list(NULL)
  at <- match("reduction", names(settings))
  settings <- append(settings, list(assay = NULL), at)
  seal_fit(with_parts(old, settings = settings), run)
}

# `open_fit()` for the fit within another object.
open_held_fit <- function(fit, arg) {
  if (!inherits(fit, "fermat")) abort_damaged(arg, "fit")
  open_fit(fit, arg)
}

# Makes a fit of a draft that has its graph.
seal_fit <- function(draft, run) {
  draft$checksum <- field_checksums(draft, run)
  structure(draft, class = "fermat")
}

fit_fault <- function(fit, run) checksum_fault(fit, fit_parts, run)
