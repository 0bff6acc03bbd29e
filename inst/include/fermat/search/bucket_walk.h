// Takes a batch of sources down a BucketTree. Each bucket is packed once for
// all the sources that visit it, but a source's result never depends on the
// others.

#ifndef FERMAT_SEARCH_BUCKET_WALK_H_
#define FERMAT_SEARCH_BUCKET_WALK_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "fermat/core/arc_lists.h"
#include "fermat/search/bucket_tree.h"
#include "fermat/search/chart.h"
#include "fermat/search/finalists.h"
#include "fermat/search/lane_panel.h"
#include "fermat/search/panel.h"

namespace fermat {

// groups[0] has a group for each vertex, and groups[l + 1] one for each bucket
// of level l: that of all its members, or kNoVertex if they differ.
using BucketGroups = std::vector<std::vector<Vertex>>;

class BucketWalk {
 public:
  // Buckets are chosen by the Euclidean length in the chart, whatever the
  // metric. With `groups`, a source shuns its own.
  BucketWalk(const Chart& chart, const BucketTree& tree, const Kernels& kernels,
             const BucketGroups* groups = nullptr)
      : chart_(&chart), tree_(&tree), kernels_(&kernels), groups_(groups) {}

  void start(Span<Vertex> sources) {
    sources_ = sources;
    if (lists_.size() < sources.size()) lists_.resize(sources.size());
    points_.resize(sources.size() * chart_->columns());
    chart_->place(sources, *kernels_, points_.data());
  }

  // Each source's `count` nearest buckets of level 0, more or less. Saved
  // indices hold their points by buckets(1), so that must never change.
  VertexLists buckets(std::size_t count) {
    // Buckets of buckets hold many centres, so fewer of them are followed.
    const std::size_t width = count / 4 + 3;
    VertexLists visits;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      visits.items.push_back(0);
      visits.end_list();
    }
    for (std::size_t level = tree_->size() - 1; level > 0; --level) {
      const BucketLevel& below = (*tree_)[level - 1];
      const DenseSpace centers(below.centers, below.size, chart_->columns(),
                               Metric::kEuclidean, points_.data(),
                               sources_.size());
      for (std::size_t i = 0; i < sources_.size(); ++i) {
        restart(i, static_cast<Vertex>(below.size + i), level,
                level > 1 ? width : count);
      }
      visit(Panel(centers, *kernels_), level, visits);
      visits = {};
      for (std::size_t i = 0; i < sources_.size(); ++i) {
        lists_[i].choose(centers, visits.items);
        visits.end_list();
      }
    }
    return visits;
  }

  // Calls take(i, arcs) with the nearest vertices to source i in its buckets.
  template <typename Take>
  void nearest(const VertexLists& buckets, NeighborCount count,
               const Take& take) {
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      restart(i, sources_[i], 0, count.k);
    }
    if (chart_->dense() != nullptr) {
      visit(Panel(*chart_->dense(), *kernels_), 0, buckets);
    } else {
      visit(LanePanel(chart_->space(), *kernels_), 0, buckets);
    }
    std::vector<Arc> arcs;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      arcs.clear();
      lists_[i].finish(chart_->space(), count.with_ties, arcs);
      take(i, arcs);
    }
  }

 private:
  void restart(std::size_t i, Vertex source, std::size_t level, std::size_t k) {
    const double* const point = &points_[i * chart_->columns()];
    if (groups_ == nullptr) {
      lists_[i].restart(point, source, k);
    } else {
      lists_[i].restart(point, source, k, (*groups_)[level].data(),
                        (*groups_)[0][sources_[i]]);
    }
  }

  // Offers each source the members of its buckets. Its first bucket has an
  // earlier turn, which sets a good limit.
  template <typename AnyPanel>
  void visit(AnyPanel panel, std::size_t level, const VertexLists& buckets) {
    const BucketLevel& members = (*tree_)[level];
    std::vector<Vertex> turn = buckets.items;
    std::vector<Vertex> visitor(turn.size());
    for (const Vertex i : vertex_range(0, buckets.size())) {
      for (auto j = buckets.start[i]; j < buckets.start[i + 1]; ++j) {
        if (j > buckets.start[i]) turn[j] += static_cast<Vertex>(members.size);
        visitor[j] = i;
      }
    }
    VertexLists turns = group_members(turn, 2 * members.size);
    for (Vertex& item : turns.items) item = visitor[item];

    for (std::size_t t = 0; t < turns.size(); ++t) {
      if (turns[t].empty() || members[t % members.size].empty()) continue;
      panel.load(members[t % members.size]);
      panel.screen(lists_, turns[t]);
    }
  }

  const Chart* chart_;
  const BucketTree* tree_;
  const Kernels* kernels_;
  const BucketGroups* groups_;
  Span<Vertex> sources_;
  std::vector<double> points_;  // of the sources
  std::vector<Finalists> lists_;
};

// Sources per task, when each takes so many simple `operations`. Large batches
// share more of the packing.
inline std::size_t walk_batch(std::size_t sources, double operations,
                              const Executor& executor) {
  const double even = static_cast<double>(sources) / (4 * executor.workers());
  return static_cast<std::size_t>(
      std::clamp(std::min(4e9 / operations, even + 1), 48.0, 8192.0));
}

// The bucket that each source would belong to, as a point of the sample.
inline std::vector<Vertex> home_buckets(const Chart& chart,
                                        const BucketTree& tree,
                                        Span<Vertex> sources,
                                        Executor& executor) {
  std::vector<Vertex> homes(sources.size());
  PerWorker<BucketWalk> walks(executor);
  for_each_chunk(
      executor, nullptr, sources.size(),
      walk_batch(sources.size(), 2e4 * chart.space().work(), executor),
      [&](std::size_t begin, std::size_t end, int worker) {
        BucketWalk& walk = walks.get(worker, chart, tree, executor.kernels());
        walk.start(sources.slice(begin, end));
        const VertexLists buckets = walk.buckets(1);
        std::copy(buckets.items.begin(), buckets.items.end(), &homes[begin]);
      });
  return homes;
}

}  // namespace fermat

#endif  // FERMAT_SEARCH_BUCKET_WALK_H_
