// Adds integers to single elements on a GPU. The order of integer additions changes nothing, so they
// are atomic and need no sort.
//
// Each work-group adds its share into a table in local memory, and then the table into the target.
// A slot belongs to the first element that claims it, and the updates of others go straight to the
// target. So a small histogram is all local, and so, nearly always, is a crowded bin of a large one.

typedef struct {
  SCATTER_FIELDS
  long share, subtracts;
} Geometry;

#define SLOT_BITS 11
#define SLOTS (1 << SLOT_BITS)
#define UNCLAIMED UINT_MAX

// OpenCL 1.2's atomics have 32 bits. An element has WORDS such words, and the one addition that
// wraps the low word carries into the high one.
#define ADD_TO(words, amount)                                          \
  {                                                                    \
    const uint low = (amount), sum = atomic_add(words, low) + low;     \
    const uint high = (uint)((amount) >> 32) + (sum < low);            \
    if (WORDS == 2 && high != 0) atomic_add((words) + 1, high);        \
  }

// `element` points to the target's lowest element, from which `distance` counts.
INLINED void add(ulong amount, ulong distance, global uint *element, local uint *owners,
                 local uint *sums) {
  if (amount == 0) return;
  if (distance < UNCLAIMED) {
    // The high bits are folded in, or the elements of a column would all want one slot.
    const uint key = distance, slot = (key ^ key >> SLOT_BITS ^ key >> 2 * SLOT_BITS) % SLOTS;
    const uint owner = atomic_cmpxchg(owners + slot, UNCLAIMED, key);
    if (owner == UNCLAIMED || owner == key) {
      ADD_TO(sums + slot * WORDS, amount)
      return;
    }
  }
  ADD_TO(element + distance * WORDS, amount)
}

kernel void scatter_atomic(const Geometry geometry, global uint *target, global const VALUE *values,
                           global const long *offsets, global const long *starts) {
  local uint owners[SLOTS], sums[SLOTS * WORDS];
  const int item = get_local_id(0);
  for (int slot = item; slot < SLOTS; slot += GROUP_SIZE) owners[slot] = UNCLAIMED;
  for (int word = item; word < SLOTS * WORDS; word += GROUP_SIZE) sums[word] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Successive updates of one element add up in a register, so that they do not queue for a slot.
  global uint *lowest = target + geometry.lowest * WORDS;
  const long first = get_group_id(0) * geometry.share, end = min(first + geometry.share, geometry.updates);
  long last = 0;
  ulong amount = 0;
  for (long i = first + item; i < end; i += GROUP_SIZE) {
    const long place = PLACE(0, START(i));
    if (!IS_INSIDE(place)) continue;
    if (place != last) add(amount, last - geometry.lowest, lowest, owners, sums), amount = 0;
    const ulong value = values[SOURCE(0, i, 0)];
    last = place, amount += geometry.subtracts ? -value : value;
  }
  add(amount, last - geometry.lowest, lowest, owners, sums);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int slot = item; slot < SLOTS; slot += GROUP_SIZE) {
    const ulong total = sums[slot * WORDS] | (ulong)sums[slot * WORDS + WORDS - 1] << 32;
    if (total != 0) ADD_TO(lowest + (ulong)owners[slot] * WORDS, total)
  }
}
