package org.ndcl.sparse;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Convergence;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;
import org.ndcl.support.DriverCalls;
import org.ndcl.support.DriverCalls.Call;
import org.ndcl.support.DriverCalls.Kind;
import org.ndcl.support.MockGpu;
import org.ndcl.support.Noise;

/** Sparse work on a described GPU with 32 KiB of local memory and no double precision. */
@Tag("host")
@Tag("full")
class SparseOnGpuTest {
  @Test
  void aLongRowFillsTheDeviceAndAnIterationReadsOnce() {
    MockGpu.of("apple").withJvmOptions("-Dndcl.device=gpu").run(SparseOnGpuTest.class);
  }

  public static void main(String[] args) {
    checkLongRow();
    SparseArray a = Matrices.onJvm(() -> Matrices.line(600).astype(FLOAT32));
    NdArray b = Noise.of(FLOAT32, 600);
    checkReads(limit -> Sparse.cg(a, b, limit));
    checkReads(limit -> Sparse.bicgstab(a, b, limit));
    checkReads(limit -> Sparse.gmres(a, b, limit));
    checkReads(limit -> Sparse.lsqr(a, b, limit));

    SparseArray dominant =
        Matrices.onJvm(
            () ->
                Sparse.eye(300, FLOAT32)
                    .withData(Nd.divide(60, Nd.arange(1, 301)).astype(FLOAT32)));
    assertThat(Sparse.eigsh(dominant, 2).eigenvalues()).isCloseTo(new int[] {30, 60});
  }

  private static void checkLongRow() {
    int length = 1 << 18;
    SparseArray row = Matrices.onJvm(() -> Sparse.fromDense(Nd.ones(1, length, COMPLEX64)));
    NdArray ones = Nd.ones(length, COMPLEX64).eval();
    List<Call> launches = DriverCalls.during(() -> row.matmul(ones).eval()).of(Kind.LAUNCH);

    assertThat(launches).hasSize(3);
    assertThat(launches.get(1).size()).as("work-items").isGreaterThan(length / 4);
    assertThat(row.matmul(ones)).isEqualTo(new int[] {length});
  }

  /** Ten more iterations wait ten more times. */
  private static void checkReads(Consumer<Convergence> solver) {
    int[] waits = new int[3];
    for (int i = 0; i < waits.length; i++) {
      Convergence limit = Convergence.DEFAULT.maxIterations(i < 2 ? 5 : 15);
      Runnable solve =
          () ->
              assertThatThrownBy(() -> solver.accept(limit)).hasMessageContaining("not converged");
      waits[i] = DriverCalls.during(solve).of(Kind.READ, Kind.MAP).size();
    }
    assertThat(waits[2] - waits[1]).isEqualTo(10);
  }
}
