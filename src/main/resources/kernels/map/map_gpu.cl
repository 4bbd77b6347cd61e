// A map on a GPU: neighbouring work-items take neighbouring vectors of the output.

#define STEP(k) geometry.axis[RANK - 1].stride[k]
#define AT(k) origin[k]

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void map_gpu(const Geometry geometry, OPERAND_ARGUMENTS) {
  UNROLLED for (int turn = 0; turn < TURNS; turn++) {
    const Number vector = ((Number)get_group_id(0) * TURNS + turn) * GROUP_SIZE + get_local_id(0);
    if (vector < geometry.vectors) {
      long origin[OPERANDS];
      LOCATE_VECTOR(vector, LANES)
      const int lanes = min((long)LANES, geometry.columns - column);
      COMPUTE
    }
  }
}
