// Reductions of rows and the maps that use them, on a GPU. A work-group takes one band of rows through
// all the steps, so only the first finds them outside the cache. Each step is map_gpu.cl or
// reduce_gpu.cl as a function, and RowKernel.java writes the calls of those.

typedef struct {
  long field[FIELDS];
} Arguments;

#define FIELD(i) arguments.field[i]

// A step reads what other work-items of its group have written, and never another group's.
#define END_OF_STEP barrier(CLK_GLOBAL_MEM_FENCE)

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void rows_gpu(const Arguments arguments BUFFERS) {
  local ulong partial_states[STATE_VALUES * GROUP_SIZE];
  STEPS
}
