package org.ndcl.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.exception.DimensionMismatchException;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.ConjugateGradient;
import org.apache.commons.math3.linear.IterativeLinearSolver;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.OpenMapRealMatrix;
import org.apache.commons.math3.linear.RealLinearOperator;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.linear.SymmLQ;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

class CommonsMathTest {
  private static final double[][] WIDE = {{1, 2, 3}, {4, 5, 6}};

  @Test
  void matricesAreCopiedBothWays() {
    RealMatrix matrix = MatrixUtils.createRealMatrix(WIDE);
    NdArray x = CommonsMath.from(matrix);
    matrix.setEntry(0, 0, -1);
    assertThat(x.dtype()).isEqualTo(DType.FLOAT64);
    assertThat(CommonsMath.toRealMatrix(x).getData()).isDeepEqualTo(WIDE);

    RealMatrix sparse = new OpenMapRealMatrix(2, 3);
    sparse.setEntry(1, 2, 7);
    NdArray integers = CommonsMath.from(sparse, DType.INT32, Device.of("jvm"));
    assertThat(integers.dtype()).isEqualTo(DType.INT32);
    assertThat(integers.device()).isEqualTo(Device.of("jvm"));
    assertThat(CommonsMath.toRealMatrix(integers.transpose())).isEqualTo(sparse.transpose());
  }

  @Test
  void vectorsAndComplexNumbersAreCopiedBothWays() {
    for (RealVector vector : List.of(vector(1, Double.MIN_VALUE, -3), vector())) {
      assertThat(CommonsMath.toRealVector(CommonsMath.from(vector))).isEqualTo(vector);
    }
    for (Complex[] values : new Complex[][] {{new Complex(1, -2), Complex.INF}, {}}) {
      NdArray z = CommonsMath.from(values);
      assertThat(z.dtype()).isEqualTo(DType.COMPLEX128);
      assertThat(CommonsMath.toComplexArray(z)).containsExactly(values);
      assertThat(z.size()).isEqualTo(values.length);
    }
    assertThat(CommonsMath.toComplexArray(Nd.asarray(WIDE, "jvm").transpose()))
        .extracting(Complex::getReal)
        .containsExactly(1.0, 4.0, 2.0, 5.0, 3.0, 6.0);
  }

  @Test
  void whatCommonsMathCannotHoldIsRefused() {
    NdArray complex = Nd.empty(Shape.of(2, 2), DType.COMPLEX64);
    for (NdArray x : List.of(complex, Nd.empty(Shape.of(2)), Nd.empty(Shape.of(0, 2)))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> CommonsMath.toRealMatrix(x))
          .withMessageStartingWith("toRealMatrix: ");
    }
    assertThatIllegalArgumentException().isThrownBy(() -> CommonsMath.toRealVector(complex.get(0)));
    assertThatIllegalArgumentException().isThrownBy(() -> CommonsMath.asOperator(complex));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CommonsMath.asOperator(Nd.empty(Shape.of(1L << 32, 0))));
  }

  @Test
  void anOperatorMultipliesOnEitherSide() {
    for (NdArray x : List.of(Nd.asarray(WIDE), Nd.asarray(WIDE, "jvm", DType.FLOAT16))) {
      RealLinearOperator operator = CommonsMath.asOperator(x);
      assertThat(operator.isTransposable()).isTrue();
      assertThat(operator.operate(vector(1, 0, -4097))).isEqualTo(vector(-12_290, -24_578));
      assertThat(operator.operateTranspose(vector(1, 0.5))).isEqualTo(vector(3, 4.5, 6));
      assertThatThrownBy(() -> operator.operate(vector(1, 2)))
          .isInstanceOf(DimensionMismatchException.class);
    }
  }

  @Test
  void theIterativeSolversRunOnTheDeviceAndLeaveNothingThere() {
    int n = 12;
    RealMatrix matrix = MatrixUtils.createRealMatrix(n, n);
    RealVector solution = new ArrayRealVector(n);
    for (int i = 0; i < n; i++) {
      solution.setEntry(i, i - 4);
      for (int j = 0; j < n; j++) {
        matrix.setEntry(i, j, Math.pow(0.25, Math.abs(i - j)));
      }
    }
    RealLinearOperator operator = CommonsMath.asOperator(CommonsMath.from(matrix));
    long before = Device.defaultDevice().stats().bytesInUse();
    for (IterativeLinearSolver solver :
        List.of(new ConjugateGradient(50, 1e-13, true), new SymmLQ(50, 1e-13, true))) {
      assertThat(solver.solve(operator, matrix.operate(solution)).toArray())
          .containsExactly(solution.toArray(), within(1e-10));
    }
    assertThat(Device.defaultDevice().stats().bytesInUse()).isLessThanOrEqualTo(before);
  }

  private static RealVector vector(double... elements) {
    return new ArrayRealVector(elements);
  }
}
