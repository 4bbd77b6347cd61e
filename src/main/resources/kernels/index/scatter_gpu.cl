// Scatters on a GPU, with one work-item for each value. If starts can repeat, the updates are SORTED
// by a key that numbers the possible starts. The first work-item of each element then applies all of
// its updates; if they overwrite, only the last one writes.
//
// An element with very many updates takes them in blocks, whose totals earlier launches have found.
// A block of level 0 is one of the sorted updates, and a block of each higher level is FAN blocks of
// the level below. Only a block whose updates all have one key gets a total. The blocks follow from
// the indices alone, so a result always has the same bits.

// Totals are kept for one outer index only, or one inner one, if the values do not depend on it.
typedef struct {
  SCATTER_FIELDS
  long lowest_start, start_step, keys;
  long levels, level, total_outer, total_inner;
} Geometry;

#define FAN (1 << FAN_BITS)
#define BLOCK_LENGTH(level) (1L << FAN_BITS * (level))

// A work-item loads this many values before it applies them, which lets the loads overlap.
#define RUN 4

#if PARTS == 2
#define NUMBER(a0, a1) ((JOIN(VALUE, 2))(a0, a1))
#define SPLIT(number, a) a##0 = (number).x, a##1 = (number).y
#else
#define NUMBER(a0, a1) (a0)
#define SPLIT(number, a) a##0 = a##1 = (number)
#endif

#if MULTIPLIES

typedef Stretch Block;
#define BLOCK_OF(b0, b1) stretch_of(NUMBER(b0, b1), INVERTS)

static inline bool take_block(TARGET *first, TARGET *last, Block block) {
  Total product = NUMBER(WIDENED(*first), WIDENED(*last));
  if (!take_stretch(&product, block)) return false;
  VALUE b0, b1;
  SPLIT(product, b);
  *first = NARROWED(b0), *last = NARROWED(b1);
  return true;
}

#elif ADDS_FLOATS

// A block's sum can overflow where the element would not, so it is also kept at a scale that cannot.
typedef struct {
  Total sum, scaled;
} Block;

#define SCALE ((VALUE)0x1p64f)
#define BLOCK_OF(b0, b1) block_of(INVERTS ? -NUMBER(b0, b1) : NUMBER(b0, b1))

static inline Block block_of(Total term) {
  const Block block = {term, term * (1 / SCALE)};
  return block;
}

static inline Block joined(Block a, Block b) {
  a.sum += b.sum, a.scaled += b.scaled;
  return a;
}

static inline TARGET plus_part(TARGET part, VALUE sum, VALUE scaled) {
  const VALUE old = WIDENED(part);
  return NARROWED(fabs(sum) < INFINITY ? old + sum : (old * (1 / SCALE) + scaled) * SCALE);
}

static inline bool take_block(TARGET *first, TARGET *last, Block block) {
  VALUE sum0, sum1, scaled0, scaled1;
  SPLIT(block.sum, sum), SPLIT(block.scaled, scaled);
  *first = plus_part(*first, sum0, scaled0), *last = plus_part(*last, sum1, scaled1);
  return true;
}

#else

typedef Total Block;
#define BLOCK_OF(b0, b1) NUMBER(b0, b1)

#ifdef MERGE

static inline Block joined(Block a, Block b) {
  VALUE a0, a1, b0, b1;
  SPLIT(a, a), SPLIT(b, b);
  MERGE
  return NUMBER(a0, a1);
}

static inline bool take_block(TARGET *first, TARGET *last, Block block) {
  TARGET a0 = *first, a1 = *last;
  VALUE b0, b1;
  SPLIT(block, b);
  COMBINE
  *first = a0, *last = PARTS == 2 ? a1 : a0;
  return true;
}

#endif
#endif

#define ARGUMENTS \
  SCATTER_ARGUMENTS, global const KEY *keys, global const long *order, global Block *blocks

#if SORTED

// A start that is out of range gets the key after the last.
kernel void number_starts(const Geometry geometry, global KEY *keys, global const long *starts) {
  const long i = get_global_id(0);
  if (i >= geometry.updates) return;
  const ulong distance = (ulong)START(i) - geometry.lowest_start;
  keys[i] = min(geometry.start_step == 1 ? distance : distance / geometry.start_step, (ulong)geometry.keys);
}

#endif

#if SORTED && !OVERWRITES

// Where the total lies of the block that starts at an update. The levels follow each other.
static inline long block_at(const Geometry geometry, int level, long o, long i, long k) {
  long block = i >> FAN_BITS * level;
  for (int lower = 1; lower < level; lower++) block += geometry.updates >> FAN_BITS * lower;
  return (block * geometry.total_outer + min(o, geometry.total_outer - 1)) * geometry.total_inner +
         min(k, geometry.total_inner - 1);
}

kernel void total_blocks(ARGUMENTS) {
  const int level = geometry.level;
  const long item = get_global_id(0), line = item / geometry.total_inner;
  const long k = item - line * geometry.total_inner, block = line / geometry.total_outer;
  const long o = line - block * geometry.total_outer, first = block * BLOCK_LENGTH(level);
  const long last = first + BLOCK_LENGTH(level) - 1;
  if (last >= geometry.updates || keys[first] != keys[last]) return;
  Block whole;
  for (int p = 0; p < FAN; p++) {
    Block part;
    if (level == 1) {
      READ(VALUE, b, values, SOURCE(o, order[first + p], k))
      part = BLOCK_OF(b0, b1);
    } else {
      part = blocks[block_at(geometry, level - 1, o, first + p * BLOCK_LENGTH(level - 1), k)];
    }
    if (p > 0) part = joined(whole, part);
    whole = part;
  }
  blocks[block_at(geometry, level, o, first, k)] = whole;
}

#endif

#define HAS_KEY(i) ((i) >= 0 && (i) < geometry.updates && keys[i] == key)

kernel void scatter(ARGUMENTS) {
  const long item = get_global_id(0), line = item / geometry.inner, k = item - line * geometry.inner;
  const long o = line / geometry.updates;
  long i = line - o * geometry.updates;
  if (o >= geometry.outer) return;
#if SORTED
  const KEY key = keys[i];
  if (key == geometry.keys || HAS_KEY(OVERWRITES ? i + 1 : i - 1)) return;
  const long start = geometry.lowest_start + (long)key * geometry.start_step;
#else
  const long start = START(i);
#endif
  const long place = PLACE(o, start) + k * geometry.step;
  if (!IS_INSIDE(place)) return;
  READ_OLD(place)
#if SORTED && !OVERWRITES
  do {
    int level = 0;
    while (level < geometry.levels && (i & (BLOCK_LENGTH(level + 1) - 1)) == 0 &&
           HAS_KEY(i + BLOCK_LENGTH(level + 1) - 1)) {
      level++;
    }
    while (level > 0 && !take_block(&a0, &a1, blocks[block_at(geometry, level, o, i, k)])) level--;
    if (level > 0) {
      i += BLOCK_LENGTH(level);
      continue;
    }
    VALUE firsts[RUN], lasts[RUN];
    int count = 0;
    UNROLLED for (int r = 0; r < RUN; r++) {
      firsts[r] = lasts[r] = 0;
      if (i % RUN + r < RUN && HAS_KEY(i + r)) {
        READ(VALUE, b, values, SOURCE(o, order[i + r], k))
        firsts[r] = b0, lasts[r] = b1, count++;
      }
    }
    UNROLLED for (int r = 0; r < RUN; r++) {
      const VALUE b0 = firsts[r], b1 = lasts[r];
      if (r < count) COMBINE
    }
    i += count;
  } while (HAS_KEY(i));
#else
  READ(VALUE, b, values, SOURCE(o, SORTED ? order[i] : i, k))
  COMBINE
#endif
  WRITE(place)
}
