// What every query asks of the path engine: the costs from 16 sources at once.

#ifndef FERMAT_SOLVE_SOLVER_H_
#define FERMAT_SOLVE_SOLVER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <tuple>
#include <utility>
#include <vector>

#include "fermat/core/arc_lists.h"
#include "fermat/core/types.h"

namespace fermat {

inline constexpr char kSearchPhase[] = "Searching paths";

// One side of a query. Each end lists the vertices by which a path may enter
// the sample, with the cost of getting there: one vertex at no cost for a row,
// and several for a new point.
using Ends = ArcLists;

// An end for each of some vertices.
inline Ends vertex_ends(Span<Vertex> vertices) {
  ListWriter ends;
  for (const Vertex v : vertices) {
    ends.push({0, v});
    ends.end_list();
  }
  return Ends(std::move(ends));
}

// How a graph is searched. Any route but the first is for tests and benchmarks.
enum class Route : std::uint8_t { kAuto, kContract, kSweep, kHeap, kDense };

class Solver {
 public:
  virtual ~Solver() = default;

  // Where solve() puts a vertex.
  virtual Vertex slot(Vertex v) const { return v; }

  // Sources that are close in this order are cheaper to solve together.
  virtual Vertex place(Vertex v) const { return v; }

  // Sorts items by the place of vertex_of(item), and keeps equal vertices
  // together.
  template <typename Item, typename VertexOf>
  void sort_by_place(std::vector<Item>& items,
                     const VertexOf& vertex_of) const {
    std::vector<std::tuple<Vertex, Vertex, Item>> keyed;
    keyed.reserve(items.size());
    for (const Item item : items) {
      keyed.emplace_back(place(vertex_of(item)), vertex_of(item), item);
    }
    std::sort(keyed.begin(), keyed.end());
    for (std::size_t i = 0; i < items.size(); ++i)
      items[i] = std::get<2>(keyed[i]);
  }

  // Lane l of row slot(v) is the cost from sources[l] to v, for the vertices in
  // `wanted`, or for all if it is empty. The rows last until the worker's next
  // call.
  virtual const LaneRow* solve(Span<Span<Arc>> sources, Span<Vertex> wanted,
                               int worker) = 0;

  // A solver may gain from being told the costs to earlier sources. Vertices
  // that it wants and that have been marked are known; solve_rest() calls
  // `recall` to write their rows, and finds those of all other vertices.
  using Recall = std::function<void(LaneRow*)>;
  virtual bool gains_from_known() const { return false; }
  virtual bool wants_known(Vertex /*v*/) const { return false; }
  // A tier for each vertex, from 0: the lower, the more is gained by knowing it
  // early. Empty means that all are alike.
  virtual std::vector<std::uint8_t> tiers(Executor& /*executor*/) { return {}; }
  virtual void mark_known(Span<Vertex> /*vertices*/, Executor& /*executor*/) {}
  virtual const LaneRow* solve_rest(Span<Span<Arc>> sources,
                                    const Recall& /*recall*/, int worker) {
    return solve(sources, {}, worker);
  }

 protected:
  template <typename Visit>
  static void for_each_wanted(Span<Vertex> wanted, std::size_t n,
                              const Visit& visit) {
    for (const Vertex v : wanted) visit(v);
    if (!wanted.empty()) return;
    for (Vertex v = 0; v < static_cast<Vertex>(n); ++v) visit(v);
  }
};

}  // namespace fermat

#endif  // FERMAT_SOLVE_SOLVER_H_
