// The running sum of one number from each work-item of a work-group.

// One work-item adds up each batch. The padding spreads the batches over the banks of local memory.
#define BATCH (GROUP_SIZE < 16 ? GROUP_SIZE : 16)
#define BATCHES (GROUP_SIZE / BATCH)
#define GROUP_SUM_SLOTS (GROUP_SIZE + BATCHES)

// Returns the sum of the earlier work-items' numbers, and sets `total` to that of all. The whole
// group must call it. Two calls need no barrier between them.
INLINED ulong group_sum(ulong number, local ulong *slots, ulong *total) {
  const int item = get_local_id(0), own_batch = item / BATCH;
  slots[item + own_batch] = number;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < BATCHES) {
    local ulong *batch = slots + item * (BATCH + 1);
    ulong sum = 0;
    UNROLLED for (int k = 0; k < BATCH; k++) {
      const ulong next = batch[k];
      batch[k] = sum;
      sum += next;
    }
    batch[BATCH] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  ulong before = slots[item + own_batch], sum = 0;
  UNROLLED for (int b = 0; b < BATCHES; b++) {
    if (b == own_batch) before += sum;
    sum += slots[b * (BATCH + 1) + BATCH];
  }
  *total = sum;
  return before;
}
