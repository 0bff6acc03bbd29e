// All pairs of a graph that is too dense to sweep, yet far from complete.
//
// Vertices join in batches, and the matrix holds the optimal costs among those
// that have joined. Floyd-Warshall would offer each new vertex to every pair.
// But a path from an earlier vertex j gains by the batch only if the first new
// vertex on it is a gate for j: one that brings some neighbour of its own
// nearer to j. Few are, and only those are offered to j's row.

#ifndef FERMAT_SOLVE_INSERTION_H_
#define FERMAT_SOLVE_INSERTION_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "fermat/graph/graph.h"
#include "fermat/solve/floyd_warshall.h"

namespace fermat {

class Insertion {
 public:
  // Vertices join by slot, and `costs` holds the graph's steps by slot. Central
  // vertices should come first: the others are seldom gates.
  Insertion(const Graph& graph, Span<Vertex> slot_of, TiledMatrix& costs,
            Executor& executor)
      : graph_(&graph),
        slot_of_(slot_of),
        order_(graph.size()),
        costs_(&costs),
        executor_(&executor),
        pull_(executor.kernels().sum.pull),
        has_row_(graph.size(), 1),
        scratch_(executor) {
    for (const Vertex v : vertex_range(0, graph.size())) order_[slot_of[v]] = v;
  }

  // Turns the step costs into path costs.
  void run() {
    const std::size_t n = graph_->size();
    for (begin_ = 0; begin_ < n; begin_ = end_) {
      end_ = std::min(n, begin_ + kBatch);
      list_arcs();
      for_each_strip(0, begin_, &Insertion::reach_batch);
      for_each_strip(begin_, end_, &Insertion::reach_batch);
      const std::size_t last = (end_ + kTile - 1) / kTile;
      for (std::size_t k = begin_ / kTile; k < last; ++k) {
        offer_pivots(*costs_, k, begin_ / kTile, last, *executor_);
      }
      for_each_strip(begin_, end_, &Insertion::pass_gates_to_batch);
      for_each_strip(0, begin_, &Insertion::pass_gates_to_earlier);
      executor_->report(kAllPairsStage, end_ * end_, n * n);
    }
  }

 private:
  // Each batch reads and writes all the costs so far. A larger one has more
  // gates, and more pairs of its own.
  static constexpr std::size_t kBatch = 4 * kTile;
  static_assert(kBatch % kLanes == 0);
  // The rows of so many vertices stay in the second-level cache.
  static constexpr std::size_t kRun = 2048;

  // Lane l of rows[v] is for the cost between v and the vertex strip[l].
  using StripTask = void (Insertion::*)(Span<Vertex> strip, LaneRow* rows);

  void for_each_strip(std::size_t first, std::size_t last, StripTask task) {
    const Span<Vertex> vertices = Span<Vertex>(joined_).slice(first, last);
    for_each_chunk(*executor_, nullptr, vertices.size(), kLanes,
                   [&](std::size_t from, std::size_t to, int worker) {
                     (this->*task)(vertices.slice(from, to),
                                   scratch_.get(worker, graph_->size()).data());
                   });
  }

  Span<Vertex> earlier() const { return {joined_.data(), begin_}; }
  Span<Vertex> batch() const {
    return Span<Vertex>(joined_).slice(begin_, end_);
  }

  void list_arcs() {
    joined_ = vertex_range(0, end_);
    gates_.resize(begin_);
    gate_lists_.resize(begin_);
    executor_->for_each(nullptr, end_ - begin_, [&](std::size_t i, int) {
      to_earlier_[i].assign(begin_ / kRun + 1, {});
      to_batch_[i].clear();
      for (const Arc& arc : (*graph_)[order_[begin_ + i]]) {
        const std::size_t to = slot_of_[arc.to];
        if (to >= end_) continue;
        (to < begin_ ? to_earlier_[i][to / kRun] : to_batch_[i])
            .push_back({arc.value, slot_of_[arc.to]});
      }
    });
  }

  // The paths from the strip to the batch that pass only earlier vertices, and
  // the gates if the strip is earlier too.
  void reach_batch(Span<Vertex> strip, LaneRow* rows) {
    const auto envelope = executor_->kernels().envelope;
    // A pair within the batch belongs to the strip of its first vertex.
    const std::size_t first = std::max<std::size_t>(strip[0], begin_);
    costs_->copy_rows(strip, begin_, rows);
    costs_->read_columns(strip[0], first, end_, rows);
    std::vector<LaneRow> gains_below(end_ - begin_);
    const Span<Vertex> targets = Span<Vertex>(joined_).slice(first, end_);
    for (std::size_t run = 0; run * kRun < begin_; ++run) {
      for (const Vertex v : targets) {
        envelope(rows, to_earlier_[v - begin_][run], &rows[v],
                 &gains_below[v - begin_]);
      }
    }
    for (const Vertex v : targets) {
      for (std::size_t l = 0; l < strip.size() && strip[l] < v; ++l) {
        costs_->lower(v, strip[l]) = rows[v].lane[l];
      }
    }
    if (strip[0] >= batch()[0]) return;
    for (const Vertex j : strip) gate_lists_[j].clear();
    for (const Vertex v : batch()) {
      LaneRow unused = rows[v];
      LaneRow& limit = gains_below[v - begin_];
      envelope(rows, to_batch_[v - begin_], &unused, &limit);
      for (std::size_t l = 0; l < strip.size(); ++l) {
        if (rows[v].lane[l] >= limit.lane[l]) continue;
        gate_lists_[strip[l]].push_back({rows[v].lane[l], v});
      }
    }
    for (const Vertex j : strip) gates_[j] = gate_lists_[j];
  }

  void pass_gates_to_batch(Span<Vertex> strip, LaneRow* rows) {
    costs_->copy_rows(strip, end_, rows);
    pull_(rows, gates_.data(), earlier(), has_row_.data());
    for (const Vertex j : earlier()) {
      for (std::size_t l = 0; l < strip.size(); ++l) {
        costs_->lower(strip[l], j) = rows[j].lane[l];
      }
    }
  }

  void pass_gates_to_earlier(Span<Vertex> strip, LaneRow* rows) {
    const std::size_t first = strip[0];
    costs_->read_columns(first, begin_, end_, rows);
    // One tile at a time stays in the cache until it is written back.
    for (std::size_t from = first; from < begin_; from += kTile) {
      const std::size_t to = std::min(begin_, from + kTile);
      costs_->read_columns(first, from, to, rows);
      pull_(rows, gates_.data(), earlier().slice(from, to), has_row_.data());
      costs_->write_columns(first, from, to, rows);
    }
  }

  const Graph* graph_;
  Span<Vertex> slot_of_;
  std::vector<Vertex> order_;
  TiledMatrix* costs_;
  Executor* executor_;
  decltype(PathKernels::pull) pull_;
  std::vector<std::uint8_t> has_row_;
  PerWorker<std::vector<LaneRow>> scratch_;
  std::size_t begin_ = 0;  // the batch
  std::size_t end_ = 0;
  std::vector<Vertex> joined_;
  // The arcs of each vertex of the batch, the first by the run that they reach.
  std::vector<std::vector<std::vector<Arc>>> to_earlier_{kBatch};
  std::vector<std::vector<Arc>> to_batch_{kBatch};
  // The gates of each earlier vertex, with the cost to them.
  std::vector<std::vector<Arc>> gate_lists_;
  std::vector<Span<Arc>> gates_;
};

}  // namespace fermat

#endif  // FERMAT_SOLVE_INSERTION_H_
