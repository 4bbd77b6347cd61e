package org.ndcl.internal.lazy;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.tracking.Tracking;

/** Runs a primitive that works on whole arrays in memory, and has nothing fused into it. */
public final class PrimitiveCall {
  /** Calls a primitive. The operands stand for the tensors, in the same order. */
  @FunctionalInterface
  public interface Body {
    void run(Primitives primitives, List<Operand> operands);
  }

  /** The work of a body that has no form in Java, and needs every array on the device. */
  public static final long NEVER_IN_JAVA = Long.MAX_VALUE;

  /** Java does up to this much work on a GPU's tiny arrays, if all of them are on the heap. */
  private static final long MAX_WORK_BESIDE_GPU = 1 << 17;

  private PrimitiveCall() {}

  /**
   * The tensors are on one device and not empty. The body writes only those that the caller has
   * made, and that no pending expression reads.
   *
   * @param work what the call costs, as the number of elements of a cheap map that takes as long
   */
  public static void run(long work, Body body, Tensor... tensors) {
    Tracking.refuse(tensors);
    Backend backend = tensors[0].backend();
    for (Tensor tensor : tensors) {
      Planner.materialize(tensor);
    }
    try (KernelCall kernel = KernelCall.withoutProgram()) {
      // Views of one storage must reach one block, even if it has to leave the heap first.
      Storage[] storages = new Storage[tensors.length];
      Memory[] pinned = new Memory[tensors.length];
      for (int i = 0; i < tensors.length; i++) {
        storages[i] = tensors[i].storage();
        int first = firstPlace(storages, i);
        pinned[i] = first < i ? pinned[first] : kernel.pin(storages[i]);
      }
      boolean isBrief = work <= MAX_WORK_BESIDE_GPU && !backend.hasHostMemory();
      boolean inJava = work != NEVER_IN_JAVA && kernel.staysOnHost(backend, isBrief ? 0 : work);
      Operand[] operands = new Operand[tensors.length];
      for (int i = 0; i < tensors.length; i++) {
        int first = firstPlace(storages, i);
        Block block =
            first < i ? operands[first].block() : kernel.block(storages[i], pinned[i], inJava);
        operands[i] = new Operand(block, tensors[i].dtype(), tensors[i].layout());
      }
      body.run(KernelCall.primitives(backend, work, inJava), Arrays.asList(operands));
      kernel.launched(backend);
    }
  }

  /**
   * As {@link #run}, but the body may change any elements of the first tensor, even if other arrays
   * or expressions use it. No other tensor shares memory with that one.
   */
  public static void update(long work, Body body, Tensor... tensors) {
    try (Tensor held = tensors[0].view(tensors[0].layout())) {
      update(work, body, List.of(held), tensors);
    }
  }

  /**
   * As {@link #run}, but the body may change any elements of the targets, which are among the
   * tensors. They are references that only the caller holds, so no other thread releases them.
   */
  public static void update(long work, Body body, List<Tensor> targets, Tensor... tensors) {
    for (Tensor tensor : tensors) {
      Planner.materialize(tensor);
    }
    WriteBarrier.update(targets, () -> run(work, body, tensors));
  }

  /**
   * Runs the write barrier for Java loops that may change any of a view's elements. They pin its
   * memory next, and unlock the result when they have finished.
   */
  public static Lock lockToUpdate(Tensor target) {
    Storage storage = Planner.materialize(target).storage();
    Lock lock = storage.lock();
    lock.lock();
    if (storage.hasReaders()) {
      try (Tensor held = target.view(target.layout())) {
        WriteBarrier.protect(held);
      } catch (RuntimeException | Error e) {
        lock.unlock();
        throw e;
      }
    }
    return lock;
  }

  private static int firstPlace(Storage[] storages, int place) {
    int first = 0;
    while (storages[first] != storages[place]) {
      first++;
    }
    return first;
  }
}
