# How much a result may take.

max_bytes <- function() {
  limit <- getOption("fermat.max_bytes", 2e10)
  check_number(limit, min = 0, arg = "fermat.max_bytes")
}

#' The room under R's own limit on vectors, which macOS sets by default
#'
#' @param bytes Number: what is wanted. Only a good share of the limit is worth
#'   the time that it takes to count what is in use.
#' @noRd
vector_room <- function(bytes) {
  limit <- mem.maxVSize() * 2^20
  if (bytes > limit / 64) limit - 8 * gc()["Vcells", "used"] else limit
}

# Whether `check_size()` would allow a result of so many bytes.
fits_in_memory <- function(bytes) {
  bytes <= max_bytes() && bytes <= vector_room(bytes)
}

#' Refuse a result that is larger than the user or R allows
#'
#' @param bytes Number.
#' @param what String: the subject of the message.
#' @param advice String: a cli template that gives the alternatives.
#' @noRd
check_size <- function(bytes, what, advice) {
  if (fits_in_memory(bytes)) {
    return(invisible())
  }
  abort_fermat("size", c(
    if (bytes > max_bytes()) {
      "{what} would take {format_bytes(bytes)}, and option
       {.code fermat.max_bytes} allows {format_bytes(max_bytes())}."
    } else {
      "{what} would take {format_bytes(bytes)}, and R's limit,
       {.fn mem.maxVSize}, leaves {format_bytes(vector_room(bytes))}."
    },
    i = advice
  ))
}

format_bytes <- function(bytes) {
  size <- structure(bytes, class = "object_size")
  format(size, units = "auto", standard = "SI")
}

#' The side of the largest square matrix that may be held, up to `limit`
#'
#' @param bytes Number: the size of an entry.
#' @noRd
affordable_side <- function(limit, bytes = 8) {
  room <- min(max_bytes(), vector_room(bytes * limit^2))
  floor(min(limit, sqrt(room / bytes)))
}

#' Free what a job on `n` rows no longer uses
#'
#' R lets garbage grow to half of what is in use, which is gigabytes at millions
#' of rows. With fewer, a collection is not worth its time.
#'
#' @param full Flag: also free what was made before the last collection.
#' @noRd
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
