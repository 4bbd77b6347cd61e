package org.ndcl.internal.lazy;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.jvm.HeapBlocks;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.HeapArray;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.tracking.Mark;

/**
 * An array inside the library: one counted reference to a {@link Storage}, with a layout and a
 * dtype. Each view is another tensor on the same storage.
 */
public final class Tensor implements Argument, AutoCloseable {
  private static final AtomicReferenceFieldUpdater<Tensor, @Nullable Storage> STORAGE =
      AtomicReferenceFieldUpdater.newUpdater(Tensor.class, Storage.class, "storage");
  private static final AtomicReferenceFieldUpdater<Tensor, @Nullable ScopeEntry> OWNER =
      AtomicReferenceFieldUpdater.newUpdater(Tensor.class, ScopeEntry.class, "owner");

  private volatile @Nullable Storage storage;
  private final Layout layout;
  private final DType dtype;
  private final boolean readOnly;

  /** Null unless this is a view for another queue than the storage's. It is set only when new. */
  private @Nullable Backend otherQueue;

  /** Null unless a scope owns this reference. */
  private volatile @Nullable ScopeEntry owner;

  /** Held until this is closed; see {@link Storage#tensorToken}. */
  @SuppressWarnings("UnusedVariable") // Only its reachability matters.
  private @Nullable Object token;

  /** Whether {@link #close} came after the owner had released this. It only chooses a message. */
  private boolean closedAfterScope;

  /** Takes over one of the storage's counted references. */
  Tensor(Storage storage, Layout layout, DType dtype, boolean readOnly) {
    STORAGE.lazySet(this, storage);
    this.token = storage.tensorToken();
    this.layout = layout;
    this.dtype = dtype;
    this.readOnly = readOnly;
  }

  /** New memory, with arbitrary contents, for a layout without gaps. */
  public static Tensor allocate(Backend backend, DType dtype, Layout layout, UsmType usmType) {
    Storage storage = storageFor(backend, dtype, layout, usmType);
    storage.start(storage.newMemory());
    return new Tensor(storage, layout, dtype, false);
  }

  /**
   * The same for values from the host. If no driver has loaded, these may wait on the heap: a
   * program that only takes small parts of them then needs none.
   */
  public static Tensor allocateForUpload(
      Backend backend, DType dtype, Layout layout, UsmType usmType) {
    long size = layout.size();
    if (size <= HeapBlocks.MAX_BYTES / dtype.itemSize()
        || size > Integer.MAX_VALUE
        || !backend.tryClaimHeap(size * dtype.itemSize())) {
      return allocate(backend, dtype, layout, usmType);
    }
    Storage storage = storageFor(backend, dtype, layout, usmType);
    storage.start(Memory.onHeap(HeapArray.of(dtype, (int) size)));
    return new Tensor(storage, layout, dtype, false);
  }

  /** A storage of the right size that holds nothing yet. */
  static Storage storageFor(Backend backend, DType dtype, Layout layout, UsmType usmType) {
    requireSupport(backend, dtype);
    if (layout.size() > Long.MAX_VALUE / dtype.itemSize()) {
      throw new DeviceMemoryException(
          "cannot allocate "
              + dtype
              + " "
              + layout.shape()
              + ": its size in bytes overflows a long");
    }
    return new Storage(backend, usmType, dtype, layout.size());
  }

  public static void requireSupport(Backend backend, DType dtype) {
    if (!backend.supports(dtype)) {
      throw new IllegalArgumentException(
          backend.id()
              + " ("
              + backend.name()
              + ") has no double precision, which "
              + dtype
              + " needs; ask for FLOAT32 or COMPLEX64, or use another device");
    }
  }

  public Layout layout() {
    return layout;
  }

  public Shape shape() {
    return layout.shape();
  }

  public int ndim() {
    return layout.ndim();
  }

  public long size() {
    return layout.size();
  }

  public DType dtype() {
    return dtype;
  }

  public boolean isReadOnly() {
    return readOnly;
  }

  public Backend backend() {
    Backend own = storage().backend();
    return otherQueue != null ? otherQueue : own;
  }

  public UsmType usmType() {
    return storage().usmType();
  }

  public boolean isReleased() {
    return storageUnlessReleased() == null;
  }

  /** Returns this, or throws if it was released. */
  public Tensor requireLive() {
    storage();
    return this;
  }

  /** Throws if this is a read-only view. */
  public void requireWritable(String function) {
    if (readOnly) {
      throw new IllegalStateException(
          function
              + ": the array is read-only, as broadcast views, imag() of real numbers, the parts of a"
              + " sparse array and single elements from get() are;"
              + " write to the array it came from, or to a copy()");
    }
  }

  /** The size of the storage that this shows all or part of. */
  public long storageBytes() {
    return storage().bytes();
  }

  public DType storageDtype() {
    return storage().dtype();
  }

  /** Whether no other tensor shows the storage, so that a write to it changes nothing else. */
  public boolean isOnlyReference() {
    return storage().hasOneReference();
  }

  public boolean hasStorageOf(Tensor other) {
    return storage() == other.storage();
  }

  public boolean isSharedExternally() {
    return storage().isSharedExternally();
  }

  /** The first of the storage's marks, if it has any. */
  public @Nullable Mark marks() {
    return storage().marks();
  }

  public void addMark(Mark mark) {
    storage().addMark(mark);
  }

  /** Writes a new tensor's elements. */
  public interface Initializer<E extends Exception> {
    void write(Tensor tensor) throws E;
  }

  /** Returns this new tensor once it is written, or releases it if that fails. */
  public <E extends Exception> Tensor initialize(Initializer<E> initializer) throws E {
    boolean written = false;
    try {
      initializer.write(this);
      written = true;
      return this;
    } finally {
      if (!written) {
        close();
      }
    }
  }

  public boolean isOnHeap() {
    try (Memory memory = pin()) {
      return memory.isOnHeap();
    }
  }

  public Tensor view(Layout viewLayout) {
    return view(viewLayout, dtype, readOnly);
  }

  /** A view that may see the storage as another dtype, in whose elements the layout then counts. */
  public Tensor viewAs(Layout viewLayout, DType viewType) {
    return (viewType == dtype ? this : Planner.materialize(this))
        .view(viewLayout, viewType, readOnly);
  }

  /** A view for a backend that has the same memory, once the work that computes it is queued. */
  public Tensor viewOn(Backend backend) {
    Tensor view = Planner.materialize(this).view(layout);
    view.otherQueue = backend;
    return view;
  }

  public Tensor readOnlyView(Layout viewLayout) {
    return view(viewLayout, dtype, true);
  }

  /** Releases this reference. Doing so again has no effect. */
  @Override
  public void close() {
    Storage held = STORAGE.getAndSet(this, null);
    if (held == null) {
      return;
    }
    token = null;
    ScopeEntry entry = owner == null ? null : OWNER.getAndSet(this, null);
    if (entry == null || entry.tryLeave()) {
      held.release(1);
    } else {
      closedAfterScope = true;
    }
  }

  public boolean isPending() {
    return storage().isPending();
  }

  /** Whether it is pending on a reduction, which computing it now would keep from being fused. */
  public boolean awaitsReduction() {
    return storage().awaitsReduction();
  }

  /** The memory, with the elements computed. It stays valid until the caller closes it. */
  public Memory pin() {
    return Planner.materialize(this).storage().pin();
  }

  /** The same elements, which are in memory, seen as their bits. */
  Tensor asBits() {
    return asBits(layout);
  }

  Tensor asBits(Layout viewLayout) {
    return view(viewLayout, Kind.bitsType(dtype), readOnly);
  }

  Tensor as(DType sameSize) {
    if (sameSize.itemSize() != dtype.itemSize()) {
      throw new AssertionError(dtype + " cannot be seen as " + sameSize);
    }
    return view(layout, sameSize, readOnly);
  }

  /** See {@link Storage#cover}. */
  Layout cover() {
    return storage().cover(layout, dtype);
  }

  /** Whether both put the same bytes at each index. */
  boolean liesOn(Tensor other) {
    return storage() == other.storage()
        && dtype.itemSize() == other.dtype.itemSize()
        && layout.coincidesWith(other.layout);
  }

  @Nullable ScopeEntry owner() {
    return owner;
  }

  boolean changeOwner(@Nullable ScopeEntry from, @Nullable ScopeEntry to) {
    return OWNER.compareAndSet(this, from, to);
  }

  @Nullable Storage storageUnlessReleased() {
    ScopeEntry entry = owner;
    // The tensor may have moved to another scope just before this entry ended.
    return entry != null && entry.hasEnded() && entry == owner ? null : storage;
  }

  Storage storage() {
    Storage held = storageUnlessReleased();
    if (held == null) {
      throw new IllegalStateException(
          storage != null || closedAfterScope
              ? "the array was released when its Scope closed, or by releaseAllBut; pass it to"
                  + " Scope.keep or to that call, or make it outside the scope"
              : "the array was released by release(); call release() after its last use,"
                  + " or take a view or a copy() first, which stays valid");
    }
    return held;
  }

  private Tensor view(Layout viewLayout, DType viewType, boolean viewReadOnly) {
    Storage shared = storage();
    shared.addReference();
    Tensor view = new Tensor(shared, viewLayout, viewType, viewReadOnly);
    view.otherQueue = otherQueue;
    return view;
  }
}
