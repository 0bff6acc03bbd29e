#include "r_convert.h"

#include <cstdint>
#include <string>
#include <utility>

#ifdef __linux__
#include <sys/mman.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "fermat/graph/graph.h"
#include "fermat/space/bray_space.h"
#include "fermat/space/gower_space.h"

using fermat::Vertex;

namespace {

std::vector<fermat::Arc> read_arcs(const Rcpp::List& lists) {
  const int* const to = INTEGER(lists["to"]);
  const fermat::Span<double> length = as_span(lists["length"]);
  std::vector<fermat::Arc> arcs(length.size());
  for (std::size_t i = 0; i < arcs.size(); ++i)
    arcs[i] = {length[i], to[i] - 1};
  return arcs;
}

std::vector<std::size_t> read_list_ends(const Rcpp::List& lists) {
  std::vector<std::size_t> ends;
  std::size_t end = 0;
  for (const int count : Rcpp::IntegerVector(lists["count"])) {
    ends.push_back(end += count);
  }
  return ends;
}

template <typename Coordinates>
std::unique_ptr<fermat::Space> measured_by(const std::string& metric,
                                           const Coordinates& points) {
  if (metric == "bray") {
    return std::make_unique<fermat::BraySpace<Coordinates>>(points);
  }
  return std::make_unique<Coordinates>(points);
}

}  // namespace

std::vector<Vertex> as_vertices(const Rcpp::IntegerVector& numbers) {
  std::vector<Vertex> vertices(numbers.begin(), numbers.end());
  for (Vertex& v : vertices) --v;
  return vertices;
}

Rcpp::IntegerVector wrap_vertices(fermat::Span<Vertex> vertices) {
  Rcpp::IntegerVector numbers = allocate<INTSXP>(vertices.size());
  std::transform(vertices.begin(), vertices.end(), numbers.begin(),
                 [](Vertex v) { return v + 1; });
  return numbers;
}

std::vector<fermat::Edge> as_edges(const Rcpp::List& graph) {
  const int* const from = INTEGER(graph["from"]);
  const int* const to = INTEGER(graph["to"]);
  const fermat::Span<double> length = as_span(graph["length"]);
  std::vector<fermat::Edge> edges(length.size());
  for (std::size_t e = 0; e < edges.size(); ++e) {
    edges[e] = {from[e] - 1, to[e] - 1, length[e]};
  }
  return edges;
}

Rcpp::List wrap_edges(fermat::Span<fermat::Edge> edges) {
  Rcpp::IntegerVector from = allocate<INTSXP>(edges.size());
  Rcpp::IntegerVector to = allocate<INTSXP>(edges.size());
  Rcpp::NumericVector length = allocate<REALSXP>(edges.size());
  R_xlen_t e = 0;
  for (const fermat::Edge& edge : edges) {
    from[e] = edge.from + 1;
    to[e] = edge.to + 1;
    length[e++] = edge.value;
  }
  return Rcpp::List::create(Rcpp::Named("from") = from, Rcpp::Named("to") = to,
                            Rcpp::Named("length") = length);
}

fermat::ArcLists as_arc_lists(const Rcpp::List& lists) {
  return {read_arcs(lists), read_list_ends(lists)};
}

Rcpp::List wrap_arc_lists(const fermat::ArcLists& lists) {
  Rcpp::IntegerVector count = allocate<INTSXP>(lists.size());
  Rcpp::IntegerVector to = allocate<INTSXP>(lists.arc_count());
  Rcpp::NumericVector length = allocate<REALSXP>(lists.arc_count());
  R_xlen_t next = 0;
  for (R_xlen_t i = 0; i < count.size(); ++i) {
    count[i] = static_cast<int>(lists[i].size());
    for (const fermat::Arc& arc : lists[i]) {
      to[next] = arc.to + 1;
      length[next++] = arc.value;
    }
  }
  return Rcpp::List::create(Rcpp::Named("count") = count,
                            Rcpp::Named("to") = to,
                            Rcpp::Named("length") = length);
}

fermat::Ends as_ends(const Rcpp::List& lists, const fermat::StepCost& cost) {
  return {fermat::with_costs(read_arcs(lists), cost), read_list_ends(lists)};
}

fermat::SparseRows as_sparse_rows(const Rcpp::List& points) {
  const std::size_t size = Rf_xlength(points["start"]) - 1;
  return {INTEGER(points["start"]), INTEGER(points["column"]),
          REAL(points["values"]), size};
}

fermat::BitRows as_bit_rows(const Rcpp::List& points) {
  SEXP values = points["values"];
  return {RAW(values), static_cast<std::size_t>(Rf_ncols(values)),
          static_cast<std::size_t>(Rf_nrows(values))};
}

std::unique_ptr<fermat::Space> as_space(const Rcpp::List& space) {
  const auto kind = Rcpp::as<std::string>(space["kind"]);
  const auto name = Rcpp::as<std::string>(space["metric"]);
  const auto size = Rcpp::as<std::size_t>(space["n_points"]);
  const auto columns = Rcpp::as<std::size_t>(space["n_columns"]);
  const fermat::Metric metric = name == "manhattan" || name == "bray"
                                    ? fermat::Metric::kManhattan
                                    : fermat::Metric::kEuclidean;
  const bool has_new = space.containsElementNamed("new_points");
  const Rcpp::List added =
      has_new ? Rcpp::List(space["new_points"]) : Rcpp::List();
  if (kind == "bits") {
    return std::make_unique<fermat::BitSpace>(
        as_bit_rows(space), has_new ? as_bit_rows(added) : fermat::BitRows());
  }
  if (kind == "sparse") {
    return measured_by(
        name, fermat::SparseSpace(
                  as_sparse_rows(space), columns, metric,
                  has_new ? as_sparse_rows(added) : fermat::SparseRows()));
  }
  const double* const values = REAL(space["values"]);
  const fermat::Span<double> new_values =
      has_new ? as_span(added["values"]) : fermat::Span<double>();
  if (kind == "dense") {
    const fermat::DenseSpace dense(values, size, columns, metric,
                                   new_values.begin(),
                                   new_values.size() / columns);
    if (name == "gower") return std::make_unique<fermat::GowerSpace>(dense);
    return measured_by(name, dense);
  }
  return std::make_unique<fermat::TableSpace>(
      values, Rcpp::as<std::size_t>(space["size"]), as_vertices(space["rows"]),
      new_values.begin(), new_values.size() / size);
}

fermat::Units as_units(const Rcpp::List& units) {
  return {Rcpp::as<bool>(units["root"]), Rcpp::as<double>(units["log2_length"]),
          Rcpp::as<double>(units["log2_factor"])};
}

void use_huge_pages([[maybe_unused]] void* first,
                    [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kPage = std::size_t{1} << 21U;
  if (std::align(kPage, kPage, first, bytes) != nullptr) {
    madvise(first, bytes / kPage * kPage, MADV_HUGEPAGE);
  }
#endif
}

void make_room_for([[maybe_unused]] std::size_t size) {
#ifdef __GLIBC__
  // glibc keeps the pages that building a graph has freed. Returning them takes
  // milliseconds, which only a large result repays.
  if (size > 2000000) malloc_trim(0);
#endif
}

// [[Rcpp::export(rng = false)]]
void cpp_make_room(double size) {
  make_room_for(static_cast<std::size_t>(size));
}

// Its pages are never touched, so it takes no memory.
// [[Rcpp::export(rng = false)]]
void cpp_allocate_unused(double bytes) {
  Rcpp::unwindProtect(
      [&] { return Rf_allocVector(RAWSXP, static_cast<R_xlen_t>(bytes)); });
}
