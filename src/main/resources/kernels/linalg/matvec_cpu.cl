// A real matrix times one column, where the matrix's rows or columns are contiguous. Each element is
// read once, so nothing is packed, and several streams from memory run side by side. The order of a
// sum is MatmulPlan's, which fixes LANES at 8.

typedef WIDE(PART) Vector;

#define STREAMS 8

static inline PART total_of(Vector v) {
  const JOIN(PART, 4) four = v.lo + v.hi;
  return (four.x + four.z) + (four.y + four.w);
}

// For DOT_ROWS contiguous rows, and a contiguous column.
static inline void dot_rows(PART *results, global const PART *a, long stride, global const PART *x,
                            long depth) {
  Vector lanes[DOT_ROWS];
  UNROLLED for (int r = 0; r < DOT_ROWS; r++) lanes[r] = 0;
  NOT_UNROLLED while (depth >= LANES) {
    Vector sums[DOT_ROWS];
    UNROLLED for (int r = 0; r < DOT_ROWS; r++) sums[r] = 0;
    const long later = max(depth - BLOCK_DEPTH, 0L);
    NOT_UNROLLED for (; depth >= later + LANES; depth -= LANES, a += LANES, x += LANES) {
      const Vector factor = VLOAD(PART, x);
      UNROLLED for (int r = 0; r < DOT_ROWS; r++) {
        sums[r] = MULTIPLY_ADD(VLOAD(PART, a + r * stride), factor, sums[r]);
      }
    }
    UNROLLED for (int r = 0; r < DOT_ROWS; r++) lanes[r] += sums[r];
  }
  PART totals[DOT_ROWS];
  UNROLLED for (int r = 0; r < DOT_ROWS; r++) totals[r] = total_of(lanes[r]);
  NOT_UNROLLED for (; depth > 0; depth--, a++, x++) {
    UNROLLED for (int r = 0; r < DOT_ROWS; r++) {
      totals[r] = MULTIPLY_ADD(a[r * stride], *x, totals[r]);
    }
  }
  UNROLLED for (int r = 0; r < DOT_ROWS; r++) results[r] = totals[r];
}

// Each leftover row goes through dot_rows with a stride of 0.
static inline void dot_all_rows(PART *results, global const PART *a, long stride,
                                global const PART *x, int height, long depth) {
  for (int row = 0; row < height;) {
    const bool is_whole = row + DOT_ROWS <= height;
    dot_rows(results + row, a + row * stride, is_whole ? stride : 0, x, depth);
    row += is_whole ? DOT_ROWS : 1;
  }
}

// Continues each row's chain with multiples of COUNT contiguous columns.
#define ADD_COLUMNS(COUNT)                                                         \
  for (; depth >= COUNT; depth -= COUNT, a += COUNT * stride, x += COUNT * step) { \
    PART factors[COUNT];                                                           \
    UNROLLED for (int p = 0; p < COUNT; p++) factors[p] = x[p * step];             \
    int row = 0;                                                                   \
    NOT_UNROLLED for (; row + LANES <= height; row += LANES) {                     \
      Vector sum = VLOAD_PRIVATE(PART, results + row);                             \
      UNROLLED for (int p = 0; p < COUNT; p++) {                                   \
        const Vector column = VLOAD(PART, a + p * stride + row);                   \
        sum = MULTIPLY_ADD(column, SPLAT(PART, factors[p]), sum);                  \
      }                                                                            \
      VSTORE_PRIVATE(PART, sum, results + row);                                    \
    }                                                                              \
    NOT_UNROLLED for (; row < height; row++) {                                     \
      PART sum = results[row];                                                     \
      UNROLLED for (int p = 0; p < COUNT; p++) {                                   \
        sum = MULTIPLY_ADD(a[p * stride + row], factors[p], sum);                  \
      }                                                                            \
      results[row] = sum;                                                          \
    }                                                                              \
  }

static inline void sum_columns(PART *results, global const PART *a, long stride,
                               global const PART *x, long step, int height, long depth) {
  for (int row = 0; row < height; row++) results[row] = 0;
  ADD_COLUMNS(STREAMS)
  ADD_COLUMNS(1)
}

CPU_KERNEL matvec_cpu(MATRIX_ARGUMENTS) {
  RETURN_IF_IDLE
  const Axis rows = geometry.rows, depth = geometry.depth;
  const bool sums_in_lanes = depth.left == 1 && depth.right == 1;
  const long block_depth = sums_in_lanes ? depth.length : BLOCK_DEPTH;
  const long row_tiles = COUNT_OF(rows.length, geometry.tile_rows);
  FOR_OWN_TILES(tile, geometry.matrices * row_tiles) {
    const long matrix = row_tiles == 1 ? tile : tile / row_tiles;
    const long row = (tile - matrix * row_tiles) * geometry.tile_rows;
    const int height = min(geometry.tile_rows, rows.length - row);
    LOCATE_MATRIX(matrix)
    for (long done = 0; done < depth.length; done += block_depth) {
      global const PART *a = left + origins.left + row * rows.left + done * depth.left;
      global const PART *x = right + origins.right + done * depth.right;
      const long terms = min(block_depth, depth.length - done);
      PART results[MAX_ROWS + DOT_ROWS];
      if (sums_in_lanes) {
        dot_all_rows(results, a, rows.left, x, height, terms);
      } else {
        sum_columns(results, a, depth.left, x, depth.right, height, terms);
      }
      global PART *c = output + origins.output + row * rows.output;
      for (int r = 0; r < height; r++, c += rows.output) {
        *c = geometry.subtracts ? *c - results[r] : done > 0 ? *c + results[r] : results[r];
      }
    }
  }
}
