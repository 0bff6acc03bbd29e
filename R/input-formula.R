# Formulas, as in `Species ~ .` and `~ . - id`. What is kept of one is its
# `predictors`: the `terms` as named expressions, those that were `named` and
# are not just in the dot, the `columns` that they read, and an `env` that holds
# their constants and nothing else of the caller's.
# stats::terms() is not used: on p columns it builds a p by p matrix.

# The `x`, `y` and `data` that a learner was given, with no response in `x`.
# After a formula with a response, `y` may be the data.
labeled_data <- function(x, y, data) {
  check_supplied(x, "x")
  if (!inherits(x, "formula")) {
    check_no_data(data)
    check_supplied(y, "y")
    return(list(x = x, y = y))
  }
  if (length(x) == 2) {
    if (missing(y) || is.null(data)) {
      abort_fermat("argument", "The formula {.arg x} needs a response on its
        left, as in {.code y ~ .}, or both {.arg y} and {.arg data}.")
    }
    return(list(x = x, y = y, data = as_table(data, "data")))
  }
  if (!missing(y) && !is.null(data)) {
    abort_fermat("argument", "With a formula, give {.arg data} or {.arg y}, but
      not both: each stands for the data.")
  }
  data <- as_table(if (missing(y)) data else y, "data")
  y <- evaluate_term(x[[2]], data, environment(x) %||% globalenv())
  # `y ~ .` becomes `~ (. - y)`.
  dot <- Reduce(function(dot, name) call("-", dot, as.name(name)),
                intersect(all.vars(x[[2]]), names(data)), quote(.))
  x[[2]] <- do.call(substitute, list(x[[3]], list(. = call("(", dot))))
  x[[3]] <- NULL
  list(x = x, y = y, data = data)
}

check_no_data <- function(data) {
  if (!is.null(data)) {
    abort_fermat("argument", "{.arg data} needs a formula as {.arg x}.")
  }
}

# The user's `call`, made in `env`, with the unnamed argument that follows the
# formula named `data`. `NULL` if there is none.
with_data_named <- function(call, env) {
  call <- match.call(function(...) NULL, call, envir = env)
  names <- rlang::names2(as.list(call))
  at <- which(!nzchar(names))[if ("x" %in% names) 2 else 3]
  if (!is.na(at)) `names<-`(call, replace(names, at, "data"))
}

# The terms' values as the data frame `x`, with the `data` and the `predictors`.
read_formula <- function(formula, data) {
  if (length(formula) != 2) {
    abort_fermat("argument", "The formula {.arg x} must have nothing on its
      left, as in {.code ~ . - id}.")
  }
  data <- as_table(data, "data")
  env <- environment(formula) %||% globalenv()
  right <- formula[[2]]
  terms <- formula_terms(right, as.character(names(data)))
  if (length(terms) == 0) {
    abort_fermat("argument", "The formula {.arg x} has no predictors.")
  }
  used <- unique(unlist(lapply(terms, all.vars)))
  look_up <- function(name) evaluate_term(as.name(name), NULL, env)
  # A misspelt name after a minus would leave its column in, so it must exist.
  lapply(setdiff(all.vars(right), c(".", used, names(data))), look_up)
  check_unique_columns(names(data), used, "data")
  # A variable outside `data` is a column if it has a value for each row.
  outside <- lapply(rlang::set_names(setdiff(used, names(data))), look_up)
  sizes <- vapply(outside, NROW, numeric(1))
  n <- nrow(data) %||% max(sizes, 0)
  predictors <- list(
    terms = terms, columns = setdiff(used, names(outside)[sizes != n]),
    named = names(formula_terms(right, character())),
    env = list2env(outside[sizes != n], parent = topenv(env))
  )
  values <- term_values(predictors, c(as.list(data), outside))
  # What scale() or poly() learned here is replayed on new rows.
  predictors$terms <- Map(function(term, value) {
    if (is.call(term)) stats::makepredictcall(value, term) else term
  }, terms, values)
  list(x = term_frame(values, data, n), data = data, predictors = predictors)
}

# The predictors without the terms `names`. Either may be `NULL`.
without_terms <- function(predictors, names) {
  if (any(names %in% names(predictors$terms))) {
    predictors$terms[names] <- NULL
    used <- unlist(lapply(predictors$terms, all.vars))
    predictors$columns <- intersect(predictors$columns, used)
  }
  predictors
}

# The values of a formula's terms for the user's new rows.
formula_newdata <- function(predictors, newdata) {
  data <- as_table(newdata, "newdata")
  check_has_columns(names(data), predictors$columns, "the formula", "newdata")
  check_unique_columns(names(data), predictors$columns, "newdata")
  term_frame(term_values(predictors, as.list(data)), data, nrow(data))
}

as_table <- function(data, arg) {
  if (is.data.frame(data) || is.matrix(data) && !is.null(colnames(data))) {
    as.data.frame(data)
  } else if (!is.null(data) || arg != "data") {
    abort_fermat("input", "With a formula, {.arg {arg}} must be a data frame or
      a matrix with column names, not {describe(data)}.")
  }
}

# A named list of the terms that one `side` of a formula adds and does not take
# away. The dot stands for the columns `everything`.
formula_terms <- function(side, everything) {
  # A loop, since a sum of thousands of names nests too deeply for recursion.
  sums <- list()
  while (rlang::is_call(side, c("+", "-"))) {
    sums <- c(list(side), sums)
    side <- if (length(side) == 3) side[[2]] else 0
  }
  if (rlang::is_call(side, c(":", "*", "^", "/", "%in%", "|", "offset"))) {
    abort_fermat("argument", c(
      "A distance has no use for {.code {deparse1(side)}} in {.arg x}.",
      i = "Join columns with {.code +}, and put arithmetic within {.fn I}."
    ))
  }
  terms <- if (rlang::is_call(side, "(")) {
    formula_terms(side[[2]], everything)
  } else if (identical(side, quote(.))) {
    lapply(rlang::set_names(everything), as.name)
  } else if (is.language(side)) {
    stats::setNames(list(side), deparse1(side))
  }
  for (sum in sums) {
    last <- formula_terms(sum[[length(sum)]], everything)
    terms <- terms[!names(terms) %in% names(last)]
    if (rlang::is_call(sum, "+")) terms <- c(terms, last)
  }
  as.list(terms)
}

evaluate_term <- function(term, data, env) {
  withCallingHandlers(eval(term, data, env), error = function(error) {
    abort_fermat("input", "Cannot evaluate {.code {deparse1(term)}} of the
      formula.", parent = error)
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
    oldClass(value) <- setdiff(oldClass(value), "AsIs")
    if (is.matrix(value)) array(value, dim(value)) else value
  })
  is_named <- !is.null(data) && nrow(data) == n && .row_names_info(data) > 0
  new_frame(values, if (is_named) rownames(data) else .set_row_names(n))
}
