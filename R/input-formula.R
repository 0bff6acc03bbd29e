# Formulas, as in `Species ~ .` and `~ . - id`. What is kept of one is its
# `predictors`: the `terms` as named expressions, those that were `named` and
# are not just in the dot, the `columns` that they read, and an `env` that holds
# their constants and nothing else of the caller's.
#
# stats::terms() is not used: on p columns it builds a p by p matrix.

#' The `x`, `y` and `data` that a learner was given, with no response in `x`
#'
#' @param x,y,data The user's values. With a formula, `y` may be the data.
#' @noRd
labeled_data <- function(x, y, data) {
  check_supplied(x, "x")
  if (!inherits(x, "formula")) {
    check_no_data(data)
    check_supplied(y, "y")
    return(list(x = x, y = y))
  }
  if (length(x) == 2 && (missing(y) || is.null(data))) {
    abort_fermat("argument", "The formula {.arg x} needs a response on its left,
      as in {.code y ~ .}, or both {.arg y} and {.arg data}.")
  }
  if (length(x) == 2) {
    return(list(x = x, y = y, data = as_table(data, "data")))
  }
  if (!missing(y) && !is.null(data)) {
    abort_fermat("argument", "With a formula, give {.arg data} or {.arg y}, but
      not both: each stands for the data.")
  }
  data <- as_table(if (missing(y)) data else y, "data")
  y <- evaluate_term(x[[2]], data, environment(x) %||% globalenv())
  dot <- Reduce(function(dot, name) call("-", dot, as.name(name)),
                intersect(all.vars(x[[2]]), names(data)), quote(.))
  x[[2]] <- do.call(substitute, list(x[[3]], list(. = call("(", dot))))
  x[[3]] <- NULL
  list(x = x, y = y, data = data)
}

# The `x` of a call, or the `x`, `data` and `predictors` of its formula.
unlabeled_data <- function(x, data) {
  if (!inherits(x, "formula")) {
    check_no_data(data)
    return(list(x = x))
  }
  if (length(x) != 2) {
    abort_fermat("argument", "The formula {.arg x} must have nothing on its
      left, as in {.code ~ . - id}.")
  }
  read_formula(x, data)
}

check_no_data <- function(data) {
  if (!is.null(data)) {
    abort_fermat("argument", "{.arg data} needs a formula as {.arg x}.")
  }
}

#' The call in which the argument after the formula is named `data`
#'
#' @param call The call as it was made.
#' @param env The environment that it was made in.
#' @return `NULL` if no unnamed argument follows the formula.
#' @noRd
with_data_named <- function(call, env) {
  call <- match.call(function(...) NULL, call, envir = env)
  names <- rlang::names2(as.list(call))
  at <- which(!nzchar(names))[if ("x" %in% names) 2 else 3]
  if (!is.na(at)) `names<-`(call, replace(names, at, "data"))
}

read_formula <- function(formula, data) {
  data <- as_table(data, "data")
  env <- environment(formula) %||% globalenv()
  right <- formula[[2]]
  terms <- formula_terms(right, as.character(names(data)))
  if (length(terms) == 0) {
    abort_fermat("argument", "The formula {.arg x} has no predictors.")
  }
  used <- unique(unlist(lapply(terms, all.vars)))
  # A misspelt name after a minus would leave its column in.
  for (name in setdiff(all.vars(right), c(".", used, names(data)))) {
    evaluate_term(as.name(name), NULL, env)
  }
  check_unique_columns(data, used, "data")
  outside <- lapply(
    rlang::set_names(setdiff(used, names(data))),
    function(name) evaluate_term(as.name(name), NULL, env)
  )
  sizes <- vapply(outside, NROW, numeric(1))
  n <- nrow(data) %||% max(sizes, 0)
  is_constant <- sizes != n
  predictors <- list(
    terms = terms, columns = setdiff(used, names(outside)[is_constant]),
    named = names(formula_terms(right, character())),
    env = list2env(outside[is_constant], parent = topenv(env))
  )
  values <- term_values(predictors, c(as.list(data), outside))
  # What scale() or poly() learned here is replayed on new rows.
  predictors$terms <- Map(function(term, value) {
    if (is.call(term)) stats::makepredictcall(value, term) else term
  }, terms, values)
  list(x = term_frame(values, data, n), data = data, predictors = predictors)
}

# The predictors without the term `name`. Either may be `NULL`.
without_term <- function(predictors, name) {
  if (!any(name %in% names(predictors$terms))) {
    return(predictors)
  }
  predictors$terms[name] <- NULL
  used <- unlist(lapply(predictors$terms, all.vars))
  predictors$columns <- intersect(predictors$columns, used)
  predictors
}

# The user's new rows as the predictors of a formula, if there was one.
formula_newdata <- function(predictors, newdata) {
  if (is.null(predictors)) {
    return(newdata)
  }
  newdata <- as_table(newdata, "newdata")
  absent <- setdiff(predictors$columns, names(newdata))
  if (length(absent) > 0) {
    abort_fermat("input", "{.arg newdata} is missing columns of the formula:
      {list_values(absent)}.")
  }
  check_unique_columns(newdata, predictors$columns, "newdata")
  values <- term_values(predictors, as.list(newdata)[predictors$columns])
  term_frame(values, newdata, nrow(newdata))
}

as_table <- function(data, arg) {
  if (is.null(data) && arg == "data") {
    return(NULL)
  }
  if (!is.data.frame(data) && !(is.matrix(data) && !is.null(colnames(data)))) {
    abort_fermat("input", "With a formula, {.arg {arg}} must be a data frame or
      a matrix with column names, not {describe(data)}.")
  }
  as.data.frame(data)
}

check_unique_columns <- function(data, used, arg) {
  repeated <- intersect(used, names(data)[duplicated(names(data))])
  if (length(repeated) > 0) {
    abort_fermat("input", "{.arg {arg}} has several columns named
      {list_values(repeated)}.")
  }
}

#' The terms that one side of a formula adds and does not take away
#'
#' @param side An expression.
#' @param everything Character: the columns that `.` stands for.
#' @return A named list of expressions.
#' @noRd
formula_terms <- function(side, everything) {
  # A loop, since a sum of thousands of names nests too deeply for recursion.
  steps <- list()
  while (rlang::is_call(side, c("+", "-"))) {
    steps <- c(list(list(side[[1]], side[[length(side)]])), steps)
    side <- if (length(side) == 3) side[[2]] else 0
  }
  terms <- single_term(side, everything)
  for (step in steps) {
    named <- formula_terms(step[[2]], everything)
    terms <- terms[!names(terms) %in% names(named)]
    if (identical(step[[1]], quote(`+`))) terms <- c(terms, named)
  }
  terms
}

single_term <- function(term, everything) {
  if (rlang::is_call(term, c(":", "*", "^", "/", "%in%", "|", "offset"))) {
    abort_fermat("argument", c(
      "A distance has no use for {.code {deparse1(term)}} in {.arg x}.",
      i = "Join columns with {.code +}, and put arithmetic within {.fn I}."
    ))
  }
  if (rlang::is_call(term, "(")) {
    formula_terms(term[[2]], everything)
  } else if (identical(term, quote(.))) {
    lapply(rlang::set_names(everything), as.name)
  } else if (is.language(term)) {
    stats::setNames(list(term), deparse1(term))
  } else {
    list()
  }
}

evaluate_term <- function(term, data, env) {
  withCallingHandlers(eval(term, data, env), error = function(error) {
    abort_fermat(
      "input", "Cannot evaluate {.code {deparse1(term)}} of the formula.",
      parent = error
    )
  })
}

term_values <- function(predictors, columns) {
  mask <- list2env(columns[predictors$columns], parent = predictors$env)
  lapply(predictors$terms, evaluate_term, mask, NULL)
}

# The terms' values as a data frame of `n` rows, named as those of `data`.
term_frame <- function(values, data, n) {
  wrong <- names(values)[vapply(values, NROW, numeric(1)) != n]
  if (length(wrong) > 0) {
    abort_fermat("input", "The formula's term {.code {wrong[1]}} must have a
      value for each of the {n} row{?s}.")
  }
  values <- lapply(values, function(value) {
    if (is.matrix(value)) {
      return(array(value, dim(value)))
    }
    `oldClass<-`(value, setdiff(oldClass(value), "AsIs"))
  })
  is_named <- !is.null(data) && nrow(data) == n && .row_names_info(data) > 0
  row_names <- if (is_named) rownames(data) else .set_row_names(n)
  structure(values, class = "data.frame", row.names = row_names)
}
