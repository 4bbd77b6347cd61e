package org.ndcl.fusion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.support.Samples.tensorOf;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Elementwise;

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

  /** A composite function gives its own name to each of its steps. */
  @Test
  void stepsOfOneFunctionAreToldApartByTheirFormulas() {
    NdArray x = Nd.linspace(0, 1, 1000).eval();
    long[] storedByCall = new long[2];
    for (int i = 0; i < 100; i++) {
      for (int step = 0; step < 2; step++) {
        Op op = step == 0 ? Op.EXP : Op.SIN;
        Formula formula = in -> Value.of(in[0].real().apply(op));
        long before = x.device().stats().kernelsLaunched();
        Tensor result =
            Elementwise.apply("composite", FLOAT64, OpCost.COSTLY, formula, tensorOf(x));
        storedByCall[step] += x.device().stats().kernelsLaunched() - before;
        NdArray y = ArrayAccess.get().wrap(result, NdArray.class);
        y.sum().eval();
        if (step == 0) {
          y.eval();
        }
      }
    }
    assertThat(storedByCall[0]).isBetween(90L, 97L);
    assertThat(storedByCall[1]).isZero();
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
