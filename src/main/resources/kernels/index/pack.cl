// Moves the elements under a mask to a list or back, as PackPlan.java describes. The counts bound
// every access, even if another library has changed the flags since they were counted.

typedef struct {
  long runs, flags, chosen, first_flag;
  long first_spread, step, first_packed;
  long unpacks;
} Geometry;

#define EIGHT_BYTES(p) (FOUR_BYTES(p) | FOUR_BYTES((p) + 4) << 32)
#define FOUR_BYTES(p) ((p)[0] | (ulong)(p)[1] << 8 | (ulong)(p)[2] << 16 | (ulong)(p)[3] << 24)
#define ALL_TRUE 0x0101010101010101UL

#define MOVE(to, from) \
  for (int word = 0; word < WORDS; word++) (to)[word] = (from)[word];

CPU_KERNEL pack(const Geometry geometry, global WORD *restrict target,
                global const WORD *restrict origin, global const uchar *flags,
                global const long *earlier) {
  RETURN_IF_IDLE
  const long end_run = min(((long)get_global_id(0) + 1) * RUNS_PER_ITEM, geometry.runs);
  for (long run = get_global_id(0) * RUNS_PER_ITEM; run < end_run; run++) {
    const long first = run * RUN, next = earlier[run];
    const int length = min(geometry.flags - first, (long)RUN);
    const int count = (run + 1 < geometry.runs ? earlier[run + 1] : geometry.chosen) - next;
    const long spread = (geometry.first_spread + first * geometry.step) * WORDS;
    const long packed = (geometry.first_packed + next) * WORDS, step = geometry.step * WORDS;
    global WORD *to = target + (geometry.unpacks ? spread : packed);
    global const WORD *from = origin + (geometry.unpacks ? packed : spread);
    if (count == length && geometry.step == 1) {
      for (int word = 0; word < length * WORDS; word++) to[word] = from[word];
    } else if (count > 0) {
      // A false element's place is overwritten by the next, which avoids an unpredictable branch.
      int places[RUN], found = 0;
      for (int start = 0; start < length; start += 8) {
        global const uchar *group = flags + geometry.first_flag + first + start;
        const int size = min(length - start, 8);
        const ulong bytes = size == 8 ? EIGHT_BYTES(group) : 1;
        if (bytes == ALL_TRUE) {
          for (int i = 0; i < 8; i++) places[found++] = start + i;
        } else if (bytes != 0) {
          NOT_UNROLLED for (int i = 0; i < size; i++) {
            places[found] = start + i;
            found += group[i] != 0;
          }
        }
      }
      found = min(found, count);
      if (geometry.unpacks) {
        NOT_UNROLLED for (int k = 0; k < found; k++) MOVE(to + places[k] * step, from + k * WORDS)
      } else {
        NOT_UNROLLED for (int k = 0; k < found; k++) MOVE(to + k * WORDS, from + places[k] * step)
      }
    }
  }
}
