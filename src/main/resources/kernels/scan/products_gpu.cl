// Running products of long floating-point lines on a GPU.
//
// A block of level 0 is one element, and a block of each higher level is FAN blocks of the level
// below. Each launch has one work-item for each block of a level. Going up, they find each block's
// Stretch. Going down, they find the product before each block, which `totals` holds. The last
// launch multiplies that by the elements in turn.

#define FAN (1 << FAN_BITS)
#define BLOCKS(level) (((geometry.length - 1) >> FAN_BITS * (level)) + 1)

// The levels from 1 up follow each other in memory, each in the order of the input.
static inline long block_at(const Geometry geometry, int level, long o, long block, long k) {
  long earlier = 0;
  for (int lower = 1; lower < level; lower++) earlier += BLOCKS(lower);
  return (earlier * geometry.outer + o * BLOCKS(level) + block) * geometry.inner + k;
}

// Declares the work-item's block, and the range of its parts among the blocks of the level below.
#define LOCATE_BLOCK                                                                              \
  const int level = geometry.level;                                                               \
  const long row = get_global_id(0) / geometry.inner, k = get_global_id(0) - row * geometry.inner; \
  const long o = row / BLOCKS(level), block = row - o * BLOCKS(level);                            \
  if (o >= geometry.outer) return;                                                                \
  const long first = block * FAN, end = min(first + FAN, BLOCKS(level - 1));

kernel void join_blocks(ARGUMENTS, global Stretch *stretches) {
  LOCATE_BLOCK
  const long first_part = block_at(geometry, level - 1, o, first, k);
  Stretch whole = stretch_of(ONE, false);
  for (long i = first; i < end; i++) {
    Stretch part;
    if (level == 1) {
      part = stretch_of(load(INPUT_AT(o, i, k), 1), false);
    } else {
      part = stretches[first_part + (i - first) * geometry.inner];
    }
    whole = joined(whole, part);
  }
  stretches[block_at(geometry, level, o, block, k)] = whole;
}

kernel void carry_into_parts(ARGUMENTS, global const Stretch *stretches) {
  LOCATE_BLOCK
  Total running = block == 0 ? ONE : totals[block_at(geometry, level, o, block, k)];
  if (level == 1) {
    scan_rows(geometry, output, input, totals, o, k, first, end, running);
    return;
  }
  // `i` counts elements. Each step takes the largest block that starts there, if it can.
  const int part_bits = FAN_BITS * (level - 1);
  for (long i = first << part_bits;;) {
    int step = level - 1;
    while (i & ((1L << FAN_BITS * step) - 1)) step--;
    if (step == level - 1) {
      totals[block_at(geometry, step, o, i >> part_bits, k)] = running;
      if (i >> part_bits == end - 1) return;
    }
    while (step > 0 &&
           !take_stretch(&running, stretches[block_at(geometry, step, o, i >> FAN_BITS * step, k)])) {
      step--;
    }
    if (step == 0) running = combine(running, load(INPUT_AT(o, i, k), 1));
    i += 1L << FAN_BITS * step;
  }
}
