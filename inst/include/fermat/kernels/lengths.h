// Base distances and products from a lane row of sources, and the witness test.

template <bool kEuclidean, std::size_t kPoints>
FERMAT_KERNEL void lengths_to(const LaneRow* sources, const double* points,
                              std::size_t columns, LaneRow* out) {
  Pack sums[kPoints][kPacksPerRow] = {};
  for (std::size_t c = 0; c < columns; ++c) {
    FERMAT_UNROLL
    for (std::size_t i = 0; i < kPoints; ++i) {
      const Pack value = splat(points[i * columns + c]);
      FERMAT_UNROLL
      for (std::size_t p = 0; p < kPacksPerRow; ++p) {
        const Pack gap = load(sources[c].lane + p * kWidth) - value;
        sums[i][p] += kEuclidean ? rounded(gap * gap) : absolute(gap);
      }
    }
  }
  FERMAT_UNROLL
  for (std::size_t i = 0; i < kPoints; ++i) {
    FERMAT_UNROLL
    for (std::size_t p = 0; p < kPacksPerRow; ++p) {
      store(out[i].lane + p * kWidth,
            kEuclidean ? square_root(sums[i][p]) : sums[i][p]);
    }
  }
}

// out[i] gets the lengths from the sources to point i. sources[c] holds their
// column c. Columns are summed in order, as in stats::dist().
template <bool kEuclidean>
FERMAT_KERNEL void lengths(const LaneRow* sources, const double* points,
                           std::size_t count, std::size_t columns,
                           LaneRow* out) {
  constexpr std::size_t kPoints = kWidth / 2;
  std::size_t i = 0;
  for (; i + kPoints <= count; i += kPoints) {
    lengths_to<kEuclidean, kPoints>(sources, points + i * columns, columns,
                                    out + i);
  }
  for (; i < count; ++i) {
    lengths_to<kEuclidean, 1>(sources, points + i * columns, columns, out + i);
  }
}

// Clears each lane of `open` in which a detour by one of the target's witnesses
// costs less than `share` of the step to it. costs[v] holds the steps from the
// sources to v. The targets with a lane left move to the front, and are
// counted. There is no branch, so the processor fetches the rows of many at
// once.
template <Combine kCombine>
FERMAT_KERNEL std::size_t unwitnessed(const LaneRow* costs,
                                      const Witnesses* witnesses, double share,
                                      OpenTarget* open, std::size_t count) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    OpenTarget target = open[i];
    Pack detour[kPacksPerRow];
    FERMAT_UNROLL
    for (Pack& pack : detour) pack = splat(kInfinity);
    FERMAT_UNROLL
    for (const std::uint64_t word : witnesses[target.vertex].words) {
      const Pack step = as_pack(Bits{} + word);
      const LaneRow& to_witness = costs[static_cast<std::uint32_t>(word)];
      FERMAT_UNROLL
      for (std::size_t p = 0; p < kPacksPerRow; ++p) {
        detour[p] = smaller(
            detour[p],
            extended<kCombine>(load(to_witness.lane + p * kWidth), step));
      }
    }
    FERMAT_UNROLL
    for (std::size_t p = 0; p < kPacksPerRow; ++p) {
      const Pack direct = load(costs[target.vertex].lane + p * kWidth) * share;
      target.lanes &= ~(lane_mask(less(detour[p], direct)) << (p * kWidth));
    }
    open[kept] = target;
    kept += target.lanes != 0;
  }
  return kept;
}

// The sum of rows[at[i]] * values[i]: the products of a sparse vector with 16
// dense ones.
FERMAT_KERNEL void sparse_products(const LaneRow* rows, Span<std::int32_t> at,
                                   const double* values, LaneRow* out) {
  Pack sums[kPacksPerRow] = {};
  for (std::size_t i = 0; i < at.size(); ++i) {
    const Pack value = splat(values[i]);
    FERMAT_UNROLL
    for (std::size_t p = 0; p < kPacksPerRow; ++p) {
      sums[p] += rounded(load(rows[at[i]].lane + p * kWidth) * value);
    }
  }
  FERMAT_UNROLL
  for (std::size_t p = 0; p < kPacksPerRow; ++p) {
    store(out->lane + p * kWidth, sums[p]);
  }
}
