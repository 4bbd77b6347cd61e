package org.ndcl.linalg;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.Device;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Shape;
import org.ndcl.core.Triangle;
import org.ndcl.support.RecordedCalls;

class MatrixFunctionsTest {
  private static final Device JVM = Device.of("jvm");

  @TestFactory
  @Tag("sweep")
  @Tag("full-opencl")
  Stream<DynamicTest> matchesSciPy() {
    return RecordedCalls.replay("matrix-functions");
  }

  @Test
  @Tag("schedules")
  @Tag("full-opencl")
  void decomposesOblongMatricesOfSeveralPanels() {
    for (Shape shape : List.of(Shape.of(2, 70, 35), Shape.of(35, 70), Shape.of(600, 3))) {
      NdArray a = random(shape);
      Linalg.Lu lu = Linalg.lu(a.toDevice(Device.defaultDevice()));
      NdArray lower = lu.L().toDevice(JVM);
      assertThat(lower.abs().max()).isEqualTo(1f);
      assertThat(lu.P().toDevice(JVM).matmul(lower).matmul(lu.U().toDevice(JVM)))
          .isCloseTo(a, 0, 1e-4);
    }
  }

  @Test
  @Tag("host")
  void solvesSystemsOfSeveralPanels() {
    NdArray root = random(Shape.of(150, 300)).astype(DType.FLOAT64);
    NdArray a = root.matmul(root.transpose());
    NdArray b = root.get(":, :5");
    for (Triangle triangle : Triangle.values()) {
      NdArray factor = Linalg.cholesky(a, triangle);
      assertThat(factor.matmul(Linalg.solveTriangular(factor, b, triangle))).isCloseTo(b, 0, 1e-12);
      assertThat(a.matmul(Linalg.choSolve(factor, b, triangle))).isCloseTo(b, 0, 1e-11);
    }
  }

  @Test
  @Tag("host")
  void namesTheSingularMatrix() {
    NdArray stack = Nd.stack(Nd.eye(2), Nd.diag(Nd.asarray(new double[] {1, 0})));
    assertThatThrownBy(() -> Linalg.solveTriangular(stack, Nd.ones(2)))
        .isInstanceOf(LinalgException.class)
        .hasMessageContaining("solveTriangular: matrix [1]");
  }

  @Test
  @Tag("host")
  void exponentiatesEachMatrixOfAStackByItsOwnSize() {
    NdArray angles = Nd.asarray(new double[] {1e-9, 2, 1000}).reshape(3, 1, 1);
    NdArray turn = Nd.asarray(new double[][] {{0, -1}, {1, 0}});
    NdArray rotations = Linalg.expm(angles.multiply(turn));
    assertThat(rotations)
        .isCloseTo(angles.cos().multiply(Nd.eye(2)).add(angles.sin().multiply(turn)), 1e-12, 0);
  }

  private static NdArray random(Shape shape) {
    try (Device.Use use = JVM.use()) {
      return Generator.of(1).standardNormal(shape, DType.FLOAT32);
    }
  }
}
