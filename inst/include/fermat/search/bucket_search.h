// Approximate neighbours: the exact ones among the points of a few buckets. How
// many buckets that takes is measured on a sample.

#ifndef FERMAT_SEARCH_BUCKET_SEARCH_H_
#define FERMAT_SEARCH_BUCKET_SEARCH_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "fermat/core/arc_lists.h"
#include "fermat/search/bucket_walk.h"

namespace fermat {

// For each k from 1, the buckets to search, and the share of the k nearest that
// they held.
struct Calibration {
  std::vector<int> probes;
  std::vector<double> recall;
};

class BucketSearch {
 public:
  BucketSearch(const Chart& chart, BucketTree tree, Executor& executor)
      : chart_(chart), tree_(std::move(tree)), executor_(&executor) {}

  const Space& space() const { return chart_.space(); }
  const BucketTree& tree() const { return tree_; }

  // The neighbours in each source's home and its `probes` nearest buckets, or
  // in as many more as it takes to find k.
  ArcLists neighbors(Span<Vertex> sources, NeighborCount count,
                     std::size_t probes, const char* phase = kNeighborPhase,
                     const BucketGroups* groups = nullptr) const {
    const std::vector<Vertex> homes = homes_of(sources);
    const std::vector<Vertex> order = by_home(homes);
    const double operations =
        (probes + 1.0) * space().size() / tree_[0].size * (space().work() + 16);
    PerWorker<BucketWalk> walks(*executor_);
    ArcLists found = ArcLists::collect(
        *executor_, phase, order.size(),
        walk_batch(order.size(), operations, *executor_),
        [&](std::size_t begin, std::size_t end, ListWriter& out, int worker) {
          std::vector<Vertex> batch;
          std::vector<Vertex> batch_homes;
          for (std::size_t i = begin; i < end; ++i) {
            batch.push_back(sources[order[i]]);
            batch_homes.push_back(homes[order[i]]);
          }
          BucketWalk& walk =
              walks.get(worker, chart_, tree_, executor_->kernels(), groups);
          walk.start(batch);
          walk.nearest(probed(walk, batch_homes, probes), count,
                       [&](std::size_t i, std::vector<Arc>& arcs) {
                         if (arcs.size() < count.k) {
                           widen(batch[i], batch_homes[i], count, probes,
                                 groups, arcs);
                         }
                         out.add(arcs);
                       });
        });
    found.reorder(order);
    return found;
  }

  // Searches more and more buckets for the `sample`, whose exact neighbours are
  // `truth`, until each k's recall is three standard errors above `target`.
  // It asks for all buckets once an exact search would be as fast: past half of
  // them, less a few for the cost of choosing.
  Calibration calibrate(Span<Vertex> sample, const ArcLists& truth,
                        double target) const {
    const std::size_t most = truth[0].size();
    const std::size_t n_buckets = tree_[0].size;
    Calibration result{std::vector<int>(most, static_cast<int>(n_buckets)),
                       std::vector<double>(most, 1)};
    std::size_t settled = 0;
    for (std::size_t probes = 1; settled < most && 2 * (probes + 8) < n_buckets;
         probes += 1 + probes / 10) {
      const std::vector<int> hits = count_hits(sample, truth, probes);
      for (; settled < most; ++settled) {
        double sum = 0;
        double squares = 0;
        for (std::size_t i = 0; i < sample.size(); ++i) {
          const double share = hits[i * most + settled] / (settled + 1.0);
          sum += share;
          squares += share * share;
        }
        const double mean = sum / sample.size();
        const double variance =
            std::max(0.0, squares / sample.size() - mean * mean);
        if (mean - 3 * std::sqrt(variance / sample.size()) < target) break;
        result.probes[settled] = static_cast<int>(probes);
        result.recall[settled] = mean;
      }
    }
    return result;
  }

 private:
  std::vector<Vertex> homes_of(Span<Vertex> sources) const {
    const auto n = static_cast<Vertex>(space().size());
    const bool has_new = std::any_of(sources.begin(), sources.end(),
                                     [&](Vertex v) { return v >= n; });
    if (has_new || 256 * sources.size() < space().size()) {
      return home_buckets(chart_, tree_, sources, *executor_);
    }
    const std::vector<Vertex> bucket = parents(tree_[0]);
    std::vector<Vertex> homes;
    for (const Vertex source : sources) homes.push_back(bucket[source]);
    return homes;
  }

  // The positions of the homes, so that near ones are together.
  std::vector<Vertex> by_home(std::vector<Vertex> homes) const {
    std::vector<Vertex> buckets = {0};
    for (std::size_t level = tree_.size() - 1; level > 0; --level) {
      std::vector<Vertex> below;
      for (const Vertex bucket : buckets) {
        const Span<Vertex> members = tree_[level][bucket];
        below.insert(below.end(), members.begin(), members.end());
      }
      buckets = std::move(below);
    }
    std::vector<Vertex> rank(buckets.size());
    for (const Vertex i : vertex_range(0, buckets.size())) rank[buckets[i]] = i;
    for (Vertex& home : homes) home = rank[home];
    return group_members(homes, buckets.size()).items;
  }

  // The home comes first. With it, a source always finds a point equal to it.
  static VertexLists probed(BucketWalk& walk, Span<Vertex> homes,
                            std::size_t probes) {
    const VertexLists nearest = walk.buckets(probes);
    VertexLists buckets;
    for (std::size_t i = 0; i < homes.size(); ++i) {
      buckets.items.push_back(homes[i]);
      for (const Vertex bucket : nearest[i]) {
        if (bucket != homes[i]) buckets.items.push_back(bucket);
      }
      buckets.end_list();
    }
    return buckets;
  }

  void widen(Vertex source, Vertex home, NeighborCount count,
             std::size_t probes, const BucketGroups* groups,
             std::vector<Arc>& arcs) const {
    BucketWalk walk(chart_, tree_, executor_->kernels(), groups);
    walk.start({&source, 1});
    while (arcs.size() < count.k && probes < tree_[0].size) {
      probes *= 2;
      walk.nearest(probed(walk, {&home, 1}, probes), count,
                   [&](std::size_t, std::vector<Arc>& more) { arcs = more; });
    }
  }

  // For each source and each k, how many of its k nearest are in its buckets.
  std::vector<int> count_hits(Span<Vertex> sample, const ArcLists& truth,
                              std::size_t probes) const {
    const std::vector<Vertex> bucket = parents(tree_[0]);
    const std::size_t most = truth[0].size();
    std::vector<int> hits(sample.size() * most);
    for_each_chunk(*executor_, nullptr, sample.size(), 256,
                   [&](std::size_t begin, std::size_t end, int) {
                     BucketWalk walk(chart_, tree_, executor_->kernels());
                     walk.start(sample.slice(begin, end));
                     const VertexLists buckets = walk.buckets(probes);
                     std::vector<std::size_t> visitor(tree_[0].size, end);
                     for (std::size_t i = begin; i < end; ++i) {
                       visitor[bucket[sample[i]]] = i;
                       for (const Vertex c : buckets[i - begin]) visitor[c] = i;
                       int found = 0;
                       for (std::size_t j = 0; j < most; ++j) {
                         found += visitor[bucket[truth[i][j].to]] == i;
                         hits[i * most + j] = found;
                       }
                     }
                   });
    return hits;
  }

  // The bucket of each member.
  static std::vector<Vertex> parents(const BucketLevel& level) {
    std::vector<Vertex> bucket(level.start[level.size]);
    for (const Vertex c : vertex_range(0, level.size)) {
      for (const Vertex member : level[c]) bucket[member] = c;
    }
    return bucket;
  }

  Chart chart_;
  BucketTree tree_;
  Executor* executor_;
};

}  // namespace fermat

#endif  // FERMAT_SEARCH_BUCKET_SEARCH_H_
