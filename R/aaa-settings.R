# The settings of a fit, each declared once. This file loads first, because the
# others call with_settings() as they define their functions.

#' @param default The value of the argument when it is left out.
#' @param check Function of the user's value and the setting's name, which
#'   returns the value to store.
#' @param help String: the argument's help, in Markdown.
#' @param agrees Function of a checked value and a fit: whether that value may
#'   be given with the fit. `NULL` accepts the value asked for or the one used.
#' @noRd
setting <- function(default, check, help, agrees = NULL) {
  list(default = default, check = check, help = help, agrees = agrees)
}

fit_settings <- list(
  alpha = setting(
    3, function(x, arg) check_number(x, min = 1, arg = arg),
    "A number, at least 1. The larger it is, the more paths keep to dense
     regions. With `Inf`, a path costs its longest step."
  ),
  k = setting(
    NULL, function(x, arg) check_k(x, arg),
    "`NULL` for the exact distance. A whole number or `\"auto\"` allows only
     steps between near neighbours; see [fermat()].",
    function(k, fit) identical(resolve_k(k, fit$n_points), fit$k)
  ),
  metric = setting(
    "euclidean", function(x, arg) check_choice(x, names(base_metrics), arg),
    "A string, for the length of a step: `\"euclidean\"`, `\"manhattan\"`,
     `\"cosine\"` or `\"correlation\"` for measurements, `\"gower\"` for mixed
     tables, `\"bray\"` for abundances or `\"jaccard\"` for fingerprints; see
     [fermat_metrics]. For any other, pass a `dist` as `x`."
  ),
  prep = setting(
    "none", function(x, arg) check_prep(x, arg),
    "How to prepare the columns: steps from [fermat_prep()], `\"none\"` or
     `\"auto\"`, which takes tables of any columns and raw counts as they come.
     The steps are learned from `x` and replayed on new points.",
    function(prep, fit) {
      identical(prep, fit$settings$prep) ||
        identical(prep, check_prep(fit$prep, "prep"))
    }
  ),
  search = setting(
    "exact",
    function(x, arg) check_choice(x, c("exact", "approximate", "auto"), arg),
    "A string: how neighbours in the base distance are found. `\"exact\"`;
     `\"approximate\"`, which needs a `k` and takes near-linear time on wide
     data; or `\"auto\"`, which is approximate above 20,000 points, or above
     3,000 in a learner, unless a kd-tree serves. A learner takes a missing `k`
     to be 15 whenever the search is approximate. See [fermat()]."
  ),
  disconnected = setting(
    "connect",
    function(x, arg) check_choice(x, c("connect", "error", "inf"), arg),
    "A string: what to do when `k` leaves the graph in pieces. `\"connect\"`
     joins them by the shortest links, with all that tie, and gives a message;
     `\"error\"` stops; `\"inf\"` puts them at distance `Inf`."
  ),
  neighbors = setting(
    NULL, function(x, arg) x,
    "`NULL`, or neighbours of the rows of `x` that restrict the graph in place
     of a search: a result of RANN, dbscan, uwot, RcppHNSW, rnndescent or
     Seurat, or a matrix of row numbers, with or without each row itself, in
     which 0 or `NA` means none. Lengths are measured again on `x`. `k` defaults
     to all of them."
  ),
  reduction = setting(
    NULL, function(x, arg) if (!is.null(x)) check_string(x, arg),
    "For a Seurat or SingleCellExperiment object, a string: the reduction that
     holds the cells' coordinates. `NULL` takes the principal components. See
     [fermat_cells].",
    function(reduction, fit) {
      identical(reduction, fit$settings$reduction) ||
        identical(reduction, fit$schema$cells$reduction)
    }
  ),
  assay = setting(
    NULL, function(x, arg) if (!is.null(x)) check_string(x, arg),
    "`NULL`, or an object's assay or layer to start from, in place of a
     reduction; see [fermat_cells].",
    function(assay, fit) {
      identical(assay, fit$settings[["assay"]]) ||
        identical(assay, fit$prep$learned[["assay"]])
    }
  ),
  dims = setting(
    NULL, function(x, arg) check_dims(x, arg),
    "`NULL` for all, or the numbers of the reduction's components to use, such
     as `1:30`."
  ),
  batch = setting(
    NULL, function(x, arg) check_batch(x, arg),
    "`NULL`, or the sample that each row is from: a vector, which is matched by
     name if it has names, or the name of a column of the data or of an object's
     metadata. Several names, or a data frame, give several variables. The
     batches are aligned, and in `predict()` those of `newdata` are aligned to
     the fit; see [fermat_batches]."
  ),
  data = setting(
    NULL, function(x, arg) x,
    "With a formula as `x`, such as `~ . - id`, the data frame that has its
     columns. It may follow the formula without its name."
  )
)

#' Give a function the settings as real arguments
#'
#' @param f A function with an argument `settings`, which is replaced by each
#'   setting that `f` does not name itself. In the body, `settings` is the list
#'   of their values, which are those of the usage line unless `was_given()`.
#'   An `f` that names `data` reads its formulas itself.
#' @param except Character: settings to leave out.
#' @noRd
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
  steps <- c(call_again, unquote, collect)
  rlang::new_function(
    append(own[-at], added, at - 1),
    as.call(append(as.list(body(f)), steps, 1)), environment(f)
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

#' Whether the user gave a setting. A fit has its own, so a default must not be
#' taken for a choice.
#'
#' @param settings The list that `with_settings()` makes.
#' @param name String.
#' @noRd
was_given <- function(settings, name) isTRUE(attr(settings, "given")[name])

# The roxygen lines that document the settings.
settings_help <- function() {
  help <- vapply(fit_settings, `[[`, character(1), "help")
  paste("@param", names(help), gsub("\\s+", " ", help))
}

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

# The steps that checked settings ask for, of which some may be `"auto"`.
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
reads_tables <- function(settings) !identical(asked_prep(settings), no_transforms)

is_chosen <- function(columns) {
  length(columns) > 0 && !identical(columns, "auto")
}

#' Refuse settings that a fit was not made with
#'
#' @param fit A fit or a prepared sample.
#' @param given The list that `with_settings()` makes.
#' @param fixed Character: the settings that `fit` has.
#' @noRd
check_no_conflict <- function(fit, given, fixed = names(given)) {
  check_no_data(given[["data"]])
  asked <- Filter(function(name) was_given(given, name), fixed)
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
      "{.arg {name}} cannot be given with a fit or prepared data."
    } else if (name %in% c("prep", "reduction", "assay", "dims")) {
      "{.arg {name}} is not the one that the fit was made with."
    } else {
      "{.arg {name}} is {describe(given)}, but the fit was made with
       {describe(used)}."
    },
    i = "Leave it out, or make a new fit with {.fn fermat}."
  ))
}
