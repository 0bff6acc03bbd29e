#include "valley_terrain.h"

#define EIGEN_DONT_PARALLELIZE
#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <queue>
#include <utility>

#include "fermat/core/mix.h"

namespace {

using fermat::Arc;
using fermat::Vertex;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

fermat::Span<int> as_integers(SEXP values) {
  return {INTEGER(values), static_cast<std::size_t>(Rf_xlength(values))};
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
    : points_(as_span(terrain["points"])),
      rounding_(as_span(terrain["rounding"])),
      reach_(as_span(terrain["reach"])),
      blur_(as_span(terrain["blur"])),
      log_density_(as_span(terrain["log_density"])),
      key_(as_span(terrain["key"])),
      node_(as_integers(terrain["node"])),
      mass_(as_integers(terrain["mass"])),
      leaf_center_(as_integers(terrain["leaf_center"])),
      least_rows_(terrain["least_rows"]),
      most_rows_(terrain["most_rows"]),
      real_(terrain["real_valley"]),
      is_flat_(Rcpp::as<bool>(terrain["is_flat"])),
      nodes_of_leaf_(leaf_center_.size()),
      side_(reach_.size(), -1) {
  const auto weight = as_span(terrain["weight"]);
  for (const int i : fermat::vertex_range(0, weight.size())) {
    leaves_.push_back({{i}, {}, 0, 1, weight[i], 0, 0, -i - 1});
  }
  const std::vector<Vertex> leaf = as_vertices(terrain["leaf"]);
  for (const Vertex v : fermat::vertex_range(0, leaf.size())) {
    nodes_of_leaf_[leaf[v]].push_back(v);
  }
  for (std::size_t point = 0; point < node_.size(); ++point) {
    leaves_[leaf[node_[point] - 1]].mass += mass_[point];
  }
  const std::vector<fermat::Edge> edges = as_edges(terrain["steps"]);
  steps_ = std::make_shared<const fermat::Graph>(
      fermat::make_graph(leaf.size(), edges, executor));
  for (const fermat::Edge& step : edges) {
    const int a = leaf[step.from];
    const int b = leaf[step.to];
    std::vector<int>& touches = leaves_[a].touches;
    if (a == b || std::count(touches.begin(), touches.end(), b) > 0) continue;
    touches.push_back(b);
    leaves_[b].touches.push_back(a);
  }
}

std::vector<fermat::Ward::Group> Terrain::draw(int number, double share) {
  measured_.clear();
  rows_of_node_.assign(side_.size(), {});
  std::vector<bool> is_drawn(node_.size());
  for (const Vertex point : fermat::vertex_range(0, node_.size())) {
    const auto key = static_cast<std::uint64_t>(key_[point]);
    for (int copy = 0; copy < mass_[point]; ++copy) {
      if (uniform(fermat::mix((key << 8U) + number) + copy) > share) continue;
      rows_of_node_[node_[point] - 1].push_back(point);
      is_drawn[point] = true;
    }
  }
  std::vector<fermat::Ward::Group> leaves = leaves_;
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    for (const Vertex v : nodes_of_leaf_[i]) {
      leaves[i].drawn += static_cast<double>(rows_of_node_[v].size());
    }
    // Ward's method is greedy, and random weights (Rubin's Bayesian bootstrap)
    // keep the trees from all making one early mistake.
    const Vertex center = leaf_center_[i] - 1;
    const auto key = static_cast<std::uint64_t>(key_[center]);
    leaves[i].weight *= -std::log(uniform(fermat::mix(7 * key + 1) + number));
    leaves[i].presence = is_drawn[center] ? 1 : 1e-6;
  }
  return leaves;
}

double Terrain::unevenness(const Leaves& first, const Leaves& second) const {
  std::vector<double> logs;
  for (const Leaves* group : {&first, &second}) {
    for (const int leaf : *group) {
      for (const int v : nodes_of_leaf_[leaf]) logs.push_back(log_density_[v]);
    }
  }
  std::sort(logs.begin(), logs.end());
  return logs[3 * logs.size() / 4] - logs[logs.size() / 4];
}

fermat::Valley Terrain::valley(const Leaves& first, const Leaves& second) {
  const auto hash = [](const Leaves& group) {
    std::uint64_t sum = 0;
    for (const int leaf : group) sum += fermat::mix(leaf + 1);
    return sum;
  };
  const auto [entry, is_new] =
      measured_.try_emplace({hash(first), hash(second)});
  if (is_new) entry->second = measure(first, second);
  return entry->second;
}

fermat::Valley Terrain::measure(const Leaves& first, const Leaves& second) {
  std::vector<Vertex> nodes;
  std::array<double, 2> mass{};
  for (const int side : {0, 1}) {
    for (const int leaf : side == 0 ? first : second) {
      for (const Vertex v : nodes_of_leaf_[leaf]) {
        side_[v] = side;
        nodes.push_back(v);
        mass[side] += static_cast<double>(rows_of_node_[v].size());
      }
    }
  }
  // Evenly spaced rows, at the same rate on both sides.
  const double smaller = std::min(mass[0], mass[1]);
  const double stride = std::clamp((mass[0] + mass[1]) / (4 * most_rows_), 1.0,
                                   std::max(smaller / (8 * least_rows_), 1.0));
  std::vector<Row> rows;
  double next = 0;
  for (const Vertex v : nodes) {
    const auto size = static_cast<double>(rows_of_node_[v].size());
    while (next < size) {
      const auto at = static_cast<std::uint64_t>(next);
      const Vertex point = rows_of_node_[v][at];
      const auto key = static_cast<std::uint64_t>(key_[point]);
      rows.push_back({point, v, fermat::mix(~key) + at});
      next += std::max(stride, smaller / most_rows_);
    }
    next -= size;
  }
  fermat::Valley found;
  if (smaller >= least_rows_) {
    found = (is_flat_ ? along_paths(nodes, rows) : along_line(rows)).valley();
  }
  for (const Vertex v : nodes) side_[v] = -1;
  return found;
}

fermat::Profile Terrain::along_paths(const std::vector<Vertex>& nodes,
                                     const std::vector<Row>& rows) const {
  // Dijkstra's search from the other group, within each group.
  std::vector<double> path(side_.size(), fermat::kInfinity);
  using Entry = std::pair<double, Vertex>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (const Vertex v : nodes) {
    for (const Arc& arc : (*steps_)[v]) {
      if (side_[arc.to] != 1 - side_[v]) continue;
      queue.emplace(path[v] = arc.value, v);
      break;
    }
  }
  const double gap = queue.empty() ? 0 : queue.top().first;
  while (!queue.empty()) {
    const auto [length, v] = queue.top();
    queue.pop();
    if (length > path[v]) continue;
    for (const Arc& arc : (*steps_)[v]) {
      if (side_[arc.to] == side_[v] && length + arc.value < path[arc.to]) {
        queue.emplace(path[arc.to] = length + arc.value, arc.to);
      }
    }
  }
  // The other group's nearest row lies about half a spacing past the border. So
  // each row is spread over its own spacing, or every border would be a gap.
  std::vector<double> places;
  int n_before = 0;
  for (const Row& row : rows) {
    if (path[row.node] == fermat::kInfinity) continue;
    const double away = std::abs(path[row.node] - gap / 2 -
                                 reach_[row.node] * uniform(row.key));
    places.push_back(side_[row.node] == 0 ? -away : away);
    n_before += 1 - side_[row.node];
  }
  // A border that winds has more places to try than a straight one.
  return {std::move(places), n_before, 4, real_};
}

// Fisher's line, on which the groups' means are 0 and 1. Each row is placed by
// the line of all the others (Sherman and Morrison's update), as in many
// dimensions a line parts any rows that it was fitted to.
fermat::Profile Terrain::along_line(const std::vector<Row>& rows) const {
  const auto dims = static_cast<Eigen::Index>(rounding_.size());
  const auto size = static_cast<Eigen::Index>(rows.size());
  Matrix offsets(dims, size);
  Matrix means = Matrix::Zero(dims, 2);
  Eigen::Vector2d counts(0, 0);
  double blur = 0;
  for (Eigen::Index i = 0; i < size; ++i) {
    offsets.col(i) = Vector::Map(&points_[rows[i].point * dims], dims);
    means.col(side_[rows[i].node]) += offsets.col(i);
    ++counts[side_[rows[i].node]];
    blur += blur_[rows[i].node] * blur_[rows[i].node];
  }
  means *= counts.cwiseInverse().asDiagonal();
  for (Eigen::Index i = 0; i < size; ++i) {
    offsets.col(i) -= means.col(side_[rows[i].node]);
  }
  Vector shift = means.col(1) - means.col(0);
  if (shift.squaredNorm() == 0) return {{}, 0, 1, real_};

  // The scatter is shrunk towards a sphere, the more so the fewer the rows.
  const Vector rounding = Vector::Map(rounding_.begin(), dims) / 2;
  Matrix scatter = Matrix::Zero(dims, dims);
  scatter.selfadjointView<Eigen::Lower>().rankUpdate(offsets);
  scatter.diagonal().array() += size * rounding.array().square() + blur;
  scatter.diagonal().array() +=
      scatter.trace() * (0.2 / dims + 4.0 / size) + 1e-12 * shift.squaredNorm();
  const Eigen::LLT<Matrix> root(scatter);
  root.matrixL().solveInPlace(offsets);
  shift = root.matrixL().solve(shift);
  const double length = shift.squaredNorm();
  const Vector line = root.matrixU().solve(shift) / length;
  const double rounded = line.cwiseProduct(rounding).norm();
  const double steepness = line.norm();

  std::vector<double> places;
  places.reserve(rows.size());
  for (Eigen::Index i = 0; i < size; ++i) {
    const int side = side_[rows[i].node];
    const double stretch = counts[side] / (counts[side] - 1);
    const double pull = (1 - 2 * side) / (counts[side] - 1);
    const double leverage = offsets.col(i).squaredNorm();
    const double along = offsets.col(i).dot(shift);
    const double moved = along + pull * leverage;
    const double place = stretch * moved / (1 - stretch * leverage);
    const double unit = length + pull * (along + moved) + moved * place;
    const double blurred = steepness * blur_[rows[i].node];
    const double noise = std::sqrt(rounded * rounded + blurred * blurred);
    places.push_back(side + place / std::max(unit, 1e-12 * length) +
                     (noise > 0 ? noise * normal(rows[i].key) : 0));
  }
  return {std::move(places), static_cast<int>(counts[0]), 1, real_};
}

std::vector<std::pair<Terrain::Leaves, Terrain::Leaves>>
Terrain::cuts_across_axes(const Leaves& group) const {
  const auto dims = static_cast<Eigen::Index>(rounding_.size());
  const auto size = static_cast<int>(group.size());
  Matrix places(dims, size);
  Vector mass = Vector::Constant(size, 1e-9);
  for (int i = 0; i < size; ++i) {
    places.col(i) =
        Vector::Map(&points_[(leaf_center_[group[i]] - 1) * dims], dims);
    for (const Vertex v : nodes_of_leaf_[group[i]])
      mass[i] += static_cast<double>(rows_of_node_[v].size());
  }
  mass /= mass.sum();
  places.colwise() -= Vector(places * mass);
  const Eigen::SelfAdjointEigenSolver<Matrix> axes(places * mass.asDiagonal() *
                                                   places.transpose());
  std::vector<std::pair<Leaves, Leaves>> cuts;
  for (auto axis = std::max<Eigen::Index>(dims - 3, 0); axis < dims; ++axis) {
    const Vector place = places.transpose() * axes.eigenvectors().col(axis);
    Leaves order = fermat::vertex_range(0, size);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return place[a] < place[b]; });
    // A cut must explain more of the variance than the best of a Gaussian.
    Arc best{M_2_PI * axes.eigenvalues()[axis], 0};
    double share = 0;
    double sum = 0;
    for (int i = 1; i < size; ++i) {
      share += mass[order[i - 1]];
      sum += mass[order[i - 1]] * place[order[i - 1]];
      const double explained = sum * sum / (share * (1 - share));
      if (explained > best.value) best = {explained, i};
    }
    for (int& leaf : order) leaf = group[leaf];
    const auto cut = order.begin() + best.to;
    if (best.to > 0) cuts.push_back({{order.begin(), cut}, {cut, order.end()}});
  }
  return cuts;
}
