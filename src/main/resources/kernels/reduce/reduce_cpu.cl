// A reduction on a CPU, in the order that ReduceOrder.java defines. The lanes of a vector are
// elements of one chunk if the chunk runs ALONG memory, and belong to neighbouring chunks if not.
//
// A BLOCK of vectors is folded in sequence. Blocks are folded pairwise, like the digits of a
// binary counter: level n of a stack holds the result of 2^n blocks until an equal one arrives.

#undef AT
#undef STEP
#define COLUMN_STEP(k) (ALONG ? geometry.column_stride[k] : STEP(k))
#define CHUNK_STEP(k) (ALONG ? STEP(k) : geometry.chunk_stride[k])
#define STEP(k) KNOWN_STEP(k, (ALONG ? geometry.chunk_stride : geometry.column_stride)[k])
#define AT(k) \
  (origin[k] + row * geometry.row_stride[k] + column * COLUMN_STEP(k) + element * CHUNK_STEP(k))

// A program that IS_LIGHT costs less than the checks for a partly filled vector, so whole vectors
// get a loop of their own.
#if IS_LIGHT
#define FOLD_WHOLE_VECTORS(stop, stride, then)               \
  NOT_UNROLLED for (; element < (stop); element += stride) { \
    const int lanes = LANES;                                 \
    FETCH_ALL                                                \
    COMPUTE                                                  \
    COMBINE                                                  \
    then                                                     \
  }
#else
#define FOLD_WHOLE_VECTORS(stop, stride, then)
#endif

#define DECLARE_STACK(i, T, identity) WIDE(T) stack##i[LEVELS][ALONG ? SPAN : SIDE_BY_SIDE / LANES];
#define POP(i, T, identity) b##i = a##i, a##i = stack##i[level][slot];
#define PUSH(i, T, identity) stack##i[level][slot] = a##i;

// Carries, as a binary counter does: merges the stacked results that pair with this block. The last
// block merges them all.
#define CARRY(block, is_last)                                           \
  int level = 0;                                                        \
  for (; is_last ? block >> level != 0 : block >> level & 1; level++) { \
    if (block >> level & 1) {                                           \
      STATES(POP)                                                       \
      COMBINE                                                           \
    }                                                                   \
  }                                                                     \
  if (!is_last) {                                                       \
    STATES(PUSH)                                                        \
  }

#if ALONG

// With several vectors of lanes, a block is not read from start to end. The next one is prefetched
// in that order, so that memory still sees one stream.
#if SPAN == 1
#define FETCH(k, T, parts) PREFETCH_NEAR(FIRST(k) + 8192 / sizeof(T) * STEP(k));
#define FETCH_ALL RUNNING_INPUTS(FETCH)
#else
#define FETCH(k, T, parts) PREFETCH(FIRST(k));
#define FETCH_ALL { const int element = ahead; RUNNING_INPUTS(FETCH) ahead += LANES; }
#endif
#define SAVE(i, T, identity) const WIDE(T) saved##i = a##i;
#define RESTORE_SPARE_LANES(i, T, identity) a##i = PICK(T, LANE_NUMBERS < lanes, a##i, saved##i);
#define STORE_STATE(i, T, identity) state##i[AT(0)] = a##i.s0;

#if LANES == 16
#define UPPER_8(i, T, identity) b##i = a##i.s89abcdef89abcdef;
#define UPPER_4(i, T, identity) b##i = a##i.s4567456745674567;
#define UPPER_2(i, T, identity) b##i = a##i.s2323232323232323;
#define UPPER_1(i, T, identity) b##i = a##i.s1111111111111111;
#define FOLD_TO_8_LANES STATES(UPPER_8) COMBINE
#else
#define UPPER_4(i, T, identity) b##i = a##i.s45674567;
#define UPPER_2(i, T, identity) b##i = a##i.s23232323;
#define UPPER_1(i, T, identity) b##i = a##i.s11111111;
#define FOLD_TO_8_LANES
#endif

// Where the order does not matter, four accumulators take turns, so that no step waits for the one
// before.
#if IS_LIGHT && IS_EXACT
#define START_WAITING(i, T, identity) WIDE(T) waiting##i[3] = {identity, identity, identity};
#define ROTATE(i, T, identity)                                                        \
  b##i = waiting##i[0], waiting##i[0] = waiting##i[1], waiting##i[1] = waiting##i[2], \
  waiting##i[2] = a##i, a##i = b##i;
#define NEXT_WAITING(i, T, identity) \
  b##i = waiting##i[0], waiting##i[0] = waiting##i[1], waiting##i[1] = waiting##i[2];
#define FOLD_ALONG(stop)                                      \
  STATES(START_WAITING)                                       \
  const int turns = length >= 16 * LANES ? 3 : 0;             \
  FOLD_WHOLE_VECTORS(turns ? stop : 0, LANES, STATES(ROTATE)) \
  NOT_UNROLLED for (int n = 0; n < turns; n++) {              \
    STATES(NEXT_WAITING)                                      \
    COMBINE                                                   \
  }
#else
#define FOLD_ALONG(stop) FOLD_WHOLE_VECTORS(stop, SPAN * LANES, )
#endif

#define FOLD_ANY_VECTORS(stop, stride)                       \
  NOT_UNROLLED for (; element < (stop); element += stride) { \
    const int lanes = min(LANES, length - element);          \
    FETCH_ALL                                                \
    COMPUTE                                                  \
    STATES(SAVE)                                             \
    COMBINE                                                  \
    if (lanes < LANES) {                                     \
      STATES(RESTORE_SPARE_LANES)                            \
    }                                                        \
  }

// The order's lanes fill SPAN vectors. Each goes through a block in registers, and the last block
// leaves them in an array, whose halves are then merged.
#if SPAN == 1
#define DECLARE_TOTALS(i, T, identity)
#define PUT_TOTAL(i, T, identity)
#define MERGE_TOTALS
#else
#define DECLARE_TOTALS(i, T, identity) WIDE(T) totals##i[SPAN];
#define PUT_TOTAL(i, T, identity) totals##i[slot] = a##i;
#define TAKE_TOTALS(i, T, identity) a##i = totals##i[slot], b##i = totals##i[slot + upper];
#define MERGE_TOTALS                                               \
  NOT_UNROLLED for (int upper = SPAN / 2; upper > 0; upper /= 2) { \
    NOT_UNROLLED for (int slot = 0; slot < upper; slot++) {        \
      STATES(TAKE_TOTALS) COMBINE STATES(PUT_TOTAL)                \
    }                                                              \
  }
#endif

#define REDUCE_ROW                                                                           \
  for (int column = 0; column < columns; column++) {                                         \
    STATES(DECLARE_TOTALS)                                                                   \
    for (int block = 0, start = 0; start < length; block++, start += BLOCK * SPAN * LANES) { \
      const int end = min(start + BLOCK * SPAN * LANES, length);                             \
      const bool is_last = end == length;                                                    \
      int ahead = end;                                                                       \
      NOT_UNROLLED for (int slot = 0; slot < SPAN; slot++) {                                 \
        STATES(START_STATE)                                                                  \
        int element = start + slot * LANES;                                                  \
        FOLD_ALONG(end - LANES + 1)                                                          \
        FOLD_ANY_VECTORS(end, SPAN * LANES)                                                  \
        CARRY(block, is_last)                                                                \
        if (is_last) {                                                                       \
          STATES(PUT_TOTAL)                                                                  \
        }                                                                                    \
        if (is_last && slot == SPAN - 1) {                                                   \
          MERGE_TOTALS                                                                       \
          FOLD_TO_8_LANES                                                                    \
          STATES(UPPER_4) COMBINE STATES(UPPER_2) COMBINE STATES(UPPER_1) COMBINE            \
          STATES(STORE_STATE)                                                                \
        }                                                                                    \
      }                                                                                      \
    }                                                                                        \
  }

#else

// Prefetches from the next block if there is one, and from further along the row if not.
#define FETCH_ALL RUNNING_INPUTS(FETCH)
#define FETCH(k, T, parts) \
  PREFETCH_NEAR(FIRST(k) + (length > BLOCK ? BLOCK * CHUNK_STEP(k) : 256 / sizeof(T) * STEP(k)));
#define STORE_STATE(i, T, identity)                         \
  if (lanes == LANES && STEP(0) == 1) {                     \
    VSTORE(T, a##i, state##i + AT(0));                      \
  } else {                                                  \
    store_some_##T(a##i, state##i + AT(0), STEP(0), lanes); \
  }

#define REDUCE_ROW                                            \
  for (int block = 0; block * BLOCK < length; block++) {      \
    const int end = min(block * BLOCK + BLOCK, length);       \
    const bool is_last = end == length;                       \
    for (int column = 0; column < columns; column += LANES) { \
      const int lanes = min(LANES, columns - column);         \
      const int slot = column / LANES;                        \
      STATES(START_STATE)                                     \
      int element = block * BLOCK;                            \
      if (lanes == LANES) {                                   \
        FOLD_WHOLE_VECTORS(end, 1, )                          \
      }                                                       \
      NOT_UNROLLED for (; element < end; element++) {         \
        FETCH_ALL                                             \
        COMPUTE                                               \
        COMBINE                                               \
      }                                                       \
      CARRY(block, is_last)                                   \
      if (is_last) {                                          \
        STATES(STORE_STATE)                                   \
      }                                                       \
    }                                                         \
  }

#endif

OUT_OF_LINE void reduce_share(long item, const Geometry geometry, REDUCTION_ARGUMENTS) {
  STATES(DECLARE_STACK)
  const int length = FIXED_LENGTH ? FIXED_LENGTH : geometry.length;
  FOR_EACH_TILE(tile, item) {
    LOCATE_TILE(tile)
    for (int row = 0; row < rows; row++) {
      REDUCE_ROW
    }
  }
}

CPU_KERNEL reduce_cpu(const Geometry geometry, REDUCTION_ARGUMENTS) {
  RETURN_IF_IDLE
  reduce_share(get_global_id(0), geometry, OPERAND_NAMES STATES(NAME_STATE));
}
