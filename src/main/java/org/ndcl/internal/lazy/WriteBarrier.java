package org.ndcl.internal.lazy;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.ndcl.core.Order;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Gaps;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Memory;

/**
 * The step before every write to an existing array, which saves the values that pending expressions
 * and the write's own arguments still need. Either each reader gets a copy of what it reads, or all
 * of them keep the old memory and the array gets new; whichever moves fewer elements.
 *
 * <p>It computes no expression, because Java cannot tell a dead temporary from a live one.
 */
final class WriteBarrier {
  /** What a copy costs before its first element, in elements. */
  private static final long COPY_OVERHEAD = 2048;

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
      List<PendingRead> readers = endangeredReaders(target);
      long saving = costOfCopies(readers);
      for (Object argument : call.arguments()) {
        if (argument instanceof Tensor tensor && isEndangered(tensor, target)) {
          saving += tensor.layout().withoutRepeats().size() + COPY_OVERHEAD;
        }
      }
      boolean replaces =
          !storage.isSharedExternally() && saving > storage.elements() - target.size();
      if (replaces || !copyFor(readers)) {
        replaceMemory(
            target,
            Gaps.around(target.layout(), storage.elements()),
            fresh -> Planner.run(fresh, call));
      } else {
        Planner.run(target, saving == 0 ? call : withCopiedArguments(call, target, copies));
      }
    } finally {
      storage.lock().unlock();
      copies.forEach(Tensor::close);
    }
  }

  /** Runs a write that changes some of the elements of a target in memory, and may read any. */
  private static void update(Tensor target, Runnable write) {
    target.storage().lock().lock();
    try {
      detach(endangeredReaders(target), target);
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
    try (Tensor held = tensor.view(tensor.layout())) {
      Planner.materialize(held);
      Storage storage = held.storage();
      storage.lock().lock();
      try {
        boolean isFirst = !storage.isSharedExternally();
        storage.countExternalUser(1);
        detach(isFirst ? storage.readers() : List.of(), held);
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

  /** Leaves the tensor's values as they are, in memory that the readers no longer see. */
  private static void detach(List<PendingRead> readers, Tensor tensor) {
    long elements = tensor.storage().elements();
    if (costOfCopies(readers) > elements || !copyFor(readers)) {
      replaceMemory(tensor, List.of(Gaps.run(0, elements)), fresh -> {});
    }
  }

  private static List<PendingRead> endangeredReaders(Tensor target) {
    // Whatever reads shared memory runs before its call returns, so it cannot be waiting here.
    Storage storage = target.storage();
    return storage.isSharedExternally() ? List.of() : storage.readersEndangeredBy(target.layout());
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
    List<Object> arguments = new ArrayList<>(call.arguments());
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i) instanceof Tensor tensor && isEndangered(tensor, target)) {
        Tensor copy = snapshot(tensor);
        copies.add(copy);
        arguments.set(i, copy);
      }
    }
    return new Call(call.function(), call.formula(), arguments);
  }

  /** The same values in new memory, each stored once however often the view repeats it. */
  private static Tensor snapshot(Tensor view) {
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
  private static void replaceMemory(Tensor target, List<Layout> kept, Consumer<Tensor> write) {
    Storage storage = target.storage();
    copyForSmallReaders(storage);
    try (Tensor fresh =
        new Tensor(storage.sibling(storage.newMemory()), target.layout(), target.dtype(), false)) {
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
