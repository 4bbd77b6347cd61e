// Moves the elements under a mask to a list or back, as PackPlan.java describes. The counts bound
// every access, even if another library has changed the flags since they were counted.

typedef struct {
  long runs, flags, chosen, first_flag;
  long first_spread, step, first_packed;
  long unpacks;
} Geometry;

#define MOVE(k, i)                                                                         \
  {                                                                                        \
    const long spread = geometry.first_spread + (first + (i)) * geometry.step;             \
    const long packed = geometry.first_packed + next + (k);                                \
    global WORD *to = target + (geometry.unpacks ? spread : packed) * WORDS;               \
    global const WORD *from = origin + (geometry.unpacks ? packed : spread) * WORDS;       \
    for (int word = 0; word < WORDS; word++) to[word] = from[word];                        \
  }

CPU_KERNEL pack(const Geometry geometry, global WORD *restrict target,
                global const WORD *restrict origin, global const uchar *flags,
                global const long *earlier) {
  const long end_run = min(((long)get_global_id(0) + 1) * RUNS_PER_ITEM, geometry.runs);
  for (long run = get_global_id(0) * RUNS_PER_ITEM; run < end_run; run++) {
    const long first = run * RUN, next = earlier[run];
    const int length = min(geometry.flags - first, (long)RUN);
    const int count = (run + 1 < geometry.runs ? earlier[run + 1] : geometry.chosen) - next;
    if (count == length) {
      for (int i = 0; i < length; i++) MOVE(i, i)
    } else if (count > 0) {
      // A false element's place is overwritten by the next, which spares a branch that cannot be
      // foreseen.
      ushort places[RUN];
      int found = 0;
      for (int i = 0; i < length; i++) {
        places[found] = i;
        found += flags[geometry.first_flag + first + i] != 0;
      }
      for (int k = 0; k < min(found, count); k++) MOVE(k, places[k])
    }
  }
}
