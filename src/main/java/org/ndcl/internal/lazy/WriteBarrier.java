package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.Order;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Gaps;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.memory.Purpose;
import org.ndcl.internal.tracking.Tracking;

/**
 * The step before every write to an existing array, which saves the values that pending expressions
 * and the write's own arguments still need. A pending reduction is computed instead, and a read of
 * a small slice gets a copy of it. For the other reads, the barrier takes the way that moves the
 * fewest elements:
 *
 * <ul>
 *   <li>each gets a copy of what it reads, which its neighbours may share;
 *   <li>those of most of the array get an {@link UndoLog} of what a small write overwrites;
 *   <li>all keep the old memory, and the array gets new.
 * </ul>
 *
 * <p>Only a garbage collection tells a dead temporary from a live one, so it asks for one, and
 * computes expressions, only if the device has no memory for these. Each read is saved at most
 * once, so dead ones cost no more than a fixed share of the work that read them.
 */
final class WriteBarrier {
  /** What a copy costs before its first element, in elements. */
  private static final long COPY_OVERHEAD = 256;

  /**
   * Held by a write to several targets. Only its holder may wait for a storage's lock while it has
   * another's, which rules out deadlock.
   */
  private static final ReentrantLock SEVERAL_TARGETS = new ReentrantLock();

  private WriteBarrier() {}

  /**
   * Writes a call's result into a target in memory. {@link FusionPolicy} has already chosen which
   * pending arguments to fuse.
   */
  static void write(Tensor target, Call call) {
    Storage storage = target.storage();
    storage.lock().lock();
    try {
      long argumentCost = 0;
      for (Argument argument : call.arguments()) {
        if (argument instanceof Tensor tensor && isEndangered(tensor, target)) {
          argumentCost += costOfCopy(tensor.layout());
        }
      }
      if (argumentCost == 0 && !storage.hasReaders()) {
        Planner.run(target, call);
      } else if (storage.isResizedBy(target.dtype())) {
        protect(target);
        runOnCopiedArguments(target, call);
      } else {
        saveAndWrite(target, call, argumentCost);
      }
    } finally {
      storage.lock().unlock();
    }
  }

  /** Prepares for a write in place to a target in memory, whose lock the caller holds. */
  static void protect(Tensor target) {
    Storage storage = target.storage();
    if (storage.isSharedExternally()) {
      return;
    }
    if (storage.isResizedBy(target.dtype())) {
      try (Tensor cover = target.viewAs(target.cover(), storage.dtype())) {
        detach(cover);
      }
    } else {
      detach(target);
    }
  }

  /** Runs a write that changes some of the elements of a target in memory, and may read any. */
  private static void update(Tensor target, Runnable write) {
    target.storage().lock().lock();
    try {
      protect(target);
      write.run();
    } finally {
      target.storage().lock().unlock();
    }
  }

  /** The same for any number of targets, which may share memory. */
  static void update(List<Tensor> targets, Runnable write) {
    if (targets.isEmpty()) {
      write.run();
    } else if (targets.size() == 1) {
      update(targets.get(0), write);
    } else {
      SEVERAL_TARGETS.lock();
      try {
        update(targets.get(0), () -> update(targets.subList(1, targets.size()), write));
      } finally {
        SEVERAL_TARGETS.unlock();
      }
    }
  }

  /**
   * Starts an export, which counts as a write to all of the storage at unknown times. Returns the
   * memory, which is off the heap, will not move, and stays valid until the caller closes it.
   */
  static Memory export(Tensor tensor) {
    Tracking.refuse(tensor);
    try (Tensor held =
        tensor.viewAs(Gaps.run(0, tensor.storage().elements()), tensor.storageDtype())) {
      Planner.materialize(held);
      Storage storage = held.storage();
      storage.lock().lock();
      try {
        boolean isFirst = !storage.isSharedExternally();
        storage.countExternalUser(1);
        if (isFirst) {
          detach(held);
          makeExportable(held);
        }
        Memory memory = storage.pin();
        return memory.isOnHeap() ? storage.copyToDevice(memory, true) : memory;
      } catch (RuntimeException e) {
        storage.countExternalUser(-1);
        throw e;
      } finally {
        storage.lock().unlock();
      }
    }
  }

  /** Moves the whole of a storage, whose lock the caller holds, out of a GPU's plain buffer. */
  private static void makeExportable(Tensor whole) {
    Storage storage = whole.storage();
    Memory present = storage.unpinnedMemory();
    if (present != null && !present.block().isExportable()) {
      Memory replacement =
          storage.backend().pool().allocate(storage.bytes(), storage.usmType(), Purpose.EXPORT);
      replaceMemory(whole, replacement, List.of(whole.layout()), null);
    }
  }

  /** What it costs to allocate a copy of a view and to fill it, in elements. */
  static long costOfCopy(Layout view) {
    return 2 * view.sizeWithoutRepeats() + COPY_OVERHEAD;
  }

  /**
   * Gives some readers of one storage copies of what they read. The caller holds that storage's
   * lock. Returns false if another thread is computing one of them from the present memory.
   */
  static boolean copyFor(List<PendingRead> readers) {
    return copyAll(SharedCopy.plan(readers));
  }

  /** The same values in new memory, each stored once however often the view repeats it. */
  static Tensor snapshot(Tensor view) {
    PendingRead.Place copy = copyOf(view.storage(), view.layout(), view.dtype());
    return new Tensor(copy.storage(), copy.layout(), view.dtype(), true);
  }

  private static void saveAndWrite(Tensor target, Call call, long argumentCost) {
    long elements = target.storage().elements();
    // Copying one run is quicker than going around a small target.
    boolean keepsAll = target.size() <= elements / 2;
    long costOfNewMemory = 2 * elements - (keepsAll ? 0 : target.size()) + COPY_OVERHEAD;
    // Whatever reads shared memory runs before its call returns, so it cannot be waiting here.
    Memory replacement =
        target.storage().isSharedExternally()
            ? null
            : protectReaders(target, costOfNewMemory - argumentCost);
    if (replacement != null) {
      List<Layout> kept =
          keepsAll ? List.of(Gaps.run(0, elements)) : Gaps.around(target.layout(), elements);
      replaceMemory(target, replacement, kept, call);
    } else if (argumentCost == 0) {
      Planner.run(target, call);
    } else {
      runOnCopiedArguments(target, call);
    }
  }

  /** Leaves the target's values as they are, where the readers will not see them change. */
  private static void detach(Tensor target) {
    long elements = target.storage().elements();
    Memory replacement = protectReaders(target, 2 * elements + COPY_OVERHEAD);
    if (replacement != null) {
      replaceMemory(target, replacement, List.of(Gaps.run(0, elements)), null);
    }
  }

  /**
   * Returns null if the target may be written in place, or else new memory for its storage.
   *
   * @param budget the cost of copies from which new memory is the cheaper way
   */
  private static @Nullable Memory protectReaders(Tensor target, long budget) {
    Storage storage = target.storage();
    try {
      return saveForReaders(target, budget, false) ? null : newMemory(storage);
    } catch (DeviceMemoryException e) {
      PendingResultEvictor.evictReaders(storage, target.layout());
      return saveForReaders(target, budget, true) ? null : newMemory(storage);
    }
  }

  /** Returns whether all readers have what they need, so that the target may be written. */
  private static boolean saveForReaders(Tensor target, long budget, boolean isLastTry) {
    Storage storage = target.storage();
    List<PendingRead> readers = storage.readersEndangeredBy(target.layout());
    if (!storage.startsOnHeap() && PendingReduction.computeReaders(readers)) {
      readers = storage.readersEndangeredBy(target.layout());
    }
    if (readers.isEmpty()) {
      return budget > 0;
    }
    boolean logs = UndoLog.suits(target, readers, isLastTry);
    List<PendingRead> logged = new ArrayList<>(0);
    List<PendingRead> copied = new ArrayList<>(readers.size());
    for (int i = 0; i < readers.size(); i++) {
      PendingRead reader = readers.get(i);
      (logs && UndoLog.serves(reader.place().layout(), storage) ? logged : copied).add(reader);
    }
    List<SharedCopy> copies = SharedCopy.plan(copied);
    long cost = 0;
    for (int i = 0; i < copies.size(); i++) {
      Layout source = copies.get(i).source;
      cost += SliceReadEvictor.isSmall(source, storage) ? 0 : costOfCopy(source);
    }
    boolean isSaved = cost < budget && copyAll(copies) && (!logs || UndoLog.record(target, logged));
    storage.forgetMovedReaders();
    return isSaved;
  }

  /** Memory to replace a storage's. Slices get copies, so as not to keep the old memory alive. */
  private static Memory newMemory(Storage storage) {
    copyFor(SliceReadEvictor.slicesOf(storage));
    return storage.newMemory();
  }

  private static boolean isEndangered(Tensor argument, Tensor target) {
    return !argument.liesOn(target) && Planner.mayShareMemory(argument, target);
  }

  private static boolean copyAll(List<SharedCopy> copies) {
    boolean allMoved = true;
    for (int i = 0; i < copies.size(); i++) {
      allMoved &= copies.get(i).make();
    }
    return allMoved;
  }

  private static void runOnCopiedArguments(Tensor target, Call call) {
    Argument[] arguments = call.arguments().clone();
    try {
      for (int i = 0; i < arguments.length; i++) {
        if (arguments[i] instanceof Tensor tensor && isEndangered(tensor, target)) {
          arguments[i] = snapshot(tensor);
        }
      }
      Planner.run(target, new Call(call.function(), call.formula(), arguments));
    } finally {
      for (int i = 0; i < arguments.length; i++) {
        if (arguments[i] instanceof Tensor copy && copy != call.arguments()[i]) {
          copy.close();
        }
      }
    }
  }

  /** A view's values in a new storage, to which the caller gets the one reference. */
  private static PendingRead.Place copyOf(Storage storage, Layout view, DType type) {
    Layout distinct = view.withoutRepeats();
    Layout packed = distinct.forCopy(Order.K);
    DType unit = storage.isResizedBy(type) ? type : storage.dtype();
    Storage copy = new Storage(storage.backend(), storage.usmType(), unit, packed.size());
    copy.start(copy.newMemory());
    try {
      Transfers.copyBits(storage, distinct, copy, packed);
    } catch (RuntimeException e) {
      copy.dropReference();
      throw e;
    }
    return new PendingRead.Place(copy, Broadcasting.stretch("copy", packed, view.shape()));
  }

  /**
   * Gives the target's storage new memory, with the {@code kept} parts copied and the call, if any,
   * written. It leaves the old memory to the readers. The storage changes last, so a failure leaves
   * it as it was.
   */
  private static void replaceMemory(
      Tensor target, Memory replacement, List<Layout> kept, @Nullable Call call) {
    Storage storage = target.storage();
    try (Tensor fresh =
        new Tensor(storage.sibling(replacement), target.layout(), target.dtype(), false)) {
      for (Layout part : kept) {
        Transfers.copyBits(storage, part, fresh.storage(), part);
      }
      if (call != null) {
        Planner.run(fresh, call);
      }
      Storage old = storage.sibling(storage.pin());
      for (PendingRead reader : storage.readers()) {
        reader.moveTo(new PendingRead.Place(old, reader.place().layout()));
      }
      storage.publish(fresh.storage().pin());
      storage.forgetMovedReaders();
      old.dropReference();
    }
  }

  /**
   * Reads of one storage that get one copy: those of the same view, or those that each read at
   * least half of one run, as the shifted rows of a stencil do.
   */
  private static final class SharedCopy {
    private final List<PendingRead> reads = new ArrayList<>(2);
    private final Storage storage;

    /** Has the size of each read's elements. */
    private final DType type;

    /** What is copied: the reads' one view, or a run that contains them all. */
    private Layout source;

    private boolean isRun;
    private long smallestRead;

    private SharedCopy(PendingRead.Place place, DType type) {
      this.type = type;
      this.storage = place.storage();
      this.source = place.layout();
      this.smallestRead = source.sizeWithoutRepeats();
    }

    /** Reads of the same view must stay so, or an expression could outgrow its kernel. */
    static List<SharedCopy> plan(List<PendingRead> readers) {
      List<SharedCopy> copies = new ArrayList<>(2);
      Map<Map.Entry<PendingRead.Place, Integer>, SharedCopy> byView =
          readers.size() > 1 ? new HashMap<>() : null;
      for (int i = 0; i < readers.size(); i++) {
        PendingRead.Place place = readers.get(i).place();
        DType type = readers.get(i).dtype();
        SharedCopy copy = byView == null ? null : byView.get(Map.entry(place, type.itemSize()));
        if (copy == null) {
          if (copies.isEmpty()
              || !copies.get(copies.size() - 1).tryExtendTo(place.layout(), type)) {
            copies.add(new SharedCopy(place, type));
          }
          copy = copies.get(copies.size() - 1);
        }
        copy.reads.add(readers.get(i));
        if (byView != null) {
          byView.put(Map.entry(place, type.itemSize()), copy);
        }
      }
      return copies;
    }

    /** Returns false if another thread is computing a result from the present memory. */
    boolean make() {
      PendingRead.Place copy = copyOf(storage, source, type);
      try {
        boolean allMoved = true;
        for (int i = 0; i < reads.size(); i++) {
          Layout view = reads.get(i).place().layout();
          Layout moved = isRun ? view.movedTo(view.offset() - source.offset()) : copy.layout();
          allMoved &= reads.get(i).tryMoveTo(new PendingRead.Place(copy.storage(), moved));
        }
        return allMoved;
      } finally {
        copy.storage().dropReference();
      }
    }

    private boolean tryExtendTo(Layout view, DType viewType) {
      long lowest = Math.min(source.lowest(), view.lowest());
      long length = Math.max(source.highest(), view.highest()) - lowest + 1;
      long smallest = Math.min(smallestRead, view.sizeWithoutRepeats());
      if (length > 2 * smallest || viewType.itemSize() != type.itemSize()) {
        return false;
      }
      source = Gaps.run(lowest, length);
      isRun = true;
      smallestRead = smallest;
      return true;
    }
  }
}
