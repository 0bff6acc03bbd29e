// Sets stored as bits, such as molecular fingerprints, under Jaccard's
// distance.

#ifndef FERMAT_SPACE_BIT_SPACE_H_
#define FERMAT_SPACE_BIT_SPACE_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "fermat/core/types.h"
#include "fermat/space/one_by_one.h"
#include "fermat/space/space.h"

namespace fermat {

inline constexpr std::size_t kWordBytes = sizeof(std::uint64_t);

// Rows of `columns` bytes, a multiple of kWordBytes, stored one after another.
// Bytes mean the same on every processor. It serves distinct_rows() too.
struct BitRows {
  const std::uint8_t* bytes = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;

  const std::uint8_t* operator[](std::size_t r) const {
    return bytes + r * columns;
  }
  double at(std::size_t r, std::size_t c) const { return (*this)[r][c]; }
  std::vector<std::pair<double, double>> ranges() const {
    return {columns, {0, UINT8_MAX}};
  }
  int compare(std::size_t a, std::size_t b) const {
    return std::memcmp((*this)[a], (*this)[b], columns);
  }
};

// The number of bits that are set in both rows.
[[gnu::always_inline]] inline std::size_t count_shared(const std::uint8_t* a,
                                                       const std::uint8_t* b,
                                                       std::size_t bytes) {
  std::size_t count = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < bytes; i += kWordBytes) {
    std::uint64_t x = 0;
    std::uint64_t y = 0;
    std::memcpy(&x, a + i, kWordBytes);
    std::memcpy(&y, b + i, kWordBytes);
    count += __builtin_popcountll(x & y);
  }
  return count;
}

using BitCounter = std::size_t (*)(const std::uint8_t*, const std::uint8_t*,
                                   std::size_t);

// The baseline x86 processor has no instruction that counts bits.
#ifdef __SSE2__
[[gnu::target("popcnt")]] inline std::size_t count_shared_by_popcnt(
    const std::uint8_t* a, const std::uint8_t* b, std::size_t bytes) {
  return count_shared(a, b, bytes);
}
#endif

inline BitCounter best_bit_counter() {
#ifdef __SSE2__
  if (__builtin_cpu_supports("popcnt")) return count_shared_by_popcnt;
#endif
  return [](const std::uint8_t* a, const std::uint8_t* b, std::size_t bytes) {
    return count_shared(a, b, bytes);
  };
}

// The share of the bits set in either row that are not set in both: 1 minus
// Tanimoto's similarity. Two empty rows are at 0.
class BitSpace final : public Space {
 public:
  explicit BitSpace(const BitRows& points, const BitRows& new_points = {})
      : Space(points.rows, new_points.rows),
        points_(points),
        new_points_(new_points),
        counts_(points.rows + new_points.rows) {
    for (std::size_t v = 0; v < counts_.size(); ++v) {
      counts_[v] = count_shared_(point(v), point(v), points_.columns);
    }
  }

  double work() const override {
    return 8 + static_cast<double>(points_.columns) / 2;
  }

  double length(Vertex a, Vertex b) const override {
    const std::size_t both = count_shared_(point(a), point(b), points_.columns);
    const std::size_t either = counts_[a] + counts_[b] - both;
    if (either == 0) return 0;
    return narrowed(static_cast<double>(either - both) /
                    static_cast<double>(either));
  }

  void lengths_among(Span<Vertex> sources, Span<Vertex> targets,
                     const Kernels& /*kernels*/, LaneRow* out) const override {
    lengths_one_by_one(*this, sources, targets, out);
  }

 private:
  const std::uint8_t* point(std::size_t v) const {
    return v < size() ? points_[v] : new_points_[v - size()];
  }

  BitRows points_;
  BitRows new_points_;
  BitCounter count_shared_ = best_bit_counter();
  std::vector<std::size_t> counts_;
};

}  // namespace fermat

#endif  // FERMAT_SPACE_BIT_SPACE_H_
