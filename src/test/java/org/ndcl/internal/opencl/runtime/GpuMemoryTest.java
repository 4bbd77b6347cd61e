package org.ndcl.internal.opencl.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.support.Samples.tensorOf;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.SvmArray;
import org.ndcl.core.Shape;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.ops.Devices;
import org.ndcl.support.DriverCalls;
import org.ndcl.support.DriverCalls.Kind;
import org.ndcl.support.MockGpu;

/** What a GPU's arrays take from its driver. */
class GpuMemoryTest {
  private static final int MIB = 1 << 20;

  @AfterEach
  void endRecording() {
    Driver.interceptor = null;
  }

  @Tag("svm")
  @Tag("transfers")
  @Test
  void anArrayIsAPlainBufferUntilItsFirstExport() {
    assumeTrue(((OpenClBackend) Devices.current()).launcher().info().hasOwnMemory());
    for (int length : new int[] {3, 5000}) {
      int[] values = IntStream.range(0, length).toArray();
      NdArray x = Nd.asarray(values);
      NdArray view = x.get("1:");
      NdArray pending = x.add(1);
      try (Memory before = tensorOf(x).pin()) {
        assertThat(before.block().isExportable()).isFalse();
      }
      SvmArray lent = view.asSvmArray();
      assertThat(x.asSvmArray().pointer()).isSameAs(lent.pointer());
      assertThat(x.toIntArray()).isEqualTo(values);
      x.fill(7);
      assertThat(view.toIntArray()).containsOnly(7);
      assertThat(pending.toIntArray()).isEqualTo(IntStream.rangeClosed(1, length).toArray());
    }
  }

  @Tag("svm")
  @Tag("transfers")
  @Test
  void tinyArraysShareAllocationsAndNoBytes() {
    assumeTrue(((OpenClBackend) Devices.current()).launcher().info().hasOwnMemory());
    Queue<String> calls = new ConcurrentLinkedQueue<>();
    Driver.interceptor = call -> calls.add(call) ? CL.CL_SUCCESS : CL.CL_INVALID_VALUE;
    try (Scope scope = Nd.scope()) {
      List<NdArray> arrays = new ArrayList<>();
      for (int i = 0; i < 300; i++) {
        arrays.add(Nd.asarray(IntStream.range(i, i + 1024).toArray()));
      }
      for (int i = 0; i < arrays.size(); i++) {
        assertThat(arrays.get(i).addInPlace(1).toIntArray())
            .isEqualTo(IntStream.range(i + 1, i + 1025).toArray());
      }
    }
    assertThat(calls).doesNotContain("clSVMAlloc");
    assertThat(calls.stream().filter("clCreateBuffer"::equals)).hasSizeLessThanOrEqualTo(2);
  }

  @Tag("opencl")
  @Tag("transfers")
  @Test
  void anUploadThatLacksMemoryIsRepeatedOnceThePoolIsEmpty() {
    Device device = Device.defaultDevice();
    assumeTrue(!Devices.current().hasHostMemory());
    for (int length : new int[] {2000, 20_000}) {
      Nd.empty(50_000, INT32).release();
      AtomicInteger refusals = new AtomicInteger();
      Driver.interceptor =
          call -> {
            boolean refuses =
                call.equals("clEnqueueWriteBuffer") && device.stats().bytesPooled() > 0;
            refusals.addAndGet(refuses ? 1 : 0);
            return refuses ? CL.CL_OUT_OF_RESOURCES : CL.CL_SUCCESS;
          };
      int[] values = IntStream.range(0, length).toArray();
      assertThat(Nd.asarray(values).toIntArray()).isEqualTo(values);
      assertThat(refusals).hasPositiveValue();
    }
  }

  @Tag("host")
  @Tag("full")
  @Test
  void aDescribedCardGetsFewAllocationsAndPinnedTransfers() {
    MockGpu.of("h100").with("MOCK_DRY", 1).run(Allocations.class);
  }

  @Tag("host")
  @Tag("full")
  @Test
  void collectionsAreAsRareAsTheDevicesMemoryAllows() {
    MockGpu.of("h100").with("MOCK_DRY", 1).run(Garbage.class);
  }

  @Tag("host")
  @Tag("full")
  @Test
  void aCardWithLessFreeMemoryThanItReportsMakesRoom() {
    MockGpu.of("h100").with("MOCK_FREE_MEMORY", 20 * MIB).run(Crowded.class);
  }

  static final class Allocations {
    private Allocations() {}

    public static void main(String[] args) {
      List<NdArray> kept = new ArrayList<>();
      DriverCalls upload = DriverCalls.during(() -> kept.add(Nd.asarray(new float[4 * MIB])));
      assertThat(upload.totalSize(Kind.BUFFER)).isEqualTo(16 * MIB);
      assertThat(upload.of(Kind.SVM)).isEmpty();
      assertThat(upload.of(Kind.PINNED)).hasSize(2);
      NdArray x = kept.get(0);
      assertThat(DriverCalls.during(x::toFloatArray).of(Kind.PINNED, Kind.MAP)).isEmpty();

      DriverCalls sums =
          DriverCalls.during(
              () -> IntStream.range(0, 1000).forEach(i -> kept.add(x.get(":1000").sum())));
      assertThat(sums.of(Kind.BUFFER, Kind.SVM)).hasSize(1);
      assertThat(sums.of(Kind.READ, Kind.WRITE)).isEmpty();

      assertThat(DriverCalls.during(x::asSvmArray).totalSize(Kind.SVM)).isEqualTo(16 * MIB);
      assertThat(DriverCalls.during(x::asSvmArray).of(Kind.SVM, Kind.LAUNCH)).isEmpty();
    }
  }

  static final class Garbage {
    private Garbage() {}

    public static void main(String[] args) {
      NdArray x = Nd.empty(Shape.of(4096, 4096), FLOAT32);
      DriverCalls calls =
          DriverCalls.during(() -> IntStream.range(0, 5000).forEach(i -> x.add(x).eval()));
      // The results take 313 GiB, and half of the card is 40.
      long collections =
          ManagementFactory.getGarbageCollectorMXBeans().stream()
              .mapToLong(GarbageCollectorMXBean::getCollectionCount)
              .sum();
      assertThat(collections).isLessThan(50);
      assertThat(calls.of(Kind.BUFFER)).hasSizeLessThan(700);
      assertThat(x.device().stats().peakBytes()).isLessThan(41L << 30);
    }
  }

  static final class Crowded {
    private Crowded() {}

    public static void main(String[] args) {
      DriverCalls calls =
          DriverCalls.during(
              () -> {
                NdArray x = Nd.asarray(new float[MIB]);
                for (int i = 0; i < 20; i++) {
                  x = x.add(1).eval();
                }
                assertThat(x.toFloatArray()).containsOnly(20);
              });
      assertThat(calls.of(Kind.EXHAUSTED)).isNotEmpty();
    }
  }
}
