package org.ndcl.internal.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("host")
class ParallelTest {
  @Test
  void eachIndexRunsOnceThoughLoopsOverlapAndNest() {
    IntStream.range(1, 300)
        .parallel()
        .forEach(
            count -> {
              AtomicIntegerArray runs = new AtomicIntegerArray(count);
              Parallel.forRanges(
                  count,
                  Long.MAX_VALUE,
                  (from, to) -> {
                    assertThat(from).isLessThan(to);
                    Parallel.forShares(
                        (int) (to - from), 2, share -> runs.incrementAndGet((int) from + share));
                  });
              assertThat(IntStream.range(0, count).map(runs::get)).containsOnly(1);
            });
  }

  @Test
  void aFailureIsThrownOnceAllSharesHaveRun() {
    assumeTrue(Parallel.THREADS > 1);
    AtomicInteger runs = new AtomicInteger();
    assertThatIllegalStateException()
        .isThrownBy(
            () ->
                Parallel.forShares(
                    20,
                    2,
                    share -> {
                      runs.incrementAndGet();
                      throw new IllegalStateException();
                    }));
    assertThat(runs).hasValue(20);
  }

  @Test
  void aLoopEndsWhileAnotherHoldsEveryWorker() {
    int threads = Parallel.THREADS;
    Phaser allAtWork = new Phaser(threads + 1);
    Semaphore letGo = new Semaphore(0);
    Parallel.Share blocking =
        share -> {
          allAtWork.arrive();
          letGo.acquireUninterruptibly();
        };
    CompletableFuture<Integer> other =
        CompletableFuture.supplyAsync(
            () -> Parallel.forShares(threads, threads, blocking), task -> new Thread(task).start());
    allAtWork.arriveAndAwaitAdvance();
    try {
      assertThat(Parallel.forShares(10, threads, share -> {})).isEqualTo(10);
    } finally {
      letGo.release(threads);
    }
    assertThat(other.join()).isOne();
  }
}
