package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceException;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.internal.ir.ProgramCache;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.memory.Memory;

/**
 * A deferred reduction, which will fill one storage for each value of its state. Deferring lets it
 * share a pass with the others of its {@link ReductionGroup}, or with the calls that use its result
 * in a {@link RowFusion}.
 *
 * <p>It is computed into new memory with no lock, and the first thread to finish publishes. So a
 * write or an allocation may compute it, whatever locks its thread holds.
 */
final class PendingReduction {
  /**
   * A smaller input stays in the caches between passes, and is reduced at once. Tests lower this.
   */
  static long minBytes = 4 << 20;

  /** The result is at most this part of the input, so computing it never fills a device. */
  private static final int MAX_PART = 4;

  private final String function;
  private final ReductionPlanner planner;
  private final ProgramCache.Results entry;
  private final Argument[] arguments;
  private final Storage[] states;
  private final ReductionGroup group;

  /** An empty storage that owns the reads, since the program may drop any one of the states. */
  private final Storage handle;

  /** The states that are pending, and the threads that compute them. The last closes the reads. */
  private final AtomicInteger holders;

  private PendingReduction(
      String function,
      ReductionPlanner planner,
      ProgramCache.Results entry,
      Argument[] arguments,
      Storage handle,
      ReductionGroup group) {
    this.function = function;
    this.planner = planner;
    this.entry = entry;
    this.arguments = arguments;
    this.handle = handle;
    this.group = group;
    this.states = new Storage[planner.reducer().size()];
    this.holders = new AtomicInteger(states.length);
  }

  static boolean suits(Tensor input, ReductionPlanner planner) {
    // The partial states of a huge broadcast may not fit the device, which its call is to report.
    if (input.size() < minBytes / input.dtype().itemSize()
        || input.size() > input.backend().pool().capacity()) {
      return false;
    }
    long stateBytes = 0;
    for (Scalar value : planner.reducer().identity()) {
      stateBytes += value.type().itemSize();
    }
    return input.size() / planner.result().size() >= MAX_PART * stateBytes / planner.itemSize();
  }

  /** Records a reduction, and returns a pending tensor for each value of its state. */
  static Tensor[] defer(
      String function, ReductionPlanner planner, Argument[] given, ProgramCache.Results entry) {
    FusionPolicy.fuseOrMaterializeLater(given);
    ReductionGroup group = ReductionGroup.toJoin(planner, given);
    PendingGraph.under(given).markReduced();
    Storage handle = new Storage(planner.backend(), planner.usmType(), DType.BOOL, 0);
    Argument[] arguments = given.clone();
    boolean readsSharedMemory = false;
    for (int i = 0; i < arguments.length; i++) {
      if (given[i] instanceof Tensor tensor) {
        Storage input = tensor.storage();
        arguments[i] = PendingRead.of(input, tensor.layout(), tensor.dtype(), handle);
        readsSharedMemory |= input.isSharedExternally();
      }
    }
    PendingReduction reduction =
        new PendingReduction(function, planner, entry, arguments, handle, group);
    Tensor[] results = new Tensor[reduction.states.length];
    for (int i = 0; i < results.length; i++) {
      DType type = planner.stateType(i);
      Storage state =
          Tensor.storageFor(planner.backend(), type, planner.result(), planner.usmType());
      reduction.states[i] = state;
      state.defer(reduction);
      results[i] = new Tensor(state, planner.result(), type, false);
    }
    handle.defer(reduction);
    if (readsSharedMemory) {
      // No write barrier sees another library's writes.
      try {
        reduction.compute();
      } catch (RuntimeException e) {
        ReductionPlanner.closeAll(results);
        throw e;
      }
    } else {
      group.add(reduction);
    }
    return results;
  }

  /**
   * Computes the reductions that need these reads, directly or through pending maps, and returns
   * whether there were any. That is cheaper than keeping the values for them. It waits for no lock.
   */
  static boolean computeReaders(List<PendingRead> reads) {
    List<Storage> owners = new ArrayList<>();
    addOwners(reads, owners);
    Set<Storage> seen = new HashSet<>();
    boolean isAny = false;
    for (int i = 0; i < owners.size(); i++) {
      Storage owner = owners.get(i);
      PendingReduction reduction = owner.reduction();
      if (reduction != null) {
        isAny = true;
        reduction.computeEarly(false);
      } else if (owner.expression() != null && owner.hasReaders() && seen.add(owner)) {
        addOwners(owner.readers(), owners);
      }
    }
    return isAny;
  }

  private static void addOwners(List<PendingRead> reads, List<Storage> owners) {
    for (int i = 0; i < reads.size(); i++) {
      Storage owner = reads.get(i).owner();
      if (owner != null) {
        owners.add(owner);
      }
    }
  }

  String function() {
    return function;
  }

  ReductionPlanner planner() {
    return planner;
  }

  ProgramCache.Results entry() {
    return entry;
  }

  Argument[] arguments() {
    return arguments;
  }

  Storage state(int value) {
    return states[value];
  }

  Storage handle() {
    return handle;
  }

  ReductionGroup group() {
    return group;
  }

  boolean isPending() {
    for (Storage state : states) {
      if (state.reduction() == this) {
        return true;
      }
    }
    return false;
  }

  /** Fills the states, for a caller that holds no storage's lock. */
  void compute() {
    if (FusionPolicy.awaitsReduction(arguments) && !RowFusion.tryCompute(handle)) {
      for (Storage earlier; (earlier = PendingGraph.under(arguments).findReduction()) != null; ) {
        Planner.materialize(earlier);
      }
    }
    run(true);
  }

  /** The same with no wait for a lock. Returns false if it needs more than one kernel. */
  boolean tryCompute() {
    boolean fits = PendingGraph.fitsAsItIs(arguments);
    if (fits) {
      run(false);
    }
    return fits;
  }

  /** Fills the states before any call needs them. */
  void computeEarly(boolean mayWait) {
    try {
      if (mayWait) {
        compute();
      } else {
        tryCompute();
      }
    } catch (DeviceException e) {
      // It stays pending, and reports the failure to the call that needs its values.
    }
  }

  /** Runs one pass with its siblings. Unless it may wait, it fuses every pending argument. */
  void run(boolean mayWait) {
    if (!tryPass(group.passFor(this, Set.of()), mayWait)) {
      tryPass(ReductionGroup.passAlone(this), mayWait);
    }
  }

  /** Returns false if the pass has siblings, and the device has no room for all their states. */
  private static boolean tryPass(ReductionGroup.@Nullable Pass pass, boolean mayWait) {
    try (pass) {
      if (pass != null) {
        if (mayWait) {
          FusionPolicy.prepare(pass.arguments());
        }
        pass.run(null);
        pass.publish();
      }
      return true;
    } catch (DeviceMemoryException e) {
      if (pass != null && pass.isShared()) {
        return false;
      }
      throw e;
    }
  }

  /** Gives a state the memory of a computed one, unless it has been filled or freed meanwhile. */
  void publish(int value, Tensor computed) {
    Storage state = states[value];
    if (!state.tryAddReference()) {
      return;
    }
    ReentrantLock lock = state.lock();
    try {
      // While the state is pending, only a thread that is about to fill it can hold the lock.
      while (state.reduction() == this) {
        if (!lock.tryLock()) {
          Thread.onSpinWait();
          continue;
        }
        try {
          if (state.reduction() == this) {
            Memory memory = computed.storage().pin();
            state.publish(memory);
          }
        } finally {
          lock.unlock();
        }
      }
    } finally {
      state.dropReference();
    }
  }

  /** Keeps the reads open until {@link #release}, unless nothing is left to compute. */
  boolean tryRetain() {
    for (int count = holders.get(); count > 0 && isPending(); count = holders.get()) {
      if (holders.compareAndSet(count, count + 1)) {
        return true;
      }
    }
    return false;
  }

  void release() {
    if (holders.decrementAndGet() == 0) {
      group.remove(this);
      PendingRead.closeAll(arguments);
    }
  }
}
