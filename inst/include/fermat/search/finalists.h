// A Shortlist for searches that make many offers. It keeps no heap: offers pile
// up, and a selection in linear time now and then drops those without a chance.

#ifndef FERMAT_SEARCH_FINALISTS_H_
#define FERMAT_SEARCH_FINALISTS_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "fermat/core/types.h"
#include "fermat/search/neighbors.h"
#include "fermat/space/space.h"

namespace fermat {

// The value that sorting would put at values[rank]; reorders them. It beats
// std::nth_element() several times over, because no branch depends on a value.
inline double select_value(double* values, std::size_t size, std::size_t rank) {
  const auto move_forward = [&](double* first, std::size_t count, auto test) {
    std::size_t moved = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const double value = first[i];
      first[i] = first[moved];
      first[moved] = value;
      moved += test(value);
    }
    return moved;
  };
  if (rank == 0) return *std::min_element(values, values + size);
  while (size > 1) {
    const double pivot =
        std::clamp(values[size / 2], std::min(values[0], values[size - 1]),
                   std::max(values[0], values[size - 1]));
    std::size_t low =
        move_forward(values, size, [&](double v) { return v < pivot; });
    if (rank < low) {
      size = low;
      continue;
    }
    if (low == 0) {
      low = move_forward(values, size, [&](double v) { return !(v > pivot); });
      if (rank < low) return pivot;
    }
    values += low;
    size -= low;
    rank -= low;
  }
  return values[0];
}

class alignas(64) Finalists {
 public:
  // `point` holds the source's coordinates. With `groups`, which has one for
  // each vertex, those in the group `shunned` are refused.
  void restart(const double* point, Vertex source, std::size_t k,
               const Vertex* groups = nullptr, Vertex shunned = kNoVertex) {
    point_ = point;
    source_ = source;
    k_ = k;
    groups_ = groups;
    shunned_ = shunned;
    limit_ = kInfinity;
    room_ = k + k / 2 + 4;
    offers_.clear();
    offers_.reserve(room_);
  }

  const double* point() const { return point_; }
  Vertex source() const { return source_; }

  // Readies the place of the next offer.
  __attribute__((always_inline)) void prefetch() const {
    __builtin_prefetch(offers_.data() + offers_.size(), 1);
  }

  // A vertex whose lower bound is above this need not be offered.
  double limit() const { return limit_; }

  // The bounds are on any increasing function of the length.
  void offer(Vertex vertex, double lower, double upper) {
    if (lower > limit_ || vertex == source_) return;
    if (groups_ != nullptr && groups_[vertex] == shunned_) return;
    // Built in place: a copy would wait for its own three stores.
    Offer& added = offers_.emplace_back();
    added.lower = lower;
    added.upper = upper;
    added.vertex = vertex;
    if (k_ == 1) limit_ = std::min(limit_, upper);
    if (offers_.size() < room_) return;
    narrow();
    room_ = std::max<std::size_t>(room_, offers_.size() + offers_.size() / 2);
  }

  // Fills the empty `arcs` with the nearest vertices and their lengths, in
  // order.
  void finish(const Space& space, bool with_ties, std::vector<Arc>& arcs) {
    narrow();
    for (const Offer& offer : offers_) {
      arcs.push_back({space.length(source_, offer.vertex), offer.vertex});
    }
    keep_nearest(arcs, {k_, with_ties});
  }

  // Appends the same k vertices, and measures them only if the bounds leave a
  // doubt. The first is about the nearest, and the rest have no order.
  void choose(const Space& space, std::vector<Vertex>& vertices) {
    narrow();
    if (offers_.size() > k_) {
      std::vector<Arc> arcs;
      finish(space, false, arcs);
      for (const Arc& arc : arcs) vertices.push_back(arc.to);
    } else if (!offers_.empty()) {
      std::iter_swap(offers_.begin(),
                     std::min_element(offers_.begin(), offers_.end(),
                                      [](const Offer& a, const Offer& b) {
                                        return a.upper < b.upper;
                                      }));
      for (const Offer& offer : offers_) vertices.push_back(offer.vertex);
    }
  }

 private:
  struct Offer {
    double lower;
    double upper;
    Vertex vertex;
  };

  void narrow() {
    const std::size_t size = offers_.size();
    if (size <= k_) return;
    constexpr std::size_t kOnStack = 256;
    double few[kOnStack];
    std::vector<double> many(size > kOnStack ? size : 0);
    double* const uppers = size > kOnStack ? many.data() : few;
    for (std::size_t i = 0; i < size; ++i) uppers[i] = offers_[i].upper;
    const double limit = select_value(uppers, size, k_ - 1);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size; ++i) {
      const Offer offer = offers_[i];
      offers_[kept] = offer;
      kept += offer.lower <= limit;
    }
    offers_.resize(kept);
    limit_ = limit;
  }

  const double* point_ = nullptr;
  double limit_ = kInfinity;
  std::vector<Offer> offers_;
  const Vertex* groups_ = nullptr;
  Vertex source_ = kNoVertex;
  Vertex shunned_ = kNoVertex;
  std::uint32_t k_ = 0;
  std::uint32_t room_ = 0;
};

}  // namespace fermat

#endif  // FERMAT_SEARCH_FINALISTS_H_
