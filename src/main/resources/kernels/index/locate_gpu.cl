// Lists the indices of true elements on a GPU. A work-group takes a whole number of runs of RUN
// flags, and `earlier` says where their part of the list starts. It makes that part in local memory,
// so that neighbouring work-items write neighbouring indices.

typedef struct {
  long flags, first_flag, indices;
} Geometry;

kernel void locate_gpu(const Geometry geometry, global long *indices, global const uchar *flags,
                       global const long *earlier) {
  local ushort found[GROUP_SIZE * ITEMS];
  local ulong sums[GROUP_SUM_SLOTS];
  const int item = get_local_id(0), own = item * ITEMS;
  const long first = get_group_id(0) * (long)(GROUP_SIZE * ITEMS), start = earlier[first / RUN];
  uint truths = 0;
  UNROLLED for (int k = 0; k < ITEMS; k++) {
    if (first + own + k < geometry.flags && flags[geometry.first_flag + first + own + k]) truths |= 1u << k;
  }
  ulong total;
  int next = group_sum(popcount(truths), sums, &total);
  UNROLLED for (int k = 0; k < ITEMS; k++) {
    if (truths >> k & 1) found[next++] = own + k;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const long count = min((long)total, geometry.indices - start);
  for (int i = item; i < count; i += GROUP_SIZE) indices[start + i] = first + found[i];
}
