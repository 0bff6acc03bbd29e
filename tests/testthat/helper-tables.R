# Three clear groups in the columns `a` and `b`; `group` is each row's.
three_blobs <- function(n = 150) {
  group <- rep_len(1:3, n)
  x <- data.frame(
    a = rnorm(n) + c(10, 22, 16)[group], b = rnorm(n) + c(10, 10, 20)[group]
  )
  list(x = x, group = group)
}

# Counts of three kinds of cell, at depths that vary tenfold.
simulated_counts <- function(n = 90, genes = 120) {
  group <- rep_len(1:3, n)
  rates <- t(rlnorm(genes) * matrix(rlnorm(3 * genes), genes))
  depth <- 10^runif(n, -0.7, 0.3)
  x <- matrix(rpois(n * genes, rates[group, ] * depth), n)
  dimnames(x) <- list(paste0("cell", seq_len(n)), paste0("g", seq_len(genes)))
  list(x = x, group = group)
}

# At alpha = 1 the Fermat distance is the base distance of the prepared rows.
prepared <- function(x, prep = "auto", ...) {
  quietly(fermat(x, 1, prep = prep, ...))
}

prepared_dist <- function(...) fermat_dist(prepared(...))

chosen <- function(x, ...) check_prep(prepared(x, ...)$prep, "prep")
