// A map on a GPU: neighbouring work-items take neighbouring vectors of the output.

#define STEP(k) geometry.axis[RANK - 1].stride[k]
#define AT(k) origin[k]

GROUP_KERNEL(map_gpu)(GROUP_ARGUMENTS, OPERAND_ARGUMENTS) {
  FOR_EACH_PART(TURNS * GROUP_SIZE) {
    UNROLLED for (int turn = 0; turn < TURNS; turn++) {
      const Number vector = first + turn * GROUP_SIZE + get_local_id(0);
      if (vector < end) {
        long origin[OPERANDS];
        LOCATE_VECTOR(vector, LANES)
        const int lanes = min((long)LANES, geometry.columns - column);
        COMPUTE
      }
    }
  }
}
