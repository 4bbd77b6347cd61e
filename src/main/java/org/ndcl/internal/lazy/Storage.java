package org.ndcl.internal.lazy;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.Block;
import org.ndcl.internal.backend.Memory;
import org.ndcl.internal.jvm.HostBlock;

/**
 * The memory that an array and its views share.
 *
 * <p>Where Java runs the small work, a small storage starts on the heap, which is quick to allocate
 * and needs no freeing; it moves to the device when a kernel or a borrower needs it. A reader only
 * pins the current memory. A writer also holds the lock, so that no move can lose its write.
 */
final class Storage {
  /** Larger arrays would burden the collector, and are quicker to take from the pool. */
  private static final long MOST_HEAP_BYTES = 256 << 10;

  private final Backend backend;
  private final UsmType usmType;
  private final long bytes;
  private final ReentrantLock lock = new ReentrantLock();
  private final AtomicInteger handles = new AtomicInteger(1);
  private final AtomicInteger loans = new AtomicInteger();
  private volatile @Nullable Memory memory;
  private volatile boolean onHeap;

  private Storage(Backend backend, UsmType usmType, long bytes, Memory memory, boolean onHeap) {
    this.backend = backend;
    this.usmType = usmType;
    this.bytes = bytes;
    this.memory = memory;
    this.onHeap = onHeap;
  }

  /** An empty storage is on the heap too, since OpenCL has no buffers of size 0. */
  static Storage allocate(Backend backend, UsmType usmType, long elements, long bytes) {
    boolean onHeap = bytes == 0 || (bytes <= MOST_HEAP_BYTES && backend.prefersJava(elements));
    Memory memory =
        onHeap
            ? Memory.collected(HostBlock.onHeap((int) bytes))
            : backend.pool().allocate(bytes, usmType);
    return new Storage(backend, usmType, bytes, memory, onHeap);
  }

  static Storage borrowed(Backend backend, Memory memory, long bytes) {
    Storage storage = new Storage(backend, UsmType.DEVICE, bytes, memory, false);
    storage.beginLoan();
    return storage;
  }

  Backend backend() {
    return backend;
  }

  UsmType usmType() {
    return usmType;
  }

  /** The current memory, which stays valid until the caller closes it. */
  Memory pin() {
    while (true) {
      Memory current = memory;
      if (current == null) {
        throw Tensor.released();
      }
      if (current.tryRetain()) {
        return current;
      }
    }
  }

  /** Whether Java loops can work on the memory. A move from the heap never changes that. */
  boolean isAddressable() {
    Memory current = memory;
    return current != null && current.block().isAddressable();
  }

  void lockForWrite() {
    lock.lock();
  }

  void unlock() {
    lock.unlock();
  }

  void moveToDevice() {
    if (!onHeap) {
      return;
    }
    lock.lock();
    try (Memory heap = pin()) {
      if (onHeap) {
        Memory moved = backend.pool().allocate(bytes, usmType);
        try {
          Block block = moved.block();
          block.write(0, heap.block().awaitBytes().slice(0, bytes));
        } catch (RuntimeException e) {
          moved.close();
          throw e;
        }
        memory = moved;
        onHeap = false;
      }
    } finally {
      lock.unlock();
    }
  }

  /** Whether code outside the library can see the memory, so that no work on it may be put off. */
  boolean isLent() {
    return loans.get() > 0;
  }

  void beginLoan() {
    loans.incrementAndGet();
  }

  void endLoan() {
    loans.decrementAndGet();
  }

  void addHandle() {
    if (handles.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
      throw Tensor.released();
    }
  }

  /** The last handle frees the memory. If one is never dropped, the collector frees it instead. */
  void dropHandle() {
    if (handles.decrementAndGet() != 0) {
      return;
    }
    Memory last;
    lock.lock();
    try {
      last = memory;
      memory = null;
    } finally {
      lock.unlock();
    }
    if (last != null) {
      last.close();
    }
  }
}
