// Links every pair of points of which one lists the other as a neighbour.

#ifndef FERMAT_LINKS_LINKER_H_
#define FERMAT_LINKS_LINKER_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "fermat/links/links.h"

namespace fermat {

// Each point's `count` nearest others, nearest first.
struct NeighborLists {
  std::size_t size;
  std::size_t count;
  const Vertex* index;     // point after point
  const double* distance;  // rank after rank, as in a matrix of R

  Span<Vertex> operator[](std::size_t point) const {
    return {index + point * count, count};
  }

  // A Gaussian of an entry's distance, which is exp(-4) at a list's end.
  double closeness(std::size_t point, std::size_t rank) const {
    const double reach = distance[(count - 1) * size + point];
    const double share = reach > 0 ? distance[rank * size + point] / reach : 0;
    return std::exp(-4 * share * share);
  }
};

// It counts the links first, so that the caller can find room for them and they
// are never held twice.
class Linker {
 public:
  Linker(const NeighborLists& lists, Executor& executor)
      : lists_(lists), executor_(&executor) {
    const std::size_t n_entries = lists.size * lists.count;
    if (n_entries > std::numeric_limits<int>::max() / 2) throw GraphSizeError();
    overlaps_.resize(n_entries);
    PerWorker<std::vector<std::uint8_t>> marks(executor);
    for_each_list("Weighing links", [&](std::size_t point, int worker) {
      compare_lists(point, marks.get(worker, lists.size));
    });
    start_.assign(lists.size + 1, static_cast<int>(lists.count));
    start_[0] = 0;
    for_each_one_way([&](Vertex, std::size_t, Vertex to) { ++start_[to + 1]; });
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
  }

  // As in a LinkView.
  const std::vector<int>& start() const { return start_; }

  // Each array has room for start().back().
  void write(Vertex* to, double* weight) const {
    for_each_list(nullptr, [&](std::size_t point, int) {
      for (std::size_t rank = 0; rank < lists_.count; ++rank) {
        to[start_[point] + rank] = lists_[point][rank];
        weight[start_[point] + rank] = weight_of(point, rank);
      }
    });
    std::vector<int> last(start_.begin() + 1, start_.end());
    for_each_one_way([&](Vertex from, std::size_t rank, Vertex other) {
      to[--last[other]] = from;
      weight[last[other]] = weight[start_[from] + rank];
    });
    PerWorker<std::vector<std::pair<Vertex, double>>> rows(*executor_);
    for_each_list(nullptr, [&](std::size_t point, int worker) {
      auto& row = rows.get(worker);
      row.clear();
      for (int a = start_[point]; a < start_[point + 1]; ++a) {
        row.emplace_back(to[a], weight[a]);
      }
      std::sort(row.begin(), row.end());
      for (std::size_t i = 0; i < row.size(); ++i) {
        to[start_[point] + i] = row[i].first;
        weight[start_[point] + i] = row[i].second;
      }
    });
  }

 private:
  // What the list at an entry's other end holds. The limit on the entries keeps
  // a list below 2^15.
  struct Overlap {
    std::uint16_t shared;  // points that both ends are or list
    std::uint16_t rank;    // of the entry's own end, or `count` if it is absent
  };

  template <typename Body>
  void for_each_list(const char* phase, const Body& body) const {
    for_each_chunk(*executor_, phase, lists_.size,
                   chunk_for(3.0 * lists_.count * lists_.count),
                   [&](std::size_t begin, std::size_t end, int worker) {
                     for (std::size_t v = begin; v < end; ++v) body(v, worker);
                   });
  }

  // Calls visit(from, rank, to) for the entries that only one end lists.
  template <typename Visit>
  void for_each_one_way(const Visit& visit) const {
    for (Vertex from = 0; from < static_cast<Vertex>(lists_.size); ++from) {
      executor_->poll();
      for (std::size_t rank = 0; rank < lists_.count; ++rank) {
        if (overlaps_[from * lists_.count + rank].rank < lists_.count) continue;
        visit(from, rank, lists_[from][rank]);
      }
    }
  }

  // `is_listed` is all 0, before and after.
  void compare_lists(std::size_t point, std::vector<std::uint8_t>& is_listed) {
    const Span<Vertex> own = lists_[point];
    is_listed[point] = 1;
    for (const Vertex to : own) {
      __builtin_prefetch(lists_[to].begin());
      is_listed[to] = 1;
    }
    for (std::size_t rank = 0; rank < own.size(); ++rank) {
      const Span<Vertex> other = lists_[own[rank]];
      int shared = 1;
      for (const Vertex to : other) shared += is_listed[to];
      const Vertex* const back =
          std::find(other.begin(), other.end(), static_cast<Vertex>(point));
      overlaps_[point * own.size() + rank] = {
          static_cast<std::uint16_t>(shared),
          static_cast<std::uint16_t>(back - other.begin())};
    }
    is_listed[point] = 0;
    for (const Vertex to : own) is_listed[to] = 0;
  }

  // A link that only one end lists, or whose ends share few neighbours, is most
  // often a hub's or a bridge between groups. It gets little weight, but some,
  // so that no point is cut off.
  double weight_of(std::size_t point, std::size_t rank) const {
    const Overlap overlap = overlaps_[point * lists_.count + rank];
    const double forth = lists_.closeness(point, rank);
    const double back =
        overlap.rank < lists_.count
            ? lists_.closeness(lists_[point][rank], overlap.rank)
            : 0;
    return (std::sqrt(forth * back) + (forth + back) / 20) * overlap.shared /
           lists_.count;
  }

  NeighborLists lists_;
  Executor* executor_;
  std::vector<Overlap> overlaps_;
  std::vector<int> start_;
};

}  // namespace fermat

#endif  // FERMAT_LINKS_LINKER_H_
