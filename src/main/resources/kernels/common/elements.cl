// Maps an element's number to its position in each operand of a loop nest, for kernels with one
// work-item for each element. KernelArguments.java fills the struct.

// In rows_gpu.cl such a kernel is a function instead, with types of its own, and its work-group takes
// a whole band. FOR_EACH_PART declares `first` and `end`: the part's first vector, and the limit of all.
// The compiler must see that it runs at least once: PoCL copies all the code after a barrier that
// might be skipped, and so would double a kernel for each step.
#ifdef ROW_STEP
#define Axis JOIN(Axis, ROW_STEP)
#define Geometry JOIN(Geometry, ROW_STEP)
#define Number JOIN(Number, ROW_STEP)
#define GROUP_KERNEL(name) INLINED void JOIN(row_step, ROW_STEP)
#define GROUP_ARGUMENTS const Geometry geometry, const long band_vectors, local ulong *partial_states
#define FOR_EACH_PART(count)                                                      \
  const Number start = (Number)get_group_id(0) * (Number)band_vectors;            \
  const Number end = min(start + (Number)band_vectors, (Number)geometry.vectors); \
  for (Number first = start; first == start || first < end; first += (count))
#else
#define GROUP_KERNEL(name) kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void name
#define GROUP_ARGUMENTS const Geometry geometry
#define FOR_EACH_PART(count) \
  const Number first = (Number)get_group_id(0) * (count), end = geometry.vectors;
#endif

typedef struct {
  long extent, reciprocal;
  long stride[OPERANDS];
} Axis;

typedef struct {
  long vectors, columns;
  long offset[OPERANDS];
  Axis axis[RANK];
  long parameter[PARAMETERS + 1];
#ifdef STATES
  long length, chunk_stride[OPERANDS];
#endif
} Geometry;

#if WIDE_INDEX
typedef ulong Number;
#define QUOTIENT(n, axis) ((n) / (ulong)axis.extent)
#else
typedef uint Number;
#define QUOTIENT(n, axis) DIVIDE_BY_RECIPROCAL(n, axis.reciprocal)
#endif

// Sets origin[] for one vector of the innermost loop, and declares `column`, its place in that loop.
#define LOCATE_VECTOR(number, width)                                                             \
  UNROLLED for (int k = 0; k < OPERANDS; k++) origin[k] = geometry.offset[k];                    \
  Number rest = number;                                                                          \
  long column;                                                                                   \
  UNROLLED for (int a = RANK - 1; a >= 0; a--) {                                                 \
    const Number outer = a == 0 ? 0 : QUOTIENT(rest, geometry.axis[a]);                          \
    long place = rest - outer * (Number)geometry.axis[a].extent;                                 \
    rest = outer;                                                                                \
    if (a == RANK - 1) column = place *= (width);                                                \
    UNROLLED for (int k = 0; k < OPERANDS; k++) origin[k] += place * geometry.axis[a].stride[k]; \
  }
