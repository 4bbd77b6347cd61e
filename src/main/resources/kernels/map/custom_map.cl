// Calls a user's function for each element. UserFunction.java fills the struct, and defines
// ndcl_call after the user's source.
//
// The user's source comes after this file, so its macros cannot affect it. To leave that source
// unaffected too, this file uses none of the common files, undefines its macros, and gives all its
// global names one prefix, which the host changes if the user's source contains it.

typedef struct {
  long extent, reciprocal;
  long stride[ARRAYS];
} ndcl_Axis;

typedef struct {
  long size, share, streams, rank;
  long offset[ARRAYS];
  ndcl_Axis axis[RANK]; // The innermost comes first.
  long scalar[SCALAR_FIELDS + 1];
} ndcl_Geometry;

static PROTOTYPE;

#define UNROLLED _Pragma("unroll")

// The outermost axis needs no division, so contiguous arrays have none.
#define LOCATE(element)                                                                            \
  long origin[ARRAYS], column = 0, rest = element;                                                 \
  UNROLLED for (int k = 0; k < ARRAYS; k++) origin[k] = geometry.offset[k];                        \
  UNROLLED for (int a = 0; a < RANK; a++) {                                                        \
    if (a < geometry.rank) {                                                                       \
      const long extent = geometry.axis[a].extent, reciprocal = geometry.axis[a].reciprocal;       \
      long outer = 0;                                                                              \
      if (a + 1 < geometry.rank) {                                                                 \
        outer = geometry.size > INT_MAX                                                            \
                    ? rest / extent                                                                \
                    : ((rest * (uint)reciprocal >> 32) + rest) >> (reciprocal >> 32);              \
      }                                                                                            \
      const long place = rest - outer * extent;                                                    \
      UNROLLED for (int k = 0; k < ARRAYS; k++) origin[k] += place * geometry.axis[a].stride[k];   \
      column = a == 0 ? place : column;                                                            \
      rest = outer;                                                                                \
    }                                                                                              \
  }

#if FOR_CPU

#define ADJACENT(k) (origin[k] + i)
#define BLOCK 64
#define IN_BLOCK(k) (origin[k] + i + j)
#define STRIDED(k) (origin[k] + i * geometry.axis[0].stride[k])

// Each work-item walks its share a row at a time, in loops that the driver can vectorise.
// The attribute is that of CPU_KERNEL in lanes.cl.
kernel __attribute__((vec_type_hint(float16)))
void ndcl_map(const ndcl_Geometry geometry, BUFFERS) {
  bool adjacent = true;
  UNROLLED for (int k = 0; k < ARRAYS; k++) adjacent &= geometry.axis[0].stride[k] == 1;
  long next = get_group_id(0) * geometry.share;
  const long end = min(next + geometry.share, geometry.size);
  while (next < end) {
    LOCATE(next)
    const long count = min(geometry.axis[0].extent - column, end - next);
    if (adjacent) {
      long i = 0;
#if CAN_STREAM && defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
      // A non-temporal store avoids reading the cache line first. It needs whole lines, so the
      // results are collected in a block.
      typedef uint16 __attribute__((may_alias)) Line;
      if (geometry.streams && origin[0] * sizeof(RESULT) % sizeof(Line) == 0) {
        for (; i + BLOCK <= count; i += BLOCK) {
          RESULT block[BLOCK] __attribute__((aligned(sizeof(Line))));
          for (int j = 0; j < BLOCK; j++) COMPUTE(block, j, IN_BLOCK);
          UNROLLED for (int line = 0; line < sizeof(block) / sizeof(Line); line++) {
            __builtin_nontemporal_store(
                ((Line *)block)[line], (global Line *)(array0 + ADJACENT(0)) + line);
          }
        }
      }
#endif
      for (; i < count; i++) COMPUTE(array0, ADJACENT(0), ADJACENT);
    } else {
      for (long i = 0; i < count; i++) COMPUTE(array0, STRIDED(0), STRIDED);
    }
    next += count;
  }
}

#undef ADJACENT
#undef BLOCK
#undef IN_BLOCK
#undef STRIDED

#else

#define LOCATED(k) origin[k]

// Neighbouring work-items take neighbouring elements of the result. The offset counts the
// work-groups in earlier parts of a split launch.
kernel void ndcl_map(const ndcl_Geometry geometry, BUFFERS) {
  const long first = (get_group_id(0) + get_global_offset(1)) * geometry.share;
  const long end = min(first + geometry.share, geometry.size);
  for (long next = first + get_local_id(0); next < end; next += get_local_size(0)) {
    LOCATE(next)
    COMPUTE(array0, origin[0], LOCATED);
  }
}

#undef LOCATED

#endif

#undef LOCATE
#undef UNROLLED
