// Between R's objects and the core's. R numbers from 1 and the core from 0.
// Nothing is checked here: see open_fit().

#ifndef FERMAT_SRC_R_CONVERT_H_
#define FERMAT_SRC_R_CONVERT_H_

#include <Rcpp/Light>
#include <cstddef>
#include <memory>
#include <vector>

#include "fermat/core/cost.h"
#include "fermat/solve/solver.h"
#include "fermat/space/bit_space.h"
#include "fermat/space/space.h"
#include "fermat/space/sparse_space.h"

// A view of a numeric vector.
inline fermat::Span<double> as_span(SEXP values) {
  return {REAL(values), static_cast<std::size_t>(Rf_xlength(values))};
}

std::vector<fermat::Vertex> as_vertices(const Rcpp::IntegerVector& numbers);
Rcpp::IntegerVector wrap_vertices(fermat::Span<fermat::Vertex> vertices);

// A graph is list(from, to, length).
std::vector<fermat::Edge> as_edges(const Rcpp::List& graph);
Rcpp::List wrap_edges(fermat::Span<fermat::Edge> edges);

// Lists of arcs are list(count, to, length): the first count[1] entries of `to`
// and `length` are the first list.
fermat::ArcLists as_arc_lists(const Rcpp::List& lists);
Rcpp::List wrap_arc_lists(const fermat::ArcLists& lists);

// The same, with costs in place of lengths.
fermat::Ends as_ends(const Rcpp::List& lists, const fermat::StepCost& cost);

fermat::SparseRows as_sparse_rows(const Rcpp::List& points);
fermat::BitRows as_bit_rows(const Rcpp::List& points);

// A view of a fit's space, with its `new_points` if it has any.
std::unique_ptr<fermat::Space> as_space(const Rcpp::List& space);

// `units` comes from distance_units().
fermat::Units as_units(const Rcpp::List& units);

inline fermat::Route as_route(const Rcpp::List& run) {
  return static_cast<fermat::Route>(Rcpp::as<int>(run["route"]));
}

// Gives freed memory back to the system, before `size` values are written.
void make_room_for(std::size_t size);

// Faulting in small pages can take longer than the work on them, and reads at
// random miss their table.
void use_huge_pages(void* first, std::size_t bytes);

// An R vector that is not filled. If R has no room, its error unwinds the C++
// stack. It suits the blocks of a pass, which reuse one another's memory.
template <int kType>
Rcpp::Vector<kType> allocate_block(std::size_t size) {
  return Rcpp::unwindProtect(
      [&] { return Rf_allocVector(kType, static_cast<R_xlen_t>(size)); });
}

// The same for a result that may be large.
template <int kType>
Rcpp::Vector<kType> allocate(std::size_t size) {
  make_room_for(size);
  Rcpp::Vector<kType> vector = allocate_block<kType>(size);
  use_huge_pages(vector.begin(), size * sizeof(*vector.begin()));
  return vector;
}

#endif  // FERMAT_SRC_R_CONVERT_H_
