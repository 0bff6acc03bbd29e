// Fills a `dist` with costs in rounds, each of which reads back what earlier
// rounds wrote. Rounds are fixed by the data alone, so threads cannot change
// the rounding.
//
// Sources go by the solver's tiers, and by row within a tier. Each writes its
// costs to the sources that come after it.

#ifndef FERMAT_QUERY_DIST_ROUNDS_H_
#define FERMAT_QUERY_DIST_ROUNDS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "fermat/core/triangle.h"
#include "fermat/solve/solver.h"

namespace fermat {

class DistRounds {
 public:
  DistRounds(Solver& solver, Span<Vertex> vertex_of_row,
             Span<Vertex> slot_of_row, double* out, Executor& executor)
      : solver_(&solver),
        vertex_of_row_(vertex_of_row),
        slot_of_row_(slot_of_row),
        out_(out),
        executor_(&executor) {}

  // Writes the entries between the sources, which are rows in increasing order
  // and at different vertices.
  void write_costs(const std::vector<Vertex>& sources) {
    const std::vector<std::uint8_t> tier_of = solver_->tiers(*executor_);
    touch_pages();
    const std::size_t largest =
        kLanes * std::max<std::size_t>(32, sources.size() / 512);
    std::size_t done = 0;
    later_ = sources;
    for (std::uint8_t tier = 0; !later_.empty(); ++tier) {
      unfinished_ = later_;
      later_.clear();
      std::vector<Vertex> rows;
      for (const Vertex row : unfinished_) {
        const bool is_now =
            tier_of.empty() || tier_of[vertex_of_row_[row]] == tier;
        (is_now ? rows : later_).push_back(row);
      }
      for (std::size_t first = 0; first < rows.size();) {
        const Span<Vertex> round = Span<Vertex>(rows).slice(
            first, first + std::clamp(done, 4 * kLanes, largest));
        write_round(round);
        first += round.size();
        executor_->report(kSearchPhase, done += round.size(), sources.size());
      }
    }
  }

 private:
  // Rows per pass over the lanes: they stay in the first-level cache.
  static constexpr std::size_t kChunk = 128;
  // How many rows ahead to fetch entries that lie far apart.
  static constexpr std::size_t kAhead = 4;

  // Where the entry of i and a higher row j is, less j. It may wrap around.
  std::size_t column(std::size_t i) const {
    return triangle_index(vertex_of_row_.size(), i, i + 1) - (i + 1);
  }

  // The first block writes all over the result, and every worker would wait for
  // the system to clear the same pages.
  void touch_pages() const {
    constexpr std::size_t kPage = 512;
    for_each_chunk(*executor_, nullptr, triangle_size(vertex_of_row_.size()),
                   2048 * kPage, [&](std::size_t begin, std::size_t end, int) {
                     for (std::size_t i = begin; i < end; i += kPage)
                       out_[i] = 0;
                   });
  }

  void write_round(Span<Vertex> round) {
    for_each_chunk(*executor_, nullptr, round.size(), kLanes,
                   [&](std::size_t begin, std::size_t end, int worker) {
                     write_block(round.slice(begin, end), worker);
                   });
    std::vector<Vertex> vertices;
    for (const Vertex row : round) {
      if (!solver_->wants_known(vertex_of_row_[row])) continue;
      known_.push_back(row);
      vertices.push_back(vertex_of_row_[row]);
    }
    if (vertices.empty()) return;
    const auto added = static_cast<std::ptrdiff_t>(vertices.size());
    std::inplace_merge(known_.begin(), known_.end() - added, known_.end());
    solver_->mark_known(vertices, *executor_);
  }

  void write_block(Span<Vertex> block, int worker) const {
    std::vector<Vertex> vertices;
    for (const Vertex row : block) vertices.push_back(vertex_of_row_[row]);
    const Ends ends = vertex_ends(vertices);
    const auto recall = [&](LaneRow* rows) {
      const auto read = [&](std::size_t entry, Vertex row, std::size_t lane) {
        rows[slot_of_row_[row]].lane[lane] = out_[entry];
      };
      for_each_lower(known_, block, read);
      for_each_higher(known_, block, read);
    };
    const LaneRow* const rows =
        solver_->solve_rest({ends.data(), ends.size()}, recall, worker);
    const auto write = [&](std::size_t entry, Vertex row, std::size_t lane) {
      out_[entry] = rows[slot_of_row_[row]].lane[lane];
    };
    for_each_lower(later_, block, write);
    for_each_higher(unfinished_, block, write);
  }

  // Calls visit(entry, row, lane) for each of the rows below block[lane].
  template <typename Visit>
  void for_each_lower(Span<Vertex> rows, Span<Vertex> block,
                      const Visit& visit) const {
    std::size_t first_lane = 0;
    for (std::size_t i = 0; i < rows.size() && rows[i] < block.back(); ++i) {
      while (block[first_lane] <= rows[i]) ++first_lane;
      const std::size_t start = column(rows[i]);
      const std::size_t ahead = column(
          std::min(rows[std::min(i + kAhead, rows.size() - 1)], block[0]));
      for (std::size_t lane = first_lane; lane < block.size(); ++lane) {
        __builtin_prefetch(out_ +
                           (ahead + std::max(block[lane], block[0] + 1)));
        visit(start + block[lane], rows[i], lane);
      }
    }
  }

  // The same for each of the rows above block[lane].
  template <typename Visit>
  void for_each_higher(Span<Vertex> rows, Span<Vertex> block,
                       const Visit& visit) const {
    const Vertex* chunk = std::upper_bound(rows.begin(), rows.end(), block[0]);
    while (chunk != rows.end()) {
      const Vertex* const end =
          chunk + std::min<std::size_t>(kChunk, rows.end() - chunk);
      for (std::size_t lane = 0; lane < block.size(); ++lane) {
        const std::size_t start = column(block[lane]);
        const Vertex* row = *chunk > block[lane]
                                ? chunk
                                : std::upper_bound(chunk, end, block[lane]);
        for (; row != end; ++row) visit(start + *row, *row, lane);
      }
      chunk = end;
    }
  }

  Solver* solver_;
  Span<Vertex> vertex_of_row_;
  Span<Vertex> slot_of_row_;
  double* out_;
  Executor* executor_;
  // Rows, each list in increasing order.
  std::vector<Vertex> known_;
  std::vector<Vertex> unfinished_;  // in this tier or a later one
  std::vector<Vertex> later_;       // in a later tier
};

}  // namespace fermat

#endif  // FERMAT_QUERY_DIST_ROUNDS_H_
