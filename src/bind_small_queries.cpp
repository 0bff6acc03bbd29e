// Distances for a few sources, from a hierarchy that is kept with the fit. The
// first call takes the same route as later ones, and so gives the same bits.

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "fermat/graph/prune.h"
#include "fermat/solve/single_search.h"
#include "r_executor.h"
#include "r_graph.h"

namespace {

fermat::SingleSearch prepare_search(fermat::Graph graph,
                                    fermat::Combine combine,
                                    fermat::Executor& executor) {
  // A denser graph would not contract, and finding that out takes long.
  constexpr double kMaxMeanDegree = 40;
  if (graph.mean_size() > kMaxMeanDegree) {
    return {fermat::flat_hierarchy(graph), combine};
  }
  if (combine == fermat::Combine::kSum) {
    graph = fermat::drop_local_detours(graph, executor);
  }
  return {fermat::Contraction(graph, combine).run(executor), combine};
}

// Answers between the ends of one call.
class SmallQuery {
 public:
  SmallQuery(const Rcpp::Environment& store, int n_points,
             const Rcpp::List& graph, double alpha,
             const fermat::LengthRange& of_ends, fermat::Executor& executor)
      : kept_(&kept_for_graph<fermat::SingleSearch>(
            store, SEXP(graph), alpha, of_ends, executor,
            [&](const fermat::StepCost& cost) {
              return prepare_search(
                  cost_graph(n_points, SEXP(graph), cost, executor),
                  cost.combine(), executor);
            })) {}

  const fermat::StepCost& cost() const { return kept_->cost; }
  fermat::SingleSearch& search() const { return kept_->prepared; }

 private:
  WithCost<fermat::SingleSearch>* kept_;
};

}  // namespace

// The distance from each end in `from` to the one in the same place in `to`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_few_pairs(const Rcpp::Environment& store, int n_points,
                                  const Rcpp::List& graph, double alpha,
                                  const Rcpp::List& from, const Rcpp::List& to,
                                  const Rcpp::List& units,
                                  const Rcpp::List& run) {
  RExecutor executor(run);
  const SmallQuery query(store, n_points, graph, alpha,
                         range_of(from, range_of(to)), executor);
  const fermat::Ends sources = as_ends(from, query.cost());
  const fermat::Ends targets = as_ends(to, query.cost());
  Rcpp::NumericVector result = allocate<REALSXP>(sources.size());
  double* const out = result.begin();
  for (std::size_t i = 0; i < sources.size(); ++i) {
    executor.for_each(nullptr, 1, [&](std::size_t, int) {
      out[i] = query.search().between(sources[i], targets[i]);
    });
  }
  fermat::Finisher(query.cost(), as_units(units)).apply(out, sources.size());
  return result;
}

// A matrix of the distances from each end to each of the points `to`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_few_rows(const Rcpp::Environment& store, int n_points,
                                 const Rcpp::List& graph, double alpha,
                                 const Rcpp::List& from,
                                 const Rcpp::IntegerVector& to,
                                 const Rcpp::List& units,
                                 const Rcpp::List& run) {
  RExecutor executor(run);
  const SmallQuery query(store, n_points, graph, alpha, range_of(from),
                         executor);
  const fermat::Ends sources = as_ends(from, query.cost());
  const std::size_t rows = sources.size();
  const std::size_t columns = to.size();
  Rcpp::NumericVector result = allocate<REALSXP>(rows * columns);
  result.attr("dim") = Rcpp::IntegerVector::create(rows, columns);
  double* const out = result.begin();
  const int* const points = to.begin();
  fermat::SingleSearch& search = query.search();
  for (std::size_t i = 0; i < rows; ++i) {
    executor.for_each(nullptr, 1, [&](std::size_t, int) {
      const fermat::Span<double> costs = search.to_all(sources[i]);
      for (std::size_t j = 0; j < columns; ++j) {
        out[j * rows + i] = costs[search.slot(points[j] - 1)];
      }
    });
  }
  fermat::Finisher(query.cost(), as_units(units)).apply(out, rows * columns);
  return result;
}
