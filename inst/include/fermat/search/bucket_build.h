// Builds a BucketTree by Lloyd's k-means. Each round finds the points' nearest
// centres through a tree over the centres, so it takes near-linear time.

#ifndef FERMAT_SEARCH_BUCKET_BUILD_H_
#define FERMAT_SEARCH_BUCKET_BUILD_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "fermat/core/checksum.h"
#include "fermat/search/bucket_walk.h"

namespace fermat {

// The mean numbers of points in a bucket, and of buckets in a bucket of
// buckets.
inline constexpr std::size_t kBucketPoints = 160;
inline constexpr std::size_t kBucketsPerBucket = 64;

// One vertex from each of up to `count` equal runs of the n, picked by a hash.
inline std::vector<Vertex> draw_vertices(std::size_t n, std::size_t count,
                                         std::uint64_t seed) {
  std::vector<Vertex> drawn(std::min(n, count));
  for (std::uint64_t i = 0; i < drawn.size(); ++i) {
    const std::uint64_t begin = i * n / drawn.size();
    const std::uint64_t end = (i + 1) * n / drawn.size();
    drawn[i] = static_cast<Vertex>(begin + scramble(scramble(seed) + i) %
                                               (end - begin));
  }
  return drawn;
}

// The centres for the next round. A bucket far below `size` members gets none,
// and one far above it gets several, for runs of its members.
inline std::vector<double> next_centers(const DenseSpace& points,
                                        const VertexLists& buckets,
                                        std::size_t size, Executor& executor) {
  std::vector<Span<Vertex>> runs;
  for (std::size_t c = 0; c < buckets.size(); ++c) {
    const std::size_t count = buckets[c].size();
    if (count <= size / 16) continue;
    const std::size_t parts = count < 2 * size ? 1 : count / size;
    for (std::size_t p = 0; p < parts; ++p) {
      runs.push_back(
          buckets[c].slice(p * count / parts, (p + 1) * count / parts));
    }
  }
  if (runs.empty()) runs.emplace_back(buckets.items);
  const std::size_t columns = points.columns();
  std::vector<double> centers(runs.size() * columns);
  executor.for_each(nullptr, runs.size(), [&](std::size_t r, int) {
    double* const center = &centers[r * columns];
    for (const Vertex v : runs[r]) {
      const double* const point = points.point(v);
      for (std::size_t c = 0; c < columns; ++c) center[c] += point[c];
    }
    for (std::size_t c = 0; c < columns; ++c) center[c] /= runs[r].size();
  });
  return centers;
}

// Buckets of about `size` points, and the levels above them.
// NOLINTNEXTLINE(misc-no-recursion): each call has far fewer points.
inline std::vector<StoredLevel> build_buckets(
    const DenseSpace& points, std::uint64_t seed, Executor& executor,
    std::size_t size = kBucketPoints) {
  constexpr std::size_t kRounds = 3;
  constexpr std::size_t kMostAtTop = 256;
  const std::size_t n = points.size();
  const std::size_t columns = points.columns();
  const std::vector<Vertex> all = vertex_range(0, n);
  if (n <= kMostAtTop) {
    return {{std::vector<double>(columns),
             group_members(std::vector<Vertex>(n), 1)}};
  }
  std::vector<double> centers;
  for (const Vertex v : draw_vertices(n, n / size, seed)) {
    centers.insert(centers.end(), points.point(v), points.point(v) + columns);
  }
  for (std::size_t round = 1;; ++round) {
    const std::size_t count = centers.size() / columns;
    std::vector<StoredLevel> levels =
        build_buckets(DenseSpace(centers.data(), count, columns), seed + round,
                      executor, kBucketsPerBucket);
    levels.insert(levels.begin(), {centers, group_members({}, count)});
    levels[0].members = group_members(
        home_buckets(points, view_of(levels), all, executor), count);
    if (size == kBucketPoints) executor.report("Indexing", round, kRounds);
    if (round == kRounds) return levels;
    centers = next_centers(points, levels[0].members, size, executor);
  }
}

// The buckets of a chart's sample.
inline std::vector<StoredLevel> build_buckets(const Chart& chart,
                                              Executor& executor) {
  if (chart.dense() != nullptr)
    return build_buckets(*chart.dense(), 1, executor);
  const std::vector<double> points = chart.place_sample(executor);
  return build_buckets(
      DenseSpace(points.data(), chart.space().size(), chart.columns()), 1,
      executor);
}

}  // namespace fermat

#endif  // FERMAT_SEARCH_BUCKET_BUILD_H_
