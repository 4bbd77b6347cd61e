package org.ndcl.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceStats;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Shape;
import org.ndcl.support.NaiveMatrix;
import org.ndcl.support.RecordedCalls;

class FactorisationsTest {
  @TestFactory
  @Tag("sweep")
  Stream<DynamicTest> matchesNumPy() {
    return RecordedCalls.replay("factorisation");
  }

  @Test
  void namesTheFirstMatrixThatFails() {
    NdArray stack = Nd.asarray(new double[] {1, 2, 3, 0, 5, 0}, Shape.of(2, 3, 1, 1));
    assertThatExceptionOfType(LinalgException.class)
        .isThrownBy(() -> Linalg.inv(stack))
        .withMessageStartingWith("inv: matrix [1, 0] of the stack is singular");
    assertThatExceptionOfType(LinalgException.class)
        .isThrownBy(() -> Linalg.cholesky(stack))
        .withMessage("cholesky: matrix [1, 0] of the stack is not positive definite");
    assertThatExceptionOfType(LinalgException.class)
        .isThrownBy(() -> Linalg.solve(stack.get(1, 0), stack))
        .withMessageStartingWith("solve: the matrix is singular");
  }

  @Test
  @Tag("schedules")
  void remembersAFailureInAnyPanel() {
    for (int zero : new int[] {0, 32}) {
      try (Scope scope = Nd.scope()) {
        NdArray x = real(33, (i, j) -> new Complex(i == j && i != zero ? 1 : 0, 0));
        assertThatExceptionOfType(LinalgException.class)
            .isThrownBy(() -> Linalg.solve(x, Nd.zeros(33, 0)));
        assertThatExceptionOfType(LinalgException.class).isThrownBy(() -> Linalg.cholesky(x));
      }
    }
  }

  @Test
  void findsThatEqualRowsCancel() {
    for (DType dtype : FactorisationErrorsTest.dtypes()) {
      NaiveMatrix random = NaiveMatrix.random(6, 6, dtype, 1);
      NaiveMatrix repeating = new NaiveMatrix(6, 6, (i, j) -> random.at(i % 5, j));
      NdArray x = NaiveMatrix.stack(dtype, List.of(repeating));
      assertThatExceptionOfType(LinalgException.class)
          .isThrownBy(() -> Linalg.solve(x, Nd.zeros(6, 0, dtype)));
    }
  }

  @Test
  void doesNotMistakeNaNForASingularity() {
    NdArray x = Nd.asarray(new double[][] {{0, 1}, {Double.NaN, 2}});
    assertThat(Linalg.det(x).getDouble()).isNaN();
    assertThat(Linalg.inv(x).getDouble(0, 0)).isNaN();
  }

  @Test
  void multipliesPivotsWithoutOverflow() {
    double[] pivots = {1e300, 1e300, -1e300, 1e-300, 1e-300, 3e-300};
    NdArray x = real(6, (i, j) -> new Complex(i + j == 5 ? pivots[j] : 0, 0));
    assertThat(Linalg.det(x).getDouble(0)).isCloseTo(3, withinPercentage(1e-12));
  }

  /** The scales keep the product in range, and make it overflow and underflow on its way. */
  @Test
  void givesOneMatrixTheDeterminantThatItHasInAStack() {
    for (double scale : new double[] {1, 0x1p600, 0x1p-530}) {
      double[][] rows = {
        {0, 3 * scale, 0, 0}, {1.1 * scale, 0, 0, 0}, {0, 0, 5 / scale, 0}, {0, 0, 0, 1 / scale}
      };
      NdArray x = Nd.asarray(rows);
      Linalg.Slogdet slogdet = Linalg.slogdet(x);
      assertThat(Linalg.det(x).getDouble())
          .isCloseTo(Linalg.det(Nd.stack(x, x)).getDouble(1), withinPercentage(1e-13))
          .isCloseTo(-16.5, withinPercentage(1e-13));
      assertThat(slogdet.sign().getDouble()).isEqualTo(-1);
      assertThat(slogdet.logabsdet().getDouble())
          .isCloseTo(Math.log(16.5), withinPercentage(1e-10));
    }
  }

  @Test
  void dividesByASubnormalPivot() {
    NdArray a = Nd.asarray(new double[][] {{0x1p-1060, 0}, {0x1p-1061, 0x1p-1060}});
    NdArray b = Nd.asarray(new double[] {0x1p-1059, 0x1p-1058});
    assertThat(Linalg.solve(a, b).toDoubleArray()).containsExactly(2, 3);
  }

  @Test
  void reflectsColumnsAtBothEndsOfTheRange() {
    for (double unit : new double[] {0x1p-1074, 0x1.8p1021}) {
      Linalg.Qr qr = Linalg.qr(Nd.asarray(new double[][] {{4 * unit}, {3 * unit}}));
      assertThat(qr.R().toDoubleArray()).containsExactly(-5 * unit);
      assertThat(qr.Q().getDouble(1, 0)).isCloseTo(-0.6, withinPercentage(1e-13));
    }
  }

  @Test
  void leavesItsArgumentsAlone() {
    NdArray x = Nd.asarray(new double[][] {{4, 2}, {2, 10}});
    Linalg.solve(x, x);
    Linalg.cholesky(x);
    Linalg.qr(x);
    Linalg.matrixPower(x, 1).assign(0);
    assertThat(x.toDoubleArray()).containsExactly(4, 2, 2, 10);
  }

  @Test
  @Tag("large")
  void solvesAStackInAFewLaunchesAndFreesItsTemporaries() {
    int count = 100_000;
    double[] elements = new double[4 * count];
    for (int i = 0; i < count; i++) {
      elements[4 * i + 1] = 2;
      elements[4 * i + 2] = i + 1;
    }
    try (Scope outer = Nd.scope()) {
      NdArray a = Nd.asarray(elements, Shape.of(count, 2, 2));
      NdArray b = Nd.asarray(new double[] {1, 1});
      DeviceStats before = a.device().stats();
      try (Scope inner = Nd.scope()) {
        NdArray x = Linalg.solve(a, b);
        DeviceStats after = a.device().stats();
        assertThat(after.kernelsLaunched() - before.kernelsLaunched()).isLessThanOrEqualTo(10);
        assertThat(after.bytesTransferred() - before.bytesTransferred()).isLessThan(100);
        double[] solutions = x.toDoubleArray();
        for (int i = 0; i < count; i += 997) {
          assertThat(solutions[2 * i]).isEqualTo(1.0 / (i + 1));
          assertThat(solutions[2 * i + 1]).isEqualTo(0.5);
        }
        assertThatExceptionOfType(LinalgException.class).isThrownBy(() -> Linalg.cholesky(a));
      }
      assertThat(a.device().stats().bytesInUse()).isLessThanOrEqualTo(before.bytesInUse());
    }
  }

  private static NdArray real(int order, NaiveMatrix.Elements elements) {
    return NaiveMatrix.stack(DType.FLOAT64, List.of(new NaiveMatrix(order, order, elements)));
  }
}
