// Abundances, none negative, under the dissimilarity of Bray and Curtis.

#ifndef FERMAT_SPACE_BRAY_SPACE_H_
#define FERMAT_SPACE_BRAY_SPACE_H_

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "fermat/core/types.h"
#include "fermat/space/space.h"
#include "fermat/space/sparse_space.h"

namespace fermat {

// Calls visit(x, y) with the values of two points, column by column. It may
// leave out a column in which both are 0.
template <typename Visit>
void visit_columns(const DenseSpace& space, Vertex a, Vertex b,
                   const Visit& visit) {
  const double* const x = space.point(a);
  const double* const y = space.point(b);
  for (std::size_t c = 0; c < space.columns(); ++c) visit(x[c], y[c]);
}

template <typename Visit>
void visit_columns(const SparseSpace& space, Vertex a, Vertex b,
                   const Visit& visit) {
  const SparseRow x = space.point(a);
  const SparseRow y = space.point(b);
  merge_columns(x.column, y.column, [&](std::ptrdiff_t i, std::ptrdiff_t j) {
    visit(i < 0 ? 0 : x.value[i], j < 0 ? 0 : y.value[j]);
    return true;
  });
}

// sum |x - y| / sum (x + y), which need not obey the triangle inequality. Two
// empty rows are at 0. `Manhattan` is a DenseSpace or a SparseSpace with that
// metric.
template <typename Manhattan>
class BraySpace final : public Space {
 public:
  explicit BraySpace(Manhattan gaps)
      : Space(gaps.size(), gaps.new_size()),
        gaps_(std::move(gaps)),
        totals_(size() + new_size()) {
    for (Vertex v = 0; v < static_cast<Vertex>(totals_.size()); ++v) {
      visit_columns(gaps_, v, v, [&](double x, double) { totals_[v] += x; });
    }
  }

  double work() const override { return gaps_.work() + 8; }

  double lane_error() const override {
    return gaps_.lane_error() +
           2 * (static_cast<double>(gaps_.columns()) + 4) * kEpsilon;
  }

  // Both sums go in one order, so rows with nothing in common tie at exactly 1.
  double length(Vertex a, Vertex b) const override {
    double gap = 0;
    double total = 0;
    visit_columns(gaps_, a, b, [&](double x, double y) {
      gap = narrowed(gap + std::abs(narrowed(x - y)));
      total = narrowed(total + narrowed(x + y));
    });
    return share(gap, total);
  }

  void lengths(Span<Vertex> sources, const Kernels& kernels,
               LaneRow* out) const override {
    gaps_.lengths(sources, kernels, out);
    divide_gaps(sources, vertex_range(0, size()), out);
  }

  void lengths_among(Span<Vertex> sources, Span<Vertex> targets,
                     const Kernels& kernels, LaneRow* out) const override {
    gaps_.lengths_among(sources, targets, kernels, out);
    divide_gaps(sources, targets, out);
  }

 private:
  void divide_gaps(Span<Vertex> sources, Span<Vertex> targets,
                   LaneRow* out) const {
    LaneRow from = {};
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      from.lane[lane] = totals_[source_in(lane, sources)];
    }
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const double total = totals_[targets[i]];
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        double& length = out[i].lane[lane];
        length = share(length, from.lane[lane] + total);
      }
    }
  }

  static double share(double gap, double total) {
    return total == 0 ? 0 : narrowed(gap / total);
  }

  Manhattan gaps_;
  std::vector<double> totals_;
};

}  // namespace fermat

#endif  // FERMAT_SPACE_BRAY_SPACE_H_
