// Fills an array with one of the distributions of Distribution.java. Each work-item takes a share of
// the elements, two vectors at a time: many on a CPU, and just the two on a GPU.

typedef struct {
  long size, share;
  Philox source;
  long parameter[3];
} Geometry;

#ifdef DISCRETE

// Draws integers by rejection. A lane keeps the first word that it accepts, however many attempts
// the others need.
static inline WIDE(ELEMENT) draw(const Geometry geometry, long first) {
  const WIDE(WORD) span = SPLAT(WORD, geometry.parameter[1]);
  const WIDE(WORD) threshold = SPLAT(WORD, geometry.parameter[2]);
  WIDE(WORD) words = random_words(geometry.source, first, 0);
  for (ulong attempt = 1; ANY_LANE(words * span < threshold); attempt++) {
    words = words * span < threshold ? random_words(geometry.source, first, attempt) : words;
  }
  return CONVERT(ELEMENT, mul_hi(words, span)) + SPLAT(ELEMENT, geometry.parameter[0]);
}

#else

// Lane shuffles. Clang's forms need no built-in function, but crash Oclgrind's check for
// uninitialised values.
#ifdef CLANG_FOR_CPU
#define EVEN_LANES(a, b) ((WIDE(WORD))(a.even, b.even))
#define ODD_LANES(a, b) ((WIDE(WORD))(a.odd, b.odd))
#define INTERLEAVE(x, y, low, high) \
  low = high = x, low.even = x.lo, low.odd = y.lo, high.even = x.hi, high.odd = y.hi
#else
#define SHUFFLED(a, b, lanes) shuffle2(a, b, CONVERT(WORD, lanes))
#define EVEN_LANES(a, b) SHUFFLED(a, b, 2 * LANE_NUMBERS)
#define ODD_LANES(a, b) SHUFFLED(a, b, 2 * LANE_NUMBERS + 1)
#define IN_TURN (LANE_NUMBERS / 2 + LANE_NUMBERS % 2 * LANES)
#define INTERLEAVE(x, y, low, high) \
  low = SHUFFLED(x, y, IN_TURN), high = SHUFFLED(x, y, IN_TURN + LANES / 2)
#endif

// The elements of two vectors of words. The host defines VARIATES from the distribution's program.
// Normals come in pairs, each from an even word and the next.
static inline void variates(const Geometry geometry, WIDE(WORD) early, WIDE(WORD) late,
                            WIDE(ELEMENT) *first, WIDE(ELEMENT) *second) {
  WIDE(ELEMENT) b0, b1;
#ifdef NORMAL
  const WIDE(WORD) a0 = EVEN_LANES(early, late), a1 = ODD_LANES(early, late);
  VARIATES
  WIDE(ELEMENT) low, high;
  INTERLEAVE(b0, b1, low, high);
  *first = low, *second = high;
#else
  const WIDE(WORD) a0 = early, a1 = late;
  VARIATES
  *first = b0, *second = b1;
#endif
}

#endif

static inline void store(WIDE(ELEMENT) values, global ELEMENT *output, long first, long end) {
  if (end - first >= LANES) {
    VSTORE(ELEMENT, values, output + first);
  } else if (first < end) {
    JOIN(store_some_, ELEMENT)(values, output + first, 1, end - first);
  }
}

kernel void random(const Geometry geometry, global ELEMENT *output) {
  RETURN_IF_IDLE
  const long start = get_global_id(0) * geometry.share;
  const long end = min(start + geometry.share, geometry.size);
  WIDE(ELEMENT) first, second;
#ifdef DISCRETE
  for (long at = start; at < end; at += 2 * LANES) {
    first = draw(geometry, at);
    second = draw(geometry, at + LANES);
#else
  // Philox and the variates are both long chains of latencies. With the words drawn a step ahead,
  // a CPU overlaps the two.
  WIDE(WORD) next_early = 0, next_late = 0;
  NOT_UNROLLED for (long at = start - 2 * LANES; at < end; at += 2 * LANES) {
    const WIDE(WORD) early = next_early, late = next_late;
    if (at + 2 * LANES < end) {
      next_early = random_words(geometry.source, at + 2 * LANES, 0);
      next_late = random_words(geometry.source, at + 3 * LANES, 0);
    }
    if (at < start) continue;
    variates(geometry, early, late, &first, &second);
#endif
    store(first, output, at, end);
    store(second, output, at + LANES, end);
  }
}
