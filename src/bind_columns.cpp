// What the preparation reads from a matrix that has a row for each point.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "fermat/core/checksum.h"
#include "r_convert.h"
#include "r_executor.h"

namespace {

constexpr int kSummarySize = 8;

// Writes the summary of a column's `values` and `zeros` more that are 0.
void summarize(fermat::Span<double> values, double zeros, double* out) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  double low = zeros > 0 ? 0 : kInfinity;
  double high = zeros > 0 ? 0 : -kInfinity;
  double known = zeros;
  double all_zeros = zeros;
  double infinite = 0;
  bool is_whole = true;
  for (const double value : values) {
    infinite += static_cast<double>(std::isinf(value));
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
    known += 1;
    all_zeros += static_cast<double>(value == 0);
    is_whole = is_whole && value == std::floor(value);
  }
  if (known == 0) low = high = 0;
  double center = low;
  double deviation = 0;
  if (low < high) {
    // In this unit the squares stay in range.
    const double unit = std::ldexp(1, std::ilogb(std::max(-low, high)));
    long double sum = 0;
    for (const double value : values) {
      if (std::isfinite(value)) sum += value / unit;
    }
    const double mean = static_cast<double>(sum) / known;
    sum = 0;
    for (const double value : values) {
      const double gap = value / unit - mean;
      if (std::isfinite(value)) sum += gap * gap;
    }
    const double squares = static_cast<double>(sum) + zeros * (mean * mean);
    center = mean * unit;
    deviation = std::sqrt(squares / (known - 1)) * unit;
  }
  for (const double field : {known, all_zeros, low, high, center, deviation,
                             static_cast<double>(is_whole), infinite}) {
    *out++ = field;
  }
}

}  // namespace

// For each column, of its finite values: their number, that of the zeros, the
// least, the largest, the mean, the standard deviation, and whether all are
// whole; then the number of infinite ones. Column j stores values[start[j]] up
// to values[start[j + 1]], and the rest of its `n` are 0.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_survey_columns(const Rcpp::NumericVector& values,
                                       const Rcpp::NumericVector& start,
                                       double n, const Rcpp::List& run) {
  RExecutor executor(run);
  const std::size_t columns = start.size() - 1;
  Rcpp::NumericVector result = allocate<REALSXP>(kSummarySize * columns);
  const double* const in = values.begin();
  const double* const first = start.begin();
  double* const out = result.begin();
  const std::size_t chunk = 1 + (columns << 18U) / (values.size() + 1);
  fermat::for_each_chunk(executor, nullptr, columns, chunk,
                         [&](std::size_t begin, std::size_t end, int) {
                           for (std::size_t j = begin; j < end; ++j) {
                             const double size = first[j + 1] - first[j];
                             summarize({in + static_cast<std::size_t>(first[j]),
                                        static_cast<std::size_t>(size)},
                                       n - size, out + kSummarySize * j);
                           }
                         });
  return result;
}

// The slots i, p and x of `count` rows of a dgCMatrix, after the first `skip`.
// Matrix's own subscript would read every value for each block.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_sparse_block(const Rcpp::IntegerVector& row,
                            const Rcpp::IntegerVector& start,
                            const Rcpp::NumericVector& values, int skip,
                            int count) {
  const auto find = [&](R_xlen_t column, int least) {
    return std::lower_bound(row.begin() + start[column],
                            row.begin() + start[column + 1], least) -
           row.begin();
  };
  const R_xlen_t columns = start.size() - 1;
  Rcpp::IntegerVector p = allocate<INTSXP>(columns + 1);
  p[0] = 0;
  for (R_xlen_t j = 0; j < columns; ++j) {
    p[j + 1] = p[j] + static_cast<int>(find(j, skip + count) - find(j, skip));
  }
  Rcpp::IntegerVector i = allocate<INTSXP>(p[columns]);
  Rcpp::NumericVector x = allocate<REALSXP>(p[columns]);
  for (R_xlen_t j = 0; j < columns; ++j) {
    R_xlen_t from = find(j, skip);
    for (int to = p[j]; to < p[j + 1]; ++to, ++from) {
      i[to] = row[from] - skip;
      x[to] = values[from];
    }
  }
  return Rcpp::List::create(Rcpp::Named("i") = i, Rcpp::Named("p") = p,
                            Rcpp::Named("x") = x);
}

// For each row, `count` numbers that are spread evenly from -1/2 to 1/2 and
// depend on its values alone, which are to be of about unit size. Saved fits
// replay them, so they may not change.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_row_noise(const Rcpp::NumericMatrix& values,
                                  int count) {
  const std::size_t n = values.nrow();
  Rcpp::NumericVector noise = allocate<REALSXP>(n * count);
  for (std::size_t i = 0; i < n; ++i) {
    std::uint64_t hash = 1;
    for (int j = 0; j < values.ncol(); ++j) {
      // Rounding may change the last digits. Far values all count as one.
      const double digits = std::ldexp(values(i, j), 24);
      hash = fermat::scramble(hash +
                              std::llround(std::clamp(digits, -1e18, 1e18)));
    }
    for (int j = 0; j < count; ++j) {
      hash = fermat::scramble(hash + 1);
      noise.begin()[j * n + i] =
          std::ldexp(static_cast<double>(hash >> 11U), -53) - 0.5;
    }
  }
  return noise;
}
