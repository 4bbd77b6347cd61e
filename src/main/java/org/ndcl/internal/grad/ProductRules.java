package org.ndcl.internal.grad;

import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;

/** The derivative of the matrix product, of which the other contractions are composed. */
public final class ProductRules {
  private ProductRules() {}

  public static Tensor matmul(Tensor a, Tensor b, BinaryOperator<Tensor> function) {
    Supplier<Tensor> inPlace =
        () -> {
          try (Tensor left = Snapshots.open(a);
              Tensor right = Snapshots.open(b)) {
            return function.apply(left, right);
          }
        };
    return Rules.record(inPlace, Saving.OTHER_INPUTS, ProductRules::pullBack, a, b);
  }

  private static void pullBack(Step step) {
    boolean isRow = step.inputShape(0).ndim() == 1;
    boolean isColumn = step.inputShape(1).ndim() == 1;
    Tensor g = step.cotangent();
    g = isColumn ? step.expand(g, -1) : g;
    g = isRow ? step.expand(g, -2) : g;
    if (step.wants(0)) {
      Tensor b = isColumn ? step.expand(step.input(1), -1) : step.input(1);
      step.add(0, productFor(step, 0, g, step.adjoint(b)));
    }
    if (step.wants(1)) {
      Tensor a = isRow ? step.expand(step.input(0), 0) : step.input(0);
      Tensor product = productFor(step, 1, step.adjoint(a), g);
      step.add(1, isColumn ? step.transposed(product) : product);
    }
  }

  /** A product for an input's cotangent, in that input's order of elements. */
  private static Tensor productFor(Step step, int input, Tensor left, Tensor right) {
    Layout layout = step.inputPlace(input).layout();
    int ndim = layout.ndim();
    if (ndim <= 2 && left.ndim() > 2 && right.ndim() > 2) {
      // The input served a whole stack, whose axes join the sum of one product.
      return productFor(
          step, input, step.transposed(stacked(step, step.transposed(left))), stacked(step, right));
    }
    if (left.shape().get(-1) == 1) {
      // An outer product is element-wise, and so fuses with the sum that it goes into.
      return step.times(left, right);
    }
    boolean isTransposed =
        ndim > 1 && Math.abs(layout.stride(ndim - 2)) < Math.abs(layout.stride(ndim - 1));
    return isTransposed
        ? step.transposed(step.matmul(step.transposed(right), step.transposed(left)))
        : step.matmul(left, right);
  }

  /** A stack of matrices as one, with each below the one before. */
  private static Tensor stacked(Step step, Tensor matrices) {
    return step.reshape(matrices, -1, matrices.shape().get(-1));
  }
}
