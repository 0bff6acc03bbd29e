// Sparse blocks as bytes, for the working copy of data on disk.
//
// A column is a run of entries and then a 0. An entry is the gap from the last
// row, and then the value. Each takes one byte if it is a small whole number,
// and otherwise follows kEscape in full. So counts take about two bytes each,
// and joining bytes joins columns.

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <vector>

#include "r_convert.h"

namespace {

constexpr Rbyte kEscape = 255;
constexpr std::size_t kLongestEntry = 2 + sizeof(int) + sizeof(double);

template <typename Number>
Rbyte* put(Number number, Rbyte* out) {
  if (number >= 1 && number < kEscape && static_cast<Rbyte>(number) == number) {
    *out = static_cast<Rbyte>(number);
    return out + 1;
  }
  *out = kEscape;
  std::memcpy(out + 1, &number, sizeof number);
  return out + 1 + sizeof number;
}

void require(bool is_sound) {
  if (!is_sound) Rcpp::stop("The working copy is damaged.");
}

template <typename Number>
Number take(const Rbyte*& in, const Rbyte* end) {
  require(in < end);
  Number number = *in++;
  if (number == kEscape) {
    require(static_cast<std::size_t>(end - in) >= sizeof number);
    std::memcpy(&number, in, sizeof number);
    in += sizeof number;
  }
  return number;
}

}  // namespace

// The slots of a dgCMatrix, cut into bands of rows that stop at `ends`. Gives
// each band's `bytes`, and the `counts` of their entries.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_pack_bands(const Rcpp::IntegerVector& row,
                          const Rcpp::IntegerVector& start,
                          const Rcpp::NumericVector& values,
                          const Rcpp::IntegerVector& ends) {
  const int* const rows = row.begin();
  const double* const in = values.begin();
  std::vector<int> next(start.begin(), start.end() - 1);
  Rcpp::List bytes(ends.size());
  Rcpp::NumericVector counts(ends.size());
  std::vector<Rbyte> buffer;
  for (R_xlen_t band = 0; band < ends.size(); ++band) {
    const int first = band == 0 ? 0 : ends[band - 1];
    const int end = ends[band];
    std::size_t used = 0;
    for (std::size_t j = 0; j < next.size(); ++j) {
      const int stop = start.begin()[j + 1];
      const std::size_t most = std::min(stop - next[j], end - first);
      buffer.resize(std::max(buffer.size(), used + most * kLongestEntry + 1));
      Rbyte* out = buffer.data() + used;
      int at = next[j];
      for (int last = first - 1; at < stop && rows[at] < end; ++at) {
        out = put(in[at], put(rows[at] - last, out));
        last = rows[at];
      }
      *out++ = 0;
      used = out - buffer.data();
      counts[band] += at - next[j];
      next[j] = at;
    }
    Rcpp::RawVector packed = allocate_block<RAWSXP>(used);
    std::copy_n(buffer.begin(), used, packed.begin());
    bytes[band] = packed;
  }
  return Rcpp::List::create(Rcpp::Named("bytes") = bytes,
                            Rcpp::Named("counts") = counts);
}

// The slots i, p and x of a band that has `count` entries.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_unpack_band(const Rcpp::RawVector& bytes, int n_rows,
                           int n_columns, int count) {
  Rcpp::IntegerVector i = allocate_block<INTSXP>(count);
  Rcpp::IntegerVector p = allocate_block<INTSXP>(n_columns + std::size_t{1});
  Rcpp::NumericVector x = allocate_block<REALSXP>(count);
  int* const rows = i.begin();
  double* const values = x.begin();
  const Rbyte* in = bytes.begin();
  const Rbyte* const end = bytes.end();
  int at = 0;
  p[0] = 0;
  for (int j = 0; j < n_columns; ++j) {
    int row = -1;
    while (const int gap = take<int>(in, end)) {
      require(at < count && gap > 0 && gap < n_rows - static_cast<double>(row));
      row += gap;
      rows[at] = row;
      values[at++] = take<double>(in, end);
    }
    p[j + 1] = at;
  }
  require(at == count);
  return Rcpp::List::create(Rcpp::Named("i") = i, Rcpp::Named("p") = p,
                            Rcpp::Named("x") = x);
}
