// Lays out a neighbour graph by the forces of UMAP (McInnes, Healy and Melville
// 2018): links pull, and nodes drawn at random push.
//
// In an epoch each node reads the places of the last one and writes only its
// own, so no thread waits for another and their number changes nothing. A node
// sums all its links' pulls, four at a time, and moves once by Adam (Kingma
// and Ba 2015). The nodes that push it are a window of a shuffled pool, which
// stays in the cache.

#ifndef FERMAT_LINKS_LAYOUT_H_
#define FERMAT_LINKS_LAYOUT_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "fermat/core/mix.h"
#include "fermat/links/links.h"

namespace fermat {

struct LayoutOptions {
  // Nodes at a distance d are as alike as 1 / (1 + a d^(2 b)).
  float a;
  float b;
  // The pushes on a node weigh this much against its pulls.
  float repulsion;
  // The learning rate of the first epoch. It falls to 0.
  float first_rate;
  int epochs;
  std::uint64_t seed;
};

class Layout {
 public:
  // `start` has `dims` coordinates for each node, node after node.
  Layout(const LinkView& links, const double* start, std::size_t dims,
         const LayoutOptions& options, Executor& executor)
      : size_(links.size),
        dims_(dims),
        options_(options),
        places_(start, start + size_ * dims),
        next_places_(places_.size()),
        moments_(places_.size()),
        pool_(dims * kPoolQuads) {
    first_quad_.push_back(0);
    for (const Vertex v : vertex_range(0, size_)) {
      executor.poll();
      add_pulls(links, v);
    }
  }

  const std::vector<float>& run(Executor& executor) {
    const std::size_t quads = kPushQuads + pulls_.size() / size_;
    const std::size_t chunk = chunk_for(20.0 * dims_ * quads);
    for (int epoch = 0; epoch < options_.epochs; ++epoch) {
      const std::uint64_t key = mix(options_.seed + epoch);
      const float rate = rate_at(epoch);
      fill_pool(key);
      for_each_chunk(executor, nullptr, size_, chunk,
                     [&](std::size_t begin, std::size_t end, int) {
                       move_nodes(begin, end, key, rate);
                     });
      places_.swap(next_places_);
      executor.report("Laying out", epoch + 1, options_.epochs);
    }
    return places_;
  }

 private:
  using Quad = float __attribute__((vector_size(16)));
  using IntQuad = std::int32_t __attribute__((vector_size(16)));

  // Four of a node's links, with weights that sum to 1 over all of them.
  struct Pulls {
    IntQuad to;
    Quad weight;
  };
  // Adam's running means of a force and of its square.
  struct Moments {
    float first = 0;
    float second = 0;
  };

  static constexpr std::size_t kPoolQuads = 1024;
  static constexpr std::size_t kPushQuads = 6;
  static constexpr float kFirstDecay = 0.5F;
  static constexpr float kSecondDecay = 0.9F;
  // UMAP's bound on one force, and its floor on the square of a distance.
  static constexpr float kMostForce = 4;
  static constexpr float kLeastSquare = 1e-3F;

  // Within 6%, as the bits of a float are nearly linear in its logarithm.
  static Quad rough_power(Quad x, float power) {
    constexpr float kBitsOfOne = 1064866805.0F;
    const Quad bits =
        __builtin_convertvector(reinterpret_cast<IntQuad>(x), Quad);
    return reinterpret_cast<Quad>(__builtin_convertvector(
        power * (bits - kBitsOfOne) + kBitsOfOne, IntQuad));
  }

  static Quad bounded(Quad x) {
    const Quad most = Quad{} + kMostForce;
    x = x < most ? x : most;
    return x > -most ? x : -most;
  }

  // Weights are rounded to 1 / 256, as a layout magnifies their last digits. A
  // node fills its last quad with links to itself, which do not pull.
  void add_pulls(const LinkView& links, Vertex v) {
    double total = 0;
    for (int a = links.start[v]; a < links.start[v + 1]; ++a) {
      if (links.to[a] != v) total += links.weight(a);
    }
    std::size_t lane = 0;
    for (int a = links.start[v]; a < links.start[v + 1]; ++a) {
      const double share = std::round(256 * links.weight(a) / total) / 256;
      if (links.to[a] == v || share == 0) continue;
      if (lane == 0) pulls_.push_back({IntQuad{} + v, Quad{}});
      pulls_.back().to[lane] = links.to[a];
      pulls_.back().weight[lane] = static_cast<float>(share);
      lane = (lane + 1) % 4;
    }
    first_quad_.push_back(pulls_.size());
  }

  // With Adam's correction for means that start at 0.
  float rate_at(int epoch) const {
    const double left = 1 - static_cast<double>(epoch) / options_.epochs;
    return static_cast<float>(options_.first_rate * left *
                              std::sqrt(1 - std::pow(kSecondDecay, epoch + 1)) /
                              (1 - std::pow(kFirstDecay, epoch + 1)));
  }

  void fill_pool(std::uint64_t key) {
    for (std::size_t i = 0; i < 4 * kPoolQuads; ++i) {
      const std::size_t node = mix(key + i) % size_;
      for (std::size_t d = 0; d < dims_; ++d) {
        pool_[i / 4 * dims_ + d][i % 4] = places_[node * dims_ + d];
      }
    }
  }

  void move_nodes(std::size_t begin, std::size_t end, std::uint64_t key,
                  float rate) {
    std::vector<Quad> offset(dims_);
    std::vector<Quad> force(dims_);
    for (std::size_t v = begin; v < end; ++v) {
      std::fill(force.begin(), force.end(), Quad{});
      pull(v, offset.data(), force.data());
      const std::size_t window = mix(~key + v) % (kPoolQuads - kPushQuads + 1);
      push(v, window, offset.data(), force.data());
      for (std::size_t d = 0; d < dims_; ++d) {
        const std::size_t at = v * dims_ + d;
        const float sum =
            (force[d][0] + force[d][1]) + (force[d][2] + force[d][3]);
        Moments& mean = moments_[at];
        mean.first += (1 - kFirstDecay) * (sum - mean.first);
        mean.second += (1 - kSecondDecay) * (sum * sum - mean.second);
        next_places_[at] =
            places_[at] + rate * mean.first / (std::sqrt(mean.second) + 1e-7F);
      }
    }
  }

  void pull(std::size_t v, Quad* offset, Quad* force) const {
    const float* const own = &places_[v * dims_];
    for (std::size_t q = first_quad_[v]; q < first_quad_[v + 1]; ++q) {
      const IntQuad& to = pulls_[q].to;
      Quad square = Quad{} + 1e-8F;
      for (std::size_t d = 0; d < dims_; ++d) {
        const float* const axis = &places_[d];
        offset[d] = Quad{axis[to[0] * dims_], axis[to[1] * dims_],
                         axis[to[2] * dims_], axis[to[3] * dims_]} -
                    own[d];
        square += offset[d] * offset[d];
      }
      const Quad unlike = options_.a * rough_power(square, options_.b);
      const Quad scale = 2 * options_.b * unlike / (square * (1 + unlike));
      for (std::size_t d = 0; d < dims_; ++d) {
        force[d] += pulls_[q].weight * bounded(scale * offset[d]);
      }
    }
  }

  void push(std::size_t v, std::size_t window, Quad* offset,
            Quad* force) const {
    const float* const own = &places_[v * dims_];
    const float weight = options_.repulsion / (4 * kPushQuads);
    for (std::size_t q = window; q < window + kPushQuads; ++q) {
      Quad square = Quad{} + kLeastSquare;
      for (std::size_t d = 0; d < dims_; ++d) {
        offset[d] = own[d] - pool_[q * dims_ + d];
        square += offset[d] * offset[d];
      }
      const Quad unlike = options_.a * rough_power(square, options_.b);
      const Quad scale = 2 * options_.b / (square * (1 + unlike));
      for (std::size_t d = 0; d < dims_; ++d) {
        force[d] += weight * bounded(scale * offset[d]);
      }
    }
  }

  std::size_t size_;
  std::size_t dims_;
  LayoutOptions options_;
  std::vector<float> places_;
  std::vector<float> next_places_;
  std::vector<Moments> moments_;
  std::vector<Quad> pool_;
  std::vector<Pulls> pulls_;
  std::vector<std::size_t> first_quad_;
};

}  // namespace fermat

#endif  // FERMAT_LINKS_LAYOUT_H_
