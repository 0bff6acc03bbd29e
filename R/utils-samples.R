# Ways to take some of many.

# At most `size` of `items`, at random.
draw <- function(items, size) {
  if (length(items) <= size) items else items[sample.int(length(items), size)]
}

# At most `size` of `items`, in order and without random numbers.
# Multiples of the golden ratio fall evenly, and follow no period in the items.
spread <- function(items, size) {
  if (length(items) <= size) {
    return(items)
  }
  turns <- (seq_along(items) * (sqrt(5) - 1) / 2) %% 1
  items[sort(order(turns)[seq_len(size)])]
}

# Up to `size` evenly spaced points out of `n`.
spread_points <- function(n, size) {
  as.integer(round(seq(1, n, length.out = min(n, size))))
}

# Run `code` on the same random numbers each time, and leave the user's alone.
with_fixed_seed <- function(code, seed = 1) {
  withr::with_seed(
    seed, code,
    .rng_kind = "Mersenne-Twister", .rng_normal_kind = "Inversion",
    .rng_sample_kind = "Rejection"
  )
}
