// Recursive filters on a GPU, with one of `items` work-items for each segment of `share` samples.
//
// A filter is linear, so the state after a segment is the one that the segment leaves from rest,
// plus a matrix times the state before it. A first launch finds the former for all segments,
// carry_states adds what the earlier segments contribute, and a last launch writes the results.

// The samples that are loaded before any is stored, so that the loads overlap.
#define RUN 8

// The stages of filter_segments. That of carry_states is the base-2 logarithm of its distance.
#define FINDS_STATES 0
#define WRITES_RESULTS 1

#define STATE(states, d, item) states[(d) * geometry.items + (item)]

kernel void filter_segments(const Geometry geometry, global ELEMENT *output,
                            global const ELEMENT *input, global Number *states) {
  const long item = get_global_id(0), lines = geometry.outer * geometry.inner;
  if (item >= geometry.items) return;
  const long segment = item / lines, line = item - segment * lines;
  const long o = line / geometry.inner, k = line - o * geometry.inner;
  const long start = segment * geometry.share;
  const int samples = min(geometry.share, geometry.length - start);
  global const ELEMENT *from = input + LINE(geometry.from, o, k) + start * geometry.from.sample;
  global ELEMENT *to = output + LINE(geometry.to, o, k) + start * geometry.to.sample;

  Number delay[DELAYS];
  START(NUMBER_OF(from[0]))
  if (segment > 0) {
    UNROLLED for (int d = 0; d < DELAYS; d++) {
      delay[d] = (Number)(0);
      if (geometry.stage == WRITES_RESULTS) delay[d] = STATE(states, d, item - lines);
    }
  }
  NOT_UNROLLED for (int i = 0; i < samples; i += RUN) {
    ELEMENT run[RUN];
    UNROLLED for (int r = 0; r < RUN; r++) run[r] = from[min(i + r, samples - 1) * geometry.from.sample];
    // The run moves past a fixed place, which keeps it in registers with one copy of the cascade.
    NOT_UNROLLED for (int step = 0; step < RUN; step++) {
      Number x = NUMBER_OF(run[0]);
      ADVANCE(x)
      UNROLLED for (int r = 1; r < RUN; r++) run[r - 1] = run[r];
      run[RUN - 1] = ELEMENT_OF(x);
    }
    UNROLLED for (int r = 0; r < RUN; r++) {
      if (geometry.stage == WRITES_RESULTS && i + r < samples) to[(i + r) * geometry.to.sample] = run[r];
    }
  }
  // Only a line's last segment can end within a run, and no other reads its state.
  if (geometry.stage == FINDS_STATES) {
    UNROLLED for (int d = 0; d < DELAYS; d++) STATE(states, d, item) = delay[d];
  }
}

#if IN_PAIRS
#define PAIR_OF(number) (number)
#define ROUNDED(pair) (pair)
#else
#define PAIR_OF(number) (Pair)(number, 0)
#define ROUNDED(pair) (pair).x
#endif

// One step of Hillis and Steele's scan. For a narrow band the terms are large and cancel, so they
// are always summed in pairs.
kernel void carry_states(const Geometry geometry, global Number *carried,
                         global const Number *states, global const Word *transitions) {
  const long item = get_global_id(0);
  if (item >= geometry.items) return;
  const long earlier = item - (geometry.outer * geometry.inner << geometry.stage);
  global const Word *matrix = transitions + geometry.stage * DELAYS * DELAYS * 2;
  NOT_UNROLLED for (int row = 0; row < DELAYS; row++) {
    Pair sum = PAIR_OF(STATE(states, row, item));
    NOT_UNROLLED for (int d = 0; d < DELAYS && earlier >= 0; d++) {
      // A pointer that advances through both loops would crash Intel's compiler (22.43).
      const int at = 2 * (row * DELAYS + d);
      sum = pair_multiply_add((Pair)(matrix[at], matrix[at + 1]), PAIR_OF(STATE(states, d, earlier)), sum);
    }
    STATE(carried, row, item) = ROUNDED(sum);
  }
}
