// The links between supernodes of a graph's nodes. They are summed as they are
// read, because small supernodes have nearly as many links as their nodes.

#ifndef FERMAT_LINKS_COARSE_GRAPH_H_
#define FERMAT_LINKS_COARSE_GRAPH_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "fermat/graph/graph.h"
#include "fermat/links/links.h"
#include "fermat/search/bucket_tree.h"

namespace fermat {

// The `supernode` of each node.
struct Partition {
  std::vector<Vertex> supernode;
  std::size_t n_supernodes;
};

class CoarseGraph {
 public:
  // Both must outlive it.
  CoarseGraph(const LinkView& links, const Partition& partition,
              Executor& executor)
      : links_(links),
        supernode_(partition.supernode),
        members_(group_members(partition.supernode, partition.n_supernodes)),
        chunk_(
            chunk_for(20.0 * links.start[links.size] / partition.n_supernodes)),
        executor_(&executor),
        places_(executor) {}

  // Calls visit(supernode, row) in parallel. A row has the weight to each
  // linked supernode, in no order. A supernode's link to itself holds the
  // weight inside it.
  template <typename Visit>
  void for_each_row(const Visit& visit) {
    for_each_chunk(*executor_, nullptr, members_.size(), chunk_,
                   [&](std::size_t begin, std::size_t end, int worker) {
                     std::vector<Arc> row;
                     for (std::size_t supernode = begin; supernode < end;
                          ++supernode) {
                       row.clear();
                       sum_row(supernode, row, worker);
                       visit(static_cast<Vertex>(supernode), row);
                     }
                   });
  }

  Links store() {
    const ArcLists rows = ArcLists::build(
        *executor_, nullptr, members_.size(), chunk_,
        [&](std::size_t supernode, std::vector<Arc>& row, int worker) {
          sum_row(supernode, row, worker);
          std::sort(row.begin(), row.end(), by_vertex);
        });
    Links stored{{0}, {}, {}};
    stored.to.reserve(rows.arc_count());
    stored.weight.reserve(rows.arc_count());
    for (std::size_t supernode = 0; supernode < rows.size(); ++supernode) {
      for (const Arc& arc : rows[supernode]) {
        stored.to.push_back(arc.to);
        stored.weight.push_back(arc.value);
      }
      stored.start.push_back(static_cast<int>(stored.to.size()));
    }
    return stored;
  }

 private:
  // Fills the empty `row`.
  void sum_row(std::size_t supernode, std::vector<Arc>& row, int worker) {
    std::vector<int>& place = places_.get(worker, members_.size(), -1);
    for (const Vertex v : members_[supernode]) {
      for (int a = links_.start[v]; a < links_.start[v + 1]; ++a) {
        row.push_back({links_.weight(a), supernode_[links_.to[a]]});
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
  Span<Vertex> supernode_;
  VertexLists members_;
  std::size_t chunk_;
  Executor* executor_;
  PerWorker<std::vector<int>> places_;  // of each supernode in a row, or -1
};

}  // namespace fermat

#endif  // FERMAT_LINKS_COARSE_GRAPH_H_
