#' A recipes step that adds Fermat coordinates
#'
#' Turns the selected columns into the coordinates of [fermat_mds()], learned
#' from the training rows alone. `num_comp` and `alpha` can be marked with
#' `tune()`; give the values of `alpha` in a grid.
#'
#' @param recipe A recipe.
#' @param ... [recipes::selections()] of columns: numeric, unless the metric is
#'   `"gower"`.
#' @param role,prefix Strings: the new columns' role, and how their names start.
#' @param num_comp A whole number of coordinates.
#' @param alpha A number, at least 1.
#' @param options A named list of other arguments of [fermat_mds()].
#' @param keep_original_cols,skip `TRUE` or `FALSE`: whether the selected
#'   columns stay, and whether [recipes::bake()] skips the step.
#' @param id A string that names the step.
#' @return The recipe with the step. Once trained, its `res` is the result of
#'   [fermat_mds()], and `tidy()` lists its columns.
#' @examplesIf requireNamespace("recipes", quietly = TRUE)
#' train <- seq(1, 150, by = 2)
#' recipes::recipe(Species ~ ., iris[train, ]) |>
#'   step_fermat(recipes::all_numeric_predictors()) |>
#'   recipes::prep() |>
#'   recipes::bake(iris[-train, ])
#' @export
step_fermat <- function(recipe, ..., role = "predictor", num_comp = 2,
                        alpha = 3, options = list(), prefix = "fermat_",
                        keep_original_cols = FALSE, skip = FALSE,
                        id = recipes::rand_id("fermat")) {
  check_supplied(recipe)
  if (!inherits(recipe, "recipe")) {
    abort_argument(recipe, "a recipe", "recipe")
  }
  if (!is.list(options) || !all(nzchar(rlang::names2(options)))) {
    abort_argument(options, "a named list", "options")
  }
  # tune() stands in for a value until the recipe is trained.
  if (!is.call(num_comp)) check_whole(num_comp)
  if (!is.call(alpha)) check_number(alpha, min = 1)
  recipes::add_step(recipe, recipes::step(
    "fermat",
    terms = rlang::enquos(...), role = role, trained = FALSE,
    num_comp = num_comp, alpha = alpha, options = options,
    prefix = check_string(prefix),
    keep_original_cols = check_flag(keep_original_cols), columns = NULL,
    res = NULL, skip = check_flag(skip), id = check_string(id)
  ))
}

# nolint start: object_name_linter. These generics are not imported.

#' @exportS3Method recipes::prep
prep.step_fermat <- function(x, training, info = NULL, ...) {
  x$columns <- unname(recipes::recipes_eval_select(x$terms, training, info))
  if (length(x$columns) > 0) {
    learn <- \(...) fermat_mds(training[x$columns], x$num_comp, x$alpha, ...)
    x$res <- do.call(learn, x$options)
  }
  x$trained <- TRUE
  x
}

#' @exportS3Method recipes::bake
bake.step_fermat <- function(object, new_data, ...) {
  if (length(object$columns) == 0) {
    return(new_data)
  }
  recipes::check_new_data(object$columns, object, new_data)
  points <- predict(object$res, new_data[object$columns])
  names <- recipes::names0(ncol(points), object$prefix)
  if (!object$keep_original_cols) new_data[object$columns] <- NULL
  taken <- intersect(names, names(new_data))
  if (length(taken) > 0) {
    abort_fermat("argument", "{.arg prefix} gives names that the data has
      already: {list_values(taken)}.")
  }
  new_data[names] <- as.data.frame(unname(points))
  new_data
}

#' @exportS3Method generics::required_pkgs
required_pkgs.step_fermat <- function(x, ...) "fermat"

#' @exportS3Method generics::tunable
tunable.step_fermat <- function(x, ...) {
  dial <- list(pkg = "dials", fun = "num_comp", range = c(1L, 4L))
  tidy_table(list(
    name = c("num_comp", "alpha"), call_info = list(dial, NULL),
    source = rep("recipe", 2), component = rep("step_fermat", 2),
    component_id = rep(x$id, 2)
  ))
}

#' @export
tidy.step_fermat <- function(x, ...) {
  terms <- if (x$trained) x$columns else recipes::sel2char(x$terms)
  tidy_table(list(terms = terms, id = rep(x$id, length(terms))))
}

# nolint end

#' @export
print.step_fermat <- function(x, width = max(20, getOption("width") - 35),
                              ...) {
  recipes::print_step(
    x$columns, x$terms, x$trained, "Fermat coordinates from ", width
  )
  invisible(x)
}
