// The distinct points and the base distance between them.

#ifndef FERMAT_SPACE_SPACE_H_
#define FERMAT_SPACE_SPACE_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "fermat/core/triangle.h"
#include "fermat/core/types.h"
#include "fermat/kernels/dispatch.h"
#include "fermat/space/one_by_one.h"

namespace fermat {

enum class Metric : std::uint8_t { kEuclidean, kManhattan };

// What one column adds to a length, before any square root.
inline double length_term(Metric metric, double x, double y) {
  const double gap = narrowed(x - y);
  return metric == Metric::kEuclidean ? rounded(gap * gap) : std::abs(gap);
}

// Vertices below size() are the sample; the next new_size() are new points.
//
// A subclass must keep to these rules:
// - length() defines the base distance, and decides every tie. It is finite,
//   not negative, and 0 from a vertex to itself. It may be 0 between two
//   vertices, and need not obey the triangle inequality.
// - length() has the same bits from either end and at every call. Use a formula
//   that is symmetric in its two points, with rounded() around a product that
//   is added and narrowed() around each partial sum and the result.
// - lengths() may use any formula that stays within lane_error() of length().
//   Searches use it only to rule out what the error leaves no doubt about.
// - Several threads call them at once.
class Space {
 public:
  Space(std::size_t size, std::size_t new_size)
      : size_(size), new_size_(new_size) {}
  virtual ~Space() = default;

  std::size_t size() const { return size_; }
  std::size_t new_size() const { return new_size_; }

  virtual double length(Vertex a, Vertex b) const = 0;

  // Lane l of out[v] gets the length from sources[l] to v, for v in the sample.
  // There are 1 to kLanes sources, and spare lanes repeat the last.
  virtual void lengths(Span<Vertex> sources, const Kernels& kernels,
                       LaneRow* out) const {
    lengths_among(sources, vertex_range(0, size()), kernels, out);
  }

  // As lengths(), but out[i] is for targets[i]. A lane's values do not depend
  // on the other sources.
  virtual void lengths_among(Span<Vertex> sources, Span<Vertex> targets,
                             const Kernels& /*kernels*/, LaneRow* out) const {
    lengths_one_by_one(*this, sources, targets, out);
  }

  // How far lengths() may be from length(), as a share of it. It is 0 only if
  // lengths() calls length(): one formula written twice can round in two ways.
  virtual double lane_error() const { return 0; }

  // Roughly the number of operations in one length.
  virtual double work() const = 0;

 protected:
  static Vertex source_in(std::size_t lane, Span<Vertex> sources) {
    return sources[std::min(lane, sources.size() - 1)];
  }

 private:
  std::size_t size_;
  std::size_t new_size_;
};

// Points stored one after another.
class DenseSpace final : public Space {
 public:
  DenseSpace(const double* points, std::size_t size, std::size_t columns,
             Metric metric = Metric::kEuclidean,
             const double* new_points = nullptr, std::size_t new_size = 0)
      : Space(size, new_size),
        points_(points),
        new_points_(new_points),
        columns_(columns),
        metric_(metric) {}

  std::size_t columns() const { return columns_; }
  Metric metric() const { return metric_; }
  double work() const override { return static_cast<double>(columns_); }

  // Two sums of positive terms each err by half of this, however they round.
  double lane_error() const override { return (work() + 4) * kEpsilon; }

  const double* point(std::size_t v) const {
    return v < size() ? points_ + v * columns_
                      : new_points_ + (v - size()) * columns_;
  }

  double length(Vertex a, Vertex b) const override {
    const double* const x = point(a);
    const double* const y = point(b);
    double sum = 0;
    if (metric_ == Metric::kManhattan) {
      for (std::size_t c = 0; c < columns_; ++c) {
        sum = narrowed(sum + length_term(Metric::kManhattan, x[c], y[c]));
      }
      return sum;
    }
    for (std::size_t c = 0; c < columns_; ++c) {
      sum = narrowed(sum + length_term(Metric::kEuclidean, x[c], y[c]));
    }
    return narrowed(std::sqrt(sum));
  }

  void lengths(Span<Vertex> sources, const Kernels& kernels,
               LaneRow* out) const override {
    (metric_ == Metric::kEuclidean ? kernels.euclidean : kernels.manhattan)(
        in_lanes(sources).data(), points_, size(), columns_, out);
  }

  void lengths_among(Span<Vertex> sources, Span<Vertex> targets,
                     const Kernels& kernels, LaneRow* out) const override {
    const std::vector<LaneRow> by_column = in_lanes(sources);
    for (std::size_t i = 0; i < targets.size(); ++i) {
      (metric_ == Metric::kEuclidean ? kernels.euclidean : kernels.manhattan)(
          by_column.data(), point(targets[i]), 1, columns_, out + i);
    }
  }

  // A row for each column, with a source's value in each lane.
  std::vector<LaneRow> in_lanes(Span<Vertex> sources) const {
    std::vector<LaneRow> by_column(columns_);
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const double* const x = point(source_in(lane, sources));
      for (std::size_t c = 0; c < columns_; ++c) by_column[c].lane[lane] = x[c];
    }
    return by_column;
  }

 private:
  const double* points_;
  const double* new_points_;
  std::size_t columns_;
  Metric metric_;
};

// Lengths looked up in a `dist` of `table_size` rows, of which vertex v is
// rows[v]. A new point is given by its lengths to the vertices of the sample,
// and has none to other new points.
class TableSpace final : public Space {
 public:
  TableSpace(const double* table, std::size_t table_size,
             std::vector<Vertex> rows, const double* new_lengths = nullptr,
             std::size_t new_size = 0)
      : Space(rows.size(), new_size),
        table_(table),
        table_size_(table_size),
        rows_(std::move(rows)),
        new_lengths_(new_lengths) {}

  double work() const override { return 8; }

  double length(Vertex a, Vertex b) const override {
    const std::size_t last = std::max(a, b);
    if (last < size()) {
      return triangle_at(table_, table_size_, rows_[a], rows_[b]);
    }
    return new_lengths_[(last - size()) * size() + std::min(a, b)];
  }

 private:
  const double* table_;
  std::size_t table_size_;
  std::vector<Vertex> rows_;
  const double* new_lengths_;
};

}  // namespace fermat

#endif  // FERMAT_SPACE_SPACE_H_
