// A reduction on a GPU. Several work-items share each chunk: each folds a few elements, and then
// their results are folded pairwise in local memory. Neighbouring work-items share a chunk if it
// runs ALONG memory, and take neighbouring chunks if not, so loads are coalesced.
//
// With vectors, each lane does what one work-item does without them, so both add in the same order.
// Every vector is whole.

#define STEP(k) (ALONG ? geometry.chunk_stride[k] : geometry.axis[RANK - 1].stride[k])
#define AT(k) (origin[k] + element * geometry.chunk_stride[k])

#define DECLARE_SHARED(i, T, identity) local WIDE(T) shared##i[GROUP_SIZE];
#define OFFER(i, T, identity) shared##i[item] = a##i;
#define ACCEPT(i, T, identity) b##i = shared##i[item + distance * (ALONG ? 1 : chunks_per_group)];
#define ACCEPT_UPPER_HALF(i, T, identity) b##i = a##i.zwzw;
#define ACCEPT_SECOND_LANE(i, T, identity) b##i = a##i.yyyy;

#if LANES == 1
#define STORE_STATE(i, T, identity) state##i[origin[0]] = a##i;
#elif ALONG
#define STORE_STATE(i, T, identity) state##i[origin[0]] = a##i.x;
#else
#define STORE_STATE(i, T, identity) scatter_##T(a##i, state##i + origin[0], STEP(0));
#endif

#define LANES_ALONG (ALONG ? LANES : 1)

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
    LOCATE_VECTOR(chunk, LANES / LANES_ALONG)
    const int lanes = LANES, length = geometry.length;
    for (int element = in_chunk * LANES_ALONG; element < length;
         element += items_per_chunk * LANES_ALONG) {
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
#if LANES_ALONG == 4
    STATES(ACCEPT_UPPER_HALF)
    COMBINE
    STATES(ACCEPT_SECOND_LANE)
    COMBINE
#endif
    STATES(STORE_STATE)
  }
}
