package org.ndcl.internal.opencl.runtime;

import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import org.jocl.CL;
import org.jocl.cl_buffer_region;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.opencl.runtime.DeviceBlock.Backing;
import org.ndcl.internal.util.Memoized;

/**
 * Allocates a GPU's tiny blocks as sub-buffers of larger ones. An allocation of its own would cost
 * a call into the operating system, and whole pages of the device.
 */
final class Slabs {
  static final long MAX_BLOCK_BYTES = 4 << 10;

  private static final long SLAB_BYTES = 1 << 20;

  /** A buffer that is cut into slots of one size. It is freed when the last of them is. */
  private static final class Slab {
    final DeviceBlock whole;
    final long slotBytes;
    final BitSet taken = new BitSet();

    Slab(DeviceBlock whole, long slotBytes) {
      this.whole = whole;
      this.slotBytes = slotBytes;
    }
  }

  private record Slot(Slab slab, int index) {}

  private final LongFunction<DeviceBlock> allocator;
  private final Memoized<Long> alignment;

  /** The slabs with a free slot, by its size. The monitor guards them, and no driver call. */
  private final Map<Long, Set<Slab>> withRoom = new HashMap<>();

  Slabs(DeviceInfo info, LongFunction<DeviceBlock> allocator) {
    this.allocator = allocator;
    this.alignment = new Memoized<>(info::subBufferAlignment);
  }

  DeviceBlock allocate(Context context, long bytes) {
    long slotBytes = Math.max(Long.highestOneBit(2 * bytes - 1), alignment.get());
    Slot free = takeFree(slotBytes);
    Slot slot = free != null ? free : takeFrom(new Slab(allocator.apply(SLAB_BYTES), slotBytes));
    cl_buffer_region region = new cl_buffer_region(slot.index * slotBytes, bytes);
    try {
      cl_mem part =
          context.exclusively(
              () ->
                  Driver.create(
                      "clCreateSubBuffer",
                      status ->
                          CL.clCreateSubBuffer(
                              slot.slab.whole.buffer(),
                              CL.CL_MEM_READ_WRITE,
                              CL.CL_BUFFER_CREATE_TYPE_REGION,
                              region,
                              status)));
      return new DeviceBlock(context, part, bytes, Backing.PLAIN_UNTIL_EXPORT, 0, null, null)
          .whenFreed(() -> giveBack(slot));
    } catch (RuntimeException e) {
      giveBack(slot);
      throw e;
    }
  }

  private synchronized @Nullable Slot takeFree(long slotBytes) {
    Set<Slab> slabs = slabsOf(slotBytes);
    return slabs.isEmpty() ? null : takeFrom(slabs.iterator().next());
  }

  private synchronized Slot takeFrom(Slab slab) {
    int index = slab.taken.nextClearBit(0);
    slab.taken.set(index);
    list(slab);
    return new Slot(slab, index);
  }

  private void giveBack(Slot slot) {
    boolean isEmpty;
    synchronized (this) {
      slot.slab.taken.clear(slot.index);
      isEmpty = slot.slab.taken.isEmpty();
      list(slot.slab);
    }
    if (isEmpty) {
      slot.slab.whole.free();
    }
  }

  /** Lists a slab for as long as it is neither empty nor full. */
  private void list(Slab slab) {
    if (slab.taken.isEmpty() || slab.taken.cardinality() == SLAB_BYTES / slab.slotBytes) {
      slabsOf(slab.slotBytes).remove(slab);
    } else {
      slabsOf(slab.slotBytes).add(slab);
    }
  }

  private Set<Slab> slabsOf(long slotBytes) {
    return withRoom.computeIfAbsent(slotBytes, unused -> new LinkedHashSet<>());
  }
}
