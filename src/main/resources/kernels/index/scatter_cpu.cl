// Scatters on a CPU. The updates of one element are all made by one work-item, in order.

typedef struct {
  SCATTER_FIELDS
  long outer_share, update_share;
} Geometry;

#define LOOK_AHEAD 24

// A work-item takes a share of the outer slices, and of the updates too if their targets are
// distinct.
kernel void scatter(SCATTER_ARGUMENTS) {
  RETURN_IF_IDLE
  const long update_shares = (geometry.updates - 1) / geometry.update_share + 1;
  const long first_outer = get_global_id(0) / update_shares * geometry.outer_share;
  const long first_update = get_global_id(0) % update_shares * geometry.update_share;
  const long end_outer = min(first_outer + geometry.outer_share, geometry.outer);
  const long end_update = min(first_update + geometry.update_share, geometry.updates);
  const long inner = SINGLE_ELEMENTS ? 1 : geometry.inner;
  for (long o = first_outer; o < end_outer; o++) {
    for (long i = first_update; i < end_update; i++) {
      const long start = PLACE(o, START(i));
      // Scattered elements miss the cache, and the processor alone does not look far enough ahead.
      PREFETCH(target + PLACE(o, START(min(i + LOOK_AHEAD, end_update - 1))) * PARTS);
      if (!IS_INSIDE(start) || !IS_INSIDE(start + (inner - 1) * geometry.step)) continue;
      for (long k = 0; k < inner; k++) {
        const long place = start + k * geometry.step;
        READ_OLD(place)
        READ(VALUE, b, values, SOURCE(o, i, k))
        COMBINE
        WRITE(place)
      }
    }
  }
}
