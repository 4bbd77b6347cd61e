// Recursive filters on a CPU. A strip is LANES lines, which lie along the inner axis, or along the
// outer one if the inner has length 1. There are `items` strips, and a work-item takes `share`.

#if LANES > 1

// The samples of each line that are gathered into vectors at a time.
#define TILE 32

// Lines that are not adjacent are copied one by one, since each may evict the others from the cache.
static inline void load_tile(ELEMENT *tile, global const ELEMENT *from, long sample_step,
                             long lane_step, int samples, int lanes) {
  if (lane_step == 1) {
    NOT_UNROLLED for (int i = 0; i < samples; i++) {
      PREFETCH(from + (i + TILE) * sample_step);
      PREFETCH(from + (i + TILE) * sample_step + LANES - 1);
      const WIDE(ELEMENT) row = JOIN(load_some_, ELEMENT)(from + i * sample_step, 1, lanes);
      VSTORE_PRIVATE(ELEMENT, row, tile + i * LANES);
    }
    return;
  }
  NOT_UNROLLED for (int lane = 0; lane < lanes; lane++, from += lane_step) {
    for (int i = 0; i < samples; i++) tile[i * LANES + lane] = from[i * sample_step];
  }
}

static inline void store_tile(const ELEMENT *tile, global ELEMENT *to, long sample_step,
                              long lane_step, int samples, int lanes) {
  if (lane_step == 1) {
    NOT_UNROLLED for (int i = 0; i < samples; i++) {
      PREFETCH(to + (i + TILE) * sample_step);
      PREFETCH(to + (i + TILE) * sample_step + LANES - 1);
      const WIDE(ELEMENT) row = VLOAD_PRIVATE(ELEMENT, tile + i * LANES);
      JOIN(store_some_, ELEMENT)(row, to + i * sample_step, 1, lanes);
    }
    return;
  }
  NOT_UNROLLED for (int lane = 0; lane < lanes; lane++, to += lane_step) {
    for (int i = 0; i < samples; i++) to[i * sample_step] = tile[i * LANES + lane];
  }
}

#endif

CPU_KERNEL filter_lines(const Geometry geometry, global ELEMENT *output, global const ELEMENT *input) {
  RETURN_IF_IDLE
  const bool across = geometry.inner > 1;
  const long width = across ? geometry.inner : geometry.outer, strips = (width - 1) / LANES + 1;
  const long first_strip = get_global_id(0) * geometry.share;
  for (long strip = first_strip; strip < min(first_strip + geometry.share, geometry.items); strip++) {
    const long place = strip % strips * LANES;
    const long o = across ? strip / strips : place, k = across ? place : 0;
    global const ELEMENT *from = input + LINE(geometry.from, o, k);
    global ELEMENT *to = output + LINE(geometry.to, o, k);
    Number delay[DELAYS];
#if LANES == 1
    START(NUMBER_OF(from[0]))
    NOT_UNROLLED for (long i = 0; i < geometry.length; i++) {
      Number x = NUMBER_OF(from[i * geometry.from.sample]);
      ADVANCE(x)
      to[i * geometry.to.sample] = ELEMENT_OF(x);
    }
#else
    const int lanes = min((long)LANES, width - place);
    const long from_lane = across ? geometry.from.inner : geometry.from.outer;
    const long to_lane = across ? geometry.to.inner : geometry.to.outer;
    ELEMENT tile[TILE * LANES] __attribute__((aligned(64)));
    NOT_UNROLLED for (int i = 0; i < TILE; i++) VSTORE_PRIVATE(ELEMENT, SPLAT(ELEMENT, 0), tile + i * LANES);
    const Number first = NUMBER_OF(JOIN(load_some_, ELEMENT)(from, from_lane, lanes));
    START(first)
    for (long start = 0; start < geometry.length; start += TILE) {
      const int samples = min((long)TILE, geometry.length - start);
      load_tile(tile, from + start * geometry.from.sample, geometry.from.sample, from_lane, samples, lanes);
      NOT_UNROLLED for (int i = 0; i < samples; i++) {
        Number x = NUMBER_OF(VLOAD_PRIVATE(ELEMENT, tile + i * LANES));
        ADVANCE(x)
        VSTORE_PRIVATE(ELEMENT, ELEMENT_OF(x), tile + i * LANES);
      }
      store_tile(tile, to + start * geometry.to.sample, geometry.to.sample, to_lane, samples, lanes);
    }
#endif
  }
}
