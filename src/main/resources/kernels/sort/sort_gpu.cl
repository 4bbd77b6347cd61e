// A stable merge sort of rows on a GPU. A work-group sorts a tile in local memory, and each later
// pass merges pairs of runs, one tile of output for each group. Every work-item makes ITEMS outputs
// whatever the keys are, and finds where they begin by a binary search. ITEMS is odd, so that
// neighbouring work-items use different banks.

#define TILE (GROUP_SIZE * ITEMS)

// A tile is `tile_rows` whole rows, or one of a row's `row_tiles` parts. Sorted runs are `run` long.
typedef struct {
  long rows, length, first, flip;
  long tile_rows, row_tiles, run;
} Geometry;

// Sets `taken` to how many of a merge's first `outputs` come from the left run, which wins ties.
#define FIND_CUT(T, taken, outputs, KEY_AT, left, right, end)                  \
  T taken = max((T)0, (outputs) - ((end) - (right)));                          \
  for (T most = min(outputs, (right) - (left)); taken < most;) {               \
    const T middle = (taken + most) >> 1;                                      \
    if (KEY_AT((left) + middle) <= KEY_AT((right) + (outputs) - 1 - middle)) { \
      taken = middle + 1;                                                      \
    } else {                                                                   \
      most = middle;                                                           \
    }                                                                          \
  }
#define LOCAL_KEY(slot) tile[slot]
#define GLOBAL_KEY(place) key_of(values[place], geometry.flip)

// Merges the runs that start at `left` and `right`, and gives the keys and slots of the ITEMS
// outputs after the first `skipped`. Those past the end are arbitrary.
static inline void merge(local const Key *tile, int left, int right, int end, int skipped, Key *keys,
                         int *slots) {
  FIND_CUT(int, taken, skipped, LOCAL_KEY, left, right, end)
  int a = left + taken, b = right + skipped - taken;
  Key key_a = a < right ? tile[a] : 0, key_b = b < end ? tile[b] : 0;
  UNROLLED for (int k = 0; k < ITEMS; k++) {
    const bool from_left = b >= end || (a < right && key_a <= key_b);
    const int slot = from_left ? a++ : b++;
    keys[k] = from_left ? key_a : key_b;
    slots[k] = slot;
    const Key next = slot + 1 < end ? tile[slot + 1] : 0;
    key_a = from_left ? next : key_a;
    key_b = from_left ? key_b : next;
  }
}

// Odd-even transposition swaps only neighbours, so it is stable, and its indices are constants.
static inline void sort_registers(Key *keys, int *origins) {
  UNROLLED for (int pass = 0; pass < ITEMS; pass++) {
    UNROLLED for (int k = pass & 1; k + 1 < ITEMS; k += 2) {
      const Key key = keys[k];
      const int origin = origins[k];
      if (key > keys[k + 1]) {
        keys[k] = keys[k + 1], origins[k] = origins[k + 1];
        keys[k + 1] = key, origins[k + 1] = origin;
      }
    }
  }
}

// Sorts each tile. Several work-items share each span, which is a whole row or the tile's part of a
// longer one.
kernel void sort_tiles(const Geometry geometry, global const Bits *input, global Bits *values,
                       global long *positions) {
  local Key tile[TILE];
  local ushort tile_origins[TILE];
  const int item = get_local_id(0);
  const long row = get_group_id(0) / geometry.row_tiles * geometry.tile_rows;
  const long column = get_group_id(0) % geometry.row_tiles * TILE;
  const long start = row * geometry.length + column;
  const int span = min((long)TILE, geometry.length - column);
  const int count = span * min(geometry.tile_rows, geometry.rows - row);
  global const Bits *source = input + geometry.first + start;
  for (int i = item; i < count; i += GROUP_SIZE) tile[i] = key_of(source[i], geometry.flip);
  barrier(CLK_LOCAL_MEM_FENCE);

  const int span_items = (span - 1) / ITEMS + 1, in_span = item % span_items;
  const int span_start = min(item / span_items * span, count);
  const int span_end = min(span_start + span, count);
  const int own = min(span_start + in_span * ITEMS, span_end);
  Key keys[ITEMS];
  int origins[ITEMS];
  UNROLLED for (int k = 0; k < ITEMS; k++) {
    keys[k] = own + k < span_end ? tile[own + k] : (Key)MAX_KEY;
    origins[k] = own + k;
  }
  sort_registers(keys, origins);
  for (int run_items = 1;; run_items *= 2) {
    UNROLLED for (int k = 0; k < ITEMS; k++) {
      if (own + k < span_end) tile[own + k] = keys[k], tile_origins[own + k] = origins[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (run_items >= span_items) break;
    const int left = min(span_start + (in_span & -2 * run_items) * ITEMS, span_end);
    const int right = min(left + run_items * ITEMS, span_end);
    merge(tile, left, right, min(right + run_items * ITEMS, span_end), own - left, keys, origins);
    UNROLLED for (int k = 0; k < ITEMS; k++) {
      if (own + k < span_end) origins[k] = tile_origins[origins[k]];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int i = item; i < count; i += GROUP_SIZE) {
    const int origin = tile_origins[i];
    if (!INDEXED || geometry.row_tiles > 1) values[start + i] = source[origin];
    if (INDEXED) positions[start + i] = column + origin % span;
  }
}

// The two runs that a tile of output comes from, and the tile's own first place.
typedef struct {
  long left, right, end, start;
} Pair;

static inline Pair pair_of(long tile, const Geometry geometry) {
  const long row_start = tile / geometry.row_tiles * geometry.length;
  const long row_end = row_start + geometry.length, column = tile % geometry.row_tiles * TILE;
  const long left = row_start + column - column % (2 * geometry.run);
  const Pair pair = {left, min(left + geometry.run, row_end), min(left + 2 * geometry.run, row_end),
                     row_start + column};
  return pair;
}

// Finds where each tile's merge starts, with one work-item for each tile, so that no whole
// work-group waits for a search of global memory.
kernel void find_cuts(const Geometry geometry, global const Bits *values, global long *cuts) {
  const long tile = get_global_id(0);
  if (tile >= geometry.rows * geometry.row_tiles) return;
  const Pair pair = pair_of(tile, geometry);
  FIND_CUT(long, taken, pair.start - pair.left, GLOBAL_KEY, pair.left, pair.right, pair.end)
  cuts[tile] = pair.left + taken;
}

kernel void merge_tiles(const Geometry geometry, global const Bits *values,
                        global const long *positions, global const long *cuts,
                        global Bits *merged_values, global long *merged_positions) {
  local Key tile[TILE];
  local ushort tile_origins[TILE];
  const int item = get_local_id(0);
  const long group = get_group_id(0);
  const Pair pair = pair_of(group, geometry);
  const int count = min((long)TILE, pair.end - pair.start);
  const long left = cuts[group], right = pair.right + pair.start - left;
  const int from_left = (pair.start + count < pair.end ? cuts[group + 1] : pair.right) - left;
#define PLACE(slot) ((slot) < from_left ? left + (slot) : right + ((slot) - from_left))
  UNROLLED for (int k = 0; k < ITEMS; k++) {
    const int i = k * GROUP_SIZE + item;
    if (i < count) tile[i] = GLOBAL_KEY(PLACE(i));
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const int own = min(item * ITEMS, count);
  Key keys[ITEMS];
  int slots[ITEMS];
  merge(tile, 0, from_left, count, own, keys, slots);
  UNROLLED for (int k = 0; k < ITEMS; k++) {
    if (own + k < count) tile_origins[own + k] = slots[k];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Neighbours read from two ascending streams that the group has just brought into the cache.
  UNROLLED for (int k = 0; k < ITEMS; k++) {
    const int i = k * GROUP_SIZE + item;
    if (i < count) {
      const long place = PLACE(tile_origins[i]);
      merged_values[pair.start + i] = values[place];
      if (INDEXED) merged_positions[pair.start + i] = positions[place];
    }
  }
}
