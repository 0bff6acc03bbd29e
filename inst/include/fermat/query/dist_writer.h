// Writes all distances from a solver straight into a `dist`.
//
// Only the first row at each vertex is a source, and the entries of its repeats
// are copies, so equal rows get equal bits.

#ifndef FERMAT_QUERY_DIST_WRITER_H_
#define FERMAT_QUERY_DIST_WRITER_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "fermat/core/cost.h"
#include "fermat/core/triangle.h"
#include "fermat/query/dist_rounds.h"
#include "fermat/solve/solver.h"

namespace fermat {

class DistWriter {
 public:
  // Row i of the `dist` at `out` is vertex_of_row[i].
  DistWriter(Solver& solver, Span<Vertex> vertex_of_row, double* out,
             Executor& executor)
      : solver_(&solver),
        vertex_of_row_(vertex_of_row),
        n_(vertex_of_row.size()),
        out_(out),
        executor_(&executor) {
    std::vector<Vertex> first_at(
        *std::max_element(vertex_of_row.begin(), vertex_of_row.end()) + 1,
        kNoVertex);
    for (const Vertex row : vertex_range(0, n_)) {
      Vertex& first = first_at[vertex_of_row[row]];
      if (first == kNoVertex) first = row;
      (first == row ? sources_ : repeats_).push_back(row);
      first_of_row_.push_back(first);
      slot_of_row_.push_back(solver.slot(vertex_of_row[row]));
    }
  }

  void write(const Finisher& finisher) {
    if (!solver_->gains_from_known()) {
      write_sources(finisher);
      if (!repeats_.empty()) copy_repeats();
      return;
    }
    DistRounds(*solver_, vertex_of_row_, slot_of_row_, out_, *executor_)
        .write_costs(sources_);
    if (!repeats_.empty()) copy_repeats();
    for_each_chunk(*executor_, "Scaling distances", triangle_size(n_),
                   1U << 15U, [&](std::size_t begin, std::size_t end, int) {
                     finisher.apply(out_ + begin, end - begin);
                   });
  }

 private:
  // Rows per pass over the lanes: they stay in the first-level cache.
  static constexpr std::size_t kChunk = 128;

  double* entry(std::size_t i, std::size_t j) const {
    return out_ + triangle_index(n_, i, j);
  }

  void write_sources(const Finisher& finisher) const {
    std::vector<Vertex> sources = sources_;
    solver_->sort_by_place(sources,
                           [&](Vertex row) { return vertex_of_row_[row]; });
    for_each_chunk(
        *executor_, kSearchPhase, sources.size(), kLanes,
        [&](std::size_t begin, std::size_t end, int worker) {
          const Span<Vertex> block = Span<Vertex>(sources).slice(begin, end);
          std::vector<Vertex> vertices;
          for (const Vertex row : block)
            vertices.push_back(vertex_of_row_[row]);
          const Ends ends = vertex_ends(vertices);
          write_columns(solver_->solve({ends.data(), ends.size()}, {}, worker),
                        block, finisher);
        });
  }

  void write_columns(const LaneRow* rows, Span<Vertex> block,
                     const Finisher& finisher) const {
    for (std::size_t chunk = 0; chunk < n_; chunk += kChunk) {
      const std::size_t end = std::min(n_, chunk + kChunk);
      for (std::size_t lane = 0; lane < block.size(); ++lane) {
        const std::size_t begin = std::max<std::size_t>(chunk, block[lane] + 1);
        if (begin >= end) continue;
        double* const out = entry(block[lane], begin);
        for (std::size_t j = begin; j < end; ++j) {
          out[j - begin] = rows[slot_of_row_[j]].lane[lane];
        }
        finisher.apply(out, end - begin);
      }
    }
  }

  // Reads only entries between two sources, and writes only others.
  void copy_repeats() const {
    PerWorker<std::vector<double>> scratch(*executor_);
    executor_->for_each(
        "Copying equal rows", n_ - 1, [&](std::size_t i, int worker) {
          const auto later = std::upper_bound(repeats_.begin(), repeats_.end(),
                                              static_cast<Vertex>(i));
          const std::size_t first = first_of_row_[i];
          double* const column = entry(i, i + 1);
          if (first == i) {
            for (auto j = later; j != repeats_.end(); ++j) {
              column[*j - i - 1] = triangle_at(out_, n_, i, first_of_row_[*j]);
            }
            return;
          }
          std::vector<double>& from_first = scratch.get(worker, n_);
          for (const Vertex row : sources_) {
            from_first[row] = triangle_at(out_, n_, first, row);
          }
          for (std::size_t j = i + 1; j < n_; ++j) {
            column[j - i - 1] = from_first[first_of_row_[j]];
          }
        });
  }

  Solver* solver_;
  Span<Vertex> vertex_of_row_;
  std::size_t n_;
  double* out_;
  Executor* executor_;
  std::vector<Vertex> sources_;
  std::vector<Vertex> repeats_;
  std::vector<Vertex> first_of_row_;
  std::vector<Vertex> slot_of_row_;
};

}  // namespace fermat

#endif  // FERMAT_QUERY_DIST_WRITER_H_
