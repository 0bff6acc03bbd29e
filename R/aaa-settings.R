# The settings of a fit, each declared once. This file loads first, because the
# others call with_settings() as they define their functions.

# `check(x, arg)` gives the value to store, and `help` is Markdown.
# `agrees(value, fit)` says whether a checked value may be given with a fit. By
# default the value that was asked for may, and the one that was used.
setting <- function(default, check, help, agrees = NULL) {
  list(default = default, check = check, help = help, agrees = agrees)
}

fit_settings <- list(
  alpha = setting(
    3, function(x, arg) check_number(x, min = 1, arg = arg),
    "A number from 1 to `Inf`. Larger ones keep paths to denser regions."
  ),
  k = setting(
    NULL, function(x, arg) check_k(x, arg),
    "`NULL` for the exact distance. A whole number or `\"auto\"` allows only
     steps between near neighbours.",
    function(k, fit) identical(resolve_k(k, fit$n_points), fit$k)
  ),
  metric = setting(
    "euclidean", function(x, arg) check_choice(x, names(base_metrics), arg),
    "A string: the [metric][fermat_metrics] that measures a step."
  ),
  prep = setting(
    "none", function(x, arg) check_prep(x, arg),
    "`\"none\"`, a [fermat_prep()], or `\"auto\"`, which prepares any table or
     raw counts.",
    function(prep, fit) {
      identical(prep, fit$settings$prep) ||
        identical(prep, check_prep(fit$prep, "prep"))
    }
  ),
  search = setting(
    "exact",
    function(x, arg) check_choice(x, c("exact", "approximate", "auto"), arg),
    "`\"exact\"`, `\"approximate\"` or `\"auto\"`: how neighbours are found; see
     [fermat()]."
  ),
  disconnected = setting(
    "connect",
    function(x, arg) check_choice(x, c("connect", "error", "inf"), arg),
    "`\"connect\"`, `\"error\"` or `\"inf\"`, for a graph that `k` leaves in
     pieces."
  ),
  neighbors = setting(
    NULL, function(x, arg) x,
    "`NULL`, or neighbours found elsewhere; see [fermat()]."
  ),
  reduction = setting(
    NULL, function(x, arg) if (!is.null(x)) check_string(x, arg),
    "The name of an [object's][fermat_cells] reduction, or `NULL` for principal
     components.",
    function(reduction, fit) {
      identical(reduction, fit$settings$reduction) ||
        identical(reduction, fit$schema$cells$reduction)
    }
  ),
  assay = setting(
    NULL, function(x, arg) if (!is.null(x)) check_string(x, arg),
    "`NULL`, or an assay or layer to use instead.",
    function(assay, fit) {
      identical(assay, fit$settings[["assay"]]) ||
        identical(assay, fit$prep$learned[["assay"]])
    }
  ),
  dims = setting(
    NULL, function(x, arg) check_dims(x, arg),
    "The reduction's components, as `1:30`, or `NULL` for all."
  ),
  batch = setting(
    NULL, function(x, arg) check_batch(x, arg),
    "`NULL`, or a vector or column name: the [batches][fermat_batches] to
     align."
  ),
  data = setting(
    NULL, function(x, arg) x,
    "The data frame for a formula `x`, such as `~ . - id`."
  )
)

# The roxygen of the settings in `?fermat`. Many pages inherit the arguments,
# so the details stand in a section, which they do not inherit.
settings_help <- function() {
  help <- vapply(fit_settings, `[[`, character(1), "help")
  gsub("\\s+", " ", c(
    paste("@param", names(help), help), "@section Settings in detail:",
    "* With `alpha = Inf`, a path costs its longest step.",
    "* An approximate search needs a `k`, which a learner takes to be 15.
     `search = \"auto\"` is approximate above 20,000 points, or 3,000 in a
     learner, unless a kd-tree serves.",
    "* `\"connect\"` joins pieces by the shortest steps, with all that tie, and
     says so. `\"inf\"` puts them at distance `Inf`.",
    "* `neighbors` takes a result of RANN, dbscan, uwot, RcppHNSW, rnndescent or
     Seurat, or a matrix of row numbers in which 0 or `NA` means none. Lengths
     are measured again, and `k` defaults to all of them.",
    "* `data` may follow a formula without its name."
  ))
}

# Give `f` the settings as real arguments. Its argument `settings` is replaced
# by each that `f` does not name itself, but for those in `except`. In the body,
# `settings` is the list of their values. An `f` that names `data` reads its
# formulas itself.
with_settings <- function(f, except = character()) {
  own <- as.list(formals(f))
  at <- match("settings", names(own))
  except <- c(except, intersect("data", names(own)))
  offered <- setdiff(names(fit_settings), except)
  added <- lapply(fit_settings[setdiff(offered, names(own))], `[[`, "default")
  values <- lapply(rlang::set_names(offered), as.name)
  given <- lapply(values, function(name) bquote(!missing(.(name))))
  collect <- bquote(
    settings <- structure(list(..(values)), given = c(..(given))),
    splice = TRUE
  )
  # Data after a formula has taken the place of another argument.
  call_again <- if ("data" %in% offered) {
    quote(if (missing(data) && !missing(x) && inherits(x, "formula")) {
      again <- with_data_named(sys.call(), parent.frame())
      if (!is.null(again)) {
        return(eval(again, parent.frame()))
      }
    })
  }
  unquote <- quote(if (!missing(batch)) batch <- unquoted(rlang::enquo(batch)))
  body <- append(as.list(body(f)), c(call_again, unquote, collect), 1)
  rlang::new_function(
    append(own[-at], added, at - 1), as.call(body), environment(f)
  )
}

# The value of a quosure, or its name if no variable has that, as a column may.
unquoted <- function(quosure) {
  if (rlang::quo_is_symbol(quosure)) {
    name <- rlang::as_name(quosure)
    if (is.function(get0(name, rlang::quo_get_env(quosure), ifnotfound = c))) {
      return(name)
    }
  }
  rlang::eval_tidy(quosure)
}

# A fit has its own settings, so a default must not be taken for a choice.
was_given <- function(settings, name) isTRUE(attr(settings, "given")[name])

# Check some settings, and fill in the defaults. A fit does not keep `data`.
complete_settings <- function(given) {
  all <- lapply(fit_settings, `[[`, "default")
  all[names(given)] <- given
  for (name in names(all)) {
    all[name] <- list(fit_settings[[name]]$check(all[[name]], name))
  }
  check_search(all[names(all) != "data"])
}

check_k <- function(k, arg) {
  if (is_number(k) && is.finite(k) && k >= 1 && k == round(k)) {
    return(as.double(k))
  }
  if (!is.null(k) && !rlang::is_string(k, "auto")) {
    abort_argument(k, "a positive whole number, \"auto\" or NULL", arg)
  }
  as.vector(k)
}

# The transforms that checked settings ask for, of which some may be `"auto"`.
asked_prep <- function(settings) {
  prep <- settings$prep
  if (!is.list(prep)) {
    open <- if (has_coordinates(settings)) names(prep_options)
    return(replace(no_transforms, setdiff(open, "smooth"), "auto"))
  }
  if (!has_coordinates(settings) && has_transforms(prep)) {
    abort_fermat("argument", "{.arg prep} cannot be used with the
      {settings$metric} metric, which reads the columns as they are.")
  }
  prep
}

no_transforms <- structure(
  list(scale = FALSE, pcs = NULL, smooth = 0L, impute = FALSE),
  class = "fermat_prep"
)

# Whether the settings ask for any preparation, and so take any type of column.
reads_tables <- function(settings) {
  !identical(asked_prep(settings), no_transforms)
}

is_chosen <- function(option) length(option) > 0 && !identical(option, "auto")

# Refuse `given` settings that a fit or a prepared sample was not made with.
# `fixed` names the settings that it has.
check_no_conflict <- function(fit, given, fixed = names(given)) {
  check_no_data(given[["data"]])
  asked <- Filter(function(name) was_given(given, name), fixed)
  for (name in setdiff(asked, "data")) {
    declared <- fit_settings[[name]]
    agrees <- declared$agrees %||% function(value, fit) {
      identical(value, fit$settings[[name]]) ||
        !is.null(value) && identical(value, fit[[name]])
    }
    if (agrees(declared$check(given[[name]], name), fit)) next
    abort_fermat("argument", c(
      if (name %in% c("neighbors", "batch")) {
        "{.arg {name}} cannot be given with a fit or prepared data."
      } else if (name %in% c("prep", "reduction", "assay", "dims")) {
        "{.arg {name}} is not the one that the fit was made with."
      } else {
        "{.arg {name}} is {describe(given[[name]])}, but the fit was made with
         {describe(fit[[name]])}."
      },
      i = "Leave it out, or make a new fit with {.fn fermat}."
    ))
  }
}
