// The links between cells of a graph's nodes. They are summed as they are read,
// because small cells have nearly as many links as their nodes.

#ifndef FERMAT_LINKS_CELL_GRAPH_H_
#define FERMAT_LINKS_CELL_GRAPH_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "fermat/graph/graph.h"
#include "fermat/links/links.h"
#include "fermat/search/cell_tree.h"

namespace fermat {

// The `cell` of each node.
struct Partition {
  std::vector<Vertex> cell;
  std::size_t n_cells;
};

class CellGraph {
 public:
  // Both must outlive it.
  CellGraph(const LinkView& links, const Partition& partition,
            Executor& executor)
      : links_(links),
        cell_(partition.cell),
        members_(group_members(partition.cell, partition.n_cells)),
        chunk_(chunk_for(20.0 * links.start[links.size] / partition.n_cells)),
        executor_(&executor),
        places_(executor) {}

  // Calls visit(cell, row) in parallel. A row has the weight to each linked
  // cell, in no order. A cell's link to itself holds the weight inside it.
  template <typename Visit>
  void for_each_row(const Visit& visit) {
    for_each_chunk(*executor_, nullptr, members_.size(), chunk_,
                   [&](std::size_t begin, std::size_t end, int worker) {
                     std::vector<Arc> row;
                     for (std::size_t cell = begin; cell < end; ++cell) {
                       row.clear();
                       sum_row(cell, row, worker);
                       visit(static_cast<Vertex>(cell), row);
                     }
                   });
  }

  Links store() {
    const ArcLists rows = ArcLists::build(
        *executor_, nullptr, members_.size(), chunk_,
        [&](std::size_t cell, std::vector<Arc>& row, int worker) {
          sum_row(cell, row, worker);
          std::sort(row.begin(), row.end(), by_vertex);
        });
    Links stored{{0}, {}, {}};
    stored.to.reserve(rows.arc_count());
    stored.weight.reserve(rows.arc_count());
    for (std::size_t cell = 0; cell < rows.size(); ++cell) {
      for (const Arc& arc : rows[cell]) {
        stored.to.push_back(arc.to);
        stored.weight.push_back(arc.value);
      }
      stored.start.push_back(static_cast<int>(stored.to.size()));
    }
    return stored;
  }

 private:
  // Fills the empty `row`.
  void sum_row(std::size_t cell, std::vector<Arc>& row, int worker) {
    std::vector<int>& place = places_.get(worker, members_.size(), -1);
    for (const Vertex v : members_[cell]) {
      for (int a = links_.start[v]; a < links_.start[v + 1]; ++a) {
        row.push_back({links_.weight(a), cell_[links_.to[a]]});
      }
    }
    // A second loop, so that the first can wait for many reads at once.
    std::size_t size = 0;
    for (const Arc arc : row) {
      if (place[arc.to] >= 0) {
        row[place[arc.to]].value += arc.value;
      } else {
        place[arc.to] = static_cast<int>(size);
        row[size++] = arc;
      }
    }
    row.resize(size);
    for (const Arc& arc : row) place[arc.to] = -1;
  }

  LinkView links_;
  Span<Vertex> cell_;
  VertexLists members_;
  std::size_t chunk_;
  Executor* executor_;
  PerWorker<std::vector<int>> places_;  // of each cell in a row, or -1
};

}  // namespace fermat

#endif  // FERMAT_LINKS_CELL_GRAPH_H_
