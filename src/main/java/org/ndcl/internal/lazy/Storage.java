package org.ndcl.internal.lazy;

import java.util.List;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.jvm.HeapBlocks;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Memory;

/**
 * What an array and its views share: memory, or the expression that will fill it.
 *
 * <p>Where Java runs the small work, small memory starts on the heap, which is quick to allocate
 * and needs no freeing; it moves to the device when a kernel or a borrower needs it.
 *
 * <p>A reader only pins the current memory. Whoever writes, computes or replaces the memory holds
 * the lock and a handle, and never waits for another storage's lock meanwhile.
 */
final class Storage {
  /** Larger arrays would burden the collector, and are quicker to take from the pool. */
  private static final long MAX_HEAP_BYTES = 256 << 10;

  private static final long NO_REFERENCES = -1;
  private static final long FREED = -2;
  private static final AtomicLongFieldUpdater<Storage> MORE_REFERENCES =
      AtomicLongFieldUpdater.newUpdater(Storage.class, "moreReferences");

  private final Backend backend;
  private final UsmType usmType;
  private final long elements;
  private final long bytes;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile @Nullable Memory memory;
  private volatile @Nullable Expression expression;
  private volatile int externalUsers;
  private volatile boolean leakChecked;

  /**
   * Handles beyond the first, so that a new storage needs no write here. A view that is never
   * released counts for good, and an {@code int} would overflow within minutes.
   */
  private volatile long moreReferences;

  /** Spares a region a search. It is only a hint, so regions may race for it. */
  @Nullable ScopeEntry latestScopeEntry;

  /** Whether any region has had a stake in it. A race only makes a region take one more. */
  boolean hadScopeEntry;

  /** The monitor guards it. Null until the first reader. */
  private @Nullable PendingReads readers;

  /** Starts with one handle, and neither memory nor an expression. */
  Storage(Backend backend, UsmType usmType, long elements, long bytes) {
    this.backend = backend;
    this.usmType = usmType;
    this.elements = elements;
    this.bytes = bytes;
  }

  /** Another storage of this one's kind and size, which takes over a count on the memory. */
  Storage sibling(Memory contents) {
    Storage sibling = new Storage(backend, usmType, elements, bytes);
    sibling.publish(contents);
    return sibling;
  }

  /** Memory of this storage's size. Empty memory is on the heap too: OpenCL has no such buffers. */
  Memory newMemory() {
    return bytes == 0 || (bytes <= MAX_HEAP_BYTES && backend.prefersJava(elements))
        ? HeapBlocks.allocate((int) bytes)
        : backend.pool().allocate(bytes, usmType);
  }

  Backend backend() {
    return backend;
  }

  UsmType usmType() {
    return usmType;
  }

  long elements() {
    return elements;
  }

  long bytes() {
    return bytes;
  }

  ReentrantLock lock() {
    return lock;
  }

  /** Null once the elements are in memory. */
  @Nullable Expression expression() {
    return expression;
  }

  void defer(Expression pending) {
    expression = pending;
  }

  /** Takes over a count on the memory, in place of whatever the storage held. */
  void publish(@Nullable Memory contents) {
    Memory oldMemory = memory;
    Expression oldExpression = expression;
    memory = contents;
    expression = null;
    if (oldMemory != null) {
      oldMemory.close();
    }
    if (oldExpression != null) {
      oldExpression.discard();
    }
  }

  /** The memory of a storage that is not pending. It stays valid until the caller closes it. */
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

  /**
   * A pinned copy on the device of heap memory that the caller pinned here. The storage moves there
   * too, unless another thread is busy with it.
   */
  Memory copyToDevice(Memory heap) {
    Memory moved = backend.pool().allocate(bytes, usmType);
    boolean locked = lock.tryLock();
    try {
      moved.block().write(0, heap.block().awaitBytes().slice(0, bytes));
      synchronized (this) {
        if (locked && moreReferences != FREED && memory == heap && moved.tryRetain()) {
          publish(moved);
        }
      }
      return moved;
    } catch (RuntimeException e) {
      moved.close();
      throw e;
    } finally {
      if (locked) {
        lock.unlock();
      }
    }
  }

  /** Whether code outside the library can see the memory, so that no work on it may be put off. */
  boolean isSharedExternally() {
    return externalUsers > 0;
  }

  /** Whether the memory's owner checks that it is back by the time its scope has closed. */
  boolean isLeakChecked() {
    return leakChecked;
  }

  void markLeakChecked() {
    leakChecked = true;
  }

  synchronized void countExternalUser(int change) {
    externalUsers += change;
  }

  void addReference() {
    if (!tryAddReference()) {
      throw Tensor.released();
    }
  }

  boolean tryAddReference() {
    for (long count = moreReferences; count != FREED; count = moreReferences) {
      if (MORE_REFERENCES.compareAndSet(this, count, count + 1)) {
        return true;
      }
    }
    return false;
  }

  void dropReference() {
    dropReferences(1);
  }

  void dropReferences(long count) {
    if (MORE_REFERENCES.addAndGet(this, -count) == NO_REFERENCES) {
      freeIfUnused();
    }
  }

  synchronized void addReader(PendingRead read, Layout view) {
    if (moreReferences == FREED) {
      throw Tensor.released();
    }
    if (readers == null) {
      readers = new PendingReads(this);
    }
    readers.add(read, view);
  }

  synchronized List<PendingRead> readers() {
    return readers == null ? List.of() : readers.current();
  }

  /** The readers that should move before a write to the view. */
  synchronized List<PendingRead> readersEndangeredBy(Layout written) {
    return readers == null ? List.of() : readers.endangeredBy(written);
  }

  /** The last handle or reader frees the memory. If one is never dropped, the collector does. */
  void freeIfUnused() {
    if (moreReferences != NO_REFERENCES) {
      return;
    }
    synchronized (this) {
      if ((readers != null && !readers.isEmpty())
          || !MORE_REFERENCES.compareAndSet(this, NO_REFERENCES, FREED)) {
        return;
      }
    }
    publish(null);
  }
}
