// The solve that spreads labels over a graph.

#include <Rcpp/Light>
#include <cstddef>
#include <stdexcept>

#include "fermat/learn/graph_system.h"
#include "r_executor.h"

// Solves (diag(diagonal) - weights) x = b for a symmetric dgCMatrix `weights`.
// The result is NULL if the iteration does not converge.
// [[Rcpp::export(rng = false)]]
SEXP cpp_solve_graph(const Rcpp::S4& weights,
                     const Rcpp::NumericVector& diagonal,
                     const Rcpp::NumericMatrix& b, double tolerance,
                     const Rcpp::List& run) {
  const Rcpp::IntegerVector start = weights.slot("p");
  const Rcpp::IntegerVector column = weights.slot("i");
  const Rcpp::NumericVector weight = weights.slot("x");
  if (start.size() != b.nrow() + 1 || diagonal.size() != b.nrow()) {
    throw std::invalid_argument("the parts of the system differ in size");
  }
  const fermat::GraphSystem system{static_cast<std::size_t>(b.nrow()),
                                   start.begin(), column.begin(),
                                   weight.begin(), diagonal.begin()};
  // Without rounding, as many rounds as unknowns would do.
  const std::size_t max_rounds = 1000 + 20 * system.size;
  Rcpp::NumericMatrix x(b.nrow(), b.ncol());
  RExecutor executor(run);
  const bool is_solved = fermat::solve_graph_system(
      system, b.begin(), b.ncol(), tolerance, max_rounds, x.begin(), executor);
  return is_solved ? static_cast<SEXP>(x) : R_NilValue;
}
