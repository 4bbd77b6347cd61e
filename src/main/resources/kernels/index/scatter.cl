// Writes values to the elements that ScatterPlan.java describes. Nothing is atomic: the updates of
// one element are all made by one work-item, in order, so a result always has the same bits.

typedef struct {
  long outer, updates, inner;
  long first, lowest, highest, step;
  long first_offset, first_start;
  long first_value, value_stride[3];
  long outer_share, update_share, distinct;
} Geometry;

#define ARGUMENTS                                                      \
  const Geometry geometry, global TARGET *target, global const VALUE *values, \
      global const long *offsets, global const long *starts

#define START(i) starts[geometry.first_start + (i)]
#define PLACE(o, i) (geometry.first + offsets[geometry.first_offset + (o)] + START(i))
#define IS_INSIDE(place) ((place) >= geometry.lowest && (place) <= geometry.highest)
#define SOURCE(o, i, k)                                                                   \
  (geometry.first_value + (o) * geometry.value_stride[0] + (i) * geometry.value_stride[1] + \
   (k) * geometry.value_stride[2])

// Reads an element's first and last part. For a real element they are the same, and the compiler
// drops the duplicate.
#define READ(T, name, p, place) T name##0 = p[(place) * PARTS], name##1 = p[(place) * PARTS + PARTS - 1];
#define WRITE(place)             \
  target[(place) * PARTS] = a0;  \
  if (PARTS == 2) target[(place) * PARTS + 1] = a1;

#if OVERWRITES
#define COMBINE a0 = b0, a1 = b1;
#define READ_OLD(place) TARGET a0, a1;
#else
#define READ_OLD(place) READ(TARGET, a, target, place)
#endif

#if FOR_CPU

#define LOOK_AHEAD 24

// A work-item takes a share of the outer slices, and of the updates too if their targets are
// distinct.
kernel void scatter(ARGUMENTS) {
  RETURN_IF_IDLE
  const long update_shares = (geometry.updates - 1) / geometry.update_share + 1;
  const long first_outer = get_global_id(0) / update_shares * geometry.outer_share;
  const long first_update = get_global_id(0) % update_shares * geometry.update_share;
  const long end_outer = min(first_outer + geometry.outer_share, geometry.outer);
  const long end_update = min(first_update + geometry.update_share, geometry.updates);
  const long inner = SINGLE_ELEMENTS ? 1 : geometry.inner;
  for (long o = first_outer; o < end_outer; o++) {
    for (long i = first_update; i < end_update; i++) {
      const long start = PLACE(o, i);
      // Scattered elements miss the cache, and the processor alone does not look far enough ahead.
      PREFETCH(target + PLACE(o, min(i + LOOK_AHEAD, end_update - 1)) * PARTS);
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

#else

// One work-item for each value. Where consecutive updates have the same start, the first work-item
// applies them all; if they overwrite, only the last one writes.
kernel void scatter(ARGUMENTS) {
  RETURN_IF_IDLE
  const long item = get_global_id(0), line = item / geometry.inner, k = item - line * geometry.inner;
  const long o = line / geometry.updates;
  long i = line - o * geometry.updates;
  if (o >= geometry.outer) return;
  const long start = START(i), place = PLACE(o, i) + k * geometry.step;
  const long rival = OVERWRITES ? i + 1 : i - 1;
  const bool has_rival = !geometry.distinct && rival >= 0 && rival < geometry.updates;
  if ((has_rival && START(rival) == start) || !IS_INSIDE(place)) return;
  READ_OLD(place)
  do {
    READ(VALUE, b, values, SOURCE(o, i, k))
    COMBINE
  } while (!OVERWRITES && ++i < geometry.updates && START(i) == start);
  WRITE(place)
}

#endif
