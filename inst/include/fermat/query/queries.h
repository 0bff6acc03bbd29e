// Writes distances from a solver straight into their result: a `dist`, a matrix
// or a vector of pairs. Each entry is written once, by one worker.

#ifndef FERMAT_QUERY_QUERIES_H_
#define FERMAT_QUERY_QUERIES_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "fermat/core/cost.h"
#include "fermat/query/dist_writer.h"
#include "fermat/solve/solver.h"

namespace fermat {

class Queries {
 public:
  Queries(Solver& solver, const StepCost& cost, const Units& units,
          Executor& executor)
      : solver_(&solver),
        combine_(cost.combine()),
        finisher_(cost, units),
        executor_(&executor) {}

  // Fills a `dist` of the given vertices, which may repeat. It uses the solver
  // up.
  void dist(Span<Vertex> vertices, double* out) const {
    DistWriter(*solver_, vertices, out, *executor_).write(finisher_);
  }

  // Fills a matrix that has a column for each source and a row for each target,
  // or the transpose of that.
  void cross(const Ends& sources, const Ends& targets, bool transposed,
             double* out) const {
    if (targets.size() == 0) return;
    std::vector<Vertex> wanted;
    ListWriter by_slot;
    for (std::size_t t = 0; t < targets.size(); ++t) {
      for (const Arc& entry : targets[t]) {
        wanted.push_back(entry.to);
        by_slot.push({entry.value, solver_->slot(entry.to)});
      }
      by_slot.end_list();
    }
    const Ends exits(std::move(by_slot));
    const std::size_t source_stride = transposed ? 1 : targets.size();
    const std::size_t target_stride = transposed ? sources.size() : 1;
    for_each_block(
        sources, wanted, [&](Span<Vertex> block, const LaneRow* rows) {
          std::array<LaneRow, kChunk> chunk;
          for (std::size_t first = 0; first < exits.size(); first += kChunk) {
            const std::size_t count = std::min(kChunk, exits.size() - first);
            for (std::size_t i = 0; i < count; ++i) {
              arrive(rows, exits[first + i], block.size(), chunk[i]);
            }
            finisher_.apply(flatten(chunk.data()), count * kLanes);
            for (std::size_t i = 0; i < count; ++i) {
              double* const target = out + (first + i) * target_stride;
              for (std::size_t lane = 0; lane < block.size(); ++lane) {
                target[block[lane] * source_stride] = chunk[i].lane[lane];
              }
            }
          }
        });
  }

  // out[i] gets the distance between the vertices from[i] and to[i].
  void pairs(Span<Vertex> from, Span<Vertex> to, double* out) const {
    std::vector<std::size_t> order(from.size());
    std::iota(order.begin(), order.end(), 0);
    solver_->sort_by_place(order, [&](std::size_t pair) { return from[pair]; });
    // Source s has the pairs order[starts[s]] to order[starts[s + 1] - 1].
    std::vector<Vertex> distinct;
    std::vector<std::size_t> starts;
    std::vector<Vertex> targets;
    for (const std::size_t pair : order) {
      if (distinct.empty() || distinct.back() != from[pair]) {
        distinct.push_back(from[pair]);
        starts.push_back(targets.size());
      }
      targets.push_back(to[pair]);
    }
    starts.push_back(targets.size());
    const Ends sources = vertex_ends(distinct);
    for_each_chunk(
        *executor_, kSearchPhase, sources.size(), kLanes,
        [&](std::size_t begin, std::size_t end, int worker) {
          const LaneRow* const rows = solver_->solve(
              {sources.data() + begin, end - begin},
              Span<Vertex>(targets).slice(starts[begin], starts[end]), worker);
          for (std::size_t s = begin; s < end; ++s) {
            for (std::size_t i = starts[s]; i < starts[s + 1]; ++i) {
              out[order[i]] = rows[solver_->slot(targets[i])].lane[s - begin];
              finisher_.apply(out + order[i], 1);
            }
          }
        });
  }

 private:
  // Rows per pass over the lanes: they stay in the first-level cache.
  static constexpr std::size_t kChunk = 128;

  // Calls use(block, rows), where lane l belongs to the source block[l].
  template <typename Use>
  void for_each_block(const Ends& sources, Span<Vertex> wanted,
                      const Use& use) const {
    std::vector<Vertex> order = vertex_range(0, sources.size());
    // Few sources are far apart in any order, and their own writes best.
    if (order.size() > 16 * kLanes) {
      solver_->sort_by_place(order, [&](Vertex s) { return sources[s][0].to; });
    }
    for_each_chunk(*executor_, kSearchPhase, order.size(), kLanes,
                   [&](std::size_t begin, std::size_t end, int worker) {
                     const Span<Vertex> block =
                         Span<Vertex>(order).slice(begin, end);
                     std::vector<Span<Arc>> ends;
                     for (const Vertex source : block)
                       ends.push_back(sources[source]);
                     use(block, solver_->solve(ends, wanted, worker));
                   });
  }

  // Sets the first `lanes` lanes to the cost to an end, which lists slots, and
  // the rest to 0.
  void arrive(const LaneRow* rows, Span<Arc> end, std::size_t lanes,
              LaneRow& best) const {
    if (end.size() == 1 && end[0].value == 0) {
      best = rows[end[0].to];
    } else {
      best.fill(kInfinity);
      for (const Arc& exit : end) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
          best.lane[lane] =
              std::min(best.lane[lane],
                       extend(combine_, rows[exit.to].lane[lane], exit.value));
        }
      }
    }
    std::fill(best.lane + lanes, best.lane + kLanes, 0);
  }

  Solver* solver_;
  Combine combine_;
  Finisher finisher_;
  Executor* executor_;
};

}  // namespace fermat

#endif  // FERMAT_QUERY_QUERIES_H_
