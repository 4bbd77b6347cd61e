package org.ndcl.internal.lazy;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.AxisMap;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.MemoryPool;
import org.ndcl.internal.util.ReusePredictor;

/** Decides which pending arguments are fused into a call, and materializes the others. */
final class FusionPolicy {
  private static final int MAX_NODES_TO_RECOMPUTE = 2;

  /** Anything cheaper is computed again about as quickly as it is read back. */
  private static final int MIN_ADDITIONS_TO_PREDICT = 3;

  // A wrong prediction must not fill a device. So one is followed only if the free memory is this
  // many times the result's size, and this many times the memory in use.
  private static final int FREE_PER_RESULT = 64;
  private static final int FREE_PER_USED = 8;

  private static final ReusePredictor REUSE = new ReusePredictor(3, 1024);

  /** The key of a call that is no {@linkplain #singleCallKey single call}. */
  static final int NOT_SINGLE = 0;

  /** The most elements of a single call, as a multiple of those of a tiny one. */
  private static final int MAX_TIMES_TINY = 8;

  /** A right prediction saves under a microsecond, so only a long loop is worth any. */
  private static final ReusePredictor UNFUSED = new ReusePredictor(200, 64);

  private FusionPolicy() {}

  /**
   * A hash code of the formula, the operands' kinds and the rough size of a <em>single call</em>:
   * one that is small and cheap, and whose operands are in memory. Deferring it pays if later calls
   * are fused with it. Otherwise planning it takes about as long as its loop.
   */
  static int singleCallKey(Call call, OpCost cost, Backend backend, DType dtype, long elements) {
    if (elements > (long) MAX_TIMES_TINY * EagerCall.maxElements
        || cost != OpCost.CHEAP
        || !backend.prefersJava(elements)) {
      return NOT_SINGLE;
    }
    int key = (call.operationHash() * 31 + dtype.itemSize()) * 31;
    key += Long.numberOfLeadingZeros(elements);
    for (Argument argument : call.arguments()) {
      key *= 31;
      if (argument instanceof Tensor tensor) {
        if (tensor.isPending()) {
          return NOT_SINGLE;
        }
        key += 2 * tensor.ndim() + (tensor.size() == elements ? 1 : 2);
      }
    }
    return key;
  }

  /** Whether to run a single call at once, since deferring those like it has saved nothing. */
  static boolean expectsNoFusion(int key) {
    return key != NOT_SINGLE && UNFUSED.predicts(key);
  }

  static void noteDeferredInVain(Expression expression) {
    if (expression.singleCallKey() != NOT_SINGLE) {
      UNFUSED.noteNeeded(expression.singleCallKey());
    }
  }

  /**
   * Whether to store a new result at once, since those like it were fused and then stored anyway.
   * That takes other kernels, so it is done only where no call waits for a kernel to be built.
   */
  static boolean expectsReuse(Expression fresh, Storage storage) {
    return fresh.fusionCost().additions() >= MIN_ADDITIONS_TO_PREDICT
        && !fresh.followsReduction()
        && REUSE.predicts(fresh.structure())
        && storage.backend().hasHostMemory()
        && storage.backend().prefersJava(0)
        && (storage.startsOnHeap() || hasAmpleRoom(storage.backend().pool(), storage.bytes()));
  }

  private static boolean hasAmpleRoom(MemoryPool pool, long bytes) {
    long free = pool.bytesFree();
    return bytes <= free / FREE_PER_RESULT && pool.bytesInUse() <= free / FREE_PER_USED;
  }

  static void noteStored(Expression expression) {
    noteDeferredInVain(expression);
    if (expression.hasRun() && expression.fusionCost().additions() >= MIN_ADDITIONS_TO_PREDICT) {
      REUSE.noteNeeded(expression.structure());
    }
  }

  /**
   * Materializes the arguments that a deferred call of the given shape should not fuse, and returns
   * the cost of the rest, which fits one kernel.
   *
   * <p>An argument that was already evaluated is stored, unless it is very short and larger than
   * its inputs. Otherwise {@code x = f(x); x.sum()} recomputes and recompiles a longer chain on
   * each iteration. One that a pending reduction will evaluate is marked, and stored by then.
   */
  static FusionCost fuseOrMaterialize(Call call, Shape shape) {
    Argument[] arguments = call.arguments();
    for (Argument argument : arguments) {
      if (argument instanceof Tensor tensor) {
        Expression pending = tensor.storage().expression();
        if (pending != null
            && (pending.hasRun() || pending.isReduced())
            && (pending.fusionCost().nodes() > MAX_NODES_TO_RECOMPUTE
                || !pending.isLargerThanItsInputs())) {
          if (pending.hasRun()) {
            Planner.materialize(tensor);
          } else {
            pending.markReused();
          }
        }
      }
    }
    FusionCost bound = new FusionCost();
    for (Argument argument : arguments) {
      if (argument instanceof Tensor tensor) {
        countUse(tensor, Broadcasting.stretch(call.function(), tensor.layout(), shape), bound);
      } else {
        bound.addParameterOrPositions(argument);
      }
    }
    FusionCost group = addToGroup(arguments, shape);
    if (group != null && group.fitsOneKernel()) {
      bound.join(group);
    }
    return bound.fitsOneKernel() ? bound : shrink(arguments).costWithGroup();
  }

  /**
   * Counts a call in the {@link FusionCost#group} of one of its arguments, and returns that; or
   * null.
   */
  private static @Nullable FusionCost addToGroup(Argument[] arguments, Shape shape) {
    FusionCost group = null;
    for (int i = 0; i < arguments.length && group == null; i++) {
      Expression pending =
          arguments[i] instanceof Tensor tensor ? tensor.storage().expression() : null;
      group = pending == null ? null : pending.fusionCost().group;
    }
    if (group == null || !group.fitsOneKernel()) {
      return null;
    }
    group.addNode();
    for (Argument argument : arguments) {
      if (argument instanceof Tensor tensor) {
        Expression pending = tensor.storage().expression();
        if (pending == null) {
          group.addRead(tensor.storage(), tensor.layout());
        } else if (pending.fusionCost().group != group
            || !tensor.shape().equals(shape)
            || !tensor.layout().coincidesWith(pending.layout())) {
          group.add(pending.fusionCost());
        }
      } else {
        group.addParameterOrPositions(argument);
      }
    }
    return group;
  }

  /**
   * Materializes the arguments that should not be fused into a call that runs at once. They all
   * have its shape.
   */
  static void fuseOrMaterializeNow(Argument[] arguments) {
    for (Argument argument : arguments) {
      if (argument instanceof Tensor tensor && tensor.isPending()) {
        fuseOrMaterializeLater(arguments);
        prepare(arguments);
        return;
      }
    }
  }

  static boolean awaitsReduction(Argument[] arguments) {
    for (Argument argument : arguments) {
      Storage storage = PendingGraph.storageOf(argument);
      if (storage != null && storage.awaitsReduction()) {
        return true;
      }
    }
    return false;
  }

  /** As {@link #fuseOrMaterializeNow}, but leaves {@link #prepare} until the call runs. */
  static void fuseOrMaterializeLater(Argument[] arguments) {
    FusionCost bound = new FusionCost();
    for (Argument argument : arguments) {
      if (argument instanceof Tensor tensor) {
        countUse(tensor, tensor.layout(), bound);
      } else {
        bound.addParameterOrPositions(argument);
      }
    }
    if (!bound.fitsOneKernel()) {
      shrink(arguments);
    }
  }

  /**
   * The last step before a kernel call: materializes reductions, and results that other calls need
   * too. Only now is it known whether all uses of a result lie in this kernel, where reusing it is
   * free.
   */
  static void prepare(Argument[] arguments) {
    if (PendingGraph.isSimple(arguments)) {
      return;
    }
    while (true) {
      PendingGraph graph = PendingGraph.under(arguments);
      Storage next = graph.findNeededElsewhere();
      next = next != null ? next : graph.findAfterReduction();
      next = next != null ? next : graph.findReduction();
      if (next == null && !graph.cost().fitsOneKernel()) {
        next = largestPending(arguments);
      }
      if (next == null) {
        return;
      }
      Planner.materialize(next);
    }
  }

  /** Counts a use of a tensor if it can be inlined, or else materializes it, and adds its cost. */
  private static void countUse(Tensor tensor, Layout view, FusionCost bound) {
    Storage storage = tensor.storage();
    Expression pending = storage.expression();
    if (pending != null) {
      if (!canInline(view, pending)) {
        Planner.materialize(tensor);
      } else {
        pending.countUse();
        if (!isStoredAfterReduction(storage, pending, view)) {
          bound.add(pending.fusionCost());
          return;
        }
      }
    } else if (storage.reduction() != null && view.sizeWithoutRepeats() < storage.elements()) {
      Planner.materialize(tensor);
    }
    bound.addRead(storage, view);
  }

  /**
   * Whether a function of a pending reduction, such as a mean, is computed before a kernel that
   * broadcasts it, and not for each element. A GPU would lose more by the launch, unless it is
   * costly.
   */
  static boolean isStoredAfterReduction(Storage storage, Expression pending, Layout view) {
    return pending.followsReduction()
        && view.repeatsElements()
        && (storage.backend().hasHostMemory() || pending.fusionCost().isCostly());
  }

  /**
   * Whether a {@link RowFusion} stores a result that several of its steps need. On a GPU that takes
   * a whole array, and writing one costs more than a transcendental function in single precision.
   */
  static boolean isStoredBetweenSteps(Storage storage, Expression pending) {
    boolean isQuickerAgain =
        !storage.backend().usesCpuSchedule()
            && Kind.part(pending.dtype()).itemSize() <= Float.BYTES
            && pending.fusionCost().additions() < 2 * OpCost.COSTLY.additions;
    return pending.fusionCost().isCostly() && !isQuickerAgain;
  }

  private static boolean canInline(Layout view, Expression pending) {
    return view.coincidesWith(pending.layout())
        || (AxisMap.of(view, pending.layout()) != null
            && (pending.followsReduction()
                || !(pending.fusionCost().isCostly() && view.repeatsElements())));
  }

  /** Materializes the arguments with the most nodes until the rest fit, and returns their graph. */
  private static PendingGraph shrink(Argument[] arguments) {
    while (true) {
      PendingGraph graph = PendingGraph.under(arguments);
      Storage largest = graph.cost().fitsOneKernel() ? null : largestPending(arguments);
      if (largest == null) {
        return graph;
      }
      Planner.materialize(largest);
    }
  }

  private static @Nullable Storage largestPending(Argument[] arguments) {
    Storage largest = null;
    int most = 0;
    for (Argument argument : arguments) {
      Storage storage = PendingGraph.storageOf(argument);
      Expression pending = storage == null ? null : storage.expression();
      if (pending != null && pending.fusionCost().nodes() > most) {
        largest = storage;
        most = pending.fusionCost().nodes();
      }
    }
    return largest;
  }
}
