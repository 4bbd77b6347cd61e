package org.ndcl.spark;

import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.spark.Cluster.askBoth;
import static org.ndcl.spark.Cluster.assertClose;
import static org.ndcl.spark.Cluster.assertJobFails;
import static org.ndcl.spark.Cluster.assertSame;
import static org.ndcl.spark.Cluster.nd;
import static org.ndcl.spark.Cluster.spark;
import static org.ndcl.testing.NdAssertions.assertThat;
import static org.ndcl.testing.NdAssertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.resource.ResourceProfile;
import org.apache.spark.resource.ResourceProfileBuilder;
import org.apache.spark.resource.TaskResourceRequests;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DeviceStats;
import org.ndcl.core.DeviceType;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;

/** What happens inside the executors: devices, fusion, memory and failure. */
@Tag("full")
class ExecutorsTest {
  /** Too large for the Java heap of a CPU device, so that its blocks count as device memory. */
  private final BlockArray large = nd(40_000).asarray(Nd.arange(160_000.0));

  private static DeviceStats stats() {
    return Device.defaultDevice().stats();
  }

  private static long launches(Runnable job) {
    long before = askBoth(() -> stats().kernelsLaunched()).stream().mapToLong(n -> n).sum();
    job.run();
    return askBoth(() -> stats().kernelsLaunched()).stream().mapToLong(n -> n).sum() - before;
  }

  @Test
  void areTwoOtherProcesses() {
    assertThat(askBoth(() -> ProcessHandle.current().pid()))
        .doesNotHaveDuplicates()
        .doesNotContain(ProcessHandle.current().pid());
  }

  @Test
  void aChainFusesIntoItsReduction() {
    BlockArray chain =
        large
            .mapBlocks(b -> b.multiply(2).sqrt())
            .zipBlocks(large, Nd::hypot)
            .subtract(large)
            .divide(3);
    assertThat(launches(chain::sum)).isPositive().isEqualTo(launches(large::sum));
    assertThat(launches(chain::toNdArray)).isEqualTo(large.blockRows().length);
  }

  @Test
  void aBlockIsMadeOnceInATaskAndOnceInAllIfCached() {
    LongAccumulator calls = spark().sparkContext().longAccumulator();
    BlockArray counted =
        large.mapBlocks(
            block -> {
              calls.add(1);
              return block;
            },
            large.shape(),
            FLOAT64);
    BlockArray twice = counted.add(counted.add(1));
    assertThat(twice.max().getDouble()).isEqualTo(319_999);
    assertThat(calls.sum()).isEqualTo(4);
    counted.cache();
    assertThat(twice.max().getDouble()).isEqualTo(319_999);
    assertThat(twice.min().getDouble()).isEqualTo(1);
    assertThat(calls.sum()).isEqualTo(8);
    counted.unpersist();
    twice.min();
    assertThat(calls.sum()).isEqualTo(12);
  }

  @Test
  void aTaskFreesItsMemoryEvenIfItFails() {
    BlockArray inUse = large.mapBlocks(b -> Nd.fullLike(Nd.sort(b), stats().bytesInUse()));
    assertThat(inUse.min().getDouble()).isGreaterThanOrEqualTo(2 * 40_000 * 8);
    assertThat(askBoth(() -> stats().bytesInUse())).containsOnly(0L);
    assertJobFails(inUse.mapBlocks(b -> b.get(40_000), large.shape(), FLOAT64)::sum, "40000");
    assertThat(askBoth(() -> stats().bytesInUse())).containsOnly(0L);
  }

  @Test
  void aTaskWorksOnTheGpuThatItWasGiven() {
    assumeTrue(Cluster.HAS_GPU, "Oclgrind is not installed");
    JavaRDD<Boolean> isOnGpu =
        nd(1)
            .asarray(new int[] {1, 2})
            .mapBlocks(b -> b.greater(b.device().type() == DeviceType.GPU ? 0 : 2))
            .toDataFrame()
            .javaRDD()
            .map(row -> row.getBoolean(0));
    assertThat(isOnGpu.collect()).containsExactly(false, false);
    ResourceProfile oneGpu =
        new ResourceProfileBuilder()
            .require(new TaskResourceRequests().cpus(1).resource("gpu", 1))
            .build();
    assertThat(isOnGpu.withResources(oneGpu).collect()).containsExactly(true, true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"99", "GPU-5ebe9f43"})
  void anAddressThatIsNoDeviceIsRefused(String address) {
    assertThatThrownBy(() -> TaskDevice.at(address))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll('"' + address + '"', "jvm", "discovery script");
  }

  /**
   * The executor takes with it cached blocks, edge rows, a DataFrame's rows, and a running task.
   */
  @Test
  void resultsSurviveTheDeathOfAnExecutor(@TempDir Path folder) throws Exception {
    askBoth(() -> "alive");
    BlockArray shuffled = nd(110).fromDataFrame(spark().range(0, 600, 1, 2).repartition(3).toDF());
    BlockArray random = nd(100).generate(5, Shape.of(600, 4), Generator::standardNormal).cache();
    BlockArray slopes = random.add(shuffled).mapWithHalo(1, PadMode.EDGE, b -> Nd.diff(b, 2, 0));
    NdArray padded =
        Nd.pad(
            random.toNdArray().add(shuffled.toNdArray()),
            new long[][] {{1, 1}, {0, 0}},
            PadMode.EDGE);
    NdArray expected = Nd.diff(padded, 2, 0);
    NdArray variance = slopes.var(0);

    String victim = folder.resolve("victim").toString();
    slopes
        .mapBlocks(b -> dieOnceInBlockThree(b, victim))
        .saveShards(folder.resolve("x").toString());

    long pid = Long.parseLong(Files.readString(Path.of(victim)));
    assertThat(ProcessHandle.of(pid).filter(ProcessHandle::isAlive)).isEmpty();
    assertSame(nd(100).load(folder.resolve("x").toString()), expected);
    assertClose(slopes.var(0), variance, 0);
    assertClose(variance, expected.var(0), 1e-14);
    assertThat(askBoth(() -> ProcessHandle.current().pid())).doesNotContain(pid);
  }

  /** A halt runs no hook and closes nothing, as a kill does. */
  private static NdArray dieOnceInBlockThree(NdArray block, String victim) throws IOException {
    if (TaskContext.getPartitionId() == 3 && Files.notExists(Path.of(victim))) {
      Files.writeString(Path.of(victim), String.valueOf(ProcessHandle.current().pid()));
      Runtime.getRuntime().halt(137);
    }
    return block;
  }
}
