package org.ndcl.spark;

import static org.ndcl.spark.Cluster.nd;
import static org.ndcl.spark.Cluster.spark;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;

/** Holds Spark's task metrics to the table in the manual. */
@Tag("full")
class TrafficTest {
  private static final Shape SHAPE = Shape.of(256, 64);
  private static final long ROW_BYTES = 64 * 8;

  /** What Spark adds to each piece in a shuffle, and at most to each task's result. */
  private static final long PIECE_OVERHEAD = 100;

  private static final long TASK_OVERHEAD = 3000;

  private static final class Traffic extends SparkListener {
    private final AtomicLong shuffled = new AtomicLong();
    private final AtomicLong returned = new AtomicLong();

    @Override
    public void onTaskEnd(SparkListenerTaskEnd task) {
      shuffled.addAndGet(task.taskMetrics().shuffleWriteMetrics().bytesWritten());
      returned.addAndGet(task.taskMetrics().resultSize());
    }
  }

  private static Traffic measure(String name, int blocks, Runnable job) throws Exception {
    Traffic traffic = new Traffic();
    spark().sparkContext().listenerBus().waitUntilEmpty(600_000);
    spark().sparkContext().addSparkListener(traffic);
    job.run();
    spark().sparkContext().listenerBus().waitUntilEmpty(600_000);
    spark().sparkContext().removeSparkListener(traffic);
    System.out.printf(
        "%s in %d blocks: %s bytes shuffled, %s returned%n",
        name, blocks, traffic.shuffled, traffic.returned);
    return traffic;
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 8, 32})
  void growsWithTheBlocksAndNotWithTheirSize(int blocks) throws Exception {
    // Spark cannot compress these.
    BlockArray x =
        nd(SHAPE.get(0) / blocks)
            .generate(1, SHAPE, (rng, part) -> rng.integers(Long.MIN_VALUE, Long.MAX_VALUE, part));

    Traffic sum = measure("sum(0)", blocks, () -> x.add(1).multiply(x).sum(0));
    assertThat(sum.shuffled).hasValue(0);
    assertThat(sum.returned)
        .hasValueBetween(blocks * ROW_BYTES, blocks * (ROW_BYTES + TASK_OVERHEAD));

    Traffic gram = measure("gram()", blocks, x::gram);
    assertThat(gram.shuffled).hasValue(0);
    assertThat(gram.returned)
        .hasValueBetween(blocks * 64 * ROW_BYTES, blocks * (64 * ROW_BYTES + TASK_OVERHEAD));

    long edges = 2L * (blocks - 1);
    Traffic halo =
        measure("halo", blocks, () -> x.mapWithHalo(1, PadMode.CONSTANT, b -> b.get("2:")).sum());
    assertThat(halo.shuffled)
        .hasValueBetween(edges * ROW_BYTES, edges * (ROW_BYTES + PIECE_OVERHEAD));

    Traffic reblock = measure("reblock", blocks, () -> x.reblock(256).sum());
    assertThat(reblock.shuffled)
        .hasValueBetween(256 * ROW_BYTES, 256 * ROW_BYTES + 2 * blocks * PIECE_OVERHEAD);
  }
}
