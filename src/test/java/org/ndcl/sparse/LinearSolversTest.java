package org.ndcl.sparse;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.sparse.Matrices.of;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Convergence;
import org.ndcl.Device;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Shape;
import org.ndcl.support.Noise;

@Tag("full-opencl")
@Tag("large")
class LinearSolversTest {
  private final SparseArray grid = Matrices.laplacian(9);
  private final NdArray b = Noise.of(FLOAT64, 81);

  enum Solver {
    CG,
    BICGSTAB,
    GMRES,
    LSQR;

    Sparse.Solution solve(SparseArray a, NdArray b, Convergence convergence) {
      return switch (this) {
        case CG -> Sparse.cg(a, b, convergence);
        case BICGSTAB -> Sparse.bicgstab(a, b, convergence);
        case GMRES -> Sparse.gmres(a, b, convergence);
        case LSQR -> Sparse.lsqr(a, b, convergence);
      };
    }

    Sparse.Solution solve(SparseArray a, NdArray b) {
      return solve(a, b, Convergence.DEFAULT);
    }

    Sparse.Solution solve(UnaryOperator<NdArray> a, NdArray b, Convergence convergence) {
      return switch (this) {
        case CG -> Sparse.cg(a, b, convergence);
        case BICGSTAB -> Sparse.bicgstab(a, b, convergence);
        default -> Sparse.gmres(a, b, convergence);
      };
    }
  }

  @ParameterizedTest
  @EnumSource
  void theResidualIsTheTrueOneInEveryPrecision(Solver solver) {
    SparseArray twist = Sparse.eye(81, 81, 1).subtract(Sparse.eye(81, 81, -1));
    SparseArray hermitian = grid.add(Sparse.eye(81)).add(twist.multiply(Complex.of(0, 0.4)));
    for (DType dtype : List.of(FLOAT64, FLOAT32, COMPLEX128, COMPLEX64)) {
      boolean isSingle = dtype == FLOAT32 || dtype == COMPLEX64;
      SparseArray a = hermitian.add(twist.multiply(solver == Solver.CG ? 0 : 0.5)).astype(dtype);
      NdArray right = Noise.of(dtype, 81);
      Sparse.Solution solution = solver.solve(a, right);
      double residual = norm(a.toDense().matmul(solution.x()).subtract(right)) / norm(right);

      assertThat(solution.x()).hasDType(dtype).hasShape(81);
      assertThat(solution.iterations()).isBetween(5, 120);
      assertThat(solution.residual())
          .isLessThanOrEqualTo(isSingle ? 1e-5 : 1e-8)
          .isCloseTo(residual, within(isSingle ? 3e-7 : 1e-15));
      assertThat(right).isEqualTo(Noise.of(dtype, 81));
    }
  }

  @ParameterizedTest
  @EnumSource
  void trivialSystemsTakeNoMoreThanOneIteration(Solver solver) {
    Sparse.Solution zero =
        solver.solve(Sparse.eye(2), of(0, 0), Convergence.DEFAULT.start(of(1, 1)));
    Sparse.Solution exact = solver.solve(Sparse.eye(2, INT32), Nd.asarray(new int[][] {{3}, {4}}));
    NdArray x = solver.solve(grid, b).x();

    assertThat(zero.x()).hasDType(FLOAT64).isEqualTo(of(0, 0));
    assertThat(zero.residual()).isZero();
    assertThat(exact.x()).hasDType(FLOAT64).isCloseTo(new double[][] {{3}, {4}});
    assertThat(exact.iterations()).isOne();
    assertThat(solver.solve(Sparse.eye(0), of()).x()).hasShape(0);
    assertThat(solver.solve(grid, b, Convergence.DEFAULT.start(x)).iterations()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void theScaleOfTheRightHandSideDoesNotMatter(Solver solver) {
    NdArray x = solver.solve(grid, b).x();
    for (double scale : new double[] {0x1p-900, 0x1p900}) {
      assertThat(solver.solve(grid, b.multiply(scale)).x().divide(scale)).isCloseTo(x, 0, 1e-6);
    }
    NdArray tiny = b.multiply(1e-30).astype(FLOAT32);
    assertThat(solver.solve(grid.astype(FLOAT32), tiny).x().multiply(1e30)).isCloseTo(x, 0, 1e-3);
  }

  @ParameterizedTest
  @EnumSource
  void theScaleOfTheMatrixDoesNotMatter(Solver solver) {
    Sparse.Solution plain = solver.solve(grid, b);
    for (double scale : new double[] {0x1p-700, 0x1p700}) {
      Sparse.Solution scaled = solver.solve(grid.multiply(scale), b);
      assertThat(scaled.x().multiply(scale)).isCloseTo(plain.x(), 0, 1e-6);
      assertThat(scaled.iterations()).isLessThan(plain.iterations() * 3 / 2);
    }
  }

  @ParameterizedTest
  @EnumSource
  void failureThrowsWithTheResidual(Solver solver) {
    fails(() -> solver.solve(grid, b, Convergence.DEFAULT.maxIterations(3)), "after 3 iterations");
    fails(() -> solver.solve(grid, b, Convergence.DEFAULT.rtol(1e-30)), "not converged");
    fails(() -> solver.solve(grid.multiply(Double.NaN), b), "broke down");
    fails(() -> solver.solve(grid, b.divide(0)), "norm Infinity");
    if (solver != Solver.LSQR) {
      fails(() -> solver.solve(Matrices.diagonal(1, 0), of(1, 1)), "the iteration");
      fails(() -> solver.solve(Matrices.diagonal(0, 0), of(1, 1)), "broke down");
    }
  }

  @Test
  void aBreakdownIsNotAnAnswer() {
    SparseArray turn = Sparse.eye(2, 2, 1).subtract(Sparse.eye(2, 2, -1));

    fails(() -> Sparse.cg(Matrices.diagonal(1, -1), of(1, 1)), "positive definite");
    fails(() -> Sparse.bicgstab(turn, of(1, 0)), "broke down");
    fails(() -> Sparse.gmres(turn, of(1, 0), Convergence.DEFAULT.basisSize(1)), "stalled");
    assertThat(Sparse.gmres(turn, of(1, 0)).x()).isCloseTo(of(0, 1));
  }

  @ParameterizedTest
  @EnumSource(names = {"CG", "BICGSTAB", "GMRES"})
  void aPreconditionerSavesIterations(Solver solver) {
    NdArray scales = Nd.linspace(1, 30, 81);
    SparseArray a = grid.multiply(scales).multiply(scales.reshape(81, 1));
    NdArray diagonal = a.diagonal();
    SparseArray inverse = Sparse.eye(81).withData(Nd.divide(1, diagonal));
    Sparse.Solution plain = solver.solve(a, b);

    for (Convergence jacobi :
        List.of(
            Convergence.DEFAULT.preconditioner(r -> r.divide(diagonal)),
            Convergence.DEFAULT.preconditioner(inverse))) {
      Sparse.Solution helped = solver.solve(a, b, jacobi);
      assertThat(helped.x()).isCloseTo(plain.x(), 0, 1e-7);
      assertThat(helped.iterations()).isLessThan(plain.iterations() * 2 / 3);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CG", "BICGSTAB", "GMRES"})
  void anOperatorMayTakeAGridAndReuseItsResult(Solver solver) {
    NdArray result = Nd.zeros(9, 9);
    UnaryOperator<NdArray> stencil =
        u -> {
          result.at("...").set(u.multiply(4));
          result.get("1:").subtractInPlace(u.get(":-1"));
          result.get(":-1").subtractInPlace(u.get("1:"));
          result.get(":, 1:").subtractInPlace(u.get(":, :-1"));
          result.get(":, :-1").subtractInPlace(u.get(":, 1:"));
          return result;
        };
    Convergence unchanged = Convergence.DEFAULT.basisSize(10).preconditioner(u -> u);

    assertThat(solver.solve(stencil, b.reshape(9, 9), unchanged).x())
        .isCloseTo(solver.solve(grid, b).x().reshape(9, 9), 0, 1e-6);
  }

  @ParameterizedTest
  @EnumSource(names = {"CG", "BICGSTAB", "GMRES"})
  void memoryDoesNotGrowWithTheIterations(Solver solver) {
    Device device = Device.defaultDevice();
    SparseArray a = Matrices.line(40_000);
    NdArray ones = Nd.ones(40_000).eval();
    long before = device.stats().bytesInUse();
    List<Long> inUse = new ArrayList<>();
    UnaryOperator<NdArray> watched =
        x -> {
          inUse.add(device.stats().bytesInUse());
          return a.matmul(x.multiply(2)).divide(2);
        };
    Convergence brief = Convergence.DEFAULT.basisSize(4).maxIterations(30);

    fails(() -> solver.solve(watched, ones, brief), "after 30 iterations");
    assertThat(Collections.max(inUse))
        .isGreaterThan(before)
        .isEqualTo(Collections.max(inUse.subList(0, 8)));
    assertThat(device.stats().bytesInUse()).isLessThanOrEqualTo(before);
  }

  @Test
  void lsqrGivesTheLeastSquaresSolutionOfLeastNorm() {
    Random random = new Random(2);
    for (DType dtype : List.of(FLOAT64, COMPLEX128, FLOAT32)) {
      NdArray tall = Matrices.dense(random, dtype, 0.3, 40, 12);
      for (NdArray x : List.of(tall, tall.transpose(), Nd.concat(List.of(tall, tall), 1))) {
        NdArray noise = Noise.of(dtype, x.shape(0));
        NdArray nearlyFitting = x.matmul(Noise.of(dtype, x.shape(1))).add(noise.multiply(1e-3));
        for (NdArray right : List.of(noise, nearlyFitting)) {
          NdArray expected = Linalg.pinv(x, 1e-4).matmul(right);
          assertThat(Sparse.lsqr(Sparse.fromDense(x), right).x())
              .isCloseTo(expected, 0, dtype == FLOAT32 ? 1e-4 : 1e-7);
        }
      }
    }
    assertThat(Sparse.lsqr(Matrices.diagonal(0, 0), of(1, 1)).x()).isEqualTo(of(0, 0));
  }

  @Test
  void lsqrFitsShortRowsAndColumnsToo() {
    SparseArray weighted = Sparse.fromDense(Nd.asarray(new double[][] {{1e9, 1e9}, {1, -1}}));
    assertThat(Sparse.lsqr(Matrices.diagonal(1e9, 1, 2), of(1, 1, 1)).x())
        .isCloseTo(of(1e-9, 1, 0.5), 1e-6, 0);
    assertThat(Sparse.lsqr(weighted, of(1, 1)).x()).isCloseTo(of(0.5, -0.5), 1e-6, 0);

    NdArray features = Matrices.dense(new Random(5), FLOAT64, 0.5, 81, 4);
    NdArray units = of(1e9, 1, 1, 0.1);
    assertThat(Sparse.lsqr(Sparse.fromDense(features.multiply(units)), b).x().multiply(units))
        .isCloseTo(Linalg.pinv(features).matmul(b), 1e-4, 0);
  }

  @Test
  void lsqrDoesNotTakeAnUnfinishedIterationForRounding() {
    NdArray longRow = Nd.full(Shape.of(1, 9), 1e9);
    SparseArray a =
        Sparse.fromDense(Nd.concat(List.of(longRow, Nd.diag(Nd.arange(1.0, 10)).get("1:")), 0));
    Convergence brief = Convergence.DEFAULT.maxIterations(8);
    fails(() -> Sparse.lsqr(a, Nd.ones(9), brief), "not converged");
  }

  @Test
  void mistakesAreRefused() {
    refuses(() -> Sparse.cg(Sparse.eye(2, 3), of(1, 1)), "not square");
    refuses(() -> Sparse.gmres(grid, of(1, 1)), "length 81, not shape (2,)");
    refuses(
        () -> Sparse.cg(grid, b, Convergence.DEFAULT.start(of(1))), "the start is FLOAT64 (1,)");
    refuses(() -> Sparse.cg(x -> x.get("1:"), b), "turned shape (81,) into (80,)");
    refuses(() -> Sparse.cg(x -> x.astype(COMPLEX128), b), "pass a complex right-hand side");
    refuses(
        () -> Sparse.lsqr(grid, b, Convergence.DEFAULT.preconditioner(grid)), "no preconditioner");
    refuses(() -> Sparse.cg(grid.astype(FLOAT16), b), "astype(FLOAT32)");
    refuses(() -> Convergence.DEFAULT.rtol(Double.NaN), "Convergence.rtol: NaN");
    refuses(() -> Convergence.DEFAULT.maxIterations(-1), "Convergence.maxIterations: -1");
    assertThatIllegalStateException().isThrownBy(() -> Sparse.cg(x -> x.fill(1), b));
  }

  private static double norm(NdArray x) {
    return Linalg.norm(x).getDouble();
  }

  private static void fails(Supplier<?> call, String message) {
    assertThatThrownBy(call::get)
        .isInstanceOf(LinalgException.class)
        .hasMessageContainingAll("residual", message);
  }

  private static void refuses(Supplier<?> call, String message) {
    assertThatIllegalArgumentException().isThrownBy(call::get).withMessageContaining(message);
  }
}
