// Finds needless steps in any space, in quadratic time and linear memory.
//
// The step from i to j is tested against the detour through each of j's nearest
// neighbours, its witnesses. That needs only the lengths from i, so 16 sources
// share one pass. The witnesses of i have their turn when j is the source.

#ifndef FERMAT_SEARCH_WITNESS_SCAN_H_
#define FERMAT_SEARCH_WITNESS_SCAN_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "fermat/core/arc_lists.h"
#include "fermat/core/cost.h"
#include "fermat/search/neighbors.h"
#include "fermat/search/step_finder.h"
#include "fermat/space/space.h"

namespace fermat {

class WitnessScan final : public StepFinder {
 public:
  static constexpr NeighborCount kWitnesses = {32, false};

  // `neighbors` has a list of lengths for each vertex. Any lists give right
  // results; the nearest vertices rule out the most.
  WitnessScan(const Space& space, const ArcLists& neighbors, double alpha,
              Executor& executor)
      : space_(&space),
        window_(window_around(neighbors)),
        cost_(std::isinf(alpha) ? alpha : std::min(alpha, kMaxTestedAlpha),
              window_, executor.kernels()),
        witnesses_(kWitnesses.k / Witnesses::kCount,
                   std::vector<Witnesses>(space.size())),
        scratch_(executor) {
    for_each_chunk(executor, nullptr, space.size(), chunk_for(1000),
                   [&](std::size_t begin, std::size_t end, int) {
                     for (std::size_t v = begin; v < end; ++v)
                       set_witnesses(static_cast<Vertex>(v), neighbors[v]);
                   });
  }

  void find(Span<Vertex> sources, Found& found, int worker) override {
    const std::size_t n = space_->size();
    Scratch& scratch = scratch_.get(worker, n);
    // The steps that are left need their exact lengths. A DenseSpace gives them
    // in lanes, unless the processor keeps more digits; but in few columns a
    // second array takes longer than measuring them again.
    const double error = space_->lane_error();
    const bool keeps_lengths =
        error == 0 || (!kHasExcessPrecision && space_->work() >= 64 &&
                       dynamic_cast<const DenseSpace*>(space_) != nullptr);
    LaneRow* const lengths = scratch.lengths.data();
    LaneRow* const costs = keeps_lengths ? scratch.costs.data() : lengths;
    space_->lengths(sources, cost_.kernels(), lengths);
    constexpr std::size_t kRowsInCache = 64;
    for (std::size_t v = 0; v < n; v += kRowsInCache) {
      const std::size_t count = std::min(kRowsInCache, n - v);
      if (keeps_lengths) std::copy_n(lengths + v, count, costs + v);
      to_costs(flatten(costs + v), count * kLanes);
    }

    // Two steps must never rule each other out by the error in their costs.
    const double share = 1 - 4 * (cost_.power() * error + StepCost::kError);
    const auto unwitnessed = cost_.kernels().paths(cost_.combine()).unwitnessed;
    OpenTarget* const open = scratch.open.data();
    for (Vertex v = 0; v < static_cast<Vertex>(n); ++v) {
      open[v] = {v, (1U << sources.size()) - 1};
    }
    std::size_t n_open = n;
    for (const std::vector<Witnesses>& next : witnesses_) {
      n_open = unwitnessed(costs, next.data(), share, open, n_open);
    }

    for (auto [v, lanes] : Span<OpenTarget>(open, n_open)) {
      for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        if (v == sources[lane]) continue;
        found[lane].push_back({keeps_lengths ? lengths[v].lane[lane]
                                             : space_->length(sources[lane], v),
                               v});
      }
    }
  }

 private:
  struct Scratch {
    explicit Scratch(std::size_t n) : lengths(n), costs(n), open(n) {}
    std::vector<LaneRow> lengths;
    std::vector<LaneRow> costs;
    std::vector<OpenTarget> open;
  };

  // A short list is filled up with v itself, by which no detour gains.
  void set_witnesses(Vertex v, Span<Arc> neighbors) {
    const Span<Arc> nearest = neighbors.slice(0, kWitnesses.k);
    double costs[kWitnesses.k] = {};
    for (std::size_t i = 0; i < nearest.size(); ++i)
      costs[i] = nearest[i].value;
    to_costs(costs, kWitnesses.k);
    for (std::size_t i = 0; i < kWitnesses.k; ++i) {
      witnesses_[i / Witnesses::kCount][v].words[i % Witnesses::kCount] =
          Witnesses::word({costs[i], i < nearest.size() ? nearest[i].to : v});
    }
  }

  // As wide a range of lengths as costs can serve, around a typical one.
  static LengthRange window_around(const ArcLists& neighbors) {
    constexpr double kReach = 0x1p60;
    std::vector<double> lengths;
    for (const Vertex v : spread_vertices(neighbors.size(), 101)) {
      if (neighbors[v].empty() || neighbors[v].back().value == 0) continue;
      lengths.push_back(neighbors[v].back().value);
    }
    std::sort(lengths.begin(), lengths.end());
    const double typical =
        lengths.empty()
            ? 1
            : std::clamp(lengths[lengths.size() / 2], 0x1p-900, 0x1p900);
    return {typical / kReach, typical * kReach};
  }

  // Moving lengths into the window can only make a detour look worse than it
  // is, so no needed step is lost.
  void to_costs(double* values, std::size_t count) const {
    cost_.kernels().confine(values, count, window_.shortest, window_.longest);
    cost_.apply(values, count);
  }

  const Space* space_;
  LengthRange window_;
  StepCost cost_;
  // The nearest eight of each vertex, then the next eight, and so on.
  std::vector<std::vector<Witnesses>> witnesses_;
  PerWorker<Scratch> scratch_;
};

}  // namespace fermat

#endif  // FERMAT_SEARCH_WITNESS_SCAN_H_
