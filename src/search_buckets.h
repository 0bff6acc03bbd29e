// The approximate search, on the `index` of a space. R/utils-search.R describes
// its fields.

#ifndef FERMAT_SRC_SEARCH_BUCKETS_H_
#define FERMAT_SRC_SEARCH_BUCKETS_H_

#include <Rcpp/Light>
#include <vector>

#include "fermat/core/arc_lists.h"
#include "fermat/search/neighbors.h"
#include "fermat/space/space.h"

inline bool has_index(const Rcpp::List& space) {
  return space.containsElementNamed("index");
}

// The `levels` of an index, with `probes` and `recall` for each k up to `most`.
// The `index` of `space` so far has its chart, or is empty if `points`, its
// view, is a DenseSpace.
Rcpp::List make_index(const Rcpp::List& space, const fermat::Space& points,
                      std::size_t most, double target,
                      fermat::Executor& executor);

// Each source's neighbours: by the index of `space` if it has one, or else
// exactly. `points` is its view.
fermat::ArcLists search_neighbors(const Rcpp::List& space,
                                  const fermat::Space& points,
                                  fermat::Span<fermat::Vertex> sources,
                                  fermat::NeighborCount count,
                                  fermat::Executor& executor);

// Short links that join the components of an indexed space.
std::vector<fermat::Edge> indexed_links(const Rcpp::List& space,
                                        const fermat::Space& points,
                                        std::vector<fermat::Vertex> component,
                                        fermat::Executor& executor);

#endif  // FERMAT_SRC_SEARCH_BUCKETS_H_
