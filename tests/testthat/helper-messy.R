# Random data as users hold it, and what a learner promises on any of it.

messy_column <- function(group) {
  n <- length(group)
  signal <- stats::rnorm(n) + sample(c(0, 3, 8), 1) * sample(max(group))[group]
  code <- as.integer(cut(signal, sample(2:6, 1)))
  column <- switch(sample(12, 1),
    signal,
    signal * 10^sample(-12:12, 1) + sample(c(0, 1e4), 1),
    round(signal, sample(0:1, 1)),
    exp(signal / 2),
    stats::rpois(n, abs(signal)),
    signal > stats::median(signal),
    factor(letters[code], letters[1:7]),
    ordered(code),
    c("a {b}", "B", "c ", "", "e", "f")[code],
    as.Date("2020-01-01") + round(30 * signal),
    paste0("id", sample(n)),
    rep(7, n)
  )
  replace(column, stats::runif(n) < sample(c(0, 0, 0, 0.05, 0.6), 1), NA)
}

# A list of the data `x`, its `batch` or NULL, and a `group` for each row.
messy_case <- function(seed) {
  set.seed(seed)
  n <- sample(c(2:12, 10 * 2:15), 1)
  group <- sample(sample(4, 1), n, TRUE)
  x <- if (seed %% 3 > 0) {
    columns <- replicate(sample(6, 1), messy_column(group), simplify = FALSE)
    as.data.frame(columns, col.names = letters[seq_along(columns)])
  } else {
    rates <- matrix(stats::rlnorm(4 * sample(c(5, 40, 90), 1), -1, 1.5), 4)
    rates <- rates[group, ] * 10^stats::runif(n, -2, 1)
    counts <- matrix(stats::rpois(length(rates), rates), n)
    if (seed %% 2 == 0) Matrix::Matrix(counts, sparse = TRUE) else counts
  }
  rows <- if (seed %% 5 == 0) sample(n, n, TRUE) else seq_len(n)
  list(
    x = x[rows, , drop = FALSE], group = group[rows],
    batch = if (seed %% 4 == 0) sample(c("p", "q", "r"), n, TRUE, c(9, 5, 1))
  )
}

# The value of a call, or NULL if it refuses its input with a classed error. Any
# other error, and any warning, is a fault.
unless_refused <- function(code) {
  withr::local_options(warn = 2)
  tryCatch(suppressMessages(code), fermat_error = function(error) NULL)
}

are_shares <- function(x, n) length(x) == n && isTRUE(all(x >= 0 & x <= 1))

is_same_partition <- function(a, b) {
  identical(match(a, unique(a)), match(b, unique(b)))
}

clustering_promises <- function(case) {
  x <- case$x
  n <- nrow(x)
  cluster <- function(x, ..., batch = case$batch) {
    fermat_cluster(x, ..., batch = batch)
  }
  found <- unless_refused(cluster(x, threads = 2))
  if (is.null(found)) {
    return(logical())
  }
  saved <- unserialize(serialize(found, NULL))
  again <- cluster(x, prep = found$prep, alpha = found$alpha, threads = 1)
  reversed <- cluster(x[n:1, , drop = FALSE], batch = rev(case$batch))
  predicted <- predict(saved, x, batch = case$batch)
  cut <- unless_refused(fermat_cluster(saved, 2))
  is_known <- !is.na(found$cluster)
  unknown <- as.matrix(x[!is_known, , drop = FALSE])
  unknown <- if (!all(is_known)) unknown[, !colnames(x) %in% found$prep$drop]
  c(
    complete = identical(sort(unique(found$cluster)), 1:found$n_clusters),
    # Only a row with no value may have no cluster.
    known = all(is_known) || length(unknown) > 0 && all(unknown %in% c(NA, "")),
    shares = are_shares(found$strength[is_known], sum(is_known)) &&
      are_shares(found$novelty, n),
    repeated = identical(again$cluster, found$cluster),
    reversed = is_same_partition(rev(reversed$cluster), found$cluster),
    predicted = identical(unname(predicted), unname(found$cluster)),
    described = length(utils::capture.output(saved, summary(saved))) > 0,
    cut = identical(max(cut$cluster[is_known], 2L), 2L),
    dense = if (isS4(x)) {
      identical(cluster(as.matrix(x))$cluster, found$cluster)
    },
    on_disk = if (!is.data.frame(x) && rlang::is_installed("DelayedArray")) {
      identical(cluster(DelayedArray::DelayedArray(x))$cluster, found$cluster)
    }
  )
}

other_promises <- function(case) {
  x <- case$x
  y <- replace(letters[case$group], c(FALSE, TRUE), NA)
  map <- unless_refused(fermat_embed(x, batch = case$batch))
  model <- unless_refused(fermat_classifier(x, y, batch = case$batch))
  c(
    mapped = if (!is.null(map)) all(is.finite(c(predict(map, x), map$points))),
    labelled = if (!is.null(model)) {
      all(predict(model, x) %in% y[!is.na(y)]) &&
        are_shares(predict(model, x, type = "novelty"), nrow(x))
    }
  )
}

# Whether each promise is kept. A learner that refuses the case makes none.
promises_kept <- function(case) {
  withr::local_options(warn = 2)
  suppressMessages(c(clustering_promises(case), other_promises(case)))
}
