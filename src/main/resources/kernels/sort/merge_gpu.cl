// A stable merge sort of short rows on a GPU, in local memory. Every work-item makes ITEMS outputs
// whatever the keys are, and finds where they begin by a binary search. ITEMS is odd, so that
// neighbouring work-items use different banks.

#define TILE (GROUP_SIZE * ITEMS)

// A work-group sorts a tile of `tile_rows` whole rows.
typedef struct {
  long length, first, flip, writes_positions;
  long rows, tile_rows, writes_values;
} Geometry;

// A key in registers, and its slot in the tile. AMD's compiler would give an array of plain 64-bit
// keys scratch memory.
typedef struct {
  Key key;
  int slot;
} Held;

// Merges the runs that start at `left` and `right`, and gives the keys and slots of the ITEMS
// outputs after the first `skipped`. Those past the end are arbitrary.
INLINED void merge(local const Key *tile, int left, int right, int end, int skipped, Held *held) {
  // How many of the skipped outputs come from the left run, which wins ties.
  int taken = max(0, skipped - (end - right));
  for (int most = min(skipped, right - left); taken < most;) {
    const int middle = (taken + most) >> 1;
    if (tile[left + middle] <= tile[right + skipped - 1 - middle]) {
      taken = middle + 1;
    } else {
      most = middle;
    }
  }
  int a = left + taken, b = right + skipped - taken;
  Key key_a = a < right ? tile[a] : 0, key_b = b < end ? tile[b] : 0;
  UNROLLED for (int k = 0; k < ITEMS; k++) {
    const bool from_left = b >= end || (a < right && key_a <= key_b);
    const int slot = from_left ? a++ : b++;
    held[k].key = from_left ? key_a : key_b;
    held[k].slot = slot;
    const Key next = slot + 1 < end ? tile[slot + 1] : 0;
    key_a = from_left ? next : key_a;
    key_b = from_left ? key_b : next;
  }
}

// Odd-even transposition swaps only neighbours, so it is stable, and its indices are constants.
static inline void sort_registers(Held *held) {
  UNROLLED for (int pass = 0; pass < ITEMS; pass++) {
    UNROLLED for (int k = pass & 1; k + 1 < ITEMS; k += 2) {
      const Held first = held[k], second = held[k + 1];
      if (first.key > second.key) held[k] = second, held[k + 1] = first;
    }
  }
}

// Several work-items share each row.
kernel void sort_tiles(const Geometry geometry, global const Bits *input, global Bits *values,
                       global long *positions) {
  local Key tile[TILE];
  local ushort tile_origins[TILE];
  const int item = get_local_id(0);
  const long row = get_group_id(0) * geometry.tile_rows, start = row * geometry.length;
  const int span = geometry.length;
  const int count = span * min(geometry.tile_rows, geometry.rows - row);
  global const Bits *source = input + geometry.first + start;
  for (int i = item; i < count; i += GROUP_SIZE) tile[i] = key_of(source[i], geometry.flip);
  barrier(CLK_LOCAL_MEM_FENCE);

  const int span_items = (span - 1) / ITEMS + 1, in_span = item % span_items;
  const int span_start = min(item / span_items * span, count);
  const int span_end = min(span_start + span, count);
  const int own = min(span_start + in_span * ITEMS, span_end);
  Held held[ITEMS];
  UNROLLED for (int k = 0; k < ITEMS; k++) {
    held[k].key = own + k < span_end ? tile[own + k] : (Key)MAX_KEY;
    held[k].slot = own + k;
  }
  sort_registers(held);
  for (int run_items = 1;; run_items *= 2) {
    UNROLLED for (int k = 0; k < ITEMS; k++) {
      if (own + k < span_end) tile[own + k] = held[k].key, tile_origins[own + k] = held[k].slot;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (run_items >= span_items) break;
    const int left = min(span_start + (in_span & -2 * run_items) * ITEMS, span_end);
    const int right = min(left + run_items * ITEMS, span_end);
    merge(tile, left, right, min(right + run_items * ITEMS, span_end), own - left, held);
    UNROLLED for (int k = 0; k < ITEMS; k++) {
      if (own + k < span_end) held[k].slot = tile_origins[held[k].slot];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int i = item; i < count; i += GROUP_SIZE) {
    const int origin = tile_origins[i];
    if (geometry.writes_values) values[start + i] = source[origin];
    if (geometry.writes_positions) positions[start + i] = origin % span;
  }
}
