#include "search_buckets.h"

#include <algorithm>
#include <utility>

#include "fermat/graph/bucket_links.h"
#include "fermat/search/bucket_build.h"
#include "fermat/search/bucket_search.h"
#include "r_convert.h"
#include "search_neighbors.h"

namespace {

template <int kType, typename Value>
Rcpp::Vector<kType> copy_of(const std::vector<Value>& values) {
  Rcpp::Vector<kType> copy = allocate<kType>(values.size());
  std::copy(values.begin(), values.end(), copy.begin());
  return copy;
}

fermat::Chart as_chart(const Rcpp::List& space, const fermat::Space& points) {
  const Rcpp::List index = space["index"];
  if (!index.containsElementNamed("pivots")) {
    return dynamic_cast<const fermat::DenseSpace&>(points);
  }
  SEXP pivots = index["pivots"];
  return {points,
          {INTEGER(pivots), static_cast<std::size_t>(Rf_xlength(pivots))},
          as_span(index["weights"])};
}

fermat::BucketSearch as_search(const Rcpp::List& space,
                               const fermat::Space& points,
                               fermat::Executor& executor) {
  const Rcpp::List index = space["index"];
  fermat::BucketTree tree;
  for (const Rcpp::List level : Rcpp::List(index["levels"])) {
    tree.push_back({static_cast<std::size_t>(Rf_xlength(level["start"]) - 1),
                    REAL(level["centers"]), INTEGER(level["start"]),
                    INTEGER(level["members"])});
  }
  return {as_chart(space, points), std::move(tree), executor};
}

// Beyond the k that was measured, the buckets grow in proportion to k, which is
// faster than the need does.
std::size_t probes_for(const Rcpp::List& space, std::size_t k) {
  const Rcpp::IntegerVector probes = Rcpp::List(space["index"])["probes"];
  const std::size_t most = probes.size();
  return k <= most ? probes[k - 1] : (probes[most - 1] * k + most - 1) / most;
}

}  // namespace

Rcpp::List make_index(const Rcpp::List& space, const fermat::Space& points,
                      std::size_t most, double target,
                      fermat::Executor& executor) {
  constexpr std::size_t kSample = 1000;
  const fermat::Chart chart = as_chart(space, points);
  const std::vector<fermat::StoredLevel> stored =
      fermat::build_buckets(chart, executor);
  const std::vector<fermat::Vertex> sample =
      fermat::draw_vertices(points.size(), kSample, 0);
  const fermat::Calibration calibration =
      fermat::BucketSearch(chart, fermat::view_of(stored), executor)
          .calibrate(sample,
                     find_neighbors(points, sample, {most, false}, executor),
                     target);
  Rcpp::List levels;
  for (const fermat::StoredLevel& level : stored) {
    levels.push_back(Rcpp::List::create(
        Rcpp::Named("centers") = copy_of<REALSXP>(level.centers),
        Rcpp::Named("start") = copy_of<INTSXP>(level.members.start),
        Rcpp::Named("members") = copy_of<INTSXP>(level.members.items)));
  }
  return Rcpp::List::create(
      Rcpp::Named("levels") = levels,
      Rcpp::Named("probes") = copy_of<INTSXP>(calibration.probes),
      Rcpp::Named("recall") = copy_of<REALSXP>(calibration.recall));
}

fermat::ArcLists search_neighbors(const Rcpp::List& space,
                                  const fermat::Space& points,
                                  fermat::Span<fermat::Vertex> sources,
                                  fermat::NeighborCount count,
                                  fermat::Executor& executor) {
  if (has_index(space) && count.k > 0) {
    const fermat::BucketSearch search = as_search(space, points, executor);
    const std::size_t probes = probes_for(space, count.k);
    if (probes < search.tree()[0].size) {
      return search.neighbors(sources, count, probes);
    }
  }
  return find_neighbors(points, sources, count, executor);
}

std::vector<fermat::Edge> indexed_links(const Rcpp::List& space,
                                        const fermat::Space& points,
                                        std::vector<fermat::Vertex> component,
                                        fermat::Executor& executor) {
  // Few points look for links, so each can look widely.
  constexpr std::size_t kProbes = 48;
  return fermat::bucket_links(as_search(space, points, executor),
                              std::move(component), kProbes, executor);
}
