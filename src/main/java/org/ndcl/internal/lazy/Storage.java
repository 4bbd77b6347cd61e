package org.ndcl.internal.lazy;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.jvm.HeapBlocks;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Resizing;
import org.ndcl.internal.memory.LazyHeapBlock;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.memory.Purpose;
import org.ndcl.internal.tracking.Mark;

/**
 * What an array and its views share: memory, or the expression or reduction that will fill it. A
 * storage that only pending reads know may hold an {@link UndoLog} instead.
 *
 * <p>Where Java runs the small work, small memory starts on the heap, which is quick to allocate
 * and needs no freeing; it moves to the device when a kernel or another library needs it.
 *
 * <p>A reader only pins the current memory. Whoever writes, computes or replaces the memory holds
 * the lock and a reference, and never waits for another storage's lock meanwhile.
 */
final class Storage {
  private static final long NO_REFERENCES = -1;
  private static final long FREED = -2;
  private static final AtomicLongFieldUpdater<Storage> MORE_REFERENCES =
      AtomicLongFieldUpdater.newUpdater(Storage.class, "moreReferences");
  private static final AtomicReferenceFieldUpdater<Storage, @Nullable ReentrantLock> LOCK =
      AtomicReferenceFieldUpdater.newUpdater(Storage.class, ReentrantLock.class, "lock");
  private static final AtomicReferenceFieldUpdater<Storage, @Nullable Memory> MEMORY =
      AtomicReferenceFieldUpdater.newUpdater(Storage.class, Memory.class, "memory");
  private static final AtomicReferenceFieldUpdater<Storage, @Nullable Expression> EXPRESSION =
      AtomicReferenceFieldUpdater.newUpdater(Storage.class, Expression.class, "expression");

  private final Backend backend;
  private final UsmType usmType;
  private final DType dtype;
  private final long elements;
  private final boolean startsOnHeap;

  /** Null until it is first needed: most results are never written. */
  private volatile @Nullable ReentrantLock lock;

  private volatile @Nullable Memory memory;
  private volatile @Nullable Expression expression;
  private volatile @Nullable PendingReduction reduction;
  private volatile @Nullable UndoLog undoLog;
  private volatile int externalUsers;
  private volatile boolean leakChecked;
  private volatile @Nullable WeakReference<Object> tensorToken;

  /**
   * The reference count minus one, so that a new storage needs no volatile write. A view that is
   * never released counts for good, and an {@code int} would overflow within minutes.
   */
  private volatile long moreReferences;

  /**
   * Caches the last scope entry for this storage, to avoid a lookup. It is only a hint, so scopes
   * may race for it.
   */
  @Nullable ScopeEntry latestScopeEntry;

  /** Whether any scope has had an entry for this storage. A race only causes an extra entry. */
  boolean hadScopeEntry;

  /** The marks of the tapes that track or have tracked this storage. */
  private volatile @Nullable Mark marks;

  /** The pending reads, guarded by this object's monitor. Null until the first one. */
  private @Nullable PendingReads readers;

  /** Whether the {@link PendingResultEvictor} knows this storage. The monitor guards it too. */
  private boolean isWatched;

  /** Starts with one reference, and neither memory nor an expression. */
  Storage(Backend backend, UsmType usmType, DType dtype, long elements) {
    this(
        backend,
        usmType,
        dtype,
        elements,
        elements == 0
            || (elements * dtype.itemSize() <= HeapBlocks.MAX_BYTES
                && backend.prefersJava(elements)));
  }

  private Storage(
      Backend backend, UsmType usmType, DType dtype, long elements, boolean startsOnHeap) {
    this.backend = backend;
    this.usmType = usmType;
    this.dtype = dtype;
    this.elements = elements;
    this.startsOnHeap = startsOnHeap;
  }

  /** A storage of work that suits Java, which takes over the caller's reference to the memory. */
  static Storage onHeap(
      Backend backend, UsmType usmType, DType dtype, long elements, Memory contents) {
    Storage storage = new Storage(backend, usmType, dtype, elements, true);
    storage.start(contents);
    return storage;
  }

  /**
   * Another storage of this one's kind and size, which takes over the caller's reference to the
   * memory.
   */
  Storage sibling(Memory contents) {
    Storage sibling = new Storage(backend, usmType, dtype, elements);
    sibling.start(contents);
    return sibling;
  }

  /** As {@link #publish}, for a new storage. No other thread knows it, so no fence is needed. */
  void start(Memory contents) {
    MEMORY.lazySet(this, contents);
  }

  /** Memory of this storage's size. */
  Memory newMemory() {
    if (startsOnHeap && (elements == 0 || backend.hasHostMemory())) {
      return HeapBlocks.allocate(dtype, (int) elements);
    }
    // What a kernel writes during an eviction could not leave the heap; see copyToDevice.
    return startsOnHeap && !backend.pool().isEvicting()
        ? Memory.onHeap(new LazyHeapBlock(dtype, (int) elements))
        : backend.pool().allocate(bytes(), usmType);
  }

  /** If so, it lies there only until the drivers load; see {@link Tensor#allocateForUpload}. */
  boolean isTooLargeForHeap() {
    return bytes() > HeapBlocks.MAX_BYTES;
  }

  /** Whether Java loops may work on some of this storage's memory. They never wait for a GPU. */
  boolean suitsJava(Memory contents) {
    return contents.isOnHeap() || (contents.block().isAddressable() && backend.hasHostMemory());
  }

  /** Whether new memory is on the heap. Empty memory is too: OpenCL has no such buffers. */
  boolean startsOnHeap() {
    return startsOnHeap;
  }

  /**
   * An object that this storage's tensors hold and its pending reads do not, so that a collection
   * shows whether the program can still reach a tensor. Small arrays are spared its cost.
   */
  @Nullable Object tensorToken() {
    if (startsOnHeap) {
      return null;
    }
    WeakReference<Object> known = tensorToken;
    Object token = known == null ? null : known.get();
    if (token == null) {
      token = new Object();
      tensorToken = new WeakReference<>(token);
    }
    return token;
  }

  /** False if all its tensors were released, or were unreachable at the last collection. */
  boolean mayHaveTensors() {
    WeakReference<Object> known = tensorToken;
    return moreReferences > NO_REFERENCES && (known == null || !known.refersTo(null));
  }

  boolean isInMemory() {
    return memory != null;
  }

  private boolean isOnHeap() {
    Memory present = memory;
    return present != null && present.isOnHeap();
  }

  Backend backend() {
    return backend.resolveIfLoaded();
  }

  UsmType usmType() {
    return usmType;
  }

  /** The type that the storage was made for. A view may see its bytes as another. */
  DType dtype() {
    return dtype;
  }

  /** Whether a view of this type has larger or smaller elements, in which its layout counts. */
  boolean isResizedBy(DType type) {
    return type != dtype && type.itemSize() != dtype.itemSize();
  }

  /** The storage's own elements that hold a view's bytes. Tests for overlap compare these. */
  Layout cover(Layout view, DType type) {
    return isResizedBy(type) ? Resizing.cover(view, type.itemSize(), dtype.itemSize()) : view;
  }

  long elements() {
    return elements;
  }

  long bytes() {
    return elements * dtype.itemSize();
  }

  ReentrantLock lock() {
    ReentrantLock known = lock;
    if (known != null) {
      return known;
    }
    LOCK.compareAndSet(this, null, new ReentrantLock());
    return Objects.requireNonNull(lock);
  }

  /** Null unless an element-wise call has yet to fill it. */
  @Nullable Expression expression() {
    return expression;
  }

  void defer(Expression pending) {
    EXPRESSION.lazySet(this, pending);
  }

  /** Null unless a reduction has yet to fill it. */
  @Nullable PendingReduction reduction() {
    return reduction;
  }

  void defer(PendingReduction pending) {
    reduction = pending;
  }

  boolean isPending() {
    return expression != null || reduction != null;
  }

  /** Whether a pending reduction will fill it, or is among what its expression reads. */
  boolean awaitsReduction() {
    Expression pending = expression;
    return pending != null ? pending.awaitsReduction() : reduction != null;
  }

  /** Null unless the elements are an earlier state of another storage, and not yet restored. */
  @Nullable UndoLog undoLog() {
    return undoLog;
  }

  void defer(UndoLog log) {
    undoLog = log;
  }

  /**
   * Replaces the storage's memory or whatever stood for it, and takes over the caller's reference
   * to the new memory.
   */
  void publish(@Nullable Memory contents) {
    Memory oldMemory = memory;
    Expression oldExpression = expression;
    PendingReduction oldReduction = reduction;
    UndoLog oldLog = undoLog;
    memory = contents;
    if (oldExpression != null) {
      EXPRESSION.lazySet(this, null);
    }
    if (oldReduction != null) {
      reduction = null;
      oldReduction.release();
    }
    if (oldLog != null) {
      undoLog = null;
      oldLog.discard();
    }
    // A write of one element holds the lock and no reference. If a release races with it, the
    // memory is left to the collector.
    if (oldMemory != null && (contents != null || !isLocked())) {
      oldMemory.close();
    }
    if (oldExpression != null) {
      oldExpression.discard();
    }
  }

  /** The present memory, if any. Another thread may free it at any moment. */
  @Nullable Memory unpinnedMemory() {
    return memory;
  }

  /** The memory of a storage that is not pending. It stays valid until the caller closes it. */
  Memory pin() {
    Memory pinned = tryPin();
    if (pinned == null) {
      throw releasedMeanwhile();
    }
    return pinned;
  }

  /** As {@link #pin}, but null if the storage has no memory. */
  @Nullable Memory tryPin() {
    while (true) {
      Memory current = memory;
      if (current == null || current.tryRetain()) {
        return current;
      }
    }
  }

  /**
   * Copies heap memory, which the caller pinned here, to the device, and returns the copy pinned.
   * The storage adopts the copy too, unless another thread holds its lock. Nor does it during an
   * eviction, which may have interrupted a write of this thread's to the heap memory.
   */
  Memory copyToDevice(Memory heap, boolean isForExport) {
    Purpose purpose =
        isForExport ? Purpose.EXPORT : hasValues(heap) ? Purpose.UPLOAD : Purpose.WORK;
    Memory moved = backend.pool().allocate(bytes(), usmType, purpose);
    boolean locked = !backend.pool().isEvicting() && lock().tryLock();
    try {
      if (hasValues(heap)) {
        moved.block().copyFrom(heap.block().awaitBytes(), (int) bytes());
      }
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
        lock().unlock();
      }
    }
  }

  private static boolean hasValues(Memory heap) {
    return !(heap.block() instanceof LazyHeapBlock lazy && lazy.isUntouched());
  }

  /** Whether the memory is exported, imported or mapped, so that no work on it may be deferred. */
  boolean isSharedExternally() {
    return externalUsers > 0;
  }

  /**
   * Whether the memory is imported from an owner that reports a leak unless it is given back by the
   * time its scope has closed.
   */
  boolean isLeakChecked() {
    return leakChecked;
  }

  void markLeakChecked() {
    leakChecked = true;
  }

  @Nullable Mark marks() {
    return marks;
  }

  synchronized void addMark(Mark mark) {
    marks = mark.before(marks);
  }

  boolean hasOneReference() {
    return moreReferences == 0;
  }

  synchronized void countExternalUser(int change) {
    externalUsers += change;
  }

  void addReference() {
    if (!tryAddReference()) {
      throw releasedMeanwhile();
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
    Memory held = memory;
    if (held != null && !held.isCounted() && readers == null && moreReferences == count - 1) {
      // Freeing a tiny array would cost several atomic operations, and give nothing back.
      return;
    }
    if (MORE_REFERENCES.addAndGet(this, -count) == NO_REFERENCES) {
      freeIfUnused();
    }
  }

  /**
   * Drops the references of tensors. Pending reductions do not keep large memory beyond the last.
   */
  void release(long count) {
    dropReferences(count);
    if (!startsOnHeap && moreReferences == NO_REFERENCES && memory != null) {
      PendingReduction.computeReaders(readers());
    }
  }

  /** A pending read of a view. One without an owner may be shared with other expressions. */
  synchronized PendingRead read(Layout view, DType type, @Nullable Storage owner) {
    PendingRead read = readers == null || owner != null ? null : readers.tryShare(view, type);
    if (read == null) {
      read = new PendingRead(this, view, type, owner);
      list(read);
    }
    return read;
  }

  /** Lists a read that has moved here. */
  synchronized void addReader(PendingRead read) {
    list(read);
  }

  private void list(PendingRead read) {
    if (moreReferences == FREED) {
      throw releasedMeanwhile();
    }
    if (readers == null) {
      readers = new PendingReads(this);
    }
    if (!isWatched && !startsOnHeap && !isOnHeap()) {
      PendingResultEvictor.of(this).watch(this);
      isWatched = true;
    }
    readers.add(read);
  }

  /** False if a write, whose caller holds the lock, has no pending read to protect. */
  boolean hasReaders() {
    PendingReads known = readers;
    return known != null && known.mayExist();
  }

  /** The same, for a write to one position. */
  boolean mayBeRead(long position) {
    PendingReads known = readers;
    return known != null && known.mayCover(position);
  }

  synchronized void forgetMovedReaders() {
    if (readers != null) {
      readers.forgetMoved();
    }
  }

  synchronized List<PendingRead> readers() {
    return readers == null ? List.of() : readers.current();
  }

  /** The readers that should move before a write to the view. */
  synchronized List<PendingRead> readersEndangeredBy(Layout written) {
    return readers == null ? List.of() : readers.endangeredBy(written);
  }

  /**
   * Frees the memory if no reference and no pending read is left. If one is never dropped, the
   * collector frees it. So it does memory that is not counted, which is too small to matter.
   */
  void freeIfUnused() {
    Memory contents = memory;
    if (moreReferences != NO_REFERENCES || (contents != null && !contents.isCounted())) {
      return;
    }
    synchronized (this) {
      if ((readers != null && !readers.isEmpty())
          || !MORE_REFERENCES.compareAndSet(this, NO_REFERENCES, FREED)) {
        return;
      }
      if (isWatched) {
        PendingResultEvictor.of(this).forget(this);
      }
    }
    publish(null);
  }

  private boolean isLocked() {
    ReentrantLock known = lock;
    return known != null && known.isLocked();
  }

  /** The error for a call whose tensor was valid when the call began. */
  static IllegalStateException releasedMeanwhile() {
    return new IllegalStateException(
        "the array was released during this call by another thread, through release() or by closing"
            + " its Scope; have that thread wait, or give this one a view of its own");
  }
}
