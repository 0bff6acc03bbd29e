// The single-precision loops of a Panel. They only give bounds, so unlike the
// kernels of kernels/ they may fuse a multiplication with an addition.

#ifndef FERMAT_SEARCH_PANEL_KERNELS_H_
#define FERMAT_SEARCH_PANEL_KERNELS_H_

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "fermat/kernels/dispatch.h"

namespace fermat {

inline constexpr std::size_t kTilePoints = 16;
inline constexpr std::size_t kTileSources = 6;

// Some sources against some points.
struct Tile {
  float bars[kTileSources];
  float sums[kTileSources][kTilePoints];
  // Bit 16 * (s % 2) + p of hits[s / 2] says that sums[s][p] <= bars[s].
  std::uint32_t hits[kTileSources / 2];
};

struct PanelKernels {
  // Writes (point - origin) * scale, and returns the size of point - origin:
  // the sum of its squares or, for Manhattan, of its magnitudes.
  double (*offset)(const double* point, const double* origin, double scale,
                   std::size_t columns, float* out);
  // `points` has a row of kTilePoints starting sums, and then one for each
  // column. Adds their products with each row of `sources` or, for Manhattan,
  // the magnitudes of their differences.
  void (*compare)(const float* points, const float* sources,
                  std::size_t columns, Tile& tile);
};

namespace panel_loops {

template <std::size_t kBytes>
struct Registers;

template <>
struct Registers<16> {
  using Floats = float __attribute__((vector_size(16)));
  using Ints = std::uint32_t __attribute__((vector_size(16)));
};

template <>
struct Registers<32> {
  using Floats = float __attribute__((vector_size(32)));
  using Ints = std::uint32_t __attribute__((vector_size(32)));
};

// These two are inlined so that they take their caller's instruction set.
template <bool kEuclidean>
__attribute__((always_inline)) inline double offset(const double* point,
                                                    const double* origin,
                                                    double scale,
                                                    std::size_t columns,
                                                    float* out) {
  constexpr std::size_t kAtOnce = 8;
  double sums[kAtOnce] = {};
  std::size_t c = 0;
  for (; c + kAtOnce <= columns; c += kAtOnce) {
    for (std::size_t i = 0; i < kAtOnce; ++i) {
      const double gap = point[c + i] - origin[c + i];
      sums[i] += kEuclidean ? gap * gap : std::abs(gap);
      out[c + i] = static_cast<float>(gap * scale);
    }
  }
  double sum = ((sums[0] + sums[4]) + (sums[1] + sums[5])) +
               ((sums[2] + sums[6]) + (sums[3] + sums[7]));
  for (; c < columns; ++c) {
    const double gap = point[c] - origin[c];
    sum += kEuclidean ? gap * gap : std::abs(gap);
    out[c] = static_cast<float>(gap * scale);
  }
  return sum;
}

template <bool kEuclidean, std::size_t kBytes>
__attribute__((always_inline)) inline void compare(const float* points,
                                                   const float* sources,
                                                   std::size_t columns,
                                                   Tile& tile) {
  using Floats = typename Registers<kBytes>::Floats;
  using Ints = typename Registers<kBytes>::Ints;
  constexpr std::size_t kWidth = kBytes / sizeof(float);
  static constexpr std::uint32_t kBits[] = {1, 2, 4, 8, 16, 32, 64, 128};
  Ints hits[kTileSources / 2] = {};
  for (std::size_t first = 0; first < kTilePoints; first += 2 * kWidth) {
    Floats sums[2 * kTileSources];
    FERMAT_UNROLL
    for (std::size_t i = 0; i < 2 * kTileSources; ++i) {
      Floats start;
      std::memcpy(&start, points + first + i % 2 * kWidth, kBytes);
      sums[i] = start;
    }
    for (std::size_t c = 0; c < columns; ++c) {
      FERMAT_UNROLL
      for (std::size_t i = 0; i < 2 * kTileSources; ++i) {
        Floats column;
        std::memcpy(&column,
                    points + (c + 1) * kTilePoints + first + i % 2 * kWidth,
                    kBytes);
        const float value = sources[i / 2 * columns + c];
        if constexpr (kEuclidean) {
          sums[i] += column * value;
        } else {
          sums[i] += reinterpret_cast<Floats>(
              reinterpret_cast<Ints>(column - value) & 0x7FFFFFFFU);
        }
      }
    }
    Ints bits;
    std::memcpy(&bits, kBits, kBytes);
    FERMAT_UNROLL
    for (std::size_t i = 0; i < 2 * kTileSources; ++i) {
      const std::size_t s = i / 2;
      const std::size_t p = first + i % 2 * kWidth;
      const Floats sum = sums[i];
      std::memcpy(&tile.sums[s][p], &sum, kBytes);
      hits[s / 2] |= reinterpret_cast<Ints>(sum <= tile.bars[s]) &
                     (bits << (s % 2 * kTilePoints + p));
    }
  }
  FERMAT_UNROLL
  for (std::size_t pair = 0; pair < kTileSources / 2; ++pair) {
    std::uint64_t words[kWidth / 2];
    std::memcpy(words, &hits[pair], kBytes);
    std::uint64_t all = 0;
    FERMAT_UNROLL
    for (const std::uint64_t word : words) all |= word;
    tile.hits[pair] = static_cast<std::uint32_t>(all | all >> 32U);
  }
}

#ifdef FERMAT_HAS_AVX
template <bool kEuclidean>
__attribute__((target("avx2,fma"))) double fused_offset(const double* point,
                                                        const double* origin,
                                                        double scale,
                                                        std::size_t columns,
                                                        float* out) {
  return offset<kEuclidean>(point, origin, scale, columns, out);
}

template <bool kEuclidean>
__attribute__((target("avx2,fma"))) void fused_compare(const float* points,
                                                       const float* sources,
                                                       std::size_t columns,
                                                       Tile& tile) {
  compare<kEuclidean, 32>(points, sources, columns, tile);
}
#endif

}  // namespace panel_loops

// The loops for the instruction set of `kernels`.
template <bool kEuclidean>
PanelKernels panel_kernels([[maybe_unused]] const Kernels& kernels) {
#ifdef FERMAT_HAS_AVX
  if (&kernels != &baseline_kernels() && __builtin_cpu_supports("fma")) {
    return {panel_loops::fused_offset<kEuclidean>,
            panel_loops::fused_compare<kEuclidean>};
  }
#endif
  return {panel_loops::offset<kEuclidean>,
          panel_loops::compare<kEuclidean, 16>};
}

}  // namespace fermat

#endif  // FERMAT_SEARCH_PANEL_KERNELS_H_
