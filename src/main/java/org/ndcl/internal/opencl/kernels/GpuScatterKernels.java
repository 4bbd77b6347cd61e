package org.ndcl.internal.opencl.kernels;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.ScatterPlan;
import org.ndcl.internal.backend.ScatterPlan.Regrouping;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.opencl.source.OpenClRenderer;
import org.ndcl.internal.opencl.source.TypeNames;

/**
 * Launches {@code atomic_gpu.cl} for sums of integers, and {@code scatter_gpu.cl} for all else.
 * Only the last launch writes the target, so a failure leaves it unchanged.
 */
final class GpuScatterKernels {
  private static final long ENOUGH_GROUPS = 1024;

  // The updates of one work-group: enough to repay its table, and few enough to end soon.
  private static final long MIN_ATOMIC_SHARE = 1 << 12;
  private static final long MAX_ATOMIC_SHARE = 1 << 17;

  /** The base-2 logarithm of the parts of a block. */
  private static final int FAN_BITS = 5;

  /**
   * One work-item may take this many blocks in turn, rather than wait for a launch to join them.
   */
  private static final long MAX_TOP_BLOCKS = 256;

  private final Launcher launcher;
  private final ScatterPlan plan;
  private final int groupSize;
  private final long updates;
  private final boolean sorts;

  // The possible starts are among those that are `startStep` apart, and each has a key.
  private final long startStep;
  private final long keys;
  private final DType keyType;

  // The extents of the totals, which are 1 along an axis on which the values are broadcast.
  private final long totalOuter;
  private final long totalInner;

  private GpuScatterKernels(Launcher launcher, ScatterPlan plan) {
    this.launcher = launcher;
    this.plan = plan;
    this.groupSize = launcher.groupSize();
    Layout values = plan.values().layout();
    this.updates = values.shape().get(1);
    this.sorts = !plan.distinct() && updates > 1;
    this.startStep = commonStride(plan.indexed());
    this.keys = (plan.indexed().highest() - plan.indexed().lowest()) / startStep + 1;
    this.keyType = keys < 1L << Integer.SIZE ? DType.UINT32 : DType.UINT64;
    this.totalOuter = values.stride(0) == 0 ? 1 : values.shape().get(0);
    this.totalInner = values.stride(2) == 0 ? 1 : values.shape().get(2);
  }

  static void run(Launcher launcher, ScatterPlan plan) {
    GpuScatterKernels kernels = new GpuScatterKernels(launcher, plan);
    DType type = plan.target().type();
    if (kernels.adds()
        && Kind.isInteger(type)
        && type.itemSize() >= Integer.BYTES
        && plan.values().layout().size() == kernels.updates) {
      kernels.addAtomically();
    } else {
      try (ScratchBlocks scratch = new ScratchBlocks(launcher)) {
        kernels.applyInOrder(scratch);
      }
    }
  }

  private void addAtomically() {
    KernelSource source =
        new KernelSource("index/scatter", "index/atomic_gpu")
            .define("LANES", 1)
            .define("GROUP_SIZE", groupSize)
            .define("VALUE", TypeNames.of(Kind.bitsType(plan.values().type())))
            .define("WORDS", plan.target().type().itemSize() / Integer.BYTES);
    long share =
        Math.min(
            Math.max(ceilDiv(updates, ENOUGH_GROUPS * groupSize) * groupSize, MIN_ATOMIC_SHARE),
            MAX_ATOMIC_SHARE);
    KernelArguments geometry = ScatterKernels.geometry(plan).and(share, does(Op.SUBTRACT) ? 1 : 0);
    launcher.launch(
        new Launch(source, "scatter_atomic", geometry, ceilDiv(updates, share), groupSize),
        ScatterKernels.buffers(plan),
        plan.target().span());
  }

  private void applyInOrder(ScratchBlocks scratch) {
    KernelSource source = source();
    int levels = 0;
    long blocks = 0;
    while (plan.regrouping() != null && blocksOf(levels) > MAX_TOP_BLOCKS) {
      blocks += blocksOf(++levels) * totalOuter * totalInner;
    }
    // The starts stand in for a buffer that no launch uses.
    Block unused = plan.starts().block();
    Block sortedKeys = sorts ? scratch.allocate(updates * keyType.itemSize()) : unused;
    Block order = sorts ? scratch.allocate(updates * Long.BYTES) : unused;
    if (sorts) {
      sort(source, sortedKeys, order);
    }
    List<Block> buffers = new ArrayList<>(ScatterKernels.buffers(plan));
    buffers.addAll(
        List.of(sortedKeys, order, levels > 0 ? scratch.allocate(blocks * blockBytes()) : unused));
    for (int level = 1; level <= levels; level++) {
      long items = blocksOf(level) * totalOuter * totalInner;
      launcher.launch(
          launch(source, "total_blocks", items, levels, level), buffers.toArray(Block[]::new));
    }
    launcher.launch(
        launch(source, "scatter", plan.values().layout().size(), levels, 0),
        buffers,
        plan.target().span());
  }

  private void sort(KernelSource source, Block sortedKeys, Block order) {
    try (ScratchBlocks scratch = new ScratchBlocks(launcher)) {
      Block unsorted = scratch.allocate(updates * keyType.itemSize());
      launcher.launch(
          launch(source, "number_starts", updates, 0, 0), unsorted, plan.starts().block());
      Layout vector = Layout.contiguous(Shape.of(updates), Order.C);
      SortPlan sort =
          new SortPlan(
              new Operand(unsorted, keyType, vector),
              new Operand(order, DType.INT64, vector),
              /* descending= */ false,
              /* indexed= */ true,
              SortPlan.bitsUpTo(keys));
      new GpuSortKernels(launcher, sort, sortedKeys, scratch).run();
    }
  }

  private Launch launch(KernelSource source, String kernel, long items, int levels, int level) {
    KernelArguments geometry =
        ScatterKernels.geometry(plan)
            .and(plan.indexed().lowest() - plan.indexed().offset(), startStep, keys)
            .and(levels, level, totalOuter, totalInner);
    return new Launch(source, kernel, geometry, ceilDiv(items, groupSize), groupSize);
  }

  private KernelSource source() {
    KernelSource source =
        multipliesFloats()
            ? ScatterKernels.source(plan, "index/scatter", "scan/products", "index/scatter_gpu")
            : ScatterKernels.source(plan, "index/scatter", "index/scatter_gpu");
    DType target = plan.target().type();
    source
        .define("SORTED", sorts ? 1 : 0)
        .define("KEY", TypeNames.of(keyType))
        .define("FAN_BITS", FAN_BITS)
        .define("MULTIPLIES", multipliesFloats() ? 1 : 0)
        .define("INVERTS", does(Op.DIVIDE) || does(Op.SUBTRACT) ? 1 : 0)
        .define("ADDS_FLOATS", addsFloats() ? 1 : 0);
    Regrouping regrouping = plan.regrouping();
    if (regrouping == null) {
      return source;
    }
    Program merge = regrouping.merge();
    if (merge != null) {
      OpenClRenderer.defineCombination(source, "MERGE", merge);
    }
    boolean halves = target == DType.FLOAT16;
    String toHalf = "binary16_of_" + TypeNames.of(plan.values().type());
    return source
        .define("WIDENED(v)", halves ? "((VALUE)float_of_binary16(v))" : "((VALUE)(v))")
        .define("NARROWED(v)", halves ? toHalf + "(v)" : "((TARGET)(v))");
  }

  /** The whole blocks of a level. */
  private long blocksOf(int level) {
    return updates >> (FAN_BITS * level);
  }

  private long blockBytes() {
    DType type = plan.values().type();
    return multipliesFloats()
        ? ScanKernels.stretchBytes(type)
        : type.itemSize() * (addsFloats() ? 2L : 1L);
  }

  private boolean addsFloats() {
    return adds() && Kind.isFloating(plan.target().type());
  }

  private boolean adds() {
    return does(Op.ADD) || does(Op.SUBTRACT);
  }

  private boolean multipliesFloats() {
    return (does(Op.MULTIPLY) || does(Op.DIVIDE)) && Kind.isFloating(plan.target().type());
  }

  private boolean does(Op operation) {
    Regrouping regrouping = plan.regrouping();
    return regrouping != null && regrouping.operation() == operation;
  }

  /** The greatest common divisor of the distances between a layout's elements, or 1. */
  private static long commonStride(Layout layout) {
    BigInteger divisor = BigInteger.ZERO;
    for (int axis = 0; axis < layout.ndim(); axis++) {
      if (layout.shape().get(axis) > 1) {
        divisor = divisor.gcd(BigInteger.valueOf(layout.stride(axis)));
      }
    }
    return Math.max(divisor.longValueExact(), 1);
  }
}
