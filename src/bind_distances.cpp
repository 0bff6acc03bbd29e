// Distances from a fit: all pairs, cross distances, pairs and blocks of rows.

#include <memory>
#include <utility>
#include <vector>

#include "fermat/query/queries.h"
#include "fermat/solve/direct_solver.h"
#include "fermat/solve/landmark_solver.h"
#include "fermat/solve/routes.h"
#include "r_executor.h"
#include "r_graph.h"

using fermat::Vertex;

namespace {

// The solver that suits a fit and a number of sources.
class Engine {
 public:
  // `parts` comes from path_engine(). `range` covers the first steps of any new
  // points.
  Engine(const Rcpp::List& parts, std::size_t sources,
         const fermat::LengthRange& range, const Rcpp::List& run)
      : Engine(Rcpp::as<std::size_t>(parts["n_points"]), SEXP(parts["graph"]),
               parts, sources, range, run) {}

  const fermat::StepCost& cost() const { return cost_; }

  fermat::Queries queries(const Rcpp::List& units) {
    return {*solver_, cost_, as_units(units), executor_};
  }

 private:
  Engine(std::size_t n, const OptionalGraph& graph, const Rcpp::List& parts,
         std::size_t sources, const fermat::LengthRange& range,
         const Rcpp::List& run)
      : executor_(run),
        cost_(graph_cost(graph, parts["alpha"], range, executor_)) {
    const double alpha = parts["alpha"];
    if (!Rf_isNull(parts["bound"])) {
      use_landmarks(parts["bound"], n, alpha, range);
    } else if (graph.isNotNull()) {
      solver_ = fermat::make_solver(cost_graph(n, graph, cost_, executor_),
                                    cost_.combine(), sources, executor_,
                                    as_route(run));
    } else if (Rcpp::as<bool>(parts["is_direct"])) {
      space_ = as_space(parts["space"]);
      solver_ = std::make_unique<fermat::DirectSolver>(*space_, executor_);
    } else {
      auto [steps, cost] =
          fermat::complete_matrix(*as_space(parts["space"]), alpha, executor_);
      cost_ = cost;
      solver_ =
          std::make_unique<fermat::DenseSolver>(std::move(steps), executor_);
    }
  }

  // `bound` is list(lower, points, parent, step); see fermat_landmarks().
  void use_landmarks(const Rcpp::List& bound, std::size_t n, double alpha,
                     fermat::LengthRange range) {
    const std::vector<Vertex> landmarks = as_vertices(bound["points"]);
    const int* const parent = INTEGER(bound["parent"]);
    const fermat::Span<double> step = as_span(bound["step"]);
    include_lengths(bound["step"], range);
    cost_ = fermat::StepCost(alpha, range, executor_.kernels());
    const auto tree_at = [&](std::size_t l) {
      std::vector<Vertex> parents(parent + l * n, parent + (l + 1) * n);
      for (Vertex& v : parents) --v;
      return fermat::LandmarkTree{landmarks[l], std::move(parents),
                                  step.slice(l * n, (l + 1) * n)};
    };
    solver_ = std::make_unique<fermat::LandmarkSolver>(
        n, landmarks.size(), tree_at, cost_,
        Rcpp::as<bool>(bound["lower"]) ? fermat::Bound::kLower
                                       : fermat::Bound::kThrough,
        executor_);
  }

  RExecutor executor_;
  std::unique_ptr<fermat::Space> space_;
  fermat::StepCost cost_;
  std::unique_ptr<fermat::Solver> solver_;
};

Rcpp::NumericVector cross_matrix(const fermat::Queries& queries,
                                 const fermat::Ends& from,
                                 const fermat::Ends& to) {
  Rcpp::NumericVector result = allocate<REALSXP>(from.size() * to.size());
  result.attr("dim") = Rcpp::IntegerVector::create(from.size(), to.size());
  if (from.size() < to.size()) {
    queries.cross(from, to, true, result.begin());
  } else {
    queries.cross(to, from, false, result.begin());
  }
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_dist(
    const Rcpp::List& parts, const Rcpp::IntegerVector& point_of_row,
    const Rcpp::Nullable<Rcpp::CharacterVector>& labels,
    const Rcpp::List& units, const Rcpp::List& run) {
  const std::vector<Vertex> vertices = as_vertices(point_of_row);
  Rcpp::NumericVector result =
      allocate<REALSXP>(fermat::triangle_size(vertices.size()));
  const auto n_points = Rcpp::as<std::size_t>(parts["n_points"]);
  Engine engine(parts, fermat::dist_sources(n_points), {}, run);
  make_room_for(result.size());
  engine.queries(units).dist(vertices, result.begin());
  // Set here, because R may copy a vector to give it attributes.
  result.attr("Size") = static_cast<int>(vertices.size());
  result.attr("Labels") = labels.get();
  result.attr("Diag") = false;
  result.attr("Upper") = false;
  result.attr("method") = "fermat";
  result.attr("intrinsic_dim") = units["intrinsic_dim"];
  result.attr("class") = "dist";
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_cross(const Rcpp::List& parts, const Rcpp::List& from,
                              const Rcpp::List& to, const Rcpp::List& units,
                              const Rcpp::List& run) {
  Engine engine(parts,
                std::min(Rf_xlength(from["count"]), Rf_xlength(to["count"])),
                range_of(from, range_of(to)), run);
  return cross_matrix(engine.queries(units), as_ends(from, engine.cost()),
                      as_ends(to, engine.cost()));
}

// `from` and `to` are points, and `from` has `sources` different ones.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_pairs(const Rcpp::List& parts,
                              const Rcpp::IntegerVector& from,
                              const Rcpp::IntegerVector& to, int sources,
                              const Rcpp::List& units, const Rcpp::List& run) {
  Rcpp::NumericVector result = allocate<REALSXP>(from.size());
  Engine(parts, sources, {}, run)
      .queries(units)
      .pairs(as_vertices(from), as_vertices(to), result.begin());
  return result;
}

// Calls use(distances, b) with the distances from the points in blocks[[b]] to
// every row. The graph is prepared once, as for all rows, so that the result
// does not depend on how blocks are shared out.
// [[Rcpp::export(rng = false)]]
void cpp_row_blocks(const Rcpp::List& parts,
                    const Rcpp::IntegerVector& point_of_row,
                    const Rcpp::List& blocks, const Rcpp::Function& use,
                    const Rcpp::List& units, const Rcpp::List& run) {
  const fermat::Ends rows = fermat::vertex_ends(as_vertices(point_of_row));
  Engine engine(parts, rows.size(), {}, run);
  for (int b = 0; b < blocks.size(); ++b) {
    const fermat::Ends block = fermat::vertex_ends(as_vertices(blocks[b]));
    Rcpp::NumericVector result = allocate<REALSXP>(block.size() * rows.size());
    result.attr("dim") = Rcpp::IntegerVector::create(block.size(), rows.size());
    engine.queries(units).cross(block, rows, true, result.begin());
    use(result, b + 1);
  }
}
