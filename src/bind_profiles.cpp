// What the automatic preparation reads from sorted columns, and how it fills
// gaps.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "fermat/core/mix.h"
#include "r_convert.h"
#include "r_executor.h"

namespace {

constexpr int kProfileSize = 10;

// A different value of a column, and how many rows have it.
struct Tie {
  double value;
  double count;
};

std::vector<Tie> sorted_ties(fermat::Span<double> values, double zeros) {
  std::vector<Tie> all;
  if (zeros > 0) all.push_back({0, zeros});
  for (const double value : values) {
    if (std::isfinite(value)) all.push_back({value, 1});
  }
  std::sort(all.begin(), all.end(),
            [](Tie a, Tie b) { return a.value < b.value; });
  std::vector<Tie> ties;
  for (const Tie tie : all) {
    if (ties.empty() || ties.back().value != tie.value) {
      ties.push_back({tie.value, 0});
    }
    ties.back().count += tie.count;
  }
  return ties;
}

double median_of(std::vector<double>& values) {
  const auto middle = values.begin() + (values.size() - 1) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

// The median gap between values. Where much of the column is heaped on evenly
// spaced values, as on multiples of 5, it is that between the heaps.
double grain_of(const std::vector<Tie>& ties, double most, double total) {
  for (const double least : {most / 3, 0.0}) {
    std::vector<double> gaps;
    const Tie* last = nullptr;
    double held = 0;
    for (const Tie& tie : ties) {
      if (tie.count < least) continue;
      if (last != nullptr) gaps.push_back(tie.value - last->value);
      last = &tie;
      held += tie.count;
    }
    if (least > 0 && (gaps.size() < 3 || 4 * held < total)) continue;
    const double grain = median_of(gaps);
    const auto is_grain = [&](double gap) {
      return std::abs(gap / grain - 1) < 1e-6;
    };
    const std::size_t even = std::count_if(gaps.begin(), gaps.end(), is_grain);
    if (least == 0 || 2 * even > gaps.size()) return grain;
  }
  return 0;
}

// The mean of the values from the `first` to the `last` of the sorted rows.
// Unlike one quantile, it does not jump between rounded values.
double mean_between(const std::vector<Tie>& ties, double first, double last) {
  double mean = 0;
  double before = 0;
  double taken = 0;
  for (const Tie tie : ties) {
    const double rows =
        std::min(last, before + tie.count) - std::max(first, before);
    before += tie.count;
    if (rows <= 1e-9 * (last - first)) continue;
    taken += rows;
    mean += tie.value * (rows / taken) - mean * (rows / taken);
  }
  return mean;
}

std::array<double, kProfileSize> profile(std::vector<Tie> ties, double tail) {
  if (ties.size() < 2) {
    const double only = ties.empty() ? 0 : ties[0].value;
    return {only, only, only, only, only, only, only, 0, 1, 1.0 * ties.size()};
  }
  const auto by_count = [](Tie a, Tie b) { return a.count < b.count; };
  double total = 0;
  double pairs = 0;
  for (const Tie tie : ties) {
    total += tie.count;
    pairs += tie.count * tie.count;
  }
  Tie& mode = *std::max_element(ties.begin(), ties.end(), by_count);
  const double grain = grain_of(ties, mode.count, total);
  // A spike, as of zeros, counts as no more than the next commonest value.
  double rows = total - mode.count;
  mode.count = 0;
  mode.count = std::max_element(ties.begin(), ties.end(), by_count)->count;
  rows += mode.count;
  // In a small sample the tail still holds the outermost row.
  const double fewest =
      std::min_element(ties.begin(), ties.end(), by_count)->count;
  const double out = std::clamp(fewest, tail * rows, 4 * tail * rows);
  return {mean_between(ties, out, 2 * out),
          mean_between(ties, 0.15 * rows, 0.35 * rows),
          mean_between(ties, 0.4 * rows, 0.6 * rows),
          mean_between(ties, 0.65 * rows, 0.85 * rows),
          mean_between(ties, rows - 2 * out, rows - out),
          ties[1].value,
          ties[ties.size() - 2].value,
          grain,
          pairs / total / total,
          1.0 * ties.size()};
}

// A column that a donor lacks counts as one spread, and none for more than this
// many, so that a level or a wild value cannot decide alone.
constexpr double kLargestGap = 1.5;

double mismatch(const double* row, const double* donor,
                fermat::Span<double> spread) {
  double sum = 0;
  for (std::size_t j = 0; j < spread.size(); ++j) {
    if (std::isnan(row[j]) || row[j] == donor[j]) continue;
    const double gap = std::abs(row[j] - donor[j]) / spread[j];
    sum += std::isnan(gap) ? 1 : std::pow(std::min(gap, kLargestGap), 2);
  }
  return sum;
}

// The very nearest donors would make the row all but a copy of one, so a hash
// shuffles those that are about as near. Rounding does not reach it.
double shuffled(double gap, std::size_t donor) {
  const auto digits = static_cast<std::uint64_t>(gap * 99991 + 0.37);
  const std::uint64_t hash = fermat::mix(fermat::mix(digits) + donor);
  return static_cast<double>(digits) / 99991 +
         std::ldexp(static_cast<double>(hash >> 11U), -54);
}

}  // namespace

// The fields of profile_columns() in R, for each column. The columns are given
// as to cpp_survey_columns().
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_profile_columns(const Rcpp::NumericVector& values,
                                        const Rcpp::NumericVector& start,
                                        double n, double tail,
                                        const Rcpp::List& run) {
  RExecutor executor(run);
  const std::size_t columns = start.size() - 1;
  Rcpp::NumericVector result = allocate<REALSXP>(kProfileSize * columns);
  const double* const in = values.begin();
  const double* const first = start.begin();
  double* const out = result.begin();
  executor.for_each(nullptr, columns, [&](std::size_t j, int) {
    const double size = first[j + 1] - first[j];
    const fermat::Span<double> column(in + static_cast<std::size_t>(first[j]),
                                      static_cast<std::size_t>(size));
    const auto fields = profile(sorted_ties(column, n - size), tail);
    std::copy(fields.begin(), fields.end(), out + kProfileSize * j);
  });
  return result;
}

// `rows`, with each missing value replaced by the median of the `count` nearest
// donors that have one. Both matrices have a column for each row. Saved fits
// replay this, so it may not change.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_fill_from_donors(const Rcpp::NumericMatrix& rows,
                                         const Rcpp::NumericMatrix& donors,
                                         const Rcpp::NumericVector& spread,
                                         int count, const Rcpp::List& run) {
  RExecutor executor(run);
  Rcpp::NumericMatrix filled = Rcpp::clone(rows);
  const std::size_t width = rows.nrow();
  const std::size_t n_donors = donors.ncol();
  const fermat::Span<double> spreads(spread.begin(), width);
  const double* const given = donors.begin();
  double* const out = filled.begin();
  executor.for_each(nullptr, rows.ncol(), [&](std::size_t i, int) {
    double* const row = out + i * width;
    std::vector<double> gaps(n_donors);
    for (std::size_t d = 0; d < n_donors; ++d) {
      gaps[d] = shuffled(mismatch(row, given + d * width, spreads), d);
    }
    for (std::size_t j = 0; j < width; ++j) {
      if (!std::isnan(row[j])) continue;
      std::vector<fermat::Arc> offers;
      for (const fermat::Vertex d : fermat::vertex_range(0, n_donors)) {
        if (std::isfinite(given[d * width + j])) offers.push_back({gaps[d], d});
      }
      std::vector<double> like(std::min<std::size_t>(count, offers.size()));
      std::partial_sort(offers.begin(), offers.begin() + like.size(),
                        offers.end());
      for (std::size_t k = 0; k < like.size(); ++k) {
        like[k] = given[offers[k].to * width + j];
      }
      if (!like.empty()) row[j] = median_of(like);
    }
  });
  return filled;
}
