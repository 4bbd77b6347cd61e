// The code that the scatter kernels share; ScatterPlan.java describes their work.

// The fields that each kernel's struct begins with.
#define SCATTER_FIELDS               \
  long outer, updates, inner;        \
  long first, lowest, highest, step; \
  long first_offset, first_start;    \
  long first_value, value_stride[3];

#define SCATTER_ARGUMENTS                                                     \
  const Geometry geometry, global TARGET *target, global const VALUE *values, \
      global const long *offsets, global const long *starts

#define START(i) starts[geometry.first_start + (i)]
#define PLACE(o, start) (geometry.first + offsets[geometry.first_offset + (o)] + (start))
#define IS_INSIDE(place) ((place) >= geometry.lowest && (place) <= geometry.highest)
#define SOURCE(o, i, k)                                                                   \
  (geometry.first_value + (o) * geometry.value_stride[0] + (i) * geometry.value_stride[1] + \
   (k) * geometry.value_stride[2])

// Reads an element's first and last part. For a real element they are the same, and the compiler
// drops the duplicate.
#define READ(T, name, p, place) T name##0 = p[(place) * PARTS], name##1 = p[(place) * PARTS + PARTS - 1];
#define WRITE(place)             \
  target[(place) * PARTS] = a0;  \
  if (PARTS == 2) target[(place) * PARTS + 1] = a1;

#if OVERWRITES
#define COMBINE a0 = b0, a1 = b1;
#define READ_OLD(place) TARGET a0, a1;
#else
#define READ_OLD(place) READ(TARGET, a, target, place)
#endif

// A value, or the total of several, as products.cl wants it.
#define TOTAL VALUE
#define ROUNDED(v) WIDENED(NARROWED(v))
#if PARTS == 2
typedef JOIN(VALUE, 2) Total;
#else
typedef VALUE Total;
#endif
