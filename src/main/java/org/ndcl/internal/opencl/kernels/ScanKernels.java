package org.ndcl.internal.opencl.kernels;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.ScanOrder;
import org.ndcl.internal.backend.ScanPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.opencl.source.TypeNames;

/**
 * Launches {@code scan_cpu.cl}, which keeps to the {@link ScanOrder}, and a GPU's scans. A GPU's
 * tiles, segments and blocks decide its order of a sum, so they never depend on its number of
 * cores.
 */
final class ScanKernels {
  /**
   * A strip is a set of adjacent lines. Up to this width, its totals and carries stay in the L1
   * cache.
   */
  private static final int MAX_STRIP_VECTORS = 128;

  /** The elements that one work-item of a GPU holds at a time. */
  private static final int RUN = 8;

  /** The number of adjacent elements that a GPU must read together for full speed. */
  private static final int COALESCED = 32;

  private static final long ENOUGH_GPU_GROUPS = 1024;
  private static final long ENOUGH_GPU_LINES = 1 << 16;

  /** The base-2 logarithm of the parts of a block, in {@code products_gpu.cl}. */
  private static final int FAN_BITS = 5;

  /** Up to this many elements, a product stays in sequence, which takes only one launch. */
  private static final long MAX_SEQUENTIAL_PRODUCTS = 4096;

  /** How much of each of the three indices one work-group takes on. */
  private record Share(long outer, long rows, long columns) {}

  private final Launcher launcher;
  private final ScanPlan plan;
  private final DType totalType;

  private ScanKernels(Launcher launcher, ScanPlan plan) {
    this.launcher = launcher;
    this.plan = plan;
    DType result = plan.output().type();
    this.totalType = result == DType.FLOAT16 ? DType.FLOAT32 : unsigned(result);
  }

  static void run(Launcher launcher, ScanPlan plan) {
    ScanKernels kernels = new ScanKernels(launcher, plan);
    if (launcher.usesCpuSchedule()) {
      kernels.runOnCpu();
    } else {
      kernels.runOnGpu();
    }
  }

  private void runOnCpu() {
    boolean along = plan.inner() == 1;
    ScanOrder order = ScanOrder.of(plan);
    int widest = ScanOrder.vectorLanes(plan);
    boolean fillsVectors = plan.inner() >= widest && !Kind.isComplex(totalType);
    int lanes = fillsVectors ? widest : order.group();
    long vectors = ceilDiv(plan.inner(), lanes);
    long rows = order.segment();
    // Wide strips are the fastest, but each core needs one.
    long stripsWanted =
        ceilDiv(launcher.info().computeUnits(), plan.outer() * ceilDiv(plan.length(), rows));
    long strip =
        Math.min(
            Math.max(ceilDiv(vectors, stripsWanted), ScanOrder.MIN_STRIP_VECTORS),
            MAX_STRIP_VECTORS);
    long columns = ceilDiv(vectors, ceilDiv(vectors, strip)) * lanes;
    long outer = ceilDiv(ScanOrder.ELEMENTS_PER_SHARE, rows * Math.min(columns, plan.inner()));
    launchPasses(
        source(lanes, "scan/scan", "scan/scan_cpu").define("STRIP_VECTORS", MAX_STRIP_VECTORS),
        along ? "scan_along" : "scan_across",
        new Share(outer, rows, columns),
        lanes,
        1);
  }

  private void runOnGpu() {
    int groupSize = launcher.groupSize();
    long lines = plan.outer() * plan.inner();
    boolean byLines =
        plan.isSequential()
            ? plan.length() <= 1 << FAN_BITS
                || lines >= ENOUGH_GPU_LINES
                || lines * plan.length() <= MAX_SEQUENTIAL_PRODUCTS
            : plan.length() <= RUN || (plan.inner() >= COALESCED && lines >= ENOUGH_GPU_LINES);
    if (plan.isSequential() && !byLines) {
      multiplyByBlocks(groupSize);
      return;
    }
    KernelSource source =
        source(1, "scan/scan", byLines ? "scan/lines_gpu" : "scan/scan_gpu")
            .define("GROUP_SIZE", groupSize)
            .define("RUN", RUN);
    if (byLines) {
      KernelArguments geometry = geometry(new Share(1, plan.length(), 1), false);
      Block output = plan.output().block();
      launch(
          new Launch(source, "scan_lines", geometry, ceilDiv(lines, groupSize), groupSize), output);
      return;
    }
    long slots = (long) groupSize * RUN;
    long columns = powerOfTwoFrom(Math.min(plan.inner(), Math.min(COALESCED, groupSize)));
    long tileRows = powerOfTwoFrom(Math.min(plan.length(), slots / columns));
    long segments =
        Math.max(ENOUGH_GPU_GROUPS / (plan.outer() * ceilDiv(plan.inner(), columns)), 1);
    long rows = roundUp(ceilDiv(plan.length(), segments), tileRows);
    Share share = new Share(slots / columns / tileRows, rows, columns);
    launchPasses(source, "scan_tiles", share, 1, groupSize);
  }

  private void multiplyByBlocks(int groupSize) {
    KernelSource source =
        source(1, "scan/scan", "scan/lines_gpu", "scan/products", "scan/products_gpu")
            .define("RUN", RUN)
            .define("FAN_BITS", FAN_BITS);
    // At the top level, a line is one block.
    int top = 1;
    long blocks = 0;
    for (; blocksOf(top) > plan.outer() * plan.inner(); top++) {
      blocks += blocksOf(top);
    }
    try (ScratchBlocks scratch = new ScratchBlocks(launcher)) {
      Block[] buffers = {
        plan.output().block(),
        plan.input().block(),
        scratch.allocate(blocks * totalType.itemSize()),
        scratch.allocate(blocks * stretchBytes(totalType))
      };
      for (int level = 1; level < top; level++) {
        launcher.launch(forEachBlock(source, "join_blocks", level, groupSize), buffers);
      }
      for (int level = top; level > 0; level--) {
        launcher.launch(forEachBlock(source, "carry_into_parts", level, groupSize), buffers);
      }
    }
  }

  private Launch forEachBlock(KernelSource source, String kernel, int level, int groupSize) {
    KernelArguments geometry = geometry(new Share(1, plan.length(), 1), false).and(level);
    return new Launch(source, kernel, geometry, ceilDiv(blocksOf(level), groupSize), groupSize);
  }

  private long blocksOf(int level) {
    return plan.outer() * ceilDiv(plan.length(), 1L << (FAN_BITS * level)) * plan.inner();
  }

  /** The size of a {@code Stretch} of {@code products.cl}, in which each exponent is padded. */
  static long stretchBytes(DType type) {
    return 3L * type.itemSize() + 4L * Kind.part(type).itemSize();
  }

  private void launchPasses(
      KernelSource source, String kernel, Share share, int lanes, int groupSize) {
    long segments = ceilDiv(plan.length(), share.rows());
    long groups =
        ceilDiv(plan.outer(), share.outer()) * segments * ceilDiv(plan.inner(), share.columns());
    Launch results = new Launch(source, kernel, geometry(share, false), groups, groupSize);
    if (segments == 1) {
      launch(results, plan.output().block());
      return;
    }
    long count = plan.outer() * roundUp(plan.inner(), lanes) * segments;
    try (Memory totals = launcher.scratch(count * totalType.itemSize())) {
      launch(new Launch(source, kernel, geometry(share, true), groups, groupSize), totals.block());
      launch(results, totals.block());
    }
  }

  /** A line of one segment never uses {@code totals}, so any block will then do. */
  private void launch(Launch launch, Block totals) {
    launcher.launch(launch, plan.output().block(), plan.input().block(), totals);
  }

  private KernelArguments geometry(Share share, boolean totalsOnly) {
    int itemSize = plan.output().type().itemSize();
    // Non-temporal stores only gain when they write whole cache lines.
    boolean streams =
        itemSize >= Float.BYTES
            && plan.output().layout().size() * itemSize >= CpuSchedule.STREAMED_BYTES;
    return KernelArguments.of(
        plan.outer(),
        plan.length(),
        plan.inner(),
        plan.input().layout().offset(),
        plan.output().layout().offset(),
        plan.output().layout().stride(0),
        ceilDiv(plan.length(), share.rows()),
        share.rows(),
        share.outer(),
        share.columns(),
        streams ? 1 : 0,
        totalsOnly ? 1 : 0);
  }

  private KernelSource source(int lanes, String... files) {
    DType from = plan.input().type();
    DType to = plan.output().type();
    return new KernelSource(files)
        .define("LANES", lanes)
        .define("PARTS", Kind.parts(to))
        .define("INPUT", TypeNames.of(from.itemSize() < to.itemSize() ? from : unsigned(from)))
        .define("TOTAL", TypeNames.of(totalType))
        .define("OUTPUT", TypeNames.of(unsigned(to)))
        .define("MULTIPLIES", plan.operation() == ScanPlan.Operation.PRODUCT ? 1 : 0)
        .define("MAXIMIZES", plan.operation() == ScanPlan.Operation.MAXIMUM ? 1 : 0)
        .define("FLOATING", Kind.isFloating(to) ? 1 : 0)
        .define("HALVES", to == DType.FLOAT16 ? 1 : 0)
        .define("FROM_BOOL", from == DType.BOOL ? 1 : 0)
        .define("TO_BOOL", to == DType.BOOL ? 1 : 0);
  }

  /**
   * Maps an integer type to the unsigned one of its size. Both wrap alike, and so share kernels.
   */
  private static DType unsigned(DType type) {
    return Kind.isInteger(type) ? Kind.bitsType(type) : type;
  }

  private static long roundUp(long count, long multiple) {
    return ceilDiv(count, multiple) * multiple;
  }

  private static long powerOfTwoFrom(long least) {
    return Long.highestOneBit(2 * least - 1);
  }
}
