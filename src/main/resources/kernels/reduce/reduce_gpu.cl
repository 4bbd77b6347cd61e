// A reduction on a GPU. Several work-items share each chunk: each folds a few elements, and then
// their results are folded pairwise in local memory. Neighbouring work-items share a chunk if it
// runs ALONG memory, and take neighbouring chunks if not, so loads are coalesced.

#define STEP(k) 0
#define AT(k) (origin[k] + element * geometry.chunk_stride[k])

#define DECLARE_SHARED(i, T, identity) local T shared##i[GROUP_SIZE];
#define OFFER(i, T, identity) shared##i[item] = a##i;
#define ACCEPT(i, T, identity) b##i = shared##i[item + distance * (ALONG ? 1 : chunks_per_group)];
#define STORE_STATE(i, T, identity) state##i[origin[0]] = a##i;

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void reduce_gpu(const Geometry geometry, REDUCTION_ARGUMENTS) {
  STATES(DECLARE_SHARED)
  // The host passes this power of two after the program's own scalars.
  const int items_per_chunk = geometry.parameter[PARAMETERS];
  const int chunks_per_group = GROUP_SIZE >> (31 - clz(items_per_chunk));
  const int item = get_local_id(0);
  const int in_chunk = ALONG ? item & (items_per_chunk - 1) : item >> (31 - clz(chunks_per_group));
  const int slot = ALONG ? item >> (31 - clz(items_per_chunk)) : item & (chunks_per_group - 1);
  const Number chunk = (Number)get_group_id(0) * chunks_per_group + slot;

  long origin[OPERANDS] = {0};
  STATES(START_STATE)
  if (chunk < geometry.vectors) {
    int lanes;
    LOCATE_VECTOR(chunk)
    for (int element = in_chunk; element < geometry.length; element += items_per_chunk) {
      COMPUTE
      COMBINE
    }
  }
  for (int distance = items_per_chunk >> 1; distance > 0; distance >>= 1) {
    if (in_chunk >= distance && in_chunk < 2 * distance) {
      STATES(OFFER)
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (in_chunk < distance) {
      STATES(ACCEPT)
      COMBINE
    }
  }
  if (in_chunk == 0 && chunk < geometry.vectors) {
    STATES(STORE_STATE)
  }
}
