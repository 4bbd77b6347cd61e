package org.ndcl.internal.lazy;

import org.ndcl.core.DType;
import org.ndcl.internal.layout.Layout;

/** What a pending storage will hold, and how it has been used so far. */
final class Expression {
  private final Call call;
  private final DType dtype;
  private final Layout layout;
  private final OpCost cost;
  private final FusionCost fusionCost;
  // These only steer a choice between equal results, so a race on them is harmless.
  private int uses;
  private boolean hasRun;

  /** The layout says how the elements will lie in the storage. The weight leaves out the cost. */
  Expression(Call call, DType dtype, Layout layout, OpCost cost, FusionCost fusionCost) {
    this.call = call;
    this.dtype = dtype;
    this.layout = layout;
    this.cost = cost;
    this.fusionCost = fusionCost.plus(cost);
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

  /** Of its own function alone. */
  OpCost cost() {
    return cost;
  }

  /** Such an expression, if it is cheap, stays quicker to compute than to read. */
  boolean isLargerThanItsInputs() {
    return fusionCost.bytes() / dtype.itemSize() < layout.size();
  }

  /** How often it has been an argument. */
  int uses() {
    return uses;
  }

  void countUse() {
    uses++;
  }

  /** Whether some pass has computed it without storing it. */
  boolean hasRun() {
    return hasRun;
  }

  void markRun() {
    hasRun = true;
  }

  /** Lets go of the inputs. */
  void discard() {
    for (int i = 0; i < call.arguments().size(); i++) {
      if (call.arguments().get(i) instanceof PendingRead read) {
        read.close();
      }
    }
  }
}
