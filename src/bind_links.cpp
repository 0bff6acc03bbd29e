// The weighted graph of neighbours, its coarsening and its layout. Links come
// as a symmetric dgCMatrix, and go as list(p, i, x), the slots of one.

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "fermat/links/coarsen.h"
#include "fermat/links/layout.h"
#include "fermat/links/linker.h"
#include "fermat/links/polish.h"
#include "r_convert.h"
#include "r_executor.h"

namespace {

fermat::LinkView as_links(const Rcpp::S4& weights, int roots = 0) {
  const Rcpp::IntegerVector start = weights.slot("p");
  return {static_cast<std::size_t>(start.size() - 1), start.begin(),
          INTEGER(weights.slot("i")), REAL(weights.slot("x")), roots};
}

Rcpp::List wrap_links(const fermat::Links& links) {
  return Rcpp::List::create(Rcpp::Named("p") = links.start,
                            Rcpp::Named("i") = links.to,
                            Rcpp::Named("x") = links.weight);
}

}  // namespace

// `index` and `distance` have a row for each point.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_link_neighbors(const Rcpp::IntegerMatrix& index,
                              const Rcpp::NumericMatrix& distance,
                              const Rcpp::List& run) {
  RExecutor executor(run);
  const std::size_t n = index.nrow();
  const std::size_t count = index.ncol();
  std::vector<fermat::Vertex> neighbors(n * count);
  for (std::size_t point = 0; point < n; ++point) {
    executor.poll();
    for (std::size_t rank = 0; rank < count; ++rank) {
      const int neighbor = index(point, rank);
      if (neighbor < 1 || neighbor > index.nrow()) {
        throw std::invalid_argument("a neighbour is not a point");
      }
      neighbors[point * count + rank] = neighbor - 1;
    }
  }
  const fermat::Linker linker({n, count, neighbors.data(), distance.begin()},
                              executor);
  Rcpp::IntegerVector to = allocate<INTSXP>(linker.start().back());
  Rcpp::NumericVector weight = allocate<REALSXP>(linker.start().back());
  linker.write(to.begin(), weight.begin());
  return Rcpp::List::create(Rcpp::Named("p") = linker.start(),
                            Rcpp::Named("i") = to, Rcpp::Named("x") = weight);
}

// The links between groups of nodes, summed after `roots` square roots.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_links_between(const Rcpp::S4& weights,
                             const Rcpp::IntegerVector& group, int n_groups,
                             int roots, const Rcpp::List& run) {
  for (const int g : group) {
    if (g < 1 || g > n_groups) throw std::invalid_argument("no such group");
  }
  RExecutor executor(run);
  const fermat::Partition groups{as_vertices(group),
                                 static_cast<std::size_t>(n_groups)};
  return wrap_links(
      fermat::CoarseGraph(as_links(weights, roots), groups, executor).store());
}

// `size` is below the number of nodes.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_coarsen(const Rcpp::S4& weights, int size,
                       const Rcpp::List& run) {
  RExecutor executor(run);
  const fermat::LinkView links = as_links(weights);
  const fermat::Coarsening coarse = fermat::coarsen(links, size, executor);
  return Rcpp::List::create(
      Rcpp::Named("supernode") = wrap_vertices(coarse.partition.supernode),
      Rcpp::Named("center") = wrap_vertices(
          fermat::central_nodes(links, coarse.partition, executor)),
      Rcpp::Named("links") = wrap_links(coarse.links));
}

// The walks follow the roots of the weights. `cluster` has one for each node,
// and `family` one for each cluster.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_polish(const Rcpp::S4& weights,
                               const Rcpp::IntegerVector& cluster,
                               const Rcpp::IntegerVector& family,
                               const Rcpp::List& run) {
  RExecutor executor(run);
  return wrap_vertices(fermat::polish(as_links(weights, 1),
                                      as_vertices(cluster), as_vertices(family),
                                      executor));
}

// `start` and the result have a column for each node. `options` has the fields
// of fermat::LayoutOptions.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_layout(const Rcpp::S4& weights,
                               const Rcpp::NumericMatrix& start,
                               const Rcpp::List& options,
                               const Rcpp::List& run) {
  RExecutor executor(run);
  fermat::Layout layout(
      // With weights as uneven as a walk's, a surface would tear into threads.
      as_links(weights, 2), start.begin(), start.nrow(),
      {Rcpp::as<float>(options["a"]), Rcpp::as<float>(options["b"]),
       Rcpp::as<float>(options["repulsion"]),
       Rcpp::as<float>(options["first_rate"]), Rcpp::as<int>(options["epochs"]),
       Rcpp::as<std::uint32_t>(options["seed"])},
      executor);
  return {start.nrow(), start.ncol(), layout.run(executor).begin()};
}
