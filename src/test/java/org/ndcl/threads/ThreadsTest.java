package org.ndcl.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.INT32;

import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.UsmType;
import org.ndcl.internal.lazy.DefersTinyWork;
import org.ndcl.support.ConcurrentWork;
import org.ndcl.support.Samples;

/** Not on Oclgrind, whose compiler and interpreter cannot run at the same time. */
@Tag("large")
class ThreadsTest {
  private static final int THREADS = 4;
  private static final int ROUNDS = 40;
  private static final int COLUMNS = 2000;

  @Test
  void writesToSeparateRowsSurviveTheArraysMoveToTheDevice() throws Exception {
    for (int round = 0; round < ROUNDS; round++) {
      NdArray x = Nd.zeros(THREADS, COLUMNS, INT32, UsmType.SHARED);
      ConcurrentWork.run(
          THREADS,
          thread -> {
            if (thread == 0) {
              x.map().close();
            }
            x.at(thread).set(thread + 1);
          });
      for (int thread = 0; thread < THREADS; thread++) {
        assertThat(x.get(thread).toIntArray()).isEqualTo(filled(COLUMNS, thread + 1));
      }
    }
  }

  @Test
  void aReadThatRacesWithAReleaseIsRightOrThrows() throws Exception {
    int[] ones = filled(Samples.POOLED, 1);
    for (int round = 0; round < ROUNDS; round++) {
      NdArray x = Nd.ones(Samples.POOLED, INT32);
      ConcurrentWork.run(
          THREADS,
          thread -> {
            if (thread == 0) {
              x.release();
              Nd.zeros(Samples.POOLED, INT32).eval().release();
              return;
            }
            try {
              assertThat(x.flip().toIntArray()).isEqualTo(ones);
            } catch (IllegalStateException e) {
              assertThat(e).hasMessageContaining("released");
            }
          });
    }
  }

  @Test
  @Tag("full-opencl")
  @DefersTinyWork
  void aPendingResultKeepsItsValuesWhileOneThreadComputesItAndAnotherWritesItsInput()
      throws Exception {
    for (int round = 0; round < 10 * ROUNDS; round++) {
      NdArray x = Nd.ones(THREADS, 10 * COLUMNS, INT32);
      NdArray inner = x.get(0).add(1);
      NdArray outer = inner.multiply(2);
      ConcurrentWork.run(
          THREADS,
          thread -> {
            switch (thread) {
              case 0 -> x.at(0).set(9);
              case 1 -> assertThat(outer.sum().getLong()).isEqualTo(40L * COLUMNS);
              case 2 -> assertThat(inner.toIntArray()).isEqualTo(filled(10 * COLUMNS, 2));
              default -> x.get(thread).addInPlace(x.get(1).add(x.get(2)));
            }
          });
      assertThat(x.get(":, -1").toIntArray()).containsExactly(9, 1, 1, 3);
    }
  }

  private static int[] filled(int length, int value) {
    int[] values = new int[length];
    Arrays.fill(values, value);
    return values;
  }
}
