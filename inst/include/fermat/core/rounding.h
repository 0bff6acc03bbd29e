// Keeps a formula's bits the same wherever it is compiled.
//
// A compiler may fuse a product with the sum that uses it, and x87 keeps extra
// digits in its registers. Both choices are made anew at each place where a
// function is inlined. Comparisons between two formulas allow for that with an
// error bound; a value that must tie with itself goes through these functions.

#ifndef FERMAT_CORE_ROUNDING_H_
#define FERMAT_CORE_ROUNDING_H_

#include <cfloat>
#include <limits>

// Makes the compiler hold a double, or a vector of them, in its own format, and
// forget where it came from. In a register that takes no instruction.
#if defined(__SSE2_MATH__) && FLT_EVAL_METHOD == 0
#define FERMAT_ROUND(value) __asm__("" : "+v"(value))
#elif defined(__aarch64__)
#define FERMAT_ROUND(value) __asm__("" : "+w"(value))
#else
#define FERMAT_ROUND(value) __asm__("" : "+m"(value))
#endif

namespace fermat {

inline constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
inline constexpr bool kHasExcessPrecision = FLT_EVAL_METHOD != 0;

// For a product that is about to be added: it will not be fused.
inline double rounded(double value) {
  FERMAT_ROUND(value);
  return value;
}

// For any other result: it loses the extra digits of x87.
inline double narrowed(double value) {
  return kHasExcessPrecision ? rounded(value) : value;
}

}  // namespace fermat

#endif  // FERMAT_CORE_ROUNDING_H_
