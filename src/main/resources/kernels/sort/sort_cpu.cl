// Sorts rows on a CPU. A row that fits the cache is sorted directly, by sort_by_vectors where that
// applies and otherwise by sort_run. A longer one gets a sample sort: it is first distributed into
// buckets that fit, between splitters from a sample, so that the work is even for any keys.

#define MAX_BUCKETS 256
#define SAMPLES_PER_BUCKET 16
#define CELL_BITS_PER_BUCKET 4
#define LINE_BYTES 64

// A share is the rows or the buckets of one work-item. There are 2^levels buckets in a row.
typedef struct {
  long rows, length, first, flip;
  long share, levels, chunks, chunk_length;
} Geometry;

#define BUFFERS                                                                 \
  const Geometry geometry, global const Bits *input, global Bits *values,       \
      global long *positions, global Bits *spare_values, global long *spare_positions

// Spare memory has one row for each work-item, and so has `values` if only positions are wanted.
CPU_KERNEL sort_rows(BUFFERS) {
  RETURN_IF_IDLE
  const long item = get_global_id(0), length = geometry.length;
  const long end = min((item + 1) * geometry.share, geometry.rows);
  const Items spare = items_at(spare_values, spare_positions, item * length);
  for (long row = item * geometry.share; row < end; row++) {
    global const Bits *source = input + geometry.first + row * length;
    Items run = items_at(values, positions, row * length);
    if (sort_by_vectors(source, run.values, length, geometry.flip)) continue;
    if (INDEXED) run.values = values + item * length;
    for (long i = 0; i < length; i++) {
      run.values[i] = source[i];
      if (INDEXED) run.positions[i] = i;
    }
    sort_run(run, spare, length, geometry.flip);
  }
}

// A splitter is the lowest key of its bucket. A row's first bucket has none.
CPU_KERNEL choose_splitters(BUFFERS, global Key *splitters) {
  RETURN_IF_IDLE
  const long row = get_global_id(0), start = row * geometry.length;
  const int buckets = 1 << geometry.levels, count = buckets * SAMPLES_PER_BUCKET;
  const ulong spacing = geometry.length / count;
  const Items sample = items_at(values, positions, start);
  ulong random = 0;
  for (int i = 0; i < count; i++) {
    // The positions are jittered, since even steps could match a period in the data. The constants
    // are Knuth's, from MMIX.
    random = random * 6364136223846793005UL + 1442695040888963407UL;
    sample.values[i] = input[geometry.first + start + i * spacing + (random >> 24) % spacing];
  }
  sort_run(sample, items_at(spare_values, spare_positions, start), count, geometry.flip);
  for (int bucket = 1; bucket < buckets; bucket++) {
    const Key key = key_of(sample.values[bucket * SAMPLES_PER_BUCKET], geometry.flip);
    const Key before = key_of(sample.values[(bucket - 1) * SAMPLES_PER_BUCKET], geometry.flip);
    // A frequent key gets a bucket to itself, which needs no sorting.
    const bool repeats = bucket > 1 && key == before && key < (Key)MAX_KEY;
    splitters[row * buckets + bucket] = key + repeats;
  }
}

static inline uint cell_of(Key key, Scale scale, Key highest) {
  key = key < scale.lowest ? scale.lowest : key;
  return ((Distance)(key > highest ? highest : key) - (Distance)scale.lowest) >> scale.shift;
}

// Finds the bucket of each element in a chunk of a row, and counts the chunk's elements in each
// bucket. The splitters' range is divided into equal cells, and a key's binary search starts from
// its cell's first bucket. That takes one or two steps, unless the splitters crowd into few cells.
CPU_KERNEL classify(const Geometry geometry, global const Bits *input, global const Key *splitters,
                    global uchar *labels, global long *counts) {
  RETURN_IF_IDLE
  const long item = get_global_id(0), row = item / geometry.chunks;
  const long start = row * geometry.length + item % geometry.chunks * geometry.chunk_length;
  const long end = min(start + geometry.chunk_length, (row + 1) * geometry.length);
  const uint buckets = 1 << geometry.levels;
  Key bounds[2 * MAX_BUCKETS];
  for (int b = 1; b < 2 * buckets; b++) {
    bounds[b] = b < buckets ? splitters[row * buckets + b] : (Key)MAX_KEY;
  }
  const Key highest = bounds[buckets - 1];
  const int cell_bits = geometry.levels + CELL_BITS_PER_BUCKET;
  const int range_bits = bit_length((Distance)highest - (Distance)bounds[1]);
  const Scale scale = {bounds[1], max(range_bits - cell_bits, 0)};
  COUNT cells[MAX_BUCKETS << CELL_BITS_PER_BUCKET], most_in_cell = 0;
  for (int cell = 0; cell < 1 << cell_bits; cell++) cells[cell] = 0;
  for (int b = 1; b < buckets; b++) {
    most_in_cell = max(most_in_cell, ++cells[cell_of(bounds[b], scale, highest)]);
  }
  counts_to_starts(cells, 1 << cell_bits);
  const int steps = bit_length(most_in_cell);

  COUNT tally[MAX_BUCKETS] = {0};
  for (long first = start; first < end; first += BATCH) {
    const int count = min(end - first, (long)BATCH);
    Key keys[BATCH];
    uint found[BATCH];
    for (int k = 0; k < count; k++) {
      keys[k] = key_of(input[geometry.first + first + k], geometry.flip);
      found[k] = cell_of(keys[k], scale, highest);
    }
    SCALAR_LOOP for (int k = 0; k < count; k++) found[k] = cells[found[k]];
    for (int bit = steps - 1; bit >= 0; bit--) {
      // This uses a shift, because the compiler turns a conditional or a product into a branch.
      SCALAR_LOOP for (int k = 0; k < count; k++) {
        found[k] += (uint)(keys[k] >= (bounds + (1 << bit))[found[k]]) << bit;
      }
    }
    // Only the largest key reaches the padding.
    for (int k = 0; k < count; k++) {
      found[k] = found[k] < buckets ? found[k] : buckets - 1;
      labels[first + k] = found[k];
    }
    SCALAR_LOOP for (int k = 0; k < count; k++) tally[found[k]]++;
  }
  for (int bucket = 0; bucket < buckets; bucket++) counts[item * buckets + bucket] = tally[bucket];
}

// Moves a chunk's elements to their buckets, behind those of earlier chunks.
CPU_KERNEL deal(BUFFERS, global const uchar *labels, global const long *counts,
                global long *bucket_starts) {
  RETURN_IF_IDLE
  const long row = get_global_id(0) / geometry.chunks, own = get_global_id(0) % geometry.chunks;
  const long row_start = row * geometry.length;
  const int buckets = 1 << geometry.levels;
  long next[MAX_BUCKETS], place = row_start;
  for (int bucket = 0; bucket < buckets; bucket++) {
    if (own == 0) bucket_starts[row * buckets + bucket] = place;
    for (long chunk = 0; chunk < geometry.chunks; chunk++) {
      if (chunk == own) next[bucket] = place;
      place += counts[(row * geometry.chunks + chunk) * buckets + bucket];
    }
  }
  const long end = min((own + 1) * geometry.chunk_length, geometry.length);
  SCALAR_LOOP for (long i = own * geometry.chunk_length; i < end; i++) {
    const long to = next[labels[row_start + i]]++;
    values[to] = input[geometry.first + row_start + i];
    // The hardware prefetcher cannot follow so many streams.
    PREFETCH(values + to + LINE_BYTES / sizeof(Bits));
    if (INDEXED) {
      positions[to] = i;
      PREFETCH(positions + to + LINE_BYTES / sizeof(long));
    }
  }
}

// A work-item reuses its first bucket's spare memory for all its buckets, so that this memory stays
// in the cache.
CPU_KERNEL sort_buckets(BUFFERS, global const long *bucket_starts) {
  RETURN_IF_IDLE
  const long buckets = geometry.rows << geometry.levels, first = get_global_id(0) * geometry.share;
  const Items spare = items_at(spare_values, spare_positions, bucket_starts[first]);
  for (long bucket = first; bucket < min(first + geometry.share, buckets); bucket++) {
    const long start = bucket_starts[bucket];
    const long end = bucket + 1 < buckets ? bucket_starts[bucket + 1] : geometry.rows * geometry.length;
    if (sort_by_vectors(values + start, values + start, end - start, geometry.flip)) continue;
    sort_run(items_at(values, positions, start), spare, end - start, geometry.flip);
  }
}
