package org.ndcl.internal.lazy;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.Order;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Gaps;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Memory;

/**
 * The step before every write to an existing array, which saves the values that pending expressions
 * and the write's own arguments still need. It takes the way that moves the fewest elements:
 *
 * <ul>
 *   <li>each reader gets a copy of what it reads;
 *   <li>readers of most of the array get an {@link UndoLog} of what a small write overwrites;
 *   <li>all readers keep the old memory, and the array gets new.
 * </ul>
 *
 * <p>Only a garbage collection tells a dead temporary from a live one, so it asks for one, and
 * computes expressions, only if the device has no memory for these.
 */
final class WriteBarrier {
  /** What a copy costs before its first element, in elements. */
  static final long COPY_OVERHEAD = 2048;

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
    List<Tensor> copies = new ArrayList<>();
    storage.lock().lock();
    try {
      long argumentCost = 0;
      for (Argument argument : call.arguments()) {
        if (argument instanceof Tensor tensor && isEndangered(tensor, target)) {
          argumentCost += tensor.layout().withoutRepeats().size() + COPY_OVERHEAD;
        }
      }
      // Whatever reads shared memory runs before its call returns, so it cannot be waiting here.
      Memory replacement =
          storage.isSharedExternally()
              ? null
              : protectReaders(target, storage.elements() - target.size() - argumentCost);
      if (replacement != null) {
        replaceMemory(
            target,
            replacement,
            Gaps.around(target.layout(), storage.elements()),
            fresh -> Planner.run(fresh, call));
      } else {
        Planner.run(target, argumentCost == 0 ? call : withCopiedArguments(call, target, copies));
      }
    } finally {
      storage.lock().unlock();
      copies.forEach(Tensor::close);
    }
  }

  /** Prepares for a write in place to a target in memory, whose lock the caller holds. */
  static void protect(Tensor target) {
    if (!target.storage().isSharedExternally()) {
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
    try (Tensor held = tensor.view(Gaps.run(0, tensor.storage().elements()))) {
      Planner.materialize(held);
      Storage storage = held.storage();
      storage.lock().lock();
      try {
        boolean isFirst = !storage.isSharedExternally();
        storage.countExternalUser(1);
        if (isFirst) {
          detach(held);
        }
        Memory memory = storage.pin();
        return memory.isOnHeap() ? storage.copyToDevice(memory) : memory;
      } catch (RuntimeException e) {
        storage.countExternalUser(-1);
        throw e;
      } finally {
        storage.lock().unlock();
      }
    }
  }

  /** Gives small readers copies of their own, so that they no longer keep the storage alive. */
  static void copyForSmallReaders(Storage storage) {
    if (!storage.tryAddReference()) {
      return;
    }
    storage.lock().lock();
    try {
      copyFor(
          storage.readers().stream()
              .filter(reader -> SliceReadEvictor.isSmall(reader.place().layout(), storage))
              .toList());
    } finally {
      storage.lock().unlock();
      storage.dropReference();
    }
  }

  /** Leaves the target's values as they are, where the readers will not see them change. */
  private static void detach(Tensor target) {
    long elements = target.storage().elements();
    Memory replacement = protectReaders(target, elements);
    if (replacement != null) {
      replaceMemory(target, replacement, List.of(Gaps.run(0, elements)), fresh -> {});
    }
  }

  /**
   * Returns null if the target may be written in place, or else new memory for its storage.
   *
   * @param budget how many elements may be copied before new memory is the cheaper way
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
    List<PendingRead> readers = target.storage().readersEndangeredBy(target.layout());
    List<PendingRead> logged = UndoLog.readersToServe(target, readers, isLastTry);
    List<PendingRead> copied = readers;
    if (!logged.isEmpty()) {
      copied = new ArrayList<>(readers);
      copied.removeAll(new HashSet<>(logged));
    }
    return costOfCopies(copied) <= budget
        && copyFor(copied)
        && (logged.isEmpty() || UndoLog.record(target, logged));
  }

  /** Memory to replace a storage's. Small readers get copies, so as not to keep the old alive. */
  private static Memory newMemory(Storage storage) {
    copyForSmallReaders(storage);
    return storage.newMemory();
  }

  private static boolean isEndangered(Tensor argument, Tensor target) {
    boolean liesOnTarget =
        argument.storage() == target.storage() && argument.layout().coincidesWith(target.layout());
    return !liesOnTarget && Planner.mayShareMemory(argument, target);
  }

  private static long costOfCopies(List<PendingRead> readers) {
    long elements = 0;
    for (int i = 0; i < readers.size(); i++) {
      elements += readers.get(i).place().layout().withoutRepeats().size() + COPY_OVERHEAD;
    }
    return elements;
  }

  /**
   * Gives the readers copies of what they read. Returns false if another thread is computing one of
   * them from the present memory.
   */
  private static boolean copyFor(List<PendingRead> readers) {
    if (readers.isEmpty()) {
      return true;
    }
    // Reads of the same view share one copy, or an expression could outgrow its kernel's arguments.
    Map<List<Object>, List<PendingRead>> alike = new LinkedHashMap<>();
    for (PendingRead reader : readers) {
      Layout layout = reader.place().layout();
      alike
          .computeIfAbsent(
              List.of(
                  reader.dtype(),
                  layout.offset(),
                  layout.shape(),
                  LongBuffer.wrap(layout.strides())),
              key -> new ArrayList<>(1))
          .add(reader);
    }
    boolean allMoved = true;
    for (List<PendingRead> group : alike.values()) {
      allMoved &= shareCopy(group);
    }
    return allMoved;
  }

  private static boolean shareCopy(List<PendingRead> alike) {
    PendingRead.Place place = alike.get(0).place();
    place.storage().addReference();
    try (Tensor view = new Tensor(place.storage(), place.layout(), alike.get(0).dtype(), true);
        Tensor copy = snapshot(view)) {
      PendingRead.Place equal = new PendingRead.Place(copy.storage(), copy.layout());
      return alike.stream().allMatch(reader -> reader.moveTo(equal, false));
    }
  }

  private static Call withCopiedArguments(Call call, Tensor target, List<Tensor> copies) {
    Argument[] arguments = call.arguments().clone();
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Tensor tensor && isEndangered(tensor, target)) {
        Tensor copy = snapshot(tensor);
        copies.add(copy);
        arguments[i] = copy;
      }
    }
    return new Call(call.function(), call.formula(), arguments);
  }

  /** The same values in new memory, each stored once however often the view repeats it. */
  static Tensor snapshot(Tensor view) {
    Layout distinct = view.layout().withoutRepeats();
    try (Tensor source = view.view(distinct);
        Tensor copy =
            Planner.copy(source, view.dtype(), distinct.forCopy(Order.K), view.usmType())) {
      return copy.view(Broadcasting.stretch("copy", copy.layout(), view.shape()));
    }
  }

  /**
   * Gives the target's storage new memory, with the {@code kept} parts copied, and leaves the old
   * memory to its readers. The storage changes last, so a failure leaves it as it was.
   */
  private static void replaceMemory(
      Tensor target, Memory replacement, List<Layout> kept, Consumer<Tensor> write) {
    Storage storage = target.storage();
    try (Tensor fresh =
        new Tensor(storage.sibling(replacement), target.layout(), target.dtype(), false)) {
      for (Layout part : kept) {
        try (Tensor from = target.view(part);
            Tensor to = fresh.view(part)) {
          Planner.initialize(to, from);
        }
      }
      write.accept(fresh);
      Storage old = storage.sibling(storage.pin());
      for (PendingRead reader : storage.readers()) {
        reader.moveTo(new PendingRead.Place(old, reader.place().layout()), true);
      }
      storage.publish(fresh.storage().pin());
      old.dropReference();
    }
  }
}
