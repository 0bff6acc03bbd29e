// A register of doubles, as a vector type of GCC and Clang.

using Pack = double __attribute__((vector_size(FERMAT_PACK_BYTES)));
using Bits = std::uint64_t __attribute__((vector_size(FERMAT_PACK_BYTES)));

inline constexpr std::size_t kWidth = sizeof(Pack) / sizeof(double);
inline constexpr std::size_t kPacksPerRow = kLanes / kWidth;

// Packs stay in registers only if the short loops over them are unrolled.
#define FERMAT_UNROLL _Pragma("GCC unroll 18")

FERMAT_KERNEL Pack load(const double* from) {
  Pack pack;
  std::memcpy(&pack, from, sizeof(pack));
  return pack;
}

FERMAT_KERNEL void store(double* to, Pack pack) {
  std::memcpy(to, &pack, sizeof(pack));
}

// As in core/rounding.h.
FERMAT_KERNEL Pack rounded(Pack pack) {
  FERMAT_ROUND(pack);
  return pack;
}
FERMAT_KERNEL Pack narrowed(Pack pack) {
  return kHasExcessPrecision ? rounded(pack) : pack;
}

FERMAT_KERNEL Pack splat(double value) { return value - Pack{}; }
FERMAT_KERNEL Bits as_bits(Pack pack) { return reinterpret_cast<Bits>(pack); }
FERMAT_KERNEL Pack as_pack(Bits bits) { return reinterpret_cast<Pack>(bits); }
FERMAT_KERNEL Pack absolute(Pack a) {
  return as_pack(as_bits(a) & ~as_bits(splat(-0.0)));
}

// A Mask says in which lanes a comparison holds.
#if FERMAT_PACK_BYTES == 64
using Mask = __mmask8;
FERMAT_KERNEL Mask less(Pack a, Pack b) {
  return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
}
FERMAT_KERNEL Pack choose(Mask mask, Pack yes, Pack no) {
  return _mm512_mask_blend_pd(mask, no, yes);
}
#else
using Mask = Bits;
FERMAT_KERNEL Mask less(Pack a, Pack b) {
  return reinterpret_cast<Mask>(a < b);
}
FERMAT_KERNEL Pack choose(Mask mask, Pack yes, Pack no) {
  return as_pack((mask & as_bits(yes)) | (~mask & as_bits(no)));
}
#endif

// Compilers do not find these instructions from portable code, as in the last
// branch. AVX-512's plain forms make GCC 12 warn of an undefined operand.
#if FERMAT_PACK_BYTES == 64
FERMAT_KERNEL Pack smaller(Pack a, Pack b) {
  return _mm512_maskz_min_pd(0xFF, a, b);
}
FERMAT_KERNEL Pack larger(Pack a, Pack b) {
  return _mm512_maskz_max_pd(0xFF, a, b);
}
FERMAT_KERNEL Pack square_root(Pack a) { return _mm512_maskz_sqrt_pd(0xFF, a); }
FERMAT_KERNEL std::uint32_t lane_mask(Mask a) { return a; }
#elif FERMAT_PACK_BYTES == 32
FERMAT_KERNEL Pack smaller(Pack a, Pack b) { return _mm256_min_pd(a, b); }
FERMAT_KERNEL Pack larger(Pack a, Pack b) { return _mm256_max_pd(a, b); }
FERMAT_KERNEL Pack square_root(Pack a) { return _mm256_sqrt_pd(a); }
FERMAT_KERNEL std::uint32_t lane_mask(Mask a) {
  return _mm256_movemask_pd(as_pack(a));
}
#elif defined(__SSE2__)
FERMAT_KERNEL Pack smaller(Pack a, Pack b) { return _mm_min_pd(a, b); }
FERMAT_KERNEL Pack larger(Pack a, Pack b) { return _mm_max_pd(a, b); }
FERMAT_KERNEL Pack square_root(Pack a) { return _mm_sqrt_pd(a); }
FERMAT_KERNEL std::uint32_t lane_mask(Mask a) {
  return _mm_movemask_pd(as_pack(a));
}
#elif defined(__aarch64__)
FERMAT_KERNEL Pack smaller(Pack a, Pack b) { return vminnmq_f64(a, b); }
FERMAT_KERNEL Pack larger(Pack a, Pack b) { return vmaxnmq_f64(a, b); }
FERMAT_KERNEL Pack square_root(Pack a) { return vsqrtq_f64(a); }
FERMAT_KERNEL std::uint32_t lane_mask(Mask a) {
  return (a[0] & 1) | (a[1] & 2);
}
#else
FERMAT_KERNEL Pack smaller(Pack a, Pack b) { return choose(less(a, b), a, b); }
FERMAT_KERNEL Pack larger(Pack a, Pack b) { return choose(less(b, a), a, b); }
FERMAT_KERNEL Pack square_root(Pack a) {
  return Pack{__builtin_sqrt(a[0]), __builtin_sqrt(a[1])};
}
FERMAT_KERNEL std::uint32_t lane_mask(Mask a) {
  return (a[0] & 1) | (a[1] & 2);
}
#endif

template <Combine kCombine>
FERMAT_KERNEL Pack extended(Pack path, Pack step) {
  return kCombine == Combine::kSum ? narrowed(path + step) : larger(path, step);
}
