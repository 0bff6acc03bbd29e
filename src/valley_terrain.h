// The rows of a sample as the search for valleys sees them.
//
// Points are gathered in nodes, between which there are steps, and nodes in
// leaves. A group is a list of leaves. A valley between two groups is measured
// on the profile of their rows along one coordinate (valleys/profile.h):
// - if the data is flat, the length of the path to the other group, which
//   follows a curved shape;
// - otherwise, the line that parts the groups best, as all paths are about
//   equally long in many dimensions.

#ifndef FERMAT_SRC_VALLEY_TERRAIN_H_
#define FERMAT_SRC_VALLEY_TERRAIN_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fermat/graph/graph.h"
#include "fermat/valleys/ward.h"
#include "r_convert.h"

class Terrain {
 public:
  using Leaves = std::vector<int>;

  // A group of fewer rows is a stray, which has no valley around it.
  static constexpr double kLeastRows = 5;
  // A test reads about this many rows of the smaller group. With more, every
  // ripple in a large sample would be real.
  static constexpr double kMostRows = 1000;

  // `terrain` is a result of terrain_of() in R.
  Terrain(const Rcpp::List& terrain, fermat::Executor& executor);

  const std::vector<double>& leaf_masses() const { return leaf_mass_; }
  const fermat::Contacts& contacts() const { return contacts_; }
  bool is_flat() const { return is_flat_; }
  int leaf_of(fermat::Vertex node) const { return leaf_[node]; }

  // Whether flat data has one density all over two groups. A valley between
  // them is then a neck of their shape, or a chance gap somewhere along it.
  bool is_even_shape(const Leaves& first, const Leaves& second) const;

  // `step` is the densest between the two groups.
  fermat::Valley valley(const Leaves& first, const Leaves& second,
                        const fermat::Edge& step);

  // Ways to cut a group in two across its three main axes, where its rows lie
  // less in the middle than those of a Gaussian.
  struct Halves {
    Leaves first;
    Leaves second;
  };
  std::vector<Halves> cuts_across_axes(const Leaves& group) const;

 private:
  struct Row {
    fermat::Vertex point;
    fermat::Vertex node;
    std::uint64_t key;
  };
  struct Sample {
    std::vector<Row> rows;
    double rate;
  };

  Sample sample(fermat::Span<fermat::Vertex> nodes) const;
  void find_paths(const std::vector<fermat::Vertex>& nodes);
  fermat::Valley along_paths(const std::vector<fermat::Vertex>& nodes);
  fermat::Valley along_lines(std::vector<fermat::Vertex> nodes, double total,
                             const fermat::Edge& step) const;
  fermat::Valley along_line(const Sample& sample, double total) const;

  Rcpp::NumericMatrix points_;
  Rcpp::NumericVector column_blur_;
  Rcpp::NumericVector point_blur_;
  Rcpp::NumericVector reach_;
  Rcpp::NumericVector log_density_;
  bool is_flat_;
  std::vector<fermat::Vertex> center_;
  std::vector<fermat::Vertex> leaf_;
  fermat::Graph steps_;
  std::vector<std::vector<fermat::Vertex>> rows_of_node_;
  std::vector<std::vector<fermat::Vertex>> nodes_of_leaf_;
  std::vector<double> leaf_mass_;
  fermat::Contacts contacts_;
  // Scratch for a test: each node's group, 0, 1 or -1 for neither, and the
  // length of its path to the other.
  std::vector<int> side_;
  std::vector<double> path_;
};

#endif  // FERMAT_SRC_VALLEY_TERRAIN_H_
