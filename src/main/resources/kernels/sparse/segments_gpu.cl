// Sums over segments on a GPU. A work-group takes one chunk and one strip of columns, so all groups
// have about as many entries, however long a segment is.

// One work-item for each chunk, so that no group waits for a search.
kernel void find_segments(ARGUMENTS) {
  const long chunk = get_global_id(0);
  if (chunk < geometry.chunks) ends[chunk] = segments_before(chunk + 1, bounds, geometry.segments);
}

// A strip's width is a power of two. A work-item has one column, and is one of `lanes` that share it.
#define LOCATE_ITEM                                                                               \
  const long chunk = get_group_id(0) / geometry.strips;                                           \
  const int item = get_local_id(0), width = IS_WIDE ? geometry.strip_width : 1;                   \
  const int lane = item / width, lanes = GROUP_SIZE / width;                                      \
  const long column = (get_group_id(0) - chunk * geometry.strips) * width + (item & (width - 1));

#define RUN 16

kernel void sum_pieces(ARGUMENTS) {
  LOCATE_ITEM
  const long first = chunk == 0 ? 0 : ends[chunk - 1], last = ends[chunk] - 1;
  const long origin = first_entry(chunk, first, bounds);
#if !IS_WIDE
  // The terms are read side by side into local memory. The sums of their runs then spare the
  // work-item of a long piece most of its additions.
  local Element terms[2 * PIECE], runs[2 * PIECE / RUN];
  const long last_begin = max(origin, (long)bounds[last]);
  const int count = min(last_begin + PIECE, (long)bounds[last + 1]) - origin;
  for (int i = item; i < count; i += GROUP_SIZE) terms[i] = TERM(origin + i, column);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int run = item; run < count / RUN; run += GROUP_SIZE) {
    Element sum = 0;
    // Each work-item starts at another term, and so in another bank.
    UNROLLED for (int i = 0; i < RUN; i++) sum += terms[run * RUN + (run + i) % RUN];
    runs[run] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  for (long segment = first - 1 + lane; segment <= last; segment += lanes) {
    const bool continues = segment < first;
    const long begin = continues ? origin : bounds[segment];
    const long end = min(begin + PIECE, (long)bounds[segment + 1]);
    if (column >= geometry.columns || (continues && begin == end)) continue;
    Element sum = 0;
#if IS_WIDE
    for (long e = begin; e < end; e++) sum += TERM(e, column);
#else
    for (int i = begin - origin, stop = end - origin; i < stop;) {
      const bool is_run = i % RUN == 0 && i + RUN <= stop;
      sum += is_run ? runs[i / RUN] : terms[i];
      i += is_run ? RUN : 1;
    }
#endif
    if (continues) {
      STORE(sum, partials, chunk * geometry.columns + column);
    } else {
      STORE(sum, output, segment * geometry.columns + column);
    }
  }
}

// Adds the further pieces of the chunk's last segment.
kernel void add_pieces(ARGUMENTS) {
  local Element sums[GROUP_SIZE];
  LOCATE_ITEM
  const long last = ends[chunk] - 1;
  const long count = column < geometry.columns ? continuations(chunk, last, bounds) : 0;
  Element sum = 0;
  for (long i = lane; i < count; i += lanes) {
    sum += LOAD(partials, (chunk + 1 + i) * geometry.columns + column);
  }
  sums[item] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane == 0 && count > 0) {
    const long place = last * geometry.columns + column;
    for (int i = 1; i < min((long)lanes, count); i++) sum += sums[item + i * width];
    STORE(LOAD(output, place) + sum, output, place);
  }
}
