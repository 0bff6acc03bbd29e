# How much memory a result may take.

max_bytes <- function() {
  limit <- getOption("fermat.max_bytes", 2e10)
  check_number(limit, min = 0, arg = "fermat.max_bytes")
}

# The room under R's own limit on vectors, which macOS sets by default. Counting
# what is in use is slow, and done only if `bytes` is a good share of the limit.
vector_room <- function(bytes) {
  limit <- mem.maxVSize() * 2^20
  if (bytes > limit / 64) limit - 8 * gc()["Vcells", "used"] else limit
}

fits_in_memory <- function(bytes) {
  bytes <= max_bytes() && bytes <= vector_room(bytes)
}

# Refuses a result that is larger than the user or R allows. `what` is the
# message's subject, and `advice` a cli template that gives the alternatives.
check_size <- function(bytes, what, advice) {
  if (!fits_in_memory(bytes)) {
    limit <- if (bytes > max_bytes()) {
      "option {.code fermat.max_bytes} allows {format_bytes(max_bytes())}."
    } else {
      "R's limit, {.fn mem.maxVSize}, leaves
       {format_bytes(vector_room(bytes))}."
    }
    message <- paste("{what} would take {format_bytes(bytes)}, and", limit)
    abort_fermat("size", c(message, i = advice))
  }
}

format_bytes <- function(bytes) {
  size <- structure(bytes, class = "object_size")
  format(size, units = "auto", standard = "SI")
}

# The side, up to `limit`, of the largest square matrix that may be held, if an
# entry takes `bytes`.
affordable_side <- function(limit, bytes = 8) {
  room <- min(max_bytes(), vector_room(bytes * limit^2))
  floor(min(limit, sqrt(room / bytes)))
}

# Frees what a job on `n` rows no longer uses. R lets garbage grow to half of
# what is in use, which is gigabytes at millions of rows, and with fewer is not
# worth the time. Unless `full`, it frees only what is newer than the last time.
collect_garbage <- function(n, full = TRUE) {
  if (n > 2e6) {
    gc(full = full)
    cpp_make_room(n)
  }
}

# Let R's heap hold `bytes` of short-lived vectors.
# R sizes its heap by the last large request. With too little room, each block
# of a pass sets off a full collection, which takes as long as reading it.
widen_heap <- function(bytes) {
  cpp_allocate_unused(max(min(bytes, vector_room(bytes) / 4), 0))
}
