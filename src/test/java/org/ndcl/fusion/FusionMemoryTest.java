package org.ndcl.fusion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.support.Samples.POOLED;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Index;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.DefersTinyWork;
import org.ndcl.support.ForkedJvm;

/**
 * What laziness allocates and keeps alive. Peaks are for a whole JVM, so each check has its own.
 */
class FusionMemoryTest {
  @Test
  @Tag("full-opencl")
  void aChainAllocatesOnlyItsResultAndAReductionNothingOfThatSize() {
    assertThat(ForkedJvm.run(Allocations.class, List.of())).contains("as planned");
  }

  @Tag("host")
  @Test
  @Tag("full")
  void longLoopsRunInBoundedMemory() {
    assertThat(ForkedJvm.run(Loops.class, List.of("-Xmx32m"))).contains("bounded");
  }

  static final class Allocations {
    private static final long BYTES = (long) POOLED * Double.BYTES;

    private Allocations() {}

    public static void main(String[] args) {
      Device device = Device.defaultDevice();
      try (Scope scope = Nd.scope()) {
        NdArray a = Nd.ones(POOLED);
        NdArray b = Nd.full(a.shape(), 4.0);
        NdArray c = Nd.full(a.shape(), 2.0);
        assertThat(a.subtract(b).pow(2).sum().getDouble()).isEqualTo(9.0 * POOLED);
        assertThat(device.stats().peakBytes()).isLessThan(3 * BYTES + BYTES / 16);

        long launched = device.stats().kernelsLaunched();
        NdArray result = a.multiply(2).add(b.multiply(3)).multiply(c).subtract(a.divide(b)).eval();
        assertThat(device.stats().kernelsLaunched() - launched).isEqualTo(1);
        assertThat(device.stats().peakBytes()).isBetween(4 * BYTES, 4 * BYTES + BYTES / 16);
        assertThat(result.getDouble(-1)).isEqualTo(27.75);
      }
      assertThat(device.stats().bytesInUse()).isZero();
      System.out.println("as planned");
    }
  }

  static final class Loops {
    private static final Device DEVICE = Device.defaultDevice();

    private Loops() {}

    public static void main(String[] args) {
      DefersTinyWork.Setting.withLimit(0, Loops::run);
    }

    private static void run() {
      NdArray y = Nd.ones(4);
      NdArray x = Nd.zeros(4);
      for (int i = 0; i < 1_000_000; i++) {
        x = x.add(y);
      }
      assertThat(x.toDoubleArray()).containsOnly(1e6);
      smallResultsLetGoOfLargeInputs();
      probesOfAnArrayThatKeepsChangingHoldOnlyThemselves();
      updatingRowByRowNeverCopiesTheWholeArray();
      System.out.println("bounded");
    }

    private static void smallResultsLetGoOfLargeInputs() {
      List<NdArray> results = new ArrayList<>();
      for (int i = 0; i < 100; i++) {
        NdArray large = Nd.full(Shape.of(POOLED), (double) i);
        NdArray head = large.get(":2");
        results.add(head.add(1));
        head.release();
        large.release();
      }
      assertThat(DEVICE.stats().peakBytes()).isLessThanOrEqualTo(10L * POOLED * Double.BYTES);
      for (int i = 0; i < results.size(); i++) {
        assertThat(results.get(i).toDoubleArray()).containsOnly(i + 1);
      }
    }

    private static void probesOfAnArrayThatKeepsChangingHoldOnlyThemselves() {
      List<NdArray> probes = new ArrayList<>();
      NdArray field = Nd.zeros(POOLED);
      for (int i = 0; i < 1000; i++) {
        probes.add(field.get(":3").multiply(2));
        field.addInPlace(1);
        // These lie on the heap, which is too small for all of them.
        probes.add(Nd.full(Shape.of(30_000), 1.0 * i).get(":3").multiply(2));
      }
      assertThat(DEVICE.stats().peakBytes()).isLessThanOrEqualTo(12L * POOLED * Double.BYTES);
      for (int i = 0; i < probes.size(); i++) {
        assertThat(probes.get(i).toDoubleArray()).containsOnly(i / 2 * 2);
      }
      field.release();
    }

    private static void updatingRowByRowNeverCopiesTheWholeArray() {
      int rows = 20_000;
      NdArray table = Nd.ones(rows, 200);
      long launched = DEVICE.stats().kernelsLaunched();
      for (int row = 1; row < rows; row++) {
        table.at(row).set(table.get(row - 1).add(table.get(row, Index.all())));
      }
      assertThat(table.getDouble(-1, -1)).isEqualTo(rows);
      assertThat(DEVICE.stats().kernelsLaunched() - launched).isLessThanOrEqualTo(3L * rows);
      assertThat(DEVICE.stats().peakBytes()).isLessThan(table.size() * Double.BYTES * 3 / 2);
    }
  }
}
