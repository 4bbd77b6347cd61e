package org.ndcl.fusion;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Nd;
import org.ndcl.NdArray;

/** What the planner learns from a loop. */
@Tag("host")
class LoopsTest {
  @Test
  void aResultThatEachIterationNeedsTwiceIsSoonStoredAtOnce() {
    NdArray x = Nd.linspace(0, 1, 1000).eval();
    double[] first = null;
    int stored = 0;
    for (int i = 0; i < 100; i++) {
      NdArray e = x.subtract(7).tanh().exp();
      stored += isStored(e) ? 1 : 0;
      double[] shares = e.divide(e.sum()).toDoubleArray();
      first = i == 0 ? shares : first;
      assertThat(shares).isEqualTo(first);
    }
    assertThat(stored).isBetween(90, 97);
  }

  @Test
  void aResultThatIsSeldomNeededTwiceStaysFused() {
    NdArray x = Nd.linspace(0, 1, 1000).eval();
    for (int i = 0; i < 100; i++) {
      NdArray e = x.add(7).sinh().exp();
      assertThat(isStored(e)).isFalse();
      e.sum();
      if (i % 2 == 0) {
        e.eval();
      }
    }
  }

  @Test
  void aPredictionEndsSoonAfterItStopsHolding() {
    NdArray x = Nd.linspace(0, 1, 1000).eval();
    for (int i = 0; i < 60; i++) {
      NdArray e = x.multiply(7).cosh().log();
      assertThat(isStored(e) && i >= 40).isFalse();
      e.sum();
      if (i < 20) {
        e.eval();
      }
    }
  }

  @Test
  void aLoopThatNeverReadsItsStateKeepsItsExpressionsWithinOneKernel() {
    NdArray x = Nd.linspace(0.1, 0.9, 400).reshape(20, 20);
    NdArray stepped = x;
    for (int i = 0; i < 200; i++) {
      x = step(x, i);
      assertThat(x.explain().lines().filter(line -> line.startsWith("  t"))).hasSizeLessThan(65);
    }
    for (int i = 0; i < 200; i++) {
      stepped = step(stepped, i).eval();
    }
    assertThat(x.toDoubleArray()).isEqualTo(stepped.toDoubleArray());
  }

  /** Uses its argument several times, and now and then transposed. */
  private static NdArray step(NdArray x, int i) {
    NdArray slope = x.multiply(Nd.subtract(1, x.multiply(x)));
    return x.add(slope.add(i % 7 == 0 ? slope.transpose() : x).multiply(0.001));
  }

  private static boolean isStored(NdArray result) {
    return result.explain().startsWith("no kernel");
  }
}
