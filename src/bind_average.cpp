// Means over lists of neighbours, which smooth and spread the batches' offsets.

#include <algorithm>
#include <cstddef>

#include "r_convert.h"
#include "r_executor.h"

// For each column of `members`, the mean of the columns of `values` that it
// lists. The sum runs in the list's order, whatever the threads.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_average(const Rcpp::NumericMatrix& values,
                                const Rcpp::IntegerMatrix& members,
                                const Rcpp::List& run) {
  RExecutor executor(run);
  const std::size_t width = values.nrow();
  const std::size_t count = members.nrow();
  const std::size_t n = members.ncol();
  Rcpp::NumericVector means = allocate<REALSXP>(width * n);
  means.attr("dim") =
      Rcpp::IntegerVector::create(values.nrow(), members.ncol());
  const double* const in = values.begin();
  const int* const lists = members.begin();
  double* const out = means.begin();
  fermat::for_each_chunk(
      executor, nullptr, n, fermat::chunk_for(1.0 * width * count),
      [&](std::size_t begin, std::size_t end, int) {
        for (std::size_t i = begin; i < end; ++i) {
          double* const mean = out + i * width;
          std::fill_n(mean, width, 0.0);
          for (std::size_t j = 0; j < count; ++j) {
            const double* const term = in + (lists[i * count + j] - 1) * width;
            for (std::size_t c = 0; c < width; ++c) mean[c] += term[c];
          }
          for (std::size_t c = 0; c < width; ++c) mean[c] /= count;
        }
      });
  return means;
}
