// An argmin or argmax on a CPU, for chunks that run along memory, fill a vector, and have rising
// indices. It takes the plain extreme of each block, and notes the first block with the best one.
// Only that block is read again for the index, so the main loop carries none.
//
// The host defines BEATS as < or >. For integers and booleans it defines OPPOSITE, the operator
// that turns the worst value into the best.

#undef AT
#undef STEP
#define STEP(k) KNOWN_STEP(k, geometry.chunk_stride[k])
#define START(k) (origin[k] + row * geometry.row_stride[k] + column * geometry.column_stride[k])
#define AT(k) (START(k) + element * STEP(k))

#define Value OUTPUT_TYPE
#define Mask SIGNED(Value)
#define BLOCK (2048 / (int)sizeof(Value))

// So many extremes take turns, so that no step waits for the one before.
#define TURNS (IS_LIGHT ? 4 : 1)

// It is `held` if the other is NaN.
#define BETTER(held, other) (other BEATS held ? other : held)
#define LESSER(a, b) (a < b ? a : b)

#define FETCH(k, T, parts) PREFETCH_NEAR(FIRST(k) + ahead * STEP(k));

// NaNs are counted, because LLVM packs the lanes of comparisons that are only joined by OR.
#define TAKE(first, turn)                        \
  {                                              \
    const long element = first;                  \
    if (turn * sizeof(WIDE(Value)) % 64 == 0) {  \
      RUNNING_INPUTS(FETCH)                      \
    }                                            \
    COMPUTE                                      \
    extremes[turn] = BETTER(extremes[turn], b0); \
    nans += b0 != b0;                            \
  }

#if LANES == 16
#define TO_8_LANES(choose, all) choose(all.lo, all.hi)
#else
#define TO_8_LANES(choose, all) all
#endif

// Defines a function that chooses one of a vector's lanes.
#define DEFINE_CHOICE(name, T, choose)                  \
  static inline T name(WIDE(T) all) {                   \
    const JOIN(T, 8) eight = TO_8_LANES(choose, all);   \
    const JOIN(T, 4) four = choose(eight.lo, eight.hi); \
    const JOIN(T, 2) two = choose(four.lo, four.hi);    \
    return choose(two.lo, two.hi);                      \
  }
DEFINE_CHOICE(best_lane, Value, BETTER)
DEFINE_CHOICE(least_lane, Mask, LESSER)

#define STORE_LANE(i, T, identity) \
  T all##i[LANES];                 \
  VSTORE_PRIVATE(T, b##i, all##i); \
  state##i[START(0)] = all##i[lane];

// A chunk's last vector overlaps the one before it, so that all are whole.
OUT_OF_LINE void search_share(long item, const Geometry geometry, REDUCTION_ARGUMENTS) {
  const int lanes = LANES;
  const int length = geometry.length;
  const long last_vector = length - LANES;
  STATES(START_STATE)
  FOR_EACH_TILE(tile, item) {
    LOCATE_TILE(tile)
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        Value best = a0.s0;
        long found = 0;
        NOT_UNROLLED for (int start = 0; start < length; start += BLOCK) {
          const int end = min(start + BLOCK, length);
          // Past the chunk there may be no memory, and each prefetch would walk the page tables.
          const int ahead = min(2 * BLOCK, length - end);
          WIDE(Value) extremes[TURNS];
          UNROLLED for (int turn = 0; turn < TURNS; turn++) extremes[turn] = a0;
          WIDE(Mask) nans = 0;
          long next = start;
#if IS_LIGHT
          NOT_UNROLLED for (; next <= end - TURNS * LANES; next += TURNS * LANES) {
            UNROLLED for (int turn = 0; turn < TURNS; turn++) TAKE(next + turn * LANES, turn)
          }
          UNROLLED for (int turn = 1; turn < TURNS; turn++) {
            extremes[0] = BETTER(extremes[0], extremes[turn]);
          }
#endif
          NOT_UNROLLED for (; next < end; next += LANES) TAKE(min(next, last_vector), 0)
          const Value extreme = best_lane(extremes[0]);
          found = extreme BEATS best ? start : found;
          best = BETTER(best, extreme);
#ifdef OPPOSITE
          if (best == (Value)(OPPOSITE a0.s0)) break;
#else
          if (ANY_LANE(nans)) {
            found = start;
            best = NAN;
            break;
          }
#endif
        }
        NOT_UNROLLED for (;; found += LANES) {
          const long element = min(found, last_vector);
          COMPUTE
          const WIDE(Mask) hits = (b0 == SPLAT(Value, best)) | (b0 != b0);
          // There is always a hit, unless another thread has just written to the input.
          if (ANY_LANE(hits) || element == last_vector) {
            const WIDE(Mask) numbers = CONVERT(Mask, LANE_NUMBERS);
            const int lane = least_lane(hits ? numbers : SPLAT(Mask, LANES - 1));
            STATES(STORE_LANE)
            break;
          }
        }
      }
    }
  }
}

CPU_KERNEL search_cpu(const Geometry geometry, REDUCTION_ARGUMENTS) {
  RETURN_IF_IDLE
  search_share(get_global_id(0), geometry, OPERAND_NAMES STATES(NAME_STATE));
}
