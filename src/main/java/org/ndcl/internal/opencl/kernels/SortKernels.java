package org.ndcl.internal.opencl.kernels;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.util.Arrays;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.opencl.runtime.DeviceInfo;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;

/** Launches {@code sort_cpu.cl}, or hands a sort to {@link GpuSortKernels}. */
final class SortKernels {
  /** On a CPU, the longest row that is sorted without buckets. */
  private static final long MAX_UNBUCKETED_LENGTH = 1 << 15;

  /** Sorting so many bytes in vectors takes one core about as long as distributing them would. */
  private static final long MAX_UNBUCKETED_VECTOR_BYTES = 1 << 19;

  /** A bucket of up to this length fits a core's own cache, together with its scratch copy. */
  private static final long BUCKET_LENGTH = 1 << 14;

  /**
   * The base-2 logarithm of the most buckets in a row. An element's bucket number is kept in a
   * byte.
   */
  private static final int MAX_LEVELS = Byte.SIZE;

  private static final int SHARES_PER_CORE = 8;

  /**
   * Elements, and the positions that move with them. If the sort needs no positions, both are the
   * elements' block.
   */
  private record Items(Block values, Block positions) {}

  private final Launcher launcher;
  private final SortPlan plan;
  private final long rows;
  private final long length;
  private final ScratchBlocks scratch;

  private SortKernels(Launcher launcher, SortPlan plan, ScratchBlocks scratch) {
    this.scratch = scratch;
    this.launcher = launcher;
    this.plan = plan;
    this.rows = plan.rows();
    this.length = plan.length();
  }

  static void run(Launcher launcher, SortPlan plan) {
    try (ScratchBlocks scratch = new ScratchBlocks(launcher)) {
      SortKernels sort = new SortKernels(launcher, plan, scratch);
      if (!launcher.usesCpuSchedule()) {
        new GpuSortKernels(launcher, plan, null, scratch).run();
      } else if (plan.length() <= sort.longestUnbucketed()) {
        sort.byRows();
      } else {
        sort.byBuckets();
      }
    }
  }

  private long longestUnbucketed() {
    DeviceInfo info = launcher.info();
    boolean hasVectors =
        info.isCpuOf(DeviceInfo.POCL) && info.vectorBytes() >= CpuSchedule.CACHE_LINE;
    return hasVectors && !plan.indexed() && plan.itemSize() >= Integer.BYTES
        ? MAX_UNBUCKETED_VECTOR_BYTES / plan.itemSize()
        : MAX_UNBUCKETED_LENGTH;
  }

  private void byRows() {
    long share = ceilDiv(rows, cpuShares());
    long items = ceilDiv(rows, share);
    launcher.launch(
        new Launch(cpuSource(), "sort_rows", geometry(share, 0, 0, 0), items, 1),
        cpuBuffers(result(items * length), spare(items * length)));
  }

  private void byBuckets() {
    int levels = Math.min(ceilLog2(ceilDiv(length, BUCKET_LENGTH)), MAX_LEVELS);
    long buckets = rows << levels;
    long share = ceilDiv(buckets, cpuShares());
    long chunks = Math.min(ceilDiv(cpuShares(), rows), 1L << levels);
    KernelArguments geometry = geometry(share, levels, chunks, ceilDiv(length, chunks));
    KernelSource source = cpuSource();
    Launch choose = new Launch(source, "choose_splitters", geometry, rows, 1);
    Launch classify = new Launch(source, "classify", geometry, rows * chunks, 1);
    Launch deal = new Launch(source, "deal", geometry, rows * chunks, 1);
    Launch sort = new Launch(source, "sort_buckets", geometry, ceilDiv(buckets, share), 1);
    launcher.require(choose, classify, deal, sort);
    Items result = result(rows * length);
    Items spare = spare(rows * length);
    Block splitters = scratch.allocate(buckets * Long.BYTES);
    Block counts = scratch.allocate(buckets * chunks * Long.BYTES);
    Block starts = scratch.allocate(buckets * Long.BYTES);
    // The bucket labels reuse the spare memory, since the two are never needed at once.
    Block labels = spare.values;
    launcher.launch(choose, cpuBuffers(result, spare, splitters));
    launcher.launch(classify, plan.input().block(), splitters, labels, counts);
    launcher.launch(deal, cpuBuffers(result, spare, labels, counts, starts));
    launcher.launch(sort, cpuBuffers(result, spare, starts));
  }

  private long cpuShares() {
    return (long) launcher.info().computeUnits() * SHARES_PER_CORE;
  }

  private KernelSource cpuSource() {
    return source(plan, "sort/sort_keys", "sort/sort_run", "sort/sort_vectors", "sort/sort_cpu")
        .define("LANES", plan.itemSize() == Long.BYTES ? 4 : 8)
        .define("INDEXED", plan.indexed() ? 1 : 0)
        .define("ITEM_SIZE", plan.itemSize())
        .define("COUNT", length > Integer.MAX_VALUE ? "ulong" : "uint");
  }

  /** The files, with the macros of {@code sort_keys.cl}. */
  static KernelSource source(SortPlan plan, String... files) {
    String bits =
        switch (plan.itemSize()) {
          case 1 -> "char";
          case 2 -> "short";
          case 4 -> "int";
          default -> "long";
        };
    return new KernelSource(files)
        .define("BITS", bits)
        .define("KEY", plan.itemSize() == Long.BYTES ? "long" : "int")
        .define("MAX_KEY", plan.largestKey())
        .define("FLOATING", plan.isFloating() ? 1 : 0)
        .define("INFINITE_MAGNITUDE", plan.infinity());
  }

  private KernelArguments geometry(long share, long levels, long chunks, long chunkLength) {
    return KernelArguments.of(
        rows,
        length,
        plan.input().layout().offset(),
        plan.flip(),
        share,
        levels,
        chunks,
        chunkLength);
  }

  private Block[] cpuBuffers(Items result, Items spare, Block... more) {
    Block input = plan.input().block();
    Block[] common = {input, result.values, result.positions, spare.values, spare.positions};
    Block[] all = Arrays.copyOf(common, common.length + more.length);
    System.arraycopy(more, 0, all, common.length, more.length);
    return all;
  }

  /**
   * The buffers of the result. If the output takes positions, the values go to scratch memory of
   * this many elements.
   */
  private Items result(long elements) {
    Block output = plan.output().block();
    return new Items(
        plan.indexed() ? scratch.allocate(elements * plan.itemSize()) : output, output);
  }

  private Items spare(long elements) {
    Block values = scratch.allocate(elements * plan.itemSize());
    return new Items(values, plan.indexed() ? scratch.allocate(elements * Long.BYTES) : values);
  }

  private static int ceilLog2(long count) {
    return Long.SIZE - Long.numberOfLeadingZeros(count - 1);
  }
}
