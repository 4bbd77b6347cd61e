package org.ndcl.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.support.ConcurrentWork;
import org.ndcl.support.ForkedJvm;

/** Programs whose live arrays fit the device, and which laziness must not push over its limit. */
@Tag("large")
class FullDeviceTest {
  @Test
  @Tag("full-opencl")
  void pendingResultsAndDeadTemporariesMakeWay() {
    assertAllFit(8);
  }

  @Tag("full")
  @Test
  void soTheyDoForLargerArrays() {
    assertAllFit(160);
  }

  private static void assertAllFit(int limitMib) {
    List<String> flags =
        List.of(
            "-Xmx64m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Dndcl.memoryLimit=" + limitMib + "m");
    assertThat(ForkedJvm.run(Programs.class, flags, "" + limitMib)).contains("all fit");
  }

  static final class Programs {
    /** The device holds exactly this many of the small arrays. */
    private static final int SLOTS = 16;

    private final Shape small;

    /** The length of an array that takes five eighths of the device. */
    private final long large;

    private Programs(long limit) {
      this.small = Shape.of(limit / SLOTS / Double.BYTES);
      this.large = small.size() * SLOTS * 5 / 8;
    }

    public static void main(String[] args) throws Exception {
      long limit = Long.parseLong(args[0]) << 20;
      Programs programs = new Programs(limit);
      programs.runAll();
      try (Scope scope = Nd.scope()) {
        programs.runAll();
      }
      programs.resultsAreCollectedAfterTheDeviceWasFull();
      programs.aResultOfAWrittenInputIsReadInTheLastBlock();
      programs.inputsAreDroppedWhenTheDeviceIsFull();
      programs.threadsCollectResults();
      assertThat(Device.defaultDevice().stats().peakBytes()).isLessThanOrEqualTo(limit);
      System.out.println("all fit");
    }

    private void runAll() {
      collect(SLOTS - 3, i -> mean(fresh(i - 1), fresh(i), fresh(i + 1)));
      collect(SLOTS - 3, this::meanOfReleasedInputs);
      collect(SLOTS - 3, this::meanThatWasSummed);
      collect(SLOTS - 2, i -> fresh(i).add(fresh(0)).reshape(2, -1).transpose());
      collect(SLOTS - 2, this::meanOfAnInputWrittenSince);
      collect(2 * SLOTS - 4, i -> fresh(i).get("::2").multiply(1));
      collect(2 * SLOTS, i -> fresh(i).mean());
      collect(2 * SLOTS, i -> fresh(7).std().add(Linalg.norm(fresh(0))).add(i));
      resultsShareTheirInputs();
      slicesLetGoOfTheirArrays();
      anAccumulatorLetsGoOfItsTerms();
      inputsDroppedLateMakeWayForOneLargeArray();
      writesAfterDeadTemporaries();
      masksOfTheTargetAreComputed();
      aWriteThatCannotFitChangesNothing();
    }

    /** Holds the results, each of which has its index in every element. */
    private static void collect(int count, IntFunction<NdArray> result) {
      List<NdArray> results = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        results.add(result.apply(i));
      }
      for (int i = 0; i < count; i++) {
        assertThat(results.get(i).flip().reshape(-1).getDouble(0)).isEqualTo(i);
      }
    }

    private NdArray fresh(double value) {
      return Nd.full(small, value);
    }

    private static NdArray mean(NdArray a, NdArray b, NdArray c) {
      return a.add(b).add(c).divide(3);
    }

    private NdArray meanOfReleasedInputs(int i) {
      List<NdArray> inputs = List.of(fresh(i - 1), fresh(i), fresh(i + 1));
      NdArray mean = mean(inputs.get(0), inputs.get(1), inputs.get(2));
      inputs.forEach(NdArray::release);
      return mean;
    }

    private NdArray meanThatWasSummed(int i) {
      NdArray mean = mean(fresh(i - 1), fresh(i), fresh(i + 1));
      if (i < SLOTS - 5) {
        assertThat(mean.sum().getDouble()).isEqualTo(1.0 * i * small.size());
      }
      return mean;
    }

    private NdArray meanOfAnInputWrittenSince(int i) {
      NdArray a = fresh(i);
      NdArray mean = a.add(fresh(i)).divide(2);
      if (i < SLOTS - 5) {
        a.at(-1).set(-7);
      }
      return mean;
    }

    /** Neither result of a pair frees anything without the other. */
    private void resultsShareTheirInputs() {
      NdArray[] inputs = new NdArray[3];
      collect(
          SLOTS - 6,
          i -> {
            for (int k = 0; k < inputs.length && i % 2 == 0; k++) {
              inputs[k] = fresh(i + k - 1);
            }
            return mean(inputs[0], inputs[1], inputs[2]).add(i % 2);
          });
    }

    /** The device holds fewer of these arrays than a thread may keep for their slices. */
    private void slicesLetGoOfTheirArrays() {
      Shape quarter = Shape.of(small.size() * SLOTS / 4);
      collect(10, i -> Nd.full(quarter, 1.0 * i).get(":5000").multiply(1));
    }

    private void anAccumulatorLetsGoOfItsTerms() {
      Shape quarter = Shape.of(small.size() * SLOTS / 4);
      NdArray total = Nd.zeros(quarter);
      for (int i = 0; i < 12; i++) {
        total = total.add(Nd.ones(quarter));
      }
      assertThat(total.getDouble(-1)).isEqualTo(12);
    }

    private void inputsDroppedLateMakeWayForOneLargeArray() {
      List<NdArray> inputs = new ArrayList<>();
      List<NdArray> results = new ArrayList<>();
      for (int i = 0; i < SLOTS - 3; i += 3) {
        inputs.addAll(List.of(fresh(i - 1), fresh(i), fresh(i + 1)));
        results.add(mean(inputs.get(i), inputs.get(i + 1), inputs.get(i + 2)));
      }
      inputs.clear();
      assertThat(Nd.ones(large).getDouble(-1)).isOne();
      for (int i = 0; i < results.size(); i++) {
        assertThat(results.get(i).getDouble(0)).isEqualTo(3 * i);
      }
    }

    private void writesAfterDeadTemporaries() {
      assertFirstAfter(x -> x.at(0).set(1), 1);
      assertFirstAfter(x -> x.divideInPlace(x.abs().max().add(1)), 0.75);
      assertFirstAfter(x -> x.subtractInPlace(x.subtract(1).square().mean()), -1);
      assertFirstAfter(x -> x.fill(5), 5);
      assertFirstAfter(x -> x.get(":-9").addInPlace(1), 4);
      assertFirstAfter(x -> x.reshape(-1, 8).transpose().at(0).set(6), 6);
      assertFirstAfter(x -> x.at(new int[] {0, 0, 7}).add(2), 7);
      assertFirstAfter(x -> x.at(0).set(x.get("1:").multiply(3).min()), 9);
      assertFirstAfter(x -> x.map().close(), 3);
    }

    /** Checks the first element after a write to an array of threes that a dead temporary reads. */
    private void assertFirstAfter(Consumer<NdArray> write, double expected) {
      NdArray x = Nd.full(Shape.of(large), 3.0, UsmType.SHARED);
      assertThat(x.multiply(2).sum().getDouble()).isEqualTo(6.0 * large);
      write.accept(x);
      assertThat(x.getDouble(0)).isEqualTo(expected);
    }

    private void masksOfTheTargetAreComputed() {
      NdArray x = Nd.full(Shape.of(large), 3.0);
      NdArray held = x.greater(2);
      x.at(0).set(1);
      x.at(x.greater(2)).set(0);
      assertThat(x.sum().getDouble()).isOne();
      assertThat(Nd.countNonzero(held).getLong()).isEqualTo(large);
    }

    private void aWriteThatCannotFitChangesNothing() {
      NdArray x = Nd.ones(large);
      NdArray held = x.multiply(2);
      assertThatExceptionOfType(DeviceMemoryException.class).isThrownBy(() -> x.fill(5));
      assertThat(x.sum().getDouble()).isEqualTo(large);
      assertThat(held.sum().getDouble()).isEqualTo(2.0 * large);
    }

    /** No collection is due by growth, since the last one found the device full. */
    private void resultsAreCollectedAfterTheDeviceWasFull() {
      List<NdArray> all = new ArrayList<>();
      fill(all);
      all.forEach(NdArray::release);
      collect(SLOTS - 3, i -> mean(fresh(i - 1), fresh(i), fresh(i + 1)));
    }

    /** Adds arrays until the device refuses one. */
    private void fill(List<NdArray> held) {
      assertThatExceptionOfType(DeviceMemoryException.class)
          .isThrownBy(
              () -> {
                while (held.size() <= SLOTS) {
                  held.add(fresh(0));
                }
              });
    }

    /** The allocation that restores the input finds that the evictor has just restored it. */
    private void aResultOfAWrittenInputIsReadInTheLastBlock() {
      List<NdArray> others = new ArrayList<>();
      while (others.size() < SLOTS - 3) {
        others.add(fresh(0));
      }
      assertThat(meanOfAnInputWrittenSince(1).getDouble(-1)).isEqualTo(1);
      others.forEach(NdArray::release);
    }

    /** Each use needs a block, and all that could make room are inputs of the result. */
    private void inputsAreDroppedWhenTheDeviceIsFull() {
      for (boolean isWritten : new boolean[] {false, true}) {
        useOnAFullDevice(3, isWritten, result -> assertThat(fresh(5).getDouble(0)).isEqualTo(5));
        useOnAFullDevice(3, isWritten, result -> assertThat(result.max().getDouble()).isEqualTo(3));
        useOnAFullDevice(
            3, isWritten, result -> assertThat(result.add(1).getDouble(0)).isEqualTo(4));
        useOnAFullDevice(1, isWritten, NdArray::eval);
      }
    }

    /** The result is the sum of some arrays of ones, which are dropped once the device is full. */
    private void useOnAFullDevice(int terms, boolean isWritten, Consumer<NdArray> use) {
      List<NdArray> held = new ArrayList<>();
      try (Scope scope = Nd.scope()) {
        for (int i = 0; i < terms; i++) {
          held.add(fresh(1));
        }
        NdArray result = held.get(0).add(0);
        for (int i = 1; i < terms; i++) {
          result = result.add(held.get(i));
        }
        if (isWritten) {
          held.get(0).at(-1).set(-7);
        }
        fill(held);
        // The overwritten element may take a block of the device.
        assertThat(held).hasSizeBetween(isWritten ? SLOTS - 1 : SLOTS, SLOTS);
        held.subList(0, terms).clear();
        use.accept(result);
        assertThat(result.getDouble(-1)).isEqualTo(terms);
        held.forEach(NdArray::release);
      }
    }

    private void threadsCollectResults() throws Exception {
      ConcurrentWork.run(
          2,
          thread -> {
            for (int round = 0; round < 4; round++) {
              collect(4, this::meanOfAnInputWrittenSince);
              collect(4, this::meanThatWasSummed);
            }
          });
    }
  }
}
