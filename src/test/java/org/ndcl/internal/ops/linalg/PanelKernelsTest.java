package org.ndcl.internal.ops.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.support.Samples.tensorOf;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Device;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.backend.PanelPlan.Step;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.support.Noise;

/** Panels that a GPU cuts into slabs of 256 rows or more, against those of {@code jvm}. */
@Tag("schedules")
class PanelKernelsTest {
  private static final Device JVM = Device.of("jvm");

  @ParameterizedTest
  @EnumSource(names = {"LU", "CHOLESKY", "HOUSEHOLDER"})
  void factorsThreeSlabs(Step step) {
    check(step, sample(step, FLOAT64, 1, 515, 4), 1, 3);
  }

  /**
   * In the second stack, the last slabs are empty. In the third, a work-item has several rows. The
   * last is too short for slabs, and fills one work-group.
   */
  @ParameterizedTest
  @EnumSource(names = {"LU", "CHOLESKY", "HOUSEHOLDER"})
  @Tag("large")
  @Tag("full-opencl")
  void factorsWidePanelsOfAStack(Step step) {
    check(step, sample(step, COMPLEX128, 3, 1301, 70), 5, 37);
    check(step, sample(step, FLOAT64, 2, 600, 600), 568, 600);
    check(step, sample(step, FLOAT64, 1, 70_001, 3), 0, 3);
    check(step, sample(step, FLOAT64, 2, 500, 40), 0, 32);
  }

  @ParameterizedTest
  @EnumSource(names = {"LU", "CHOLESKY", "HOUSEHOLDER"})
  @Tag("large")
  @Tag("full-opencl")
  void factorsInSinglePrecision(Step step) {
    check(step, sample(step, FLOAT32, 2, 1301, 40), 0, 32);
  }

  /** Equal candidates in several slabs, NaN in a later one, and a column of zeros. */
  @Test
  @Tag("large")
  void choosesTheFirstPivotAndReportsAFailure() {
    NdArray x = Nd.zeros(Shape.of(3, 900, 2), FLOAT64, JVM);
    x.at("0, 300::250, 0").set(-2);
    x.at("0, 1:, 1").set(1);
    x.at("1, :, 0").set(1);
    x.at("1, 700, 0").set(Double.NaN);
    List<NdArray> results = factor(Step.LU, x.toDevice(Device.defaultDevice()), 0, 2);
    assertThat(results.get(1).get(":, 0, 0").toLongArray()).containsExactly(300, 700, 0);
    assertThat(results.get(2).toLongArray())
        .containsExactly(PanelPlan.NO_FAILURE, PanelPlan.NO_FAILURE, 2);
  }

  /** The squares of one slab overflow, those of another vanish, and a third has only zeros. */
  @Test
  @Tag("large")
  void reflectsSlabsOfAnyScale() {
    for (double unit : new double[] {0x1p-1074, 0x1.8p1021}) {
      NdArray x = Nd.zeros(Shape.of(1000, 1), FLOAT64, JVM);
      x.at("300, 0").set(4 * unit);
      x.at("600, 0").set(unit * 0x1p-1000);
      x.at("900, 0").set(3 * unit);
      Linalg.Qr qr = Linalg.qr(x.toDevice(Device.defaultDevice()));
      assertThat(qr.R().toDoubleArray()).containsExactly(-5 * unit);
      assertThat(qr.Q().getDouble(900, 0)).isBetween(-0.6 - 1e-15, -0.6 + 1e-15);
    }
    NdArray triangle = Nd.eye(1000, 3, FLOAT64);
    assertThat(Linalg.qr(triangle).Q().toDoubleArray()).isEqualTo(triangle.toDoubleArray());
  }

  @Test
  @Tag("large")
  @Tag("full-opencl")
  void factorsWholeMatricesAlikeOnEveryRun() {
    try (Scope scope = Nd.scope()) {
      NdArray tall = Noise.of(FLOAT64, 3000, 70);
      NdArray square = Noise.of(FLOAT64, 700, 700);
      NdArray definite = square.matmul(square.transpose()).add(Nd.eye(700));
      NdArray q = Linalg.qr(tall).Q();
      assertClose(q, Linalg.qr(tall.toDevice(JVM)).Q());
      assertThat(Linalg.qr(tall).Q().toDoubleArray()).isEqualTo(q.toDoubleArray());
      assertClose(Linalg.cholesky(definite), Linalg.cholesky(definite.toDevice(JVM)));
      assertClose(square.matmul(Linalg.solve(square, tall.get(":700"))), tall.get(":700"));
    }
  }

  private static NdArray sample(Step step, DType dtype, long matrices, long rows, long columns) {
    NdArray x = Noise.of(dtype, matrices, rows, columns).toDevice(JVM);
    return step == Step.CHOLESKY ? x.add(Nd.eye(rows, columns, dtype, JVM).multiply(40)) : x;
  }

  private static void check(Step step, NdArray x, long start, long end) {
    try (Scope scope = Nd.scope()) {
      List<NdArray> actual = factor(step, x.copy().toDevice(Device.defaultDevice()), start, end);
      List<NdArray> expected = factor(step, x.copy(), start, end);
      for (int i = 0; i < actual.size(); i++) {
        assertClose(actual.get(i), expected.get(i));
      }
    }
  }

  /** Returns the step's operands. */
  private static List<NdArray> factor(Step step, NdArray x, long start, long end) {
    Shape status = Shape.of(x.shape(0), 1, 1);
    Shape triangle = Shape.of(x.shape(0), end - start, end - start);
    List<NdArray> operands =
        switch (step) {
          case LU -> List.of(x, zeros(x, x.shape().with(2, 1), INT64), zeros(x, status, INT64));
          case CHOLESKY -> List.of(x, zeros(x, status, INT64));
          default -> List.of(x, zeros(x, x.shape(), x.dtype()), zeros(x, triangle, x.dtype()));
        };
    Panels.run(
        step, start, end, operands.stream().map(y -> tensorOf(y.eval())).toArray(Tensor[]::new));
    return operands;
  }

  /** A transfer builds no kernel. */
  private static NdArray zeros(NdArray neighbour, Shape shape, DType dtype) {
    return Nd.zeros(shape, dtype, JVM).toDevice(neighbour.device());
  }

  private static void assertClose(NdArray actual, NdArray expected) {
    NdArray difference = actual.toDevice(JVM).subtract(expected.toDevice(JVM));
    assertThat(difference.abs().max().getDouble())
        .isBetween(0.0, actual.dtype() == FLOAT32 ? 1e-4 : 1e-10);
  }
}
