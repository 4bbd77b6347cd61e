package org.ndcl.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;

/**
 * Intel's runtime runs kernels on the Java thread that waits for them, where private arrays that
 * outgrow the stack end the process.
 */
@Tag("opencl")
@Tag("large")
class SmallStackTest {
  /** What the manual asks for. */
  private static final long STACK_BYTES = 512 << 10;

  @Test
  void theKernelsWithTheLargestPrivateArraysFit() {
    CompletableFuture.runAsync(
            SmallStackTest::reduceAndTranspose,
            task -> new Thread(null, task, "small stack", STACK_BYTES).start())
        .join();
  }

  private static void reduceAndTranspose() {
    try (Scope scope = Nd.scope()) {
      NdArray x = Nd.ones(600, 600, COMPLEX128);
      assertThat(x.var(0).toDoubleArray()).containsOnly(0);
      assertThat(x.transpose().add(x).add(x.add(1).copy().transpose()))
          .isEqualTo(Nd.full(x.shape(), 4, COMPLEX128));
    }
  }
}
