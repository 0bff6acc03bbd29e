#include "valley_terrain.h"

#define EIGEN_DONT_PARALLELIZE
#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <queue>
#include <utility>

#include "fermat/core/mix.h"

namespace {

using fermat::Arc;
using fermat::Edge;
using fermat::Valley;
using fermat::Vertex;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

Eigen::Map<const Matrix> view_of(const Rcpp::NumericMatrix& x) {
  return {x.begin(), x.nrow(), x.ncol()};
}

double uniform(std::uint64_t key) {
  return (static_cast<double>(fermat::mix(key) >> 11U) + 0.5) * 0x1p-53;
}

double normal(std::uint64_t key) {
  return std::sqrt(-2 * std::log(uniform(key))) *
         std::cos(2 * M_PI * uniform(~key));
}

}  // namespace

Terrain::Terrain(const Rcpp::List& terrain, fermat::Executor& executor)
    : points_(Rcpp::as<Rcpp::NumericMatrix>(terrain["points"])),
      column_blur_(terrain["column_blur"]),
      point_blur_(terrain["point_blur"]),
      reach_(terrain["reach"]),
      log_density_(terrain["log_density"]),
      is_flat_(Rcpp::as<bool>(terrain["is_flat"])),
      center_(as_vertices(terrain["center"])),
      leaf_(as_vertices(terrain["leaf"])),
      rows_of_node_(leaf_.size()),
      nodes_of_leaf_(*std::max_element(leaf_.begin(), leaf_.end()) + 1),
      leaf_mass_(nodes_of_leaf_.size()),
      contacts_(nodes_of_leaf_.size()),
      side_(leaf_.size(), -1),
      path_(leaf_.size()) {
  const Rcpp::IntegerVector node = terrain["node"];
  const Rcpp::IntegerVector mass = terrain["mass"];
  for (Vertex point = 0; point < node.size(); ++point) {
    std::vector<Vertex>& rows = rows_of_node_[node[point] - 1];
    rows.insert(rows.end(), mass[point], point);
  }
  for (const Vertex v : fermat::vertex_range(0, leaf_.size())) {
    nodes_of_leaf_[leaf_[v]].push_back(v);
    leaf_mass_[leaf_[v]] += rows_of_node_[v].size();
  }
  const std::vector<Edge> edges = as_edges(terrain["steps"]);
  if (is_flat_) steps_ = fermat::make_graph(leaf_.size(), edges, executor);
  const Rcpp::NumericVector spacing = terrain["spacing"];
  for (Edge step : edges) {
    executor.poll();
    const int a = leaf_[step.from];
    const int b = leaf_[step.to];
    if (a == b) continue;
    step.value += spacing[step.from] + spacing[step.to];
    const auto [at, is_new] =
        contacts_[a].try_emplace(b, fermat::Contact{step, {}});
    if (is_new || step.value < at->second.step.value) {
      contacts_[b].insert_or_assign(a, at->second = {step, {}});
    }
  }
}

bool Terrain::is_even_shape(const Leaves& first, const Leaves& second) const {
  // The quartiles of the log lie 0.45 apart in a uniform sample, and from 0.8
  // in a Gaussian one.
  constexpr double kEvenRange = 0.6;
  if (!is_flat_) return false;
  std::vector<double> values;
  for (const Leaves* group : {&first, &second}) {
    for (const int leaf : *group) {
      for (const Vertex v : nodes_of_leaf_[leaf]) {
        values.push_back(log_density_[v]);
      }
    }
  }
  std::sort(values.begin(), values.end());
  return values[3 * values.size() / 4] - values[values.size() / 4] < kEvenRange;
}

Valley Terrain::valley(const Leaves& first, const Leaves& second,
                       const Edge& step) {
  std::vector<Vertex> nodes;
  std::array<double, 2> mass{};
  for (const int side : {0, 1}) {
    for (const int leaf : side == 0 ? first : second) {
      mass[side] += leaf_mass_[leaf];
      for (const Vertex v : nodes_of_leaf_[leaf]) {
        side_[v] = side;
        nodes.push_back(v);
      }
    }
  }
  Valley found;
  if (std::min(mass[0], mass[1]) >= kLeastRows) {
    found = is_flat_ ? along_paths(nodes)
                     : along_lines(nodes, mass[0] + mass[1], step);
  }
  for (const Vertex v : nodes) side_[v] = -1;
  return found;
}

// Evenly spaced rows of some nodes, at the same rate on both sides.
Terrain::Sample Terrain::sample(fermat::Span<Vertex> nodes) const {
  std::array<double, 2> mass{};
  for (const Vertex v : nodes) mass[side_[v]] += rows_of_node_[v].size();
  Sample sample{{},
                std::min({1.0, kMostRows / std::min(mass[0], mass[1]),
                          4 * kMostRows / (mass[0] + mass[1])})};
  double next = 0;
  for (const Vertex v : nodes) {
    const std::vector<Vertex>& rows = rows_of_node_[v];
    while (next < rows.size()) {
      const auto at = static_cast<std::uint64_t>(next);
      sample.rows.push_back({rows[at], v, fermat::mix(v + 1) + at});
      next += 1 / sample.rate;
    }
    next -= rows.size();
  }
  return sample;
}

// Dijkstra's search from the other group, within each group.
void Terrain::find_paths(const std::vector<Vertex>& nodes) {
  using Entry = std::pair<double, Vertex>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (const Vertex v : nodes) {
    path_[v] = fermat::kInfinity;
    for (const Arc& arc : steps_[v]) {
      if (side_[arc.to] != 1 - side_[v]) continue;
      queue.emplace(path_[v] = arc.value, v);
      break;
    }
  }
  while (!queue.empty()) {
    const auto [length, v] = queue.top();
    queue.pop();
    if (length > path_[v]) continue;
    for (const Arc& arc : steps_[v]) {
      if (side_[arc.to] == side_[v] && length + arc.value < path_[arc.to]) {
        queue.emplace(path_[arc.to] = length + arc.value, arc.to);
      }
    }
  }
}

// The other group's nearest row lies about half a spacing past the border. So
// each row is spread over its own spacing, or every border would be a gap.
Valley Terrain::along_paths(const std::vector<Vertex>& nodes) {
  find_paths(nodes);
  double gap = fermat::kInfinity;
  for (const Vertex v : nodes) gap = std::min(gap, path_[v]);
  std::vector<double> places;
  int n_before = 0;
  for (const Row& row : sample(nodes).rows) {
    if (path_[row.node] == fermat::kInfinity) continue;
    const double away = std::abs(path_[row.node] - gap / 2 -
                                 reach_[row.node] * uniform(row.key));
    places.push_back(side_[row.node] == 0 ? -away : away);
    n_before += 1 - side_[row.node];
  }
  // A border that winds has more places to try than a straight one.
  const double total = 4.0 * places.size();
  return fermat::Profile(std::move(places), total).valley_after(n_before);
}

// A large group may bend, or hide a small one. So balls around the densest step
// are tried too, each with a third of the last. A log-concave density stays so
// within a ball and along a line.
Valley Terrain::along_lines(std::vector<Vertex> nodes, double total,
                            const Edge& step) const {
  const auto points = view_of(points_);
  const Vector middle =
      (points.col(center_[step.from]) + points.col(center_[step.to])) / 2;
  std::vector<Arc> by_radius;
  std::array<std::size_t, 2> sizes{};
  for (const Vertex v : nodes) {
    by_radius.push_back({(points.col(center_[v]) - middle).squaredNorm(), v});
    ++sizes[side_[v]];
  }
  std::sort(by_radius.begin(), by_radius.end());
  std::transform(by_radius.begin(), by_radius.end(), nodes.begin(),
                 [](const Arc& arc) { return arc.to; });
  Valley best;
  const std::size_t least = 1 + std::min(sizes[0], sizes[1]) / 100;
  for (std::size_t size = nodes.size(); size > least; size /= 3) {
    const Sample ball = sample({nodes.data(), size});
    if (size < nodes.size() && ball.rows.size() < 6 * kLeastRows) break;
    best.raise(along_line(ball, total * ball.rate));
  }
  return best;
}

// Fisher's line, on which the groups' means are 0 and 1. Each row is placed by
// the line of all the others (Sherman and Morrison's update), as in many
// dimensions a line parts any rows that it was fitted to.
Valley Terrain::along_line(const Sample& sample, double total) const {
  const auto points = view_of(points_);
  const Eigen::Index dims = points.rows();
  const auto size = static_cast<Eigen::Index>(sample.rows.size());
  Matrix offsets(dims, size);
  Matrix means = Matrix::Zero(dims, 2);
  Eigen::Vector2d counts(0, 0);
  double blur = 0;
  for (Eigen::Index i = 0; i < size; ++i) {
    const Row& row = sample.rows[i];
    offsets.col(i) = points.col(row.point);
    means.col(side_[row.node]) += offsets.col(i);
    ++counts[side_[row.node]];
    blur += point_blur_[row.point] * point_blur_[row.point];
  }
  if (counts.minCoeff() < kLeastRows) return {};
  means *= counts.cwiseInverse().asDiagonal();
  for (Eigen::Index i = 0; i < size; ++i) {
    offsets.col(i) -= means.col(side_[sample.rows[i].node]);
  }
  Vector shift = means.col(1) - means.col(0);
  if (shift.squaredNorm() == 0) return {};

  // The scatter is shrunk towards a sphere, the more so the fewer the rows.
  const Eigen::Map<const Vector> column_blur(column_blur_.begin(), dims);
  Matrix scatter = Matrix::Zero(dims, dims);
  scatter.selfadjointView<Eigen::Lower>().rankUpdate(offsets);
  scatter.diagonal().array() += size * column_blur.array().square() + blur;
  scatter.diagonal().array() +=
      scatter.trace() * (0.2 / dims + 4.0 / size) + 1e-12 * shift.squaredNorm();
  const Eigen::LLT<Matrix> root(scatter);
  root.matrixL().solveInPlace(offsets);
  shift = root.matrixL().solve(shift);
  const double length = shift.squaredNorm();
  const Vector line = root.matrixU().solve(shift) / length;
  const double rounding = line.cwiseProduct(column_blur).norm();
  const double slope = line.norm();

  std::vector<double> places;
  for (Eigen::Index i = 0; i < size; ++i) {
    const Row& row = sample.rows[i];
    const int side = side_[row.node];
    const double stretch = counts[side] / (counts[side] - 1);
    const double pull = (1 - 2 * side) / (counts[side] - 1);
    const double leverage = offsets.col(i).squaredNorm();
    const double along = offsets.col(i).dot(shift);
    const double moved = along + pull * leverage;
    const double place = stretch * moved / (1 - stretch * leverage);
    const double unit = length + pull * (along + moved) + moved * place;
    const double noise = std::hypot(rounding, slope * point_blur_[row.point]);
    places.push_back(side + place / std::max(unit, 1e-12 * length) +
                     (noise > 0 ? noise * normal(row.key) : 0));
  }
  return fermat::Profile(std::move(places), total)
      .valley_after(static_cast<int>(counts[0]));
}

std::vector<Terrain::Halves> Terrain::cuts_across_axes(
    const Leaves& group) const {
  // The best cut of a Gaussian explains 2 / pi of its variance.
  constexpr double kLeastShare = 0.66;
  const auto points = view_of(points_);
  const auto size = static_cast<Eigen::Index>(group.size());
  Matrix means = Matrix::Zero(points.rows(), size);
  Vector mass(size);
  for (Eigen::Index i = 0; i < size; ++i) {
    const std::vector<Vertex>& nodes = nodes_of_leaf_[group[i]];
    for (const Vertex v : nodes) means.col(i) += points.col(center_[v]);
    means.col(i) /= nodes.size();
    mass[i] = leaf_mass_[group[i]];
  }
  mass /= mass.sum();
  means.colwise() -= Vector(means * mass);
  const Eigen::SelfAdjointEigenSolver<Matrix> axes(means * mass.asDiagonal() *
                                                   means.transpose());
  std::vector<Halves> cuts;
  for (Eigen::Index axis = std::max<Eigen::Index>(points.rows() - 3, 0);
       axis < points.rows(); ++axis) {
    const Vector place = means.transpose() * axes.eigenvectors().col(axis);
    Leaves order = fermat::vertex_range(0, size);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return place[a] < place[b]; });
    Arc best{kLeastShare * axes.eigenvalues()[axis], 0};
    double share = 0;
    double sum = 0;
    for (int i = 1; i < size; ++i) {
      share += mass[order[i - 1]];
      sum += mass[order[i - 1]] * place[order[i - 1]];
      const double explained = sum * sum / (share * (1 - share));
      if (explained > best.value) best = {explained, i};
    }
    if (best.to == 0) continue;
    for (int& leaf : order) leaf = group[leaf];
    const auto cut = order.begin() + best.to;
    cuts.push_back({{order.begin(), cut}, {cut, order.end()}});
  }
  return cuts;
}
