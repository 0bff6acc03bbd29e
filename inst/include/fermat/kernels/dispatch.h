// The hot loops. Each is written once, in kernels/, and compiled here for the
// baseline processor and for AVX2. Products are rounded before they are added,
// so the two give the same bits, even where the compiler would fuse them.

#ifndef FERMAT_KERNELS_DISPATCH_H_
#define FERMAT_KERNELS_DISPATCH_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "fermat/core/types.h"

#ifdef __SSE2__
#include <immintrin.h>
// MinGW does not align the stack for AVX.
#ifndef _WIN32
#define FERMAT_HAS_AVX2
#endif
#endif

namespace fermat {

// The side of a Floyd-Warshall tile: three fit in a 512 KiB cache.
inline constexpr std::size_t kTile = 120;

// The kernels that depend on how a path combines its steps.
struct PathKernels {
  std::uint32_t (*unwitnessed)(const LaneRow*, Vertex, Span<Arc>, double);
  void (*push)(LaneRow*, const Span<Arc>*, Span<Vertex>);
  void (*pull)(LaneRow*, const Span<Arc>*, Span<Vertex>, const std::uint8_t*);
  std::size_t (*sweep)(LaneRow*, const Span<Arc>*, Span<Vertex>, std::uint8_t*);
};

struct Kernels {
  using Lengths = void (*)(const LaneRow*, const double*, std::size_t,
                           std::size_t, LaneRow*);
  const char* name;
  Lengths euclidean;
  Lengths manhattan;
  void (*raise)(double*, std::size_t, double);
  void (*root)(double*, std::size_t, double);
  void (*confine)(double*, std::size_t, double, double);
  void (*min_plus)(double*, const double*, const double*);
  PathKernels sum;
  PathKernels max;
  void (*envelope)(const LaneRow*, Span<Arc>, LaneRow*, LaneRow*);
  void (*sparse_products)(const LaneRow*, Span<std::int32_t>, const double*,
                          LaneRow*);

  const PathKernels& paths(Combine combine) const {
    return combine == Combine::kSum ? sum : max;
  }
};

namespace baseline {
#define FERMAT_KERNEL inline
#define FERMAT_PACK_BYTES 16
#include "fermat/kernels/table.h"
#undef FERMAT_KERNEL
#undef FERMAT_PACK_BYTES
}  // namespace baseline

#ifdef FERMAT_HAS_AVX2
namespace avx2 {
#define FERMAT_KERNEL __attribute__((target("avx2"))) inline
#define FERMAT_PACK_BYTES 32
#include "fermat/kernels/table.h"
#undef FERMAT_KERNEL
#undef FERMAT_PACK_BYTES
}  // namespace avx2
#endif

inline const Kernels& baseline_kernels() { return baseline::kKernels; }

// The fastest kernels that this processor runs.
inline const Kernels& best_kernels() {
#ifdef FERMAT_HAS_AVX2
  if (__builtin_cpu_supports("avx2")) return avx2::kKernels;
#endif
  return baseline_kernels();
}

}  // namespace fermat

#endif  // FERMAT_KERNELS_DISPATCH_H_
