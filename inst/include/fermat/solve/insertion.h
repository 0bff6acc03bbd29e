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
#include <array>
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
        has_row_(kBatch + kTile, 1),
        scratch_(executor) {
    for (const Vertex v : vertex_range(0, graph.size())) order_[slot_of[v]] = v;
  }

  // Turns the step costs into path costs.
  void run() {
    const std::size_t n = graph_->size();
    for (begin_ = 0; begin_ < n; begin_ = end_) {
      end_ = std::min(n, begin_ + kBatch);
      list_arcs();
      for_each_band(0, begin_, &Insertion::reach_batch);
      for_each_band(begin_, end_, &Insertion::reach_batch);
      const std::size_t last = (end_ + kTile - 1) / kTile;
      for (std::size_t k = begin_ / kTile; k < last; ++k) {
        offer_pivots(*costs_, k, begin_ / kTile, last, *executor_);
      }
      for_each_band(begin_, end_, &Insertion::pass_gates_to_batch);
      for_each_band(0, begin_, &Insertion::pass_gates_to_earlier);
      executor_->report(kAllPairsPhase, end_ * end_, n * n);
    }
  }

 private:
  // Each batch reads and writes all the costs so far. A larger one has more
  // gates, and more pairs of its own.
  static constexpr std::size_t kBatch = 4 * kTile;
  static_assert(kBatch % kLanes == 0);
  // Earlier vertices are read in runs, whose rows stay in the cache.
  static constexpr std::size_t kRun = 4 * kTile;
  // The strips of a band share each list of arcs while it is in the cache.
  static constexpr std::size_t kStrips = 4;

  // Up to kLanes consecutive vertices. Lane l of a row is for vertices[l].
  struct Strip {
    Span<Vertex> vertices;
    std::size_t first() const { return vertices[0]; }
    // The costs to the batch, and then those to one run or tile.
    std::vector<LaneRow> rows{kBatch + kRun};
    // The cost to each vertex of the batch below which it is a gate.
    std::vector<LaneRow> gains_below{kBatch};
  };
  using Band = std::vector<Strip*>;

  void for_each_band(std::size_t first, std::size_t last,
                     void (Insertion::*task)(const Band&)) {
    const Span<Vertex> vertices = Span<Vertex>(joined_).slice(first, last);
    for_each_chunk(*executor_, nullptr, vertices.size(), kStrips * kLanes,
                   [&](std::size_t from, std::size_t to, int worker) {
                     Band band;
                     for (Strip& strip : scratch_.get(worker, kStrips)) {
                       if (from >= to) break;
                       strip.vertices = vertices.slice(from, from + kLanes);
                       band.push_back(&strip);
                       from += kLanes;
                     }
                     (this->*task)(band);
                   });
  }

  // The arcs of the batch to each run and to itself. They point into a strip's
  // rows.
  void list_arcs() {
    joined_ = vertex_range(0, end_);
    gates_.resize(begin_);
    gate_lists_.resize(begin_);
    const std::size_t n_runs = (begin_ + kRun - 1) / kRun;
    std::vector<std::vector<std::vector<Arc>>> split(end_ - begin_);
    executor_->for_each(nullptr, split.size(), [&](std::size_t i, int) {
      split[i].resize(n_runs + 1);
      for (const Arc& arc : (*graph_)[order_[begin_ + i]]) {
        const std::size_t to = slot_of_[arc.to];
        if (to >= end_) continue;
        const std::size_t row = to < begin_ ? kBatch + to % kRun : to - begin_;
        split[i][to < begin_ ? to / kRun : n_runs].push_back(
            {arc.value, static_cast<Vertex>(row)});
      }
    });
    arcs_.resize(n_runs + 1);
    executor_->for_each(nullptr, arcs_.size(), [&](std::size_t run, int) {
      ListWriter writer;
      for (const auto& lists : split) writer.add(lists[run]);
      arcs_[run] = ArcLists(std::move(writer));
    });
  }

  // The paths from the band to the batch that pass only earlier vertices. A
  // pair within the batch belongs to the strip of its first vertex.
  void reach_batch(const Band& band) {
    const auto envelope = executor_->kernels().envelope;
    for (Strip* strip : band) {
      costs_->read_columns(strip->first(), begin_, end_, strip->rows.data());
      for (LaneRow& row : strip->gains_below) row.fill(0);
    }
    for (std::size_t from = 0; from < begin_; from += kRun) {
      for (Strip* strip : band) {
        costs_->copy_rows(strip->vertices, from, std::min(begin_, from + kRun),
                          &strip->rows[kBatch]);
      }
      for (std::size_t i = 0; i < end_ - begin_; ++i) {
        for (Strip* strip : band) {
          if (begin_ + i < strip->first()) break;
          envelope(strip->rows.data(), arcs_[from / kRun][i], &strip->rows[i],
                   &strip->gains_below[i]);
        }
      }
    }
    for (Strip* strip : band) {
      costs_->write_columns(strip->first(), begin_, end_, strip->rows.data());
      if (strip->first() < begin_) find_gates(*strip);
    }
  }

  void find_gates(Strip& strip) {
    for (const Vertex j : strip.vertices) gate_lists_[j].clear();
    for (Vertex i = 0; i < static_cast<Vertex>(end_ - begin_); ++i) {
      const LaneRow& costs = strip.rows[i];
      LaneRow unused = costs;
      LaneRow& limit = strip.gains_below[i];
      executor_->kernels().envelope(strip.rows.data(), arcs_.back()[i], &unused,
                                    &limit);
      for (std::size_t l = 0; l < strip.vertices.size(); ++l) {
        if (costs.lane[l] >= limit.lane[l]) continue;
        gate_lists_[strip.vertices[l]].push_back({costs.lane[l], i});
      }
    }
    for (const Vertex j : strip.vertices) gates_[j] = gate_lists_[j];
  }

  // Offers the gates of the tile that starts at `from` to the strip's costs to
  // that tile, which stand after those to the batch.
  void pass_gates(Strip& strip, std::size_t from, std::size_t to) {
    std::array<Span<Arc>, kBatch + kTile> arcs;
    std::copy(&gates_[from], &gates_[from] + (to - from), &arcs[kBatch]);
    pull_(strip.rows.data(), arcs.data(),
          Span<Vertex>(tile_rows_).slice(0, to - from), has_row_.data());
  }

  void pass_gates_to_batch(const Band& band) {
    for (Strip* strip : band) {
      costs_->copy_rows(strip->vertices, begin_, end_, strip->rows.data());
    }
    for (std::size_t from = 0; from < begin_; from += kTile) {
      for (Strip* strip : band) {
        LaneRow* const tile = &strip->rows[kBatch];
        costs_->copy_rows(strip->vertices, from, from + kTile, tile);
        pass_gates(*strip, from, from + kTile);
        for (std::size_t l = 0; l < strip->vertices.size(); ++l) {
          double* const out = &costs_->lower(strip->vertices[l], from);
          for (std::size_t j = 0; j < kTile; ++j) out[j] = tile[j].lane[l];
        }
      }
    }
  }

  void pass_gates_to_earlier(const Band& band) {
    for (Strip* strip : band) {
      costs_->read_columns(strip->first(), begin_, end_, strip->rows.data());
    }
    for (std::size_t from = band[0]->first(); from < begin_; from += kTile) {
      const std::size_t to = std::min(begin_, from + kTile);
      for (Strip* strip : band) {
        costs_->read_columns(strip->first(), from, to, &strip->rows[kBatch]);
        pass_gates(*strip, from, to);
        costs_->write_columns(strip->first(), from, to, &strip->rows[kBatch]);
      }
    }
  }

  const Graph* graph_;
  Span<Vertex> slot_of_;
  std::vector<Vertex> order_;
  TiledMatrix* costs_;
  Executor* executor_;
  decltype(PathKernels::pull) pull_;
  std::vector<std::uint8_t> has_row_;
  std::vector<Vertex> tile_rows_ = vertex_range(kBatch, kBatch + kTile);
  PerWorker<std::vector<Strip>> scratch_;
  std::size_t begin_ = 0;  // the batch
  std::size_t end_ = 0;
  std::vector<Vertex> joined_;
  std::vector<ArcLists> arcs_;  // to each run, and last to the batch
  // The gates of each earlier vertex, with the cost to them.
  std::vector<std::vector<Arc>> gate_lists_;
  std::vector<Span<Arc>> gates_;
};

}  // namespace fermat

#endif  // FERMAT_SOLVE_INSERTION_H_
