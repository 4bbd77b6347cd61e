// Any map on a CPU: each work-item walks its share of the tiles, a vector at a time.
//
// A transposed input is first copied into a small tile, the stage, in blocks of 8 by 8 that stay in
// registers. Reading it in place would touch a new cache line for each lane, and with a stride that
// is a power of two all those lines evict one another.
//
// A program that IS_LIGHT costs less than the checks for a row's end, so whole vectors get a second
// loop without them.

// The spare row keeps a load of the tile's last vector within the array.
#define DECLARE_STAGE(k, T, parts) T stage##k[parts][STAGE_EDGE + 1][STAGE_EDGE];

#define FILL_STAGE(k, T, parts)                                                       \
  for (int first = 0; first < columns; first += 8) {                                  \
    int row = 0, column = first;                                                      \
    if (parts == 1 && geometry.row_stride[k] == 1 && first + 8 <= columns) {          \
      NOT_UNROLLED for (; row + 8 <= rows; row += 8) {                                \
        T##8 block[8];                                                                \
        UNROLLED for (int i = 0; i < 8; i++) {                                        \
          block[i] = LOAD_N(T, 8, global, FIRST(k) + i * STEP(k));                    \
        }                                                                             \
        TRANSPOSE_8(T, block)                                                         \
        UNROLLED for (int i = 0; i < 8; i++) {                                        \
          STORE_N(T, 8, private, block[i], &stage##k[0][row + i][column]);            \
        }                                                                             \
      }                                                                               \
    }                                                                                 \
    NOT_UNROLLED for (; row < rows; row++) {                                          \
      NOT_UNROLLED for (column = first; column < min(first + 8, columns); column++) { \
        for (int part = 0; part < parts; part++) {                                    \
          stage##k[part][row][column] = FIRST(k)[part];                               \
        }                                                                             \
      }                                                                               \
    }                                                                                 \
  }

// Lanes past the end of a row hold leftovers, which are never stored.
#define LOAD_STAGED(T, k, part) VLOAD_PRIVATE(T, &stage##k[part][row][column])

// Operands are prefetched, since the hardware prefetcher stops at each page boundary and restarts
// too late. An ordinary store reads its line first, and memory that a collection has freed lies in
// no cache, so that goes for the output too.
#define LOOK_AHEAD (2048 / MAX_ITEM_SIZE)
#define DECLARE_AHEAD(k, T, parts)                                                            \
  const long ahead##k = column < turn ? LOOK_AHEAD * STEP(k)                                  \
                                      : rows_ahead * geometry.row_stride[k] + wrap * STEP(k);
#define FETCH_AHEAD(k, T, parts) PREFETCH_NEAR(FIRST(k) + ahead##k);
#if STREAMS
#define PREFETCHED(X) RUNNING_INPUTS(X)
#else
#define PREFETCHED(X) X(0, , ) RUNNING_INPUTS(X)
#endif

OUT_OF_LINE void map_share(long item, const Geometry geometry, OPERAND_ARGUMENTS) {
  STAGED_INPUTS(DECLARE_STAGE)
  // From column `turn` on, the element to prefetch is in a later row.
  const int turn = min(geometry.columns - LOOK_AHEAD, (long)INT_MAX), wrap = -max(turn, 0);
  const int rows_ahead = turn < 0 ? LOOK_AHEAD / (int)geometry.columns : 1;
  FOR_EACH_TILE(tile, item) {
    LOCATE_TILE(tile)
    STAGED_INPUTS(FILL_STAGE)
    for (int row = 0; row < rows; row++) {
      int column = 0;
      // A non-temporal store must be aligned, so a row's first vector may have to be a short one.
      int room = STREAMS ? LANES - (AT(0) & (LANES - 1)) : LANES;
      while (column < columns) {
        PREFETCHED(DECLARE_AHEAD)
#if IS_LIGHT
        if (room == LANES) {
          const int stop = min(columns - LANES + 1, column < turn ? turn : INT_MAX), lanes = LANES;
          NOT_UNROLLED for (; column < stop; column += LANES) {
            PREFETCHED(FETCH_AHEAD)
            COMPUTE
          }
          if (column == columns) break;
        }
#endif
        const int lanes = min(room, columns - column);
        PREFETCHED(FETCH_AHEAD)
        COMPUTE
        column += lanes;
        room = LANES;
      }
    }
  }
}

CPU_KERNEL map_cpu(const Geometry geometry, OPERAND_ARGUMENTS) {
  RETURN_IF_IDLE
  map_share(get_global_id(0), geometry, OPERAND_NAMES);
}
