# The checks of what a clustering is asked for.

#' @return `NULL`, or sorted distinct integers.
#' @noRd
check_counts <- function(n_clusters) {
  if (is.null(n_clusters)) {
    return(NULL)
  }
  if (!is.numeric(n_clusters) || length(n_clusters) < 2) {
    return(check_whole(n_clusters))
  }
  if (length(n_clusters) > 10000) {
    abort_fermat("argument", "{.arg n_clusters} may offer at most 10,000
      numbers, not {format_count(length(n_clusters))}.")
  }
  sort(unique(vapply(n_clusters, check_whole, integer(1), arg = "n_clusters")))
}

#' @param methods Character: the methods on offer.
#' @noRd
check_method <- function(method, weights, methods) {
  check_choice(method, methods)
  if (is.null(weights)) {
    return(invisible())
  }
  check_choice(weights, c("auto", kmedoids_weights))
  if (method != "kmedoids") {
    abort_fermat("argument", "{.arg weights} apply to {.val kmedoids} only.")
  }
}

#' @param counts A result of `check_counts()`, of which one must be possible.
#' @noRd
check_enough_points <- function(fit, counts) {
  if (length(counts) > 0 && counts[1] > fit$n_points) {
    abort_fermat(
      "argument",
      "{.arg n_clusters} is {if (length(counts) > 1) 'at least ' else ''}\\
       {counts[1]}, but {.arg x} has only {fit$n_points} distinct points."
    )
  }
}

check_none_empty <- function(medoids) {
  if (anyNA(medoids)) {
    abort_fermat("argument", c(
      "The embedding separates only {sum(!is.na(medoids))} of the
       {length(medoids)} clusters that {.arg n_clusters} asks for.",
      i = "Ask for fewer, or use {.code method = \"kmedoids\"}."
    ))
  }
}

#' Refuse what would have shaped the tree of a clustering that is given as `x`
#'
#' @param settings The list that `with_settings()` makes.
#' @param method,approximate Checked values.
#' @noRd
check_tree_alone <- function(settings, method, approximate) {
  given <- c(
    attr(settings, "given"),
    method = method != "auto", approximate = !is.null(approximate)
  )
  if (any(given)) {
    abort_fermat("argument", "{.arg {names(which(given))[1]}} cannot be given
      with a clustering, whose tree is grown already.")
  }
}

check_min_size <- function(min_size, method) {
  if (!is.null(min_size) && method != "auto") {
    abort_fermat("argument", "{.arg min_size} needs {.code method = \"auto\"}.")
  }
  if (!is.null(min_size)) check_whole(min_size)
}

note_small_k <- function(k) {
  if (is_number(k) && k < automatic_k) {
    inform_fermat("k", c(
      "{.arg k} is not the number of clusters: it limits each row's steps to its
       {k} nearest neighbours.",
      i = "For {k} cluster{?s}, use {.code n_clusters = {k}}."
    ))
  }
}
