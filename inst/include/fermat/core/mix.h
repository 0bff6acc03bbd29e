// Numbers that look random, and depend only on a key.

#ifndef FERMAT_CORE_MIX_H_
#define FERMAT_CORE_MIX_H_

#include <cstdint>

namespace fermat {

// The finalizer of SplitMix64 (Steele, Lea and Flood 2014).
inline std::uint64_t mix(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

}  // namespace fermat

#endif  // FERMAT_CORE_MIX_H_
