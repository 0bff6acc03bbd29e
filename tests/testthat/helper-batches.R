# Counts of three kinds in two batches, in shares of 8:1:1 and 2:9:9. Each kind
# raises 20 of the first 60 genes, and the second batch the last 30 of 400.
unequal_counts <- function() {
  kind <- rep(c(1:3, 1:3), c(160, 20, 20, 20, 90, 90))
  batch <- rep(1:2, each = 200)
  is_raised <- outer(kind, (0:399) %/% 20 + 1, `==`) |
    outer(batch == 2, 1:400 > 370)
  means <- t(t(1 + 3 * is_raised) * rgamma(400, 2))
  x <- matrix(rpois(length(means), means), 400)
  colnames(x) <- paste0("g", 1:400)
  list(x = x, kind = kind, batch = batch)
}
