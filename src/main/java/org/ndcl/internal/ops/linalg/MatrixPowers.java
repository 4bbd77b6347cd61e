package org.ndcl.internal.ops.linalg;

import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Temporaries;

/** Whole powers of square matrices, by repeated squaring. */
public final class MatrixPowers {
  private static final String FUNCTION = "matrixPower";

  private MatrixPowers() {}

  public static Tensor of(Tensor x, long n) {
    MatrixChecks.requireSquare(FUNCTION, x);
    try (Temporaries temporaries = new Temporaries()) {
      if (n == 0) {
        return Temporaries.keep(Panels.identities(temporaries, x, x.dtype(), x.shape()));
      }
      if (n == 1) {
        return Copying.dense(x, x.dtype());
      }
      return n > 0 ? power(x, n) : power(temporaries.own(LinearSystems.inv(FUNCTION, x)), -n);
    }
  }

  /** The exponent is unsigned, so that it can be the negative of the least long, and is not 0. */
  private static Tensor power(Tensor base, long exponent) {
    if (exponent == 1) {
      return Temporaries.keep(base);
    }
    boolean isOdd = (exponent & 1) == 1;
    try (Tensor lower = power(base, isOdd ? exponent - 1 : exponent >>> 1)) {
      return MatrixProducts.matmul(FUNCTION, lower, isOdd ? base : lower);
    }
  }
}
