// Nearest neighbours in the base distance. Every search gives, for each source,
// the sample's other vertices by length and then by number.

#ifndef FERMAT_SEARCH_NEIGHBORS_H_
#define FERMAT_SEARCH_NEIGHBORS_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "fermat/core/arc_lists.h"
#include "fermat/core/types.h"
#include "fermat/space/space.h"

namespace fermat {

inline constexpr char kNeighborPhase[] = "Finding neighbours";

struct NeighborCount {
  std::size_t k;
  bool with_ties;  // also every vertex as near as the k-th
};

// Sorts the arcs and drops all but the nearest.
inline void keep_nearest(std::vector<Arc>& arcs, NeighborCount count) {
  std::sort(arcs.begin(), arcs.end());
  std::size_t kept = std::min(count.k, arcs.size());
  while (count.with_ties && kept > 0 && kept < arcs.size() &&
         arcs[kept].value == arcs[kept - 1].value) {
    ++kept;
  }
  arcs.resize(kept);
}

// Finds one source's neighbours from bounds on any increasing function of the
// length. Only those that may be nearest have their length computed, so every
// kind of search settles ties in the same way.
class Shortlist {
 public:
  Shortlist(Vertex source, NeighborCount count)
      : source_(source), count_(count) {}

  // A vertex whose lower bound is above this need not be offered.
  double limit() const { return limit_; }

  void offer(Vertex vertex, double lower, double upper) {
    if (vertex == source_) return;
    offered_.push_back({lower, vertex});
    if (upper >= limit_) return;
    if (uppers_.size() == count_.k) {
      std::pop_heap(uppers_.begin(), uppers_.end());
      uppers_.pop_back();
    }
    uppers_.push_back(upper);
    std::push_heap(uppers_.begin(), uppers_.end());
    if (uppers_.size() == count_.k) limit_ = uppers_.front();
  }

  // The neighbours, valid until the next restart().
  Span<Arc> finish(const Space& space) {
    std::size_t kept = 0;
    for (const Arc& arc : offered_) {
      if (arc.value > limit_) continue;
      offered_[kept++] = {space.length(source_, arc.to), arc.to};
    }
    offered_.resize(kept);
    keep_nearest(offered_, count_);
    return offered_;
  }

  void restart(Vertex source) {
    source_ = source;
    limit_ = kInfinity;
    uppers_.clear();
    offered_.clear();
  }

 private:
  Vertex source_;
  NeighborCount count_;
  double limit_ = kInfinity;
  std::vector<double> uppers_;  // a heap of the k smallest
  std::vector<Arc> offered_;
};

// Compares each source with every vertex. Works in any space.
inline ArcLists scan_neighbors(const Space& space, Span<Vertex> sources,
                               NeighborCount count, Executor& executor) {
  const std::size_t n = space.size();
  const double error = space.lane_error();
  PerWorker<std::vector<LaneRow>> scratch(executor);
  return ArcLists::collect(
      executor, kNeighborPhase, sources.size(), kLanes,
      [&](std::size_t begin, std::size_t end, ListWriter& out, int worker) {
        const Span<Vertex> block = sources.slice(begin, end);
        std::vector<LaneRow>& rows = scratch.get(worker, n);
        space.lengths(block, executor.kernels(), rows.data());
        std::vector<Shortlist> lists;
        for (const Vertex source : block) lists.emplace_back(source, count);
        // Starting beside the sources finds near vertices, and a limit, early.
        std::size_t v = block[0] % n;
        for (std::size_t i = 0; i < n; ++i, v = v + 1 < n ? v + 1 : 0) {
          for (std::size_t lane = 0; lane < lists.size(); ++lane) {
            const double length = rows[v].lane[lane];
            const double lower = length * (1 - error);
            if (lower > lists[lane].limit()) continue;
            lists[lane].offer(static_cast<Vertex>(v), lower,
                              length * (1 + error));
          }
        }
        for (Shortlist& list : lists) out.add(list.finish(space));
      });
}

// The nearest among each vertex's candidates, which may repeat or include the
// vertex itself.
inline ArcLists rank_candidates(const Space& space, const ArcLists& candidates,
                                NeighborCount count, Executor& executor) {
  return ArcLists::build(
      executor, kNeighborPhase, space.size(),
      chunk_for(candidates.mean_size() * (space.work() + 20)),
      [&](std::size_t i, std::vector<Arc>& list, int) {
        const auto v = static_cast<Vertex>(i);
        for (const Arc& arc : candidates[v]) {
          if (arc.to != v) list.push_back({space.length(v, arc.to), arc.to});
        }
        std::sort(list.begin(), list.end());
        const auto same = [](Arc a, Arc b) { return a.to == b.to; };
        list.erase(std::unique(list.begin(), list.end(), same), list.end());
        keep_nearest(list, count);
      });
}

}  // namespace fermat

#endif  // FERMAT_SEARCH_NEIGHBORS_H_
