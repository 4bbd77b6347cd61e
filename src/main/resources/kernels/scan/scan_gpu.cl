// Scans on a GPU in which a work-group shares each line. A total has at most 8 bytes here.

// A tile has outer_share x rows x strip_width slots, each factor a power of two. It moves between
// global and local memory in the order of its slots, so that neighbouring work-items touch
// neighbouring elements. In between, each work-item holds RUN successive elements of one line.
#define SLOTS (GROUP_SIZE * RUN)
#define LOG2(power) (31 - clz((int)(power)))

// The padding spreads the work-items' elements over the banks of local memory.
#define PADDED(slot) ((slot) + (slot) / 32)

#define LOCATE_SLOT(turn)                                                  \
  const int slot = item + (turn) * GROUP_SIZE;                             \
  const long o = first_outer + (slot >> (column_bits + row_bits));         \
  const long i = row + ((slot >> column_bits) & (rows - 1));               \
  const bool is_inside = o < end_outer && i < end_row && k < geometry.inner;

kernel void scan_tiles(ARGUMENTS) {
  local Total tile[PADDED(SLOTS)], ends[GROUP_SIZE];
  LOCATE_GROUP
  const int columns = geometry.strip_width, column_bits = LOG2(columns);
  const int row_bits = LOG2(SLOTS) - column_bits - LOG2(geometry.outer_share), rows = 1 << row_bits;
  const int item = get_local_id(0), column = item & (columns - 1);
  const long k = first_column + column;
  // The work-items of one line are `columns` apart, and differ only in these bits.
  const int run_bits = (rows / RUN - 1) << column_bits;
  const int first_slot = (item - column) * RUN + column;
  // A line that has several segments is longer than a tile, which then spans one outer index.
  const bool keeps_totals = geometry.segments > 1 && item < columns && k < geometry.inner;
  const long line = first_outer * geometry.inner + k;

  ends[item] = keeps_totals && !totals_only ? carry_into(segment, TOTALS_OF(line)) : IDENTITY;
  barrier(CLK_LOCAL_MEM_FENCE);
  const Total carry = ends[column];
  Total running = IDENTITY;

  for (long row = first_row; row < end_row; row += rows) {
    UNROLLED for (int turn = 0; turn < RUN; turn++) {
      LOCATE_SLOT(turn)
      tile[PADDED(slot)] = is_inside ? load(INPUT_AT(o, i, k), 1) : IDENTITY;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    Total run[RUN];
    UNROLLED for (int r = 0; r < RUN; r++) {
      const Total next = tile[PADDED(first_slot + r * columns)];
      run[r] = r == 0 ? next : combine(run[r - 1], next);
    }
    ends[item] = run[RUN - 1];
    barrier(CLK_LOCAL_MEM_FENCE);

    // Work-items that have the bit read from those that lack it, so one barrier is enough.
    for (int bit = columns; bit <= run_bits; bit *= 2) {
      if (item & bit) {
        const Total earlier = ends[(item & ~bit) | ((bit - 1) & run_bits)];
        UNROLLED for (int r = 0; r < RUN; r++) run[r] = combine(earlier, run[r]);
        ends[item] = run[RUN - 1];
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }

    UNROLLED for (int r = 0; r < RUN; r++) {
      tile[PADDED(first_slot + r * columns)] = combine(carry, combine(running, run[r]));
    }
    running = combine(running, ends[item | run_bits]);
    barrier(CLK_LOCAL_MEM_FENCE);

    // A work-item refills only the slots that it empties here, so no barrier need follow.
    UNROLLED for (int turn = 0; turn < RUN; turn++) {
      LOCATE_SLOT(turn)
      if (is_inside && !totals_only) store(tile[PADDED(slot)], OUTPUT_AT(o, i, k), 1, false);
    }
  }
  if (keeps_totals && totals_only) TOTALS_OF(line)[segment] = running;
}
