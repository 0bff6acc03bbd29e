// Points that store only their non-zero coordinates.

#ifndef FERMAT_SPACE_SPARSE_SPACE_H_
#define FERMAT_SPACE_SPARSE_SPACE_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "fermat/core/types.h"
#include "fermat/space/space.h"

namespace fermat {

struct SparseRow {
  Span<std::int32_t> column;  // increasing
  const double* value;
};

// Row r has entries start[r] to start[r + 1] - 1.
struct SparseRows {
  const std::int32_t* start = nullptr;
  const std::int32_t* column = nullptr;
  const double* value = nullptr;
  std::size_t size = 0;

  SparseRow operator[](std::size_t r) const {
    const std::size_t count = start[r + 1] - start[r];
    return {{column + start[r], count}, value + start[r]};
  }
};

// Calls visit(i, j) for each column in either list, in order. i and j are its
// positions in the lists, or -1. Stops when visit returns false.
template <typename Visit>
void merge_columns(Span<std::int32_t> a, Span<std::int32_t> b,
                   const Visit& visit) {
  constexpr std::int32_t kEnd = std::numeric_limits<std::int32_t>::max();
  const auto a_size = static_cast<std::ptrdiff_t>(a.size());
  const auto b_size = static_cast<std::ptrdiff_t>(b.size());
  for (std::ptrdiff_t i = 0, j = 0; i < a_size || j < b_size;) {
    const std::int32_t in_a = i < a_size ? a[i] : kEnd;
    const std::int32_t in_b = j < b_size ? b[j] : kEnd;
    if (!visit(in_a <= in_b ? i : -1, in_b <= in_a ? j : -1)) return;
    i += in_a <= in_b;
    j += in_b <= in_a;
  }
}

// length() sums in column order, so it has the bits of a DenseSpace's.
class SparseSpace final : public Space {
 public:
  SparseSpace(const SparseRows& points, std::size_t columns, Metric metric,
              const SparseRows& new_points = {})
      : Space(points.size, new_points.size),
        points_(points),
        new_points_(new_points),
        columns_(columns),
        metric_(metric) {
    for (std::size_t v = 0; v < size() + new_size(); ++v) {
      most_entries_ = std::max(most_entries_, point(v).column.size());
    }
  }

  std::size_t columns() const { return columns_; }
  Metric metric() const { return metric_; }
  const SparseRows& sample() const { return points_; }
  SparseRow point(std::size_t v) const {
    return v < size() ? points_[v] : new_points_[v - size()];
  }
  double work() const override { return 8.0 * points_.start[size()] / size(); }

  double length(Vertex a, Vertex b) const override {
    const SparseRow x = point(a);
    const SparseRow y = point(b);
    double sum = 0;
    merge_columns(x.column, y.column, [&](std::ptrdiff_t i, std::ptrdiff_t j) {
      sum = narrowed(sum + length_term(metric_, i < 0 ? 0 : x.value[i],
                                       j < 0 ? 0 : y.value[j]));
      return true;
    });
    return metric_ == Metric::kEuclidean ? narrowed(std::sqrt(sum)) : sum;
  }

  double lane_error() const override {
    return 2 * kMaxCancellation * (most_entries_ + 2) * kEpsilon;
  }

  void lengths_among(Span<Vertex> sources, Span<Vertex> targets,
                     const Kernels& /*kernels*/, LaneRow* out) const override {
    if (metric_ == Metric::kEuclidean) {
      lengths_by<true>(sources, targets, out);
    } else {
      lengths_by<false>(sources, targets, out);
    }
  }

 private:
  static constexpr double kMaxCancellation = 16;

  template <bool kEuclidean>
  static double term(double gap) {
    return kEuclidean ? gap * gap : std::abs(gap);
  }

  // Starts from each source's length to the origin, and corrects it in the
  // columns of the other point alone. Where that cancels, it measures again.
  template <bool kEuclidean>
  void lengths_by(Span<Vertex> sources, Span<Vertex> targets,
                  LaneRow* out) const {
    std::vector<LaneRow> dense(1);  // the first stands for the unused columns
    std::vector<std::int32_t> dense_at(columns_);
    LaneRow to_origin = {};
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const SparseRow x = point(source_in(lane, sources));
      for (std::size_t i = 0; i < x.column.size(); ++i) {
        std::int32_t& at = dense_at[x.column[i]];
        if (at == 0) {
          at = static_cast<std::int32_t>(dense.size());
          dense.emplace_back();
        }
        dense[at].lane[lane] = x.value[i];
        to_origin.lane[lane] += term<kEuclidean>(x.value[i]);
      }
    }
    for (std::size_t t = 0; t < targets.size(); ++t) {
      const SparseRow y = points_[targets[t]];
      LaneRow sums = to_origin;
      for (std::size_t i = 0; i < y.column.size(); ++i) {
        const LaneRow& x = dense[dense_at[y.column[i]]];
        const double value = y.value[i];
        for (std::size_t lane = 0; lane < kLanes; ++lane) {
          sums.lane[lane] += term<kEuclidean>(x.lane[lane] - value) -
                             term<kEuclidean>(x.lane[lane]);
        }
      }
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        const double sum = sums.lane[lane];
        if (sum * kMaxCancellation < to_origin.lane[lane]) {
          out[t].lane[lane] = length(source_in(lane, sources), targets[t]);
        } else {
          out[t].lane[lane] = kEuclidean ? std::sqrt(sum) : sum;
        }
      }
    }
  }

  SparseRows points_;
  SparseRows new_points_;
  std::size_t columns_;
  Metric metric_;
  std::size_t most_entries_ = 0;
};

}  // namespace fermat

#endif  // FERMAT_SPACE_SPARSE_SPACE_H_
