package org.ndcl.internal.lazy;

import org.ndcl.core.DType;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;

/**
 * The deferred call that will fill a pending storage, and the counts that decide whether to fuse it
 * or store it.
 */
final class Expression {
  private final Call call;
  private final DType dtype;
  private final Layout layout;
  private final OpCost cost;
  private final FusionCost fusionCost;

  /** A hash code of its formulas, its arguments' kinds and its rough size. Loops repeat it. */
  private final int structure;

  /** See {@link FusionPolicy#singleCallKey}. */
  private final int singleCallKey;

  private final boolean followsReduction;

  // Not synchronised: these only choose between fusing and storing, which give equal results.
  private int uses;
  private boolean hasRun;
  private boolean isReduced;
  private boolean isReused;
  private boolean mayAwaitReduction;

  /** Where the last {@link PendingGraph} to reach this expression listed it. Only a hint. */
  int placeInGraph;

  /** The layout says how the elements will lie in the storage. */
  private Expression(
      Call call,
      DType dtype,
      Layout layout,
      OpCost cost,
      FusionCost fusionCost,
      int structure,
      int singleCallKey,
      boolean followsReduction) {
    this.followsReduction = followsReduction;
    this.mayAwaitReduction = followsReduction;
    this.singleCallKey = singleCallKey;
    this.structure = structure;
    this.call = call;
    this.dtype = dtype;
    this.layout = layout;
    this.cost = cost;
    this.fusionCost = fusionCost;
  }

  /** Records a call as the expression of a new tensor, which is not empty. */
  static Tensor defer(
      Call given,
      OpCost cost,
      int singleCallKey,
      Backend backend,
      DType dtype,
      Layout layout,
      UsmType usmType) {
    Storage storage = Tensor.storageFor(backend, dtype, layout, usmType);
    Call call = layout.size() > 1 ? given.withElementsAsParameters() : given;
    FusionCost fusionCost = FusionPolicy.fuseOrMaterialize(call, layout.shape());
    fusionCost.add(cost);
    if (fusionCost.group != null) {
      fusionCost.group.add(cost);
    }
    Argument[] arguments = new Argument[call.arguments().length];
    boolean readsSharedMemory = false;
    boolean followsReduction = false;
    int structure = call.operationHash() + Long.numberOfLeadingZeros(storage.bytes());
    for (int i = 0; i < arguments.length; i++) {
      if (call.arguments()[i] instanceof Tensor tensor) {
        Storage input = tensor.storage();
        Expression inner = input.expression();
        structure = Integer.rotateLeft(structure, 5) * 31 + (inner == null ? 1 : inner.structure);
        Layout view = Broadcasting.stretch(call.function(), tensor.layout(), layout.shape());
        arguments[i] = PendingRead.of(input, view, tensor.dtype(), storage);
        readsSharedMemory |= input.isSharedExternally();
        followsReduction |= input.awaitsReduction();
      } else {
        structure *= 31;
        arguments[i] = call.arguments()[i];
      }
    }
    Call deferred = new Call(call.function(), call.formula(), arguments);
    Expression expression =
        new Expression(
            deferred, dtype, layout, cost, fusionCost, structure, singleCallKey, followsReduction);
    storage.defer(expression);
    Tensor result = new Tensor(storage, layout, dtype, false);
    // A result that reads shared memory is computed now: no write barrier sees another library's
    // writes.
    return readsSharedMemory || FusionPolicy.expectsReuse(expression, storage)
        ? result.initialize(Planner::materialize)
        : result;
  }

  Call call() {
    return call;
  }

  DType dtype() {
    return dtype;
  }

  Layout layout() {
    return layout;
  }

  FusionCost fusionCost() {
    return fusionCost;
  }

  int structure() {
    return structure;
  }

  int singleCallKey() {
    return singleCallKey;
  }

  /** The cost of the outermost function alone, without its arguments. */
  OpCost cost() {
    return cost;
  }

  /**
   * Whether it reads fewer bytes than it would store, as an outer product does. If it is also
   * cheap, recomputing it is quicker than reading it back.
   */
  boolean isLargerThanItsInputs() {
    return fusionCost.bytes() < layout.size() * dtype.itemSize();
  }

  /** How often it has been an argument. */
  int uses() {
    return uses;
  }

  void countUse() {
    uses++;
  }

  /** Whether some kernel has computed it without storing it. */
  boolean hasRun() {
    return hasRun;
  }

  void markRun() {
    hasRun = true;
  }

  /** Whether a pending reduction has fused it, or has done so and run. */
  boolean isReduced() {
    return isReduced;
  }

  void markReduced() {
    isReduced = true;
  }

  /** Whether a later expression has used it than a reduction that had yet to compute it. */
  boolean isReused() {
    return isReused;
  }

  void markReused() {
    isReused = true;
  }

  /** Whether it was deferred over a reduction that was then pending. */
  boolean followsReduction() {
    return followsReduction;
  }

  /** Whether some such reduction still is. */
  boolean awaitsReduction() {
    if (mayAwaitReduction && !FusionPolicy.awaitsReduction(call.arguments())) {
      mayAwaitReduction = false;
    }
    return mayAwaitReduction;
  }

  /** Closes the reads of the inputs, so that they can be freed. */
  void discard() {
    PendingRead.closeAll(call.arguments());
  }
}
