// One set of kernels. dispatch.h includes this directory once for each
// instruction set, so its files have no include guards.

// clang-format off
#include "fermat/kernels/pack.h"
#include "fermat/kernels/lengths.h"
#include "fermat/kernels/min_plus.h"
#include "fermat/kernels/power.h"
#include "fermat/kernels/sweeps.h"
// clang-format on

template <Combine kCombine>
inline constexpr PathKernels kPaths = {unwitnessed<kCombine>, push<kCombine>,
                                       pull<kCombine>, sweep<kCombine>};

inline constexpr Kernels kKernels = {kWidth == 8   ? "avx512"
                                     : kWidth == 4 ? "avx2"
                                                   : "baseline",
                                     lengths<true>,
                                     lengths<false>,
                                     raise,
                                     root,
                                     confine,
                                     min_plus,
                                     kPaths<Combine::kSum>,
                                     kPaths<Combine::kMax>,
                                     envelope,
                                     sparse_products};
