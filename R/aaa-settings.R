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
  dims = setting(
    NULL, function(x, arg) check_dims(x, arg),
    "`NULL` for all, or the numbers of the reduction's components to use, such
     as `1:30`."
  ),
  batch = setting(
    NULL, function(x, arg) check_batch(x, arg),
    "`NULL`, or the sample that each row is from: a vector, which is matched by
     name if it has names, or the name of a column of the data or of an object's
     metadata. The batches are aligned, and in `predict()` those of `newdata`
     are aligned to the fit; see [fermat_batches]."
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
  rlang::new_function(
    append(own[-at], added, at - 1),
    as.call(append(as.list(body(f)), c(call_again, collect), 1)), environment(f)
  )
}

#' Whether the user gave a setting. A fit has its own, so a default must not be
#' taken for a choice.
#'
#' @param settings The list that `with_settings()` makes.
#' @param name String.
#' @noRd
was_given <- function(settings, name) isTRUE(attr(settings, "given")[name])

#' The roxygen lines that document the settings
#' @noRd
settings_help <- function() {
  help <- vapply(fit_settings, `[[`, character(1), "help")
  paste("@param", names(help), gsub("\\s+", " ", help))
}
