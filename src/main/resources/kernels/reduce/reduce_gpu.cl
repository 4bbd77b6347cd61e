// A reduction on a GPU. Several work-items share each chunk: each folds a few elements, and then
// their results are folded pairwise in local memory. Neighbouring work-items share a chunk if it
// runs ALONG memory, and take neighbouring chunks if not, so loads are coalesced.
//
// With vectors, each lane does what one work-item does without them, so both add in the same order.
// Every vector is whole. Where a work-group must be smaller than a chunk needs, each work-item does
// the first OWN_LEVELS levels of the tree by itself, so the order stays the same too.

#define STEP(k) (ALONG ? geometry.chunk_stride[k] : geometry.axis[RANK - 1].stride[k])
#define AT(k) (origin[k] + element * geometry.chunk_stride[k])

#ifdef ROW_STEP
#define DECLARE_SHARED(i, T, identity) local T *shared##i = (local T *)(partial_states + i * GROUP_SIZE);
#else
#define DECLARE_SHARED(i, T, identity) local WIDE(T) shared##i[GROUP_SIZE];
#endif
#define OFFER(i, T, identity) shared##i[item] = a##i;
#define ACCEPT(i, T, identity) b##i = shared##i[item + distance * (ALONG ? 1 : chunks_per_group)];
#define ACCEPT_UPPER_HALF(i, T, identity) b##i = a##i.zwzw;
#define ACCEPT_SECOND_LANE(i, T, identity) b##i = a##i.yyyy;

#define DECLARE_WAITING(i, T, identity) WIDE(T) waiting##i[OWN_LEVELS + 1];
#define RESTART(i, T, identity) a##i = identity;
#define TAKE_WAITING(i, T, identity) b##i = a##i, a##i = waiting##i[level];
#define LEAVE_WAITING(i, T, identity) waiting##i[level] = a##i;

#if LANES == 1
#define STORE_STATE(i, T, identity) state##i[origin[0]] = a##i;
#elif ALONG
#define STORE_STATE(i, T, identity) state##i[origin[0]] = a##i.x;
#else
#define STORE_STATE(i, T, identity) scatter_##T(a##i, state##i + origin[0], STEP(0));
#endif

#define LANES_ALONG (ALONG ? LANES : 1)
#define FOLD_FROM(place)                                         \
  for (int element = (place) * LANES_ALONG; element < length;    \
       element += items_per_chunk * LANES_ALONG << OWN_LEVELS) { \
    COMPUTE                                                      \
    COMBINE                                                      \
  }

GROUP_KERNEL(reduce_gpu)(GROUP_ARGUMENTS, REDUCTION_ARGUMENTS) {
  STATES(DECLARE_SHARED)
  // The host passes this power of two after the program's own scalars.
  const int items_per_chunk = geometry.parameter[PARAMETERS];
  const int chunks_per_group = GROUP_SIZE >> (31 - clz(items_per_chunk));
  const int item = get_local_id(0);
  const int in_chunk = ALONG ? item & (items_per_chunk - 1) : item >> (31 - clz(chunks_per_group));
  const int slot = ALONG ? item >> (31 - clz(items_per_chunk)) : item & (chunks_per_group - 1);

  FOR_EACH_PART(chunks_per_group) {
    const Number chunk = first + slot;
    long origin[OPERANDS] = {0};
    STATES(START_STATE)
    if (chunk < end) {
      LOCATE_VECTOR(chunk, LANES / LANES_ALONG)
      const int lanes = LANES, length = geometry.length;
#if OWN_LEVELS == 0
      FOLD_FROM(in_chunk)
#else
      // The tree pairs the work-items that differ in their highest bit first. So this one takes
      // their places in bit-reversed order, and merges them as a binary counter carries.
      STATES(DECLARE_WAITING)
      for (int turn = 0, reversed = 0; turn < 1 << OWN_LEVELS; turn++) {
        int level = 0;
        STATES(RESTART)
        FOLD_FROM(in_chunk + reversed * items_per_chunk)
        for (; turn >> level & 1; level++) {
          STATES(TAKE_WAITING)
          COMBINE
        }
        STATES(LEAVE_WAITING)
        // The same carry, from the top. LLVM would make a plain reversal into an intrinsic on an
        // integer of OWN_LEVELS bits, which not every driver has.
        reversed ^= (1 << OWN_LEVELS) - (1 << OWN_LEVELS >> (level + 1));
      }
#endif
    }
    // This too runs at least once; see FOR_EACH_PART. A distance of 0 moves nothing.
    int distance = items_per_chunk >> 1;
    do {
      if (in_chunk >= distance && in_chunk < 2 * distance) {
        STATES(OFFER)
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      if (in_chunk < distance) {
        STATES(ACCEPT)
        COMBINE
      }
      distance >>= 1;
    } while (distance > 0);
    if (in_chunk == 0 && chunk < end) {
#if LANES_ALONG == 4
      STATES(ACCEPT_UPPER_HALF)
      COMBINE
      STATES(ACCEPT_SECOND_LANE)
      COMBINE
#endif
      STATES(STORE_STATE)
    }
#ifdef ROW_STEP
    // The next part writes to the same local memory.
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
  }
}
