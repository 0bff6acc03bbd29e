// A number for each pair of vertices, in squares that fit the cache.

#ifndef FERMAT_CORE_TILED_MATRIX_H_
#define FERMAT_CORE_TILED_MATRIX_H_

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <vector>

#include "fermat/core/executor.h"
#include "fermat/core/types.h"

namespace fermat {

// A symmetric matrix, padded with infinity to whole tiles. Tiles above the
// diagonal are not stored.
class TiledMatrix {
 public:
  struct alignas(64) Tile {
    Tile() {}  // Left unset, for the thread that fills it to touch first.
    double value[kTile * kTile];
  };

  static double bytes(std::size_t n) { return 4.0 * (n + kTile) * (n + kTile); }

  TiledMatrix(std::size_t n, Executor& executor)
      : size_(n),
        side_((n + kTile - 1) / kTile),
        tiles_(side_ * (side_ + 1) / 2) {
    executor.for_each(nullptr, tiles_.size(), [&](std::size_t t, int) {
      std::fill_n(tiles_[t].value, kTile * kTile, kInfinity);
    });
  }

  std::size_t size() const { return size_; }
  std::size_t side() const { return side_; }

  // Requires j <= i.
  double* tile(std::size_t i, std::size_t j) {
    return tiles_[i * (i + 1) / 2 + j].value;
  }

  // Only the entries with j <= i are sure to be up to date.
  double& lower(std::size_t i, std::size_t j) {
    return tile(i / kTile, j / kTile)[i % kTile * kTile + j % kTile];
  }
  double& at(std::size_t i, std::size_t j) {
    return lower(std::max(i, j), std::min(i, j));
  }
  double at(std::size_t i, std::size_t j) const {
    return *entry(std::max(i, j), std::min(i, j));
  }

  // Lane l of out[j - begin] gets the entry of rows[l] and j, for each j from
  // `begin` to `end` - 1.
  void copy_rows(Span<Vertex> rows, std::size_t begin, std::size_t end,
                 LaneRow* out) const {
    const auto has_gap = [](Vertex a, Vertex b) { return b != a + 1; };
    const std::size_t past = std::max(begin, rows[0] + kLanes);
    if (rows.size() == kLanes && rows[0] % kRun == 0 && past < end &&
        std::adjacent_find(rows.begin(), rows.end(), has_gap) == rows.end()) {
      read_columns(rows[0], past, end, out + (past - begin));
      end = past;
    }
    for (std::size_t first = begin, last = 0; first < end; first = last) {
      last = std::min(end, (first / kTile + 1) * kTile);
      for (std::size_t l = 0; l < rows.size(); ++l) {
        const std::size_t i = rows[l];
        const std::size_t turn = std::clamp(i, first, last);
        if (first < turn)
          copy_lane(entry(i, first), 1, turn - first, l, out + (first - begin));
        if (turn < last)
          copy_lane(entry(turn, i), kTile, last - turn, l,
                    out + (turn - begin));
      }
    }
  }

  // Copy kLanes columns, from a multiple of kLanes, to or from rows[i - begin].
  // Only the lanes on or below the diagonal have a meaning.
  void read_columns(std::size_t column, std::size_t begin, std::size_t end,
                    LaneRow* rows) const {
    for (std::size_t l = 0; l < kLanes; l += kRun) {
      for (std::size_t i = std::max(begin, column + l); i < end; ++i) {
        std::memcpy(rows[i - begin].lane + l, entry(i, column + l),
                    kRun * sizeof(double));
      }
    }
  }
  void write_columns(std::size_t column, std::size_t begin, std::size_t end,
                     const LaneRow* rows) {
    for (std::size_t l = 0; l < kLanes; l += kRun) {
      for (std::size_t i = std::max(begin, column + l); i < end; ++i) {
        std::memcpy(&lower(i, column + l), rows[i - begin].lane + l,
                    kRun * sizeof(double));
      }
    }
  }

 private:
  // This many columns, from a multiple of it, lie in one tile.
  static constexpr std::size_t kRun = 8;
  static_assert(kTile % kRun == 0 && kLanes % kRun == 0);

  const double* entry(std::size_t i, std::size_t j) const {
    const std::size_t row = i / kTile;
    return &tiles_[row * (row + 1) / 2 + j / kTile]
                .value[i % kTile * kTile + j % kTile];
  }

  static void copy_lane(const double* from, std::size_t stride,
                        std::size_t count, std::size_t lane, LaneRow* out) {
    for (std::size_t j = 0; j < count; ++j)
      out[j].lane[lane] = from[j * stride];
  }

  std::size_t size_;
  std::size_t side_;
  std::vector<Tile> tiles_;
};

}  // namespace fermat

#endif  // FERMAT_CORE_TILED_MATRIX_H_
