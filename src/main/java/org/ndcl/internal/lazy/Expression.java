package org.ndcl.internal.lazy;

import org.ndcl.core.DType;
import org.ndcl.internal.layout.Layout;

/** What a pending storage will hold, and how it has been used so far. */
final class Expression {
  private final Call call;
  private final DType dtype;
  private final Layout layout;
  private final Weight weight;
  // These only steer a choice between equal results, so a race on them is harmless.
  private int uses;
  private boolean hasRun;

  /** The layout says how the elements will lie in the storage. */
  Expression(Call call, DType dtype, Layout layout, Weight weight) {
    this.call = call;
    this.dtype = dtype;
    this.layout = layout;
    this.weight = weight;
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

  Weight weight() {
    return weight;
  }

  /** Returns how many calls have taken it as an argument, this one included. */
  int countUse() {
    return ++uses;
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
      if (call.arguments().get(i) instanceof Read read) {
        read.close();
      }
    }
  }
}
