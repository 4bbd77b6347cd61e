package org.ndcl.fusion;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Mapping;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Index;
import org.ndcl.core.UsmType;
import org.ndcl.internal.lazy.DefersTinyWork;
import org.ndcl.support.ConcurrentWork;

/** Small writes to a large array that pending results read, which go through an undo log. */
@Tag("large")
@DefersTinyWork
class SmallWritesTest {
  private static final int SIDE = 400;

  @Test
  void theArrayIsCopiedOnlyWhenTheResultIsRead() {
    NdArray x = Nd.ones(SIDE * SIDE);
    NdArray doubled = x.multiply(2);
    assertThat(launches(() -> x.at("5:6").set(7)))
        .as("to save one element, and write")
        .isEqualTo(2);
    assertThat(launches(() -> x.at("5:6").set(8))).isEqualTo(2);
    assertThat(launches(doubled::explain)).isZero();
    assertThat(launches(doubled::eval)).as("to copy, undo twice and multiply").isEqualTo(4);
    assertThat(launches(() -> x.at("5:6").set(9))).isOne();
    assertThat(doubled.toDoubleArray()).containsOnly(2);
    assertThat(x.sum().getDouble()).isEqualTo(SIDE * SIDE + 8);
  }

  @Test
  void aLongSeriesOfWritesEndsTheLog() {
    NdArray x = Nd.ones(SIDE, SIDE);
    NdArray doubled = x.multiply(2);
    long launches =
        launches(
            () -> {
              for (int row = 0; row < SIDE; row++) {
                x.at(row).set(0);
              }
            });
    assertThat(launches).isLessThan(SIDE + 16);
    assertThat(doubled.toDoubleArray()).containsOnly(2);
  }

  @Test
  void earlierValuesOutlastAMappingAndARelease() {
    NdArray x = Nd.ones(SIDE * SIDE, DType.COMPLEX64, UsmType.SHARED);
    NdArray before = x.imag().multiply(1);
    x.at(0).set(new Complex(2, 3));
    NdArray between = x.imag().multiply(1);
    x.at(1).set(new Complex(4, 5));
    try (Mapping host = x.map()) {
      host.buffer().asFloatBuffer().put(5, 100);
    }
    x.release();
    assertThat(before.sum().getDouble()).isZero();
    assertThat(between.sum().getDouble()).isEqualTo(3);
  }

  /** The smaller side is on the heap wherever small work runs in Java. */
  @Test
  void everyResultKeepsTheValuesThatItWasMadeFrom() {
    Random random = new Random(15);
    for (int side : new int[] {250, SIDE, 2 * SIDE}) {
      NdArray x = Nd.zeros(side, side, DType.INT32);
      NdArray twin = x.copy();
      List<NdArray> pending = new ArrayList<>();
      List<NdArray> computed = new ArrayList<>();
      for (int step = 1; step <= 80; step++) {
        if (random.nextInt(3) == 0) {
          String part = random.nextBoolean() ? ":" : "9:, ::-1";
          pending.add(x.get(part).add(step));
          computed.add(twin.get(part).add(step).eval());
        }
        Object row = random.nextInt(4) == 0 ? Index.all() : (Object) random.nextInt(12);
        int column = random.nextInt(12);
        x.get(row, Index.from(column)).get("..., :1").addInPlace(step);
        twin.get(row, Index.from(column)).get("..., :1").addInPlace(step);
        if (!pending.isEmpty() && random.nextInt(8) == 0) {
          int any = random.nextInt(pending.size());
          assertThat(pending.remove(any).toIntArray()).isEqualTo(computed.remove(any).toIntArray());
        }
      }
      pending.add(x);
      computed.add(twin);
      for (int i = 0; i < pending.size(); i++) {
        assertThat(pending.get(i).toIntArray()).isEqualTo(computed.get(i).toIntArray());
      }
    }
  }

  @Tag("threads")
  @Test
  void otherThreadsReadEarlierValuesWhileTheWritesGoOn() throws Exception {
    record Snapshot(NdArray values, long sum) {}
    NdArray x = Nd.zeros(SIDE * SIDE, DType.INT32);
    AtomicReference<Snapshot> latest = new AtomicReference<>(new Snapshot(x.multiply(1), 0));
    ConcurrentWork.run(
        3,
        thread -> {
          for (int step = 1; step <= 600; step++) {
            if (thread > 0) {
              Snapshot seen = latest.get();
              assertThat(seen.values.sum().getLong()).isEqualTo(seen.sum);
            } else {
              x.at(step % 7 * 20_000).add(1);
              if (step % 3 == 0) {
                latest.set(new Snapshot(x.multiply(1), step));
              }
            }
          }
        });
  }

  private static long launches(Runnable work) {
    Device device = Device.defaultDevice();
    long before = device.stats().kernelsLaunched();
    work.run();
    return device.stats().kernelsLaunched() - before;
  }
}
