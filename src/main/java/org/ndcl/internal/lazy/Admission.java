package org.ndcl.internal.lazy;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.Kind;
import org.ndcl.internal.backend.Scalar;
import org.ndcl.internal.layout.AxisMap;

/** Decides which pending arguments a call may inline, and computes the others. */
final class Admission {
  /** A cheap expression that is read this often is probably a constant of some loop. */
  private static final int USES_WORTH_STORING = 4;

  /** Below this, what an expression keeps alive is not worth asking the device about. */
  private static final long NEGLIGIBLE_BYTES = 64 << 20;

  private static final int FEW_NODES = 2;

  private Admission() {}

  /**
   * As {@link #admit}, for a call that will itself be deferred. Building on what has already run,
   * as a loop that checks its progress does, would repeat ever more work in ever new kernels.
   */
  static Weight admitDeferred(Backend backend, List<Object> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i) instanceof Tensor tensor) {
        Expression pending = tensor.storage().expression();
        if (pending != null
            && pending.hasRun()
            && (pending.weight().nodes() > FEW_NODES || !isLargerThanItsInputs(tensor, pending))) {
          Planner.compute(tensor);
        }
      }
    }
    return admit(backend, arguments);
  }

  /** Returns the weight of what is left to fuse, which fits one kernel. */
  static Weight admit(Backend backend, List<Object> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i) instanceof Tensor tensor && !isRepeated(arguments, i)) {
        Expression pending = tensor.storage().expression();
        if (pending != null && !shouldInline(tensor, pending)) {
          Planner.compute(tensor);
        }
      }
    }
    while (true) {
      Weight weight = weigh(arguments);
      Tensor heaviest =
          weight.fitsOneKernel() && !holdsTooMuch(backend, weight)
              ? null
              : heaviestPending(arguments);
      if (heaviest == null) {
        return weight;
      }
      Planner.compute(heaviest);
    }
  }

  private static boolean shouldInline(Tensor tensor, Expression pending) {
    if (!tensor.layout().coincidesWith(pending.layout())
        && AxisMap.of(tensor.layout(), pending.layout()) == null) {
      return false;
    }
    int uses = pending.countUse();
    if (pending.weight().isCostly()) {
      return uses == 1 && !tensor.layout().repeatsElements();
    }
    return uses < USES_WORTH_STORING || isLargerThanItsInputs(tensor, pending);
  }

  /** Such an expression, if it is cheap, stays quicker to compute than to read. */
  private static boolean isLargerThanItsInputs(Tensor tensor, Expression pending) {
    return pending.weight().bytes() < tensor.storage().bytes();
  }

  private static boolean holdsTooMuch(Backend backend, Weight weight) {
    return weight.bytes() > NEGLIGIBLE_BYTES && weight.bytes() > backend.pool().capacity() / 4;
  }

  private static Weight weigh(List<Object> arguments) {
    int nodes = 1;
    int arrays = 0;
    int parameters = 0;
    int additions = 0;
    long bytes = 0;
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i) instanceof Scalar scalar) {
        parameters += Kind.parts(scalar.type());
      } else if (!(arguments.get(i) instanceof Tensor tensor)) {
        arrays++;
      } else if (!isRepeated(arguments, i)) {
        Expression pending = tensor.storage().expression();
        if (pending == null) {
          arrays++;
          bytes += bytesRead(tensor);
        } else {
          Weight inner = pending.weight();
          nodes += inner.nodes();
          arrays += inner.arrays();
          parameters += inner.parameters();
          additions += inner.additions();
          bytes += inner.bytes();
        }
      }
    }
    return new Weight(nodes, arrays, parameters, additions, bytes);
  }

  private static long bytesRead(Tensor tensor) {
    // Sliding windows show more elements than their storage has.
    return Math.min(tensor.layout().withoutRepeats().size(), tensor.storage().elements())
        * tensor.dtype().itemSize();
  }

  private static @Nullable Tensor heaviestPending(List<Object> arguments) {
    Tensor heaviest = null;
    int most = 0;
    for (Object argument : arguments) {
      if (argument instanceof Tensor tensor) {
        Expression pending = tensor.storage().expression();
        if (pending != null && pending.weight().nodes() > most) {
          heaviest = tensor;
          most = pending.weight().nodes();
        }
      }
    }
    return heaviest;
  }

  /** Whether an earlier argument is the same view, as in {@code x * x}, which a pass reads once. */
  private static boolean isRepeated(List<Object> arguments, int index) {
    for (int i = 0; i < index; i++) {
      if (arguments.get(index) instanceof Tensor tensor
          && arguments.get(i) instanceof Tensor earlier
          && earlier.storage() == tensor.storage()
          && earlier.layout().coincidesWith(tensor.layout())) {
        return true;
      }
    }
    return false;
  }
}
