// A stencil on a CPU. Each work-item takes a share of the runs, of up to RUN results each. For each
// row of the window it copies the input with its border to a line, which then serves the row's taps.

#define VECTORS (RUN / LANES)
#define EACH_OF_RUN for (int v = 0; v < vectors; v++)
#define TAP VLOAD_PRIVATE(T, taps + v * LANES)

// What a run keeps for each of its results.
typedef struct {
#ifdef WEIGHTED
  WIDE(T) sum[VECTORS];
#else
  WIDE(T) least[VECTORS];
  // A small window's least keys, in order. A large window's median is built in the first, bit by
  // bit: the second has the next bit set too, and the third counts the keys below that.
  WIDE(T) sorted[SLOTS][VECTORS];
#endif
} State;

// Copies `count` elements of a padded row, from the position `first` on.
OUT_OF_LINE void read_line(const Geometry *geometry, T *line, global const T *row, long length,
                           long stride, long first, int count) {
  const int from = min(max(-first, 0L), (long)count);
  const int to = min(max(length - first, (long)from), (long)count);
  const int mode = length == 0 ? CONSTANT : geometry->mode;
  int i = from;
  if (stride == 1) {
    for (; i + LANES <= to; i += LANES) VSTORE_PRIVATE(T, VLOAD(T, row + first + i), line + i);
  }
  NOT_UNROLLED for (; i < to; i++) line[i] = row[(first + i) * stride];
  NOT_UNROLLED for (i = from > 0 ? 0 : to; i < count; i = i + 1 == from ? to : i + 1) {
    const long index = index_at(first + i, length, mode);
    line[i] = JOIN(as_, T)((UNSIGNED(T))geometry->fill);
    if (index >= 0) line[i] = row[index * stride];
  }
  VSTORE_PRIVATE(T, SPLAT(T, 0), line + count);
#ifndef WEIGHTED
  for (i = 0; i < count; i += LANES) {
    VSTORE_PRIVATE(T, key_of(VLOAD_PRIVATE(T, line + i), geometry->flip), line + i);
  }
#endif
}

// Takes tap number `tap` of each result into the state.
static inline void take(const Geometry *geometry, State *state, const T *taps, int tap,
                        int vectors WEIGHTS) {
#ifdef WEIGHTED
  const T weight = weights[geometry->first_weight + tap];
  if (weight != 0 || !geometry->skips_zeros) EACH_OF_RUN state->sum[v] += weight * TAP;
#else
  EACH_OF_RUN state->least[v] = min(state->least[v], TAP);
#if SLOTS > 1
  const int rank = geometry->rank;
  if (rank >= SLOTS) {
    EACH_OF_RUN state->sorted[2][v] += PICK(T, TAP < state->sorted[1][v], SPLAT(T, 1), SPLAT(T, 0));
    return;
  }
  // A slot is left alone once too few taps remain to move its key up to the rank.
  for (int slot = min(tap, rank); slot >= max(rank + tap + 1 - (int)geometry->taps, 0); slot--) {
    EACH_OF_RUN {
      const WIDE(T) key = slot == tap ? TAP : min(state->sorted[slot][v], TAP);
      state->sorted[slot][v] = slot == 0 ? key : max(state->sorted[slot - 1][v], key);
    }
  }
#endif
#endif
}

// Takes every tap of the run that starts at the indices `at`.
OUT_OF_LINE void take_all(const Geometry *geometry, State *state, const long *at, int count,
                          global const T *input WEIGHTS) {
  T line[2 * RUN + LANES] __attribute__((aligned(64)));
  const int last = geometry->axes - 1;
  const Axis *along = geometry->axis + last;
  const int width = along->taps, step = along->step, taps_per_line = RUN / step + 1;
  for (int row = 0; row * width < geometry->taps; row++) {
    long offset = geometry->offset, length = along->length;
    NOT_UNROLLED for (int a = last - 1, rest = row; a >= 0; a--) {
      const Axis *axis = geometry->axis + a;
      const long position = axis->first + at[a] + axis->step * (rest % (int)axis->taps);
      const long index = index_at(position, axis->length, geometry->mode);
      rest /= (int)axis->taps;
      offset += max(index, 0L) * axis->stride;
      if (index < 0) length = 0;
    }
    for (int first = 0; first < width; first += taps_per_line) {
      const int taps = min(taps_per_line, width - first);
      read_line(geometry, line, input + offset, length, along->stride,
                along->first + at[last] + (long)first * step, count + (taps - 1) * step);
      for (int t = 0; t < taps; t++) {
        take(geometry, state, line + t * step, row * width + first + t,
             (count + LANES - 1) / LANES WEIGHTS_NAME);
      }
    }
  }
}

OUT_OF_LINE void compute_run(const Geometry *geometry, long run, global T *output,
                             global const T *input WEIGHTS) {
  const int last = geometry->axes - 1;
  const Axis *along = geometry->axis + last;
  long at[AXES];
  NOT_UNROLLED for (int a = last - 1; a >= 0; a--) {
    at[a] = run % geometry->axis[a].results;
    run /= geometry->axis[a].results;
    output += at[a] * geometry->axis[a].output_stride;
  }
  at[last] = run * RUN;
  output += at[last] * along->output_stride;
  const int count = min((long)RUN, along->results - at[last]);
  const int vectors = (count + LANES - 1) / LANES;
  State state;
#ifdef WEIGHTED
#define RESULT state.sum[v]
  EACH_OF_RUN state.sum[v] = 0;
  take_all(geometry, &state, at, count, input, weights);
#elif SLOTS == 1
#define RESULT bits_of(state.least[v], state.least[v], geometry->flip)
  EACH_OF_RUN state.least[v] = ~(T)0;
  take_all(geometry, &state, at, count, input);
#else
#define RESULT bits_of(state.sorted[counts ? 0 : geometry->rank][v], state.least[v], 0)
  const bool counts = geometry->rank >= SLOTS;
  EACH_OF_RUN state.least[v] = ~(T)0, state.sorted[0][v] = 0;
  if (!counts) take_all(geometry, &state, at, count, input);
  NOT_UNROLLED for (T bit = counts ? TOP_BIT : 0; bit != 0; bit >>= 1) {
    EACH_OF_RUN state.sorted[1][v] = state.sorted[0][v] | bit, state.sorted[2][v] = 0;
    take_all(geometry, &state, at, count, input);
    EACH_OF_RUN {
      state.sorted[0][v] =
          PICK(T, state.sorted[2][v] <= (T)geometry->rank, state.sorted[1][v], state.sorted[0][v]);
    }
  }
#endif
  EACH_OF_RUN {
    global T *place = output + v * LANES * along->output_stride;
    const int lanes = min(count - v * LANES, LANES);
    const WIDE(T) result = RESULT;
    if (lanes == LANES && along->output_stride == 1) {
      VSTORE(T, result, place);
    } else {
      JOIN(store_some_, T)(result, place, along->output_stride, lanes);
    }
  }
}

CPU_KERNEL stencil_cpu(const Geometry geometry, global T *output, global const T *input WEIGHTS) {
  RETURN_IF_IDLE
  const long first = get_global_id(0) * geometry.share;
  for (long run = first; run < min(first + geometry.share, geometry.items); run++) {
    compute_run(&geometry, run, output, input WEIGHTS_NAME);
  }
}
