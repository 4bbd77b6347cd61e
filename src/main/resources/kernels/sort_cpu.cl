// Sorts rows on a CPU. A row that fits the cache is one run. A longer one is first dealt into
// buckets that do, between splitters from a sample, so that any keys share the work evenly.

#define MOST_BUCKETS 256
#define SAMPLES_PER_BUCKET 16
// So many searches of the splitters run side by side, to hide the wait for each step's load.
#define SEARCHES 8

// A share is the rows or the buckets of one work-item. There are 2^levels buckets in a row.
typedef struct {
  long rows, length, first, flip;
  long share, levels, chunks, chunk_length;
} Geometry;

#define BUFFERS                                                                        \
  const Geometry geometry, global const Bits *input, global Bits *values,              \
      global long *positions, global Bits *spare_values, global long *spare_positions

// Spare memory has one row for each work-item, and so has `values` if only positions are wanted.
kernel void sort_rows(BUFFERS) {
  const long item = get_global_id(0), length = geometry.length;
  const long end = min((item + 1) * geometry.share, geometry.rows);
  const Items spare = items_at(spare_values, spare_positions, item * length);
  for (long row = item * geometry.share; row < end; row++) {
    global const Bits *source = input + geometry.first + row * length;
    Items run = items_at(values, positions, row * length);
    if (INDEXED) run.values = values + item * length;
    for (long i = 0; i < length; i++) {
      run.values[i] = source[i];
      if (INDEXED) run.positions[i] = i;
    }
    sort_run(run, spare, length, geometry.flip);
  }
}

// Writes a row's splitters as a search tree, in which node n has the children 2n and 2n + 1.
kernel void choose_splitters(BUFFERS, global Key *trees) {
  const long row = get_global_id(0), start = row * geometry.length;
  const int buckets = 1 << geometry.levels, count = buckets * SAMPLES_PER_BUCKET;
  const ulong spacing = geometry.length / count;
  const Items sample = items_at(values, positions, start);
  ulong random = 0;
  for (int i = 0; i < count; i++) {
    // Even steps could keep time with a period in the data. The constants are Knuth's, from MMIX.
    random = random * 6364136223846793005UL + 1442695040888963407UL;
    sample.values[i] = input[geometry.first + start + i * spacing + (random >> 24) % spacing];
  }
  sort_run(sample, items_at(spare_values, spare_positions, start), count, geometry.flip);
  for (int bucket = 1; bucket < buckets; bucket++) {
    const Key key = key_of(sample.values[bucket * SAMPLES_PER_BUCKET], geometry.flip);
    const Key before = key_of(sample.values[(bucket - 1) * SAMPLES_PER_BUCKET], geometry.flip);
    // A frequent key gets a bucket to itself, which needs no sorting.
    const bool repeats = bucket > 1 && key == before && key < (Key)LARGEST_KEY;
    trees[row * buckets + (buckets + bucket) / (2 * (bucket & -bucket))] = key + repeats;
  }
}

// Finds the bucket of each element in a chunk of a row, and counts the chunk's share of each.
kernel void classify(const Geometry geometry, global const Bits *input, global const Key *trees,
                     global uchar *labels, global long *counts) {
  const long item = get_global_id(0), row = item / geometry.chunks;
  const long start = row * geometry.length + item % geometry.chunks * geometry.chunk_length;
  const long end = min(start + geometry.chunk_length, (row + 1) * geometry.length);
  const int buckets = 1 << geometry.levels;
  global const Key *tree = trees + row * buckets;
  global const Bits *source = input + geometry.first;
  COUNT tally[MOST_BUCKETS] = {0};
  long i = start;
  for (; i + SEARCHES <= end; i += SEARCHES) {
    Key keys[SEARCHES];
    size_t nodes[SEARCHES];
    UNROLLED for (int k = 0; k < SEARCHES; k++) {
      keys[k] = key_of(source[i + k], geometry.flip);
      nodes[k] = 1;
    }
    for (int level = 0; level < geometry.levels; level++) {
      UNROLLED for (int k = 0; k < SEARCHES; k++) nodes[k] += nodes[k] + (keys[k] >= tree[nodes[k]]);
    }
    UNROLLED for (int k = 0; k < SEARCHES; k++) tally[labels[i + k] = nodes[k] - buckets]++;
  }
  for (; i < end; i++) {
    int node = 1;
    while (node < buckets) node += node + (key_of(source[i], geometry.flip) >= tree[node]);
    tally[labels[i] = node - buckets]++;
  }
  for (int bucket = 0; bucket < buckets; bucket++) counts[item * buckets + bucket] = tally[bucket];
}

// Moves a chunk's elements to their buckets, behind those of earlier chunks.
kernel void deal(BUFFERS, global const uchar *labels, global const long *counts,
                 global long *bucket_starts) {
  const long row = get_global_id(0) / geometry.chunks, own = get_global_id(0) % geometry.chunks;
  const long row_start = row * geometry.length;
  const int buckets = 1 << geometry.levels;
  long next[MOST_BUCKETS], place = row_start;
  for (int bucket = 0; bucket < buckets; bucket++) {
    if (own == 0) bucket_starts[row * buckets + bucket] = place;
    for (long chunk = 0; chunk < geometry.chunks; chunk++) {
      if (chunk == own) next[bucket] = place;
      place += counts[(row * geometry.chunks + chunk) * buckets + bucket];
    }
  }
  const long end = min((own + 1) * geometry.chunk_length, geometry.length);
  for (long i = own * geometry.chunk_length; i < end; i++) {
    const long to = next[labels[row_start + i]]++;
    values[to] = input[geometry.first + row_start + i];
    if (INDEXED) positions[to] = i;
  }
}

// A work-item's buckets all use the spare memory from its first one on, which so stays in the cache.
kernel void sort_buckets(BUFFERS, global const long *bucket_starts) {
  const long buckets = geometry.rows << geometry.levels, first = get_global_id(0) * geometry.share;
  const Items spare = items_at(spare_values, spare_positions, bucket_starts[first]);
  for (long bucket = first; bucket < min(first + geometry.share, buckets); bucket++) {
    const long start = bucket_starts[bucket];
    const long end = bucket + 1 < buckets ? bucket_starts[bucket + 1] : geometry.rows * geometry.length;
    sort_run(items_at(values, positions, start), spare, end - start, geometry.flip);
  }
}
