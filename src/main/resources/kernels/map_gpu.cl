// A map on a GPU: neighbouring work-items take neighbouring vectors of the output.
// Geometry.java fills the struct.

typedef struct {
  long extent, reciprocal;
  long stride[OPERANDS];
} Axis;

typedef struct {
  long vectors, columns;
  long offset[OPERANDS];
  Axis axis[RANK];
  long parameter[PARAMETERS + 1];
} Geometry;

#if WIDE_INDEX
typedef ulong Position;
#define QUOTIENT(n, axis) ((n) / (ulong)axis.extent)
#else
typedef uint Position;
#define QUOTIENT(n, axis) ((mul_hi(n, (uint)axis.reciprocal) + (n)) >> (uint)(axis.reciprocal >> 32))
#endif

#define STEP(k) geometry.axis[RANK - 1].stride[k]
#define AT(k) at[k]

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void map_gpu(const Geometry geometry, OPERAND_ARGUMENTS) {
  UNROLLED for (int turn = 0; turn < STEPS; turn++) {
    const Position vector = ((Position)get_group_id(0) * STEPS + turn) * GROUP_SIZE + get_local_id(0);
    if (vector < geometry.vectors) {
      long at[OPERANDS];
      UNROLLED for (int k = 0; k < OPERANDS; k++) at[k] = geometry.offset[k];
      int lanes = LANES;
      Position rest = vector;
      UNROLLED for (int a = RANK - 1; a >= 0; a--) {
        const Position outer = a == 0 ? 0 : QUOTIENT(rest, geometry.axis[a]);
        long place = rest - outer * (Position)geometry.axis[a].extent;
        rest = outer;
        if (a == RANK - 1) {
          place *= LANES;
          lanes = min((long)LANES, geometry.columns - place);
        }
        UNROLLED for (int k = 0; k < OPERANDS; k++) at[k] += place * geometry.axis[a].stride[k];
      }
      COMPUTE
      STORE_RESULT;
    }
  }
}
