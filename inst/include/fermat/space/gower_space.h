// Rows of numbers, labels and missing values, under Gower's dissimilarity.

#ifndef FERMAT_SPACE_GOWER_SPACE_H_
#define FERMAT_SPACE_GOWER_SPACE_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "fermat/core/types.h"
#include "fermat/space/space.h"

namespace fermat {

// The mean difference over the columns that two rows can compare, or 0 if there
// are none. It need not obey the triangle inequality.
//
// Each value tells its own kind by its size, so that rows are plain finite
// doubles. Saved fits hold these values, and R/input-gower.R writes them.
class GowerSpace final : public Space {
 public:
  // Below this is a number, in units of its column's range. From it on is a
  // label, which differs by 1 from every other value.
  static constexpr double kFirstLabel = 0x1p400;
  // A label that says nothing when both rows have it.
  static constexpr double kAbsent = 0x1p499;
  static constexpr double kMissing = 0x1p500;

  explicit GowerSpace(DenseSpace values)
      : Space(values.size(), values.new_size()), values_(std::move(values)) {}

  double work() const override { return 8 * values_.work(); }

  double length(Vertex a, Vertex b) const override {
    const double* const x = values_.point(a);
    const double* const y = values_.point(b);
    double sum = 0;
    int compared = 0;
    for (std::size_t c = 0; c < values_.columns(); ++c) {
      const double high = std::max(x[c], y[c]);
      if (high == kMissing) continue;
      const double low = std::min(x[c], y[c]);
      const double gap = narrowed(high - low);
      sum = narrowed(sum + (high < kFirstLabel ? gap : std::min(gap, 1.0)));
      compared += static_cast<int>(low < kAbsent);
    }
    return compared == 0 ? 0 : narrowed(sum / compared);
  }

  double lane_error() const override { return values_.lane_error(); }

  void lengths_among(Span<Vertex> sources, Span<Vertex> targets,
                     const Kernels& /*kernels*/, LaneRow* out) const override {
    const std::vector<Column> columns = in_lanes(sources);
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const double* const y = values_.point(targets[i]);
      LaneRow sums = {};
      LaneRow counts = {};
      for (std::size_t c = 0; c < columns.size(); ++c) {
        const double value = y[c];
        const double cap = most_gap(value);
        const Column& x = columns[c];
        const LaneRow& counted =
            x.counted[(value >= kAbsent) + (value == kMissing)];
        for (std::size_t lane = 0; lane < kLanes; ++lane) {
          const double gap = std::abs(x.value.lane[lane] - value);
          const double own_cap = x.most_gap.lane[lane];
          sums.lane[lane] += std::min(gap, std::min(own_cap, cap));
          counts.lane[lane] += counted.lane[lane];
        }
      }
      // With nothing to compare, the sum is 0.
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        const double count = counts.lane[lane];
        out[i].lane[lane] =
            sums.lane[lane] / (count + (count == 0 ? 1.0 : 0.0));
      }
    }
  }

 private:
  // The sources' values in one column, in a form that needs no branch.
  struct Column {
    LaneRow value;
    LaneRow most_gap;
    // 1 if it is compared with a value that is plain, absent and missing.
    LaneRow counted[3];
  };

  // The most that a value can add to the sum.
  static double most_gap(double value) {
    return value < kFirstLabel ? kInfinity : value < kMissing;
  }

  std::vector<Column> in_lanes(Span<Vertex> sources) const {
    std::vector<Column> columns;
    columns.reserve(values_.columns());
    for (const LaneRow& values : values_.in_lanes(sources)) {
      Column& column = columns.emplace_back();
      column.value = values;
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        const double value = values.lane[lane];
        column.most_gap.lane[lane] = most_gap(value);
        column.counted[0].lane[lane] = value < kMissing;
        column.counted[1].lane[lane] = value < kAbsent;
      }
    }
    return columns;
  }

  DenseSpace values_;
};

}  // namespace fermat

#endif  // FERMAT_SPACE_GOWER_SPACE_H_
