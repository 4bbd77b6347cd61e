// A map on a GPU with a transposed input. Each work-group reads one tile into local memory in the
// input's order, and then computes in the output's, so both accesses are coalesced.

// The spare column spreads a tile's column over all banks.
#define DECLARE_STAGE(k, T, parts) local T stage##k[parts][EDGE][EDGE + 1];

#define FILL_STAGE(k, T, parts)                             \
  UNROLLED for (int part = 0; part < parts; part++) {       \
    stage##k[part][column][row] = operand##k[AT(k) + part]; \
  }

#define LOAD_STAGED(T, k, part) stage##k[part][column][row]

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void transpose_gpu(const Geometry geometry, OPERAND_ARGUMENTS) {
  STAGED_INPUTS(DECLARE_STAGE)
  LOCATE_TILE(get_group_id(0))
  for (int cell = get_local_id(0); cell < EDGE * EDGE; cell += GROUP_SIZE) {
    const int row = cell % EDGE, column = cell / EDGE;
    if (row < rows && column < columns) {
      STAGED_INPUTS(FILL_STAGE)
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int cell = get_local_id(0); cell < EDGE * EDGE; cell += GROUP_SIZE) {
    const int row = cell / EDGE, column = cell % EDGE;
    if (row < rows && column < columns) {
      COMPUTE
    }
  }
}
