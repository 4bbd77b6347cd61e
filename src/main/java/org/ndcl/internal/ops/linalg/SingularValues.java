package org.ndcl.internal.ops.linalg;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.SvdMode;
import org.ndcl.internal.grad.SpectralRules;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.linalg.HostStack.Part;
import org.ndcl.internal.spectral.SingularTriplets;
import org.ndcl.internal.tracking.Tracking;

/** Singular value decompositions. */
public final class SingularValues {
  private SingularValues() {}

  public static List<Tensor> svd(Tensor x, SvdMode mode) {
    if (Tracking.sees(x)) {
      return SpectralRules.svd(x, () -> svd(x, mode));
    }
    boolean isFull = requireNonNull(mode, "mode") == SvdMode.FULL;
    long count = count("svd", x);
    long m = x.shape().get(-2);
    long n = x.shape().get(-1);
    DType type = MatrixChecks.workingType("svd", x);
    return HostStack.map(
        "svd",
        x,
        List.of(
            Part.of(type, m, isFull ? m : count),
            Part.of(Kind.part(type), count),
            Part.ofAdjoint(type, isFull ? n : count, n)),
        (matrix, products) -> {
          SingularTriplets svd = new SingularTriplets(matrix, true, products);
          return List.of(svd.leftVectors(isFull), svd.values(), svd.rightVectors(isFull));
        });
  }

  public static Tensor svdvals(Tensor x) {
    return values("svdvals", x);
  }

  static Tensor values(String function, Tensor x) {
    if (Tracking.sees(x)) {
      return SpectralRules.singularValues(x, () -> values(function, x));
    }
    Part values = Part.of(Kind.part(MatrixChecks.workingType(function, x)), count(function, x));
    return HostStack.map(
            function,
            x,
            List.of(values),
            (matrix, products) -> List.of(new SingularTriplets(matrix, false, products).values()))
        .get(0);
  }

  /** How many singular values each matrix has. */
  static long count(String function, Tensor x) {
    MatrixChecks.requireMatrices(function, x);
    return Math.min(x.shape().get(-2), x.shape().get(-1));
  }
}
