package org.ndcl.internal.opencl.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Fft;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DeviceType;
import org.ndcl.internal.backend.KernelsOnly;
import org.ndcl.support.ForkedJvm;
import org.ndcl.support.MockGpu;

/** With its default settings, a GPU leaves tiny arrays from the host to Java. */
class TinyGpuArraysTest {
  private static final String LIMIT = "-Dndcl.memoryLimit=3m";

  @Tag("platforms")
  @Test
  void theyNeedNoKernelAndNeverHoldUpTheDevice() {
    assumeTrue(Device.defaultDevice().type() == DeviceType.GPU);
    ForkedJvm.run(Program.class, List.of("-Dndcl.jvmThreshold=131072", LIMIT));
  }

  @Tag("host")
  @Tag("full")
  @Test
  void norOnADescribedCard() {
    MockGpu.of("h100").withJvmOptions(LIMIT).run(Program.class);
  }

  @Tag("host")
  @Tag("full")
  @Test
  void aWriteInJavaSurvivesAnotherThreadsMoveToTheDevice() {
    MockGpu.of("h100").run(Race.class);
  }

  static final class Race {
    private Race() {}

    public static void main(String[] args) {
      NdArray large = Nd.ones(300, FLOAT32);
      for (int round = 0; round < 500; round++) {
        NdArray tiny = Nd.zeros(2, FLOAT32);
        CompletableFuture<NdArray> reader =
            CompletableFuture.supplyAsync(() -> large.add(tiny.get("1:")).eval());
        int writes = 0;
        for (; writes < 10_000 && !reader.isDone(); writes++) {
          tiny.at(0).add(1);
        }
        assertThat(reader.join().toFloatArray()).containsOnly(1);
        assertThat(tiny.toFloatArray()).containsExactly(writes, 0);
      }
    }
  }

  static final class Program {
    private static final Device GPU = Device.of("gpu");
    private static final Device JVM = Device.of("jvm");

    private Program() {}

    public static void main(String[] args) {
      List<UnaryOperator<NdArray>> operations =
          List.of(
              Program::standardise,
              x -> x.matmul(x.transpose()),
              x -> Linalg.inv(x.matmul(x.transpose())),
              x -> Nd.sort(x.negative()),
              x -> Nd.cumulativeSum(x.reshape(-1)),
              x -> x.get(x.greater(2)),
              x -> x.get(new int[] {1, 0, 1}),
              x -> Fft.fft(x).real());
      List<String> calls =
          callsOf(
              () -> {
                for (UnaryOperator<NdArray> operation : operations) {
                  assertThat(operation.apply(sample(GPU)).toString())
                      .isEqualTo(operation.apply(sample(JVM)).toString());
                }
              });
      assertThat(calls).isEmpty();
      checkMixing();
      checkEviction();
      try (KernelsOnly kernels = KernelsOnly.open()) {
        assertThat(callsOf(() -> sample(GPU).add(1).eval())).contains("clEnqueueNDRangeKernel");
      }
    }

    /** The README's example. */
    private static NdArray standardise(NdArray y) {
      NdArray z = y.subtract(y.mean(0)).divide(y.std(0));
      z.at("0, 1:").set(0);
      return z.transpose();
    }

    private static void checkMixing() {
      NdArray large = Nd.asarray(IntStream.range(0, 300).toArray(), FLOAT32, GPU);
      NdArray total = large.sum();
      NdArray[] result = {total};
      List<String> calls = callsOf(() -> result[0] = large.sum().add(1).multiply(2).sum());
      assertThat(calls).filteredOn("clEnqueueNDRangeKernel"::equals).hasSize(2);
      assertThat(calls).noneMatch(call -> call.matches(".*(Read|Write)Buffer|clWaitForEvents"));
      assertThat(Collections.frequency(calls, "clFinish"))
          .as("only allocations finish a queue, which has no kernels")
          .isEqualTo(Collections.frequency(calls, "clEnqueueMigrateMemObjects"));
      assertThat(result[0].getDouble()).isEqualTo(2 * 44851);

      // Each step releases a block that a queued kernel still reads.
      NdArray pair = Nd.zeros(2, FLOAT32, GPU).addInPlace(total);
      calls =
          callsOf(
              () -> {
                for (int step = 0; step < 10; step++) {
                  try (Scope scope = Nd.scope()) {
                    pair.addInPlace(Nd.asarray(new float[] {1, step}, GPU));
                  }
                }
              });
      assertThat(calls).doesNotContain("clEnqueueReadBuffer", "clWaitForEvents");
      assertThat(pair.toFloatArray()).containsExactly(44860, 44895);
    }

    /** Each allocation has to copy the slice of an earlier array, and free that. */
    private static void checkEviction() {
      List<NdArray> pending = new ArrayList<>();
      for (int step = 0; step < 4; step++) {
        float[] values = new float[1 << 19];
        values[1] = step + 1;
        NdArray large = Nd.asarray(values, GPU);
        NdArray slice = large.get(":2");
        pending.add(slice.add(1));
        slice.release();
        large.release();
      }
      for (int step = 0; step < 4; step++) {
        assertThat(pending.get(step).toFloatArray()).containsExactly(1, step + 2);
      }
    }

    private static NdArray sample(Device device) {
      return Nd.asarray(Nd.asarray(new int[][] {{1, 2, 3}, {4, 6, 8}}, FLOAT64, JVM), device);
    }

    private static List<String> callsOf(Runnable work) {
      Queue<String> calls = new ConcurrentLinkedQueue<>();
      Driver.interceptor = call -> calls.add(call) ? CL.CL_SUCCESS : CL.CL_INVALID_VALUE;
      work.run();
      Driver.interceptor = null;
      return List.copyOf(calls);
    }
  }
}
