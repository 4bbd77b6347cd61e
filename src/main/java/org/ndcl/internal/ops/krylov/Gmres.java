package org.ndcl.internal.ops.krylov;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.complex.Complex;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.DataTypes;
import org.ndcl.internal.ops.Temporaries;

/**
 * Restarted GMRES (Saad and Schultz, 1986). It is preconditioned on the right, so that the residual
 * that it minimises is the true one. The host keeps the small least-squares problem triangular by
 * Givens rotations.
 */
final class Gmres implements Method {
  private static final int MIN_DEFAULT_STEPS = 30;

  /** Restarts are what make GMRES stall, so a small system gets a basis of this many elements. */
  private static final long SMALL_BASIS_ELEMENTS = 1 << 16;

  private final int steps;
  private final Basis basis;

  Gmres(Tensor b, @Nullable Integer basisSize, Temporaries owner) {
    long n = Math.max(b.size(), 1);
    long wanted =
        basisSize != null ? basisSize : Math.max(SMALL_BASIS_ELEMENTS / n, MIN_DEFAULT_STEPS);
    steps = (int) Math.min(Math.min(wanted, n), Integer.MAX_VALUE - 1);
    basis = new Basis(b, b.dtype(), steps + 1, b.size(), owner);
  }

  /** The rotation that turns {@code (a, b)}, with a real {@code b}, into {@code (length, 0)}. */
  private record Rotation(Complex cosine, double sine) {
    void apply(Complex[] vector, int first) {
      Complex a = vector[first];
      Complex b = vector[first + 1];
      vector[first] = cosine.conjugate().multiply(a).add(b.multiply(sine));
      vector[first + 1] = cosine.multiply(b).subtract(a.multiply(sine));
    }
  }

  @Override
  public boolean improve(LinearSolve solve, Tensor r, Tensor d, double tolerance) {
    double epsilon = DataTypes.finfo(r.dtype()).eps();
    List<Complex[]> columns = new ArrayList<>();
    List<Rotation> rotations = new ArrayList<>();
    Complex[] right = new Complex[steps + 1];
    Arrays.fill(right, Complex.ZERO);
    right[0] = basis.append(0, r, 0)[0];
    boolean isSound = true;
    try (Workspace work = new Workspace()) {
      for (int j = 0;
          !solve.reaches(right[j].abs(), tolerance) && j < steps && solve.mayIterate();
          j++) {
        Tensor product = work.apply(solve.matrix, solve.precondition(basis.row(j, work), work));
        Complex[] column = basis.append(j + 1, product, 0);
        work.releaseAllBut();
        double size = Arrays.stream(column).mapToDouble(Complex::abs).reduce(0, Math::hypot);
        for (int i = 0; i < j; i++) {
          rotations.get(i).apply(column, i);
        }
        double length = Math.hypot(column[j].abs(), column[j + 1].getReal());
        isSound = length > epsilon * size;
        if (!isSound) {
          break;
        }
        Rotation rotation =
            new Rotation(column[j].divide(length), column[j + 1].getReal() / length);
        rotation.apply(column, j);
        rotation.apply(right, j);
        rotations.add(rotation);
        columns.add(column);
      }
      if (!columns.isEmpty()) {
        Tensor weights = work.own(HostMatrices.zeros(r.dtype(), columns.size()));
        substituteBack(columns, right, weights);
        Planner.assign("gmres", d, solve.precondition(basis.combine(weights, work), work));
      }
    }
    return isSound;
  }

  private static void substituteBack(List<Complex[]> columns, Complex[] right, Tensor weights) {
    for (int j = columns.size() - 1; j >= 0; j--) {
      Complex[] column = columns.get(j);
      Complex weight = right[j].divide(column[j].getReal());
      HostMatrices.set(weights, j, weight);
      for (int i = 0; i < j; i++) {
        right[i] = right[i].subtract(column[i].multiply(weight));
      }
    }
  }

  /** SciPy's default counts restarts. */
  @Override
  public int patience() {
    return MIN_DEFAULT_STEPS;
  }

  @Override
  public String advice() {
    return "check that the matrix is finite and not singular, and try a preconditioner or a larger"
        + " basisSize";
  }
}
