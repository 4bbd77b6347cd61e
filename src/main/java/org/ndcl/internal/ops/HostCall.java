package org.ndcl.internal.ops;

import java.util.Arrays;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.lazy.Elements;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.tracking.Tracking;

/**
 * One call in which Java loops work on tensors in place, whatever their size. It suits work that a
 * kernel does no quicker, or that must throw or count as it goes. The memory stays valid until this
 * is closed.
 */
public final class HostCall implements AutoCloseable {
  private @Nullable Memory[] pinned = new Memory[4];
  private int count;
  private @Nullable Lock locked;

  /** Counts a launch on the tensor's device. */
  public HostCall(Tensor tensor) {
    tensor.backend().counters().countLaunch();
  }

  /** Whether Java loops may work on a tensor's memory. If so, this computes a pending tensor. */
  public static boolean canReach(Tensor tensor) {
    Backend backend = tensor.backend();
    return backend.hasHostMemory() && backend.prefersJava(0) && Elements.isInJava(tensor);
  }

  /** The memory of a tensor to read, or of a new one to fill. */
  public HostBytes open(Tensor tensor) {
    Tracking.refuse(tensor);
    if (count == pinned.length) {
      pinned = Arrays.copyOf(pinned, 2 * count);
    }
    Memory memory = tensor.pin();
    pinned[count++] = memory;
    return memory.block().awaitBytes();
  }

  /**
   * The memory of an existing array, of which the caller may change any elements that the view has.
   * This takes the storage's lock, so it comes after every other tensor has been opened.
   */
  public HostBytes openToUpdate(Tensor target) {
    locked = PrimitiveCall.lockToUpdate(target);
    return open(target);
  }

  @Override
  public void close() {
    if (locked != null) {
      locked.unlock();
    }
    for (Memory memory : pinned) {
      if (memory != null) {
        memory.close();
      }
    }
  }
}
