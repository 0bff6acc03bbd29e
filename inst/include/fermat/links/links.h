// The neighbour graph: the weighted links that the learners share.

#ifndef FERMAT_LINKS_LINKS_H_
#define FERMAT_LINKS_LINKS_H_

#include <cmath>
#include <cstddef>
#include <vector>

#include "fermat/core/arc_lists.h"

namespace fermat {

// A view of symmetric weights in compressed rows, each in increasing order.
struct LinkView {
  std::size_t size;
  const int* start;
  const Vertex* to;
  const double* stored;
  // The weights fall so fast that a walk would follow only a node's nearest
  // few. Each square root softens them.
  int roots = 0;

  double weight(int link) const {
    double value = stored[link];
    for (int i = 0; i < roots; ++i) value = std::sqrt(value);
    return value;
  }

  double degree(Vertex node) const {
    double sum = 0;
    for (int a = start[node]; a < start[node + 1]; ++a) sum += weight(a);
    return sum;
  }
};

// The same, owned.
struct Links {
  std::vector<int> start;
  std::vector<Vertex> to;
  std::vector<double> weight;

  LinkView view() const {
    return {start.size() - 1, start.data(), to.data(), weight.data()};
  }
};

// Calls body(node) for every node, in parallel.
template <typename Body>
void for_each_node(const LinkView& links, Executor& executor,
                   const Body& body) {
  for_each_chunk(executor, nullptr, links.size,
                 chunk_for(10.0 * links.start[links.size] / links.size),
                 [&](std::size_t begin, std::size_t end, int) {
                   for (std::size_t v = begin; v < end; ++v) {
                     body(static_cast<Vertex>(v));
                   }
                 });
}

}  // namespace fermat

#endif  // FERMAT_LINKS_LINKS_H_
