package org.ndcl.internal.ops.linalg;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.Triangle;
import org.ndcl.internal.grad.SpectralRules;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.linalg.HostStack.Part;
import org.ndcl.internal.spectral.GeneralEigen;
import org.ndcl.internal.spectral.HermitianEigen;
import org.ndcl.internal.tracking.Tracking;

/** Eigenvalues and eigenvectors. */
public final class Eigenproblems {
  private Eigenproblems() {}

  public static List<Tensor> eigh(Tensor x, Triangle triangle) {
    return hermitian("eigh", x, triangle, true);
  }

  public static Tensor eigvalsh(Tensor x, Triangle triangle) {
    return hermitian("eigvalsh", x, triangle, false).get(0);
  }

  public static List<Tensor> eig(Tensor x) {
    return general("eig", x, true);
  }

  public static Tensor eigvals(Tensor x) {
    return general("eigvals", x, false).get(0);
  }

  private static List<Tensor> hermitian(
      String function, Tensor x, Triangle triangle, boolean withVectors) {
    if (Tracking.sees(x)) {
      return SpectralRules.hermitian(
          x, triangle, withVectors, () -> hermitian(function, x, triangle, withVectors));
    }
    boolean isUpper = requireNonNull(triangle, "triangle") == Triangle.UPPER;
    long n = MatrixChecks.requireSquare(function, x);
    DType type = MatrixChecks.workingType(function, x);
    Part values = Part.of(Kind.part(type), n);
    return HostStack.map(
        function,
        x,
        withVectors ? List.of(values, Part.of(type, n, n)) : List.of(values),
        (matrix, products) -> {
          HermitianEigen eigen =
              new HermitianEigen(isUpper ? matrix.adjoint() : matrix, withVectors, products);
          return withVectors ? List.of(eigen.values(), eigen.vectors()) : List.of(eigen.values());
        });
  }

  private static List<Tensor> general(String function, Tensor x, boolean withVectors) {
    if (Tracking.sees(x)) {
      return SpectralRules.general(x, withVectors, () -> general(function, x, withVectors));
    }
    long n = MatrixChecks.requireSquare(function, x);
    DType type = Promotion.promote(MatrixChecks.workingType(function, x), DType.COMPLEX64);
    Part values = Part.of(type, n);
    return HostStack.map(
        function,
        x,
        withVectors ? List.of(values, Part.of(type, n, n)) : List.of(values),
        (matrix, products) -> {
          GeneralEigen eigen = new GeneralEigen(matrix, withVectors);
          return withVectors ? List.of(eigen.values(), eigen.vectors()) : List.of(eigen.values());
        });
  }
}
