// The min-plus product of two tiles.

// out[i][j] = min(out[i][j], left[k][i] + right[k][j] over k), for row-major
// squares of side kTile that do not overlap `out`.
FERMAT_KERNEL void min_plus(double* out, const double* left,
                            const double* right) {
  // The minima, the operands, a broadcast and a sum must fit in the registers,
  // of which AVX2 has 16 and AVX-512 has 32.
  constexpr std::size_t kRows = 6;
  constexpr std::size_t kPacks = kWidth == 8 ? 3 : 2;
  static_assert(kTile % kRows == 0 && kTile % (kPacks * kWidth) == 0);
  for (std::size_t j = 0; j < kTile; j += kPacks * kWidth) {
    for (std::size_t i = 0; i < kTile; i += kRows) {
      double* const corner = out + i * kTile + j;
      Pack best[kRows * kPacks];
      FERMAT_UNROLL
      for (std::size_t b = 0; b < kRows * kPacks; ++b) {
        best[b] = load(corner + b / kPacks * kTile + b % kPacks * kWidth);
      }
      for (std::size_t k = 0; k < kTile; ++k) {
        FERMAT_UNROLL
        for (std::size_t b = 0; b < kRows * kPacks; ++b) {
          const Pack step = splat(left[k * kTile + i + b / kPacks]);
          const Pack onward = load(right + k * kTile + j + b % kPacks * kWidth);
          best[b] = smaller(best[b], step + onward);
        }
      }
      FERMAT_UNROLL
      for (std::size_t b = 0; b < kRows * kPacks; ++b) {
        store(corner + b / kPacks * kTile + b % kPacks * kWidth, best[b]);
      }
    }
  }
}
