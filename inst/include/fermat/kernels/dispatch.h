// The hot loops. Each is written once, in kernels/, and compiled here for the
// baseline processor, AVX2 and AVX-512. Products are rounded before they are
// added, so all give the same bits, even where the compiler would fuse them.

#ifndef FERMAT_KERNELS_DISPATCH_H_
#define FERMAT_KERNELS_DISPATCH_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "fermat/core/types.h"

#ifdef __SSE2__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#if defined(__x86_64__) && defined(__SSE2_MATH__)
#define FERMAT_HAS_AVX
#endif

// On Windows, GCC spills wide registers with aligned moves to a stack that it
// does not align (GCC bug 54412). These macros make the assembler write the
// unaligned move in their place, which is as fast on aligned addresses.
#if defined(FERMAT_HAS_AVX) && defined(_WIN32) && !defined(__clang__)
__asm__(R"(
  .ifndef fermat_unaligned_moves
  .set fermat_unaligned_moves, 1
  .irp kind, ps, pd
  .macro vmova\kind operands:vararg
    vmovu\kind \operands
  .endm
  .endr
  .irp bits, , 32, 64
  .macro vmovdqa\bits operands:vararg
    vmovdqu\bits \operands
  .endm
  .endr
  .endif
)");
#endif

namespace fermat {

// The side of a Floyd-Warshall tile: three fit in a 512 KiB cache.
inline constexpr std::size_t kTile = 120;

// Eight steps from one vertex, in one cache line. The low half of a word is the
// vertex reached. Read as a double, the whole word is the step's cost, rounded
// up by at most 2^-19 of it.
struct alignas(64) Witnesses {
  static constexpr std::size_t kCount = 8;
  static std::uint64_t word(const Arc& arc) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &arc.value, sizeof(bits));
    return ((bits >> 32U) + 1) << 32U | static_cast<std::uint32_t>(arc.to);
  }
  std::uint64_t words[kCount];
};

// A vertex, and a bit for each lane whose step to it may be needed.
struct OpenTarget {
  Vertex vertex;
  std::uint32_t lanes;
};

// The kernels that depend on how a path combines its steps.
struct PathKernels {
  std::size_t (*unwitnessed)(const LaneRow*, const Witnesses*, double,
                             OpenTarget*, std::size_t);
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

#ifdef FERMAT_HAS_AVX
namespace avx2 {
#define FERMAT_KERNEL __attribute__((target("avx2"))) inline
#define FERMAT_PACK_BYTES 32
#include "fermat/kernels/table.h"
#undef FERMAT_KERNEL
#undef FERMAT_PACK_BYTES
}  // namespace avx2

namespace avx512 {
#define FERMAT_KERNEL __attribute__((target("avx512f"))) inline
#define FERMAT_PACK_BYTES 64
#include "fermat/kernels/table.h"
#undef FERMAT_KERNEL
#undef FERMAT_PACK_BYTES
}  // namespace avx512
#endif

// The kernels that this processor runs, from the baseline to the fastest.
inline std::vector<const Kernels*> usable_kernels() {
  std::vector<const Kernels*> usable = {&baseline::kKernels};
#ifdef FERMAT_HAS_AVX
  if (__builtin_cpu_supports("avx2")) usable.push_back(&avx2::kKernels);
  if (__builtin_cpu_supports("avx512f")) usable.push_back(&avx512::kKernels);
#endif
  return usable;
}

inline const Kernels& baseline_kernels() { return baseline::kKernels; }
inline const Kernels& best_kernels() { return *usable_kernels().back(); }

}  // namespace fermat

#endif  // FERMAT_KERNELS_DISPATCH_H_
