package org.ndcl.internal.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The choice of a route, with made-up times. */
@Tag("host")
class RouteTimesTest {
  private static final long SIZE = 10_000;
  private static final int RUNS = 100_000;

  private final RouteTimes times = new RouteTimes(0, false);

  RouteTimesTest() {
    times.forecast(16 * SIZE, 16 * SIZE, SIZE);
  }

  @Test
  void workThatJavaDoesWellAsksForNoKernel() {
    times.javaTook(50_000_000, SIZE);
    for (int run = 0; run < RUNS; run++) {
      assertThat(times.wantsKernel(SIZE, run)).isFalse();
      times.javaTook(5_000, SIZE);
    }
    assertThat(times.lostNanos()).isZero();
  }

  @Test
  void slowWorkLooksForItsKernelNowAndThenAndAfterEachBuild() {
    int runs = 0;
    for (; !times.wantsKernel(SIZE, 0); runs++) {
      times.javaTook(60_000, SIZE);
    }
    assertThat(runs).isBetween(20, 40);
    times.missed(0);
    assertThat(times.takeLostNanos()).isGreaterThanOrEqualTo(RouteTimes.LOOK_NANOS);
    assertThat(times.wantsKernel(SIZE, 0)).isFalse();
    assertThat(times.wantsKernel(SIZE, 1)).isTrue();
  }

  @Test
  void theQuickerRouteWinsAtLittleCostWhicheverItIsAndWheneverThatChanges() {
    times.javaTook(60_000, SIZE);
    times.kernelTook(500_000, 10_000, SIZE);
    assertThat(meanNanos(60_000, 10_000)).isLessThan(10_300);
    assertThat(meanNanos(5_000, 10_000)).isLessThan(5_300);
    assertThat(meanNanos(20_000, 10_000)).isLessThan(10_300);
    assertThat(meanNanos(20_000, 90_000)).isLessThan(20_600);
  }

  @Test
  void javaRunsLongEnoughToBeCompiledBeforeAKernelWithCopiesReplacesIt() {
    times.javaTook(20_000, SIZE);
    times.kernelTook(10_000, 10_000, SIZE);
    int runs = 0;
    for (; !times.wantsKernel(SIZE, 0); runs++) {
      times.javaTook(20_000, SIZE);
    }
    assertThat(runs * 20_000L).isEqualTo(RouteTimes.WARM_UP_NANOS - 20_000);
  }

  @Test
  void aKernelThatCannotBeCalledIsSeldomTriedButNotForgotten() {
    times.javaTook(60_000, SIZE);
    times.kernelTook(10_000, 10_000, SIZE);
    int attempts = 0;
    for (int run = 0; run < RUNS; run++) {
      if (times.wantsKernel(SIZE, 0)) {
        attempts++;
        times.failedAfter(6_000_000);
      }
      times.javaTook(60_000, SIZE);
    }
    assertThat(attempts).isEqualTo(RUNS / 10_000);
    assertThat(meanNanos(60_000, 10_000)).isLessThan(10_300);
  }

  @Test
  void longWorkNeverGoesBackToJava() {
    times.javaTook(RouteTimes.LONGEST_TRIAL_NANOS * 2, SIZE);
    times.kernelTook(1, 1, SIZE);
    assertThat(meanNanos(1, RouteTimes.LONGEST_TRIAL_NANOS * 3))
        .isEqualTo(RouteTimes.LONGEST_TRIAL_NANOS * 3);
  }

  @Test
  void threadsGrowWithTheWork() {
    assertThat(times.threads(SIZE)).isOne();
    assertThat(new RouteTimes(0, true).threads(SIZE)).isGreaterThan(1000);
    times.kernelTook(1, RouteTimes.NANOS_PER_THREAD, SIZE);
    assertThat(times.threads(SIZE)).isOne();
    assertThat(times.threads(SIZE * 9 / 2)).isEqualTo(4);
  }

  @Test
  void aKernelIsSharedOnlyWhileThatIsQuicker() {
    times.kernelTook(100_000, 100_000, SIZE);
    for (long shared : new long[] {60_000, 200_000, 50_000}) {
      long total = 0;
      for (int run = 0; run < RUNS; run++) {
        long nanos = times.threads(SIZE) > 1 ? shared : 100_000;
        times.kernelTook(nanos, 100_000, SIZE);
        total += nanos;
      }
      assertThat(total / RUNS).isLessThan(Math.min(shared, 100_000) * 104 / 100);
    }
  }

  @Test
  void sharingResumesSoonAfterAnotherCoreComesFree() {
    times.kernelTook(100_000, 100_000, SIZE);
    for (int run = 0; run < RUNS; run++) {
      times.kernelTook(times.threads(SIZE) > 1 ? 102_000 : 100_000, 100_000, SIZE);
    }
    int alone = 0;
    for (int run = 0; run < 1000; run++) {
      boolean shares = times.threads(SIZE) > 1;
      times.kernelTook(shares ? 50_000 : 100_000, 100_000, SIZE);
      alone += shares ? 0 : 1;
    }
    assertThat(alone).isLessThan(200);
  }

  private long meanNanos(long inJava, long inKernel) {
    long total = 0;
    for (int run = 0; run < RUNS; run++) {
      if (times.wantsKernel(SIZE, 0)) {
        times.kernelTook(inKernel, inKernel, SIZE);
        total += inKernel;
      } else {
        times.javaTook(inJava, SIZE);
        total += inJava;
      }
    }
    return total / RUNS;
  }
}
