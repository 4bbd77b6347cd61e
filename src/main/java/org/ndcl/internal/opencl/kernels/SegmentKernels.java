package org.ndcl.internal.opencl.kernels;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.util.Arrays;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.SegmentPlan;
import org.ndcl.internal.backend.SegmentPlan.Factors;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.opencl.source.TypeNames;

/** Launches {@code segments_cpu.cl} or {@code segments_gpu.cl}. */
final class SegmentKernels {
  private static final int SHARES_PER_CORE = 8;
  private static final int CPU_STRIP_WIDTH = 256;

  /** The terms of a chunk of COMPLEX128 then take 16 KiB of local memory. */
  private static final int GPU_PIECE = 512;

  /** With fewer columns, a GPU's neighbouring work-items take entries and not columns. */
  private static final int MIN_GPU_STRIP_WIDTH = 8;

  private static final int MAX_GPU_STRIP_WIDTH = 32;

  private final Launcher launcher;
  private final SegmentPlan plan;
  private final DType type;
  private final int piece;
  private final long chunks;

  /** A plan without factors has stand-ins here, which its kernels do not read. */
  private final Factors factors;

  private SegmentKernels(Launcher launcher, SegmentPlan plan) {
    this.launcher = launcher;
    this.plan = plan;
    this.type = plan.output().type();
    this.piece = launcher.usesCpuSchedule() ? SegmentPlan.PIECE : GPU_PIECE;
    this.chunks = plan.chunks(piece);
    Factors given = plan.factors();
    this.factors = given != null ? given : new Factors(plan.bounds(), plan.values());
  }

  static void run(Launcher launcher, SegmentPlan plan) {
    SegmentKernels kernels = new SegmentKernels(launcher, plan);
    kernels.launch(launcher.usesCpuSchedule() ? kernels.forCpu() : kernels.forGpu());
  }

  private Launch[] forCpu() {
    int lanes = isVector() || Kind.isComplex(type) ? 1 : CpuSchedule.CACHE_LINE / type.itemSize();
    KernelSource source = source("sparse/segments_cpu", lanes);
    long share = ceilDiv(chunks, (long) launcher.info().computeUnits() * SHARES_PER_CORE);
    long strips = ceilDiv(plan.columns(), CPU_STRIP_WIDTH);
    return new Launch[] {
      new Launch(source, geometry(CPU_STRIP_WIDTH, share, 0), ceilDiv(chunks, share) * strips, 1),
      new Launch(source, geometry(CPU_STRIP_WIDTH, chunks, 1), strips, 1)
    };
  }

  private Launch[] forGpu() {
    int groupSize = launcher.groupSize();
    boolean isWide = plan.columns() >= MIN_GPU_STRIP_WIDTH;
    long widest = Math.min(MAX_GPU_STRIP_WIDTH, groupSize);
    long width = isWide ? Math.min(Long.highestOneBit(plan.columns()), widest) : 1;
    KernelSource source =
        source("sparse/segments_gpu", 1)
            .define("GROUP_SIZE", groupSize)
            .define("IS_WIDE", isWide ? 1 : 0);
    KernelArguments geometry = geometry(width, 1, 0);
    long groups = chunks * ceilDiv(plan.columns(), width);
    return new Launch[] {
      new Launch(source, "find_segments", geometry, ceilDiv(chunks, groupSize), groupSize),
      new Launch(source, "sum_pieces", geometry, groups, groupSize),
      new Launch(source, "add_pieces", geometry, groups, groupSize)
    };
  }

  /** The last pass adds the pieces of long segments, so a short list does without it. */
  private void launch(Launch[] passes) {
    Launch[] needed = plan.entries() > piece ? passes : Arrays.copyOf(passes, passes.length - 1);
    launcher.require(needed);
    try (Memory partials = launcher.scratch(chunks * plan.columns() * type.itemSize());
        Memory ends = launcher.scratch(chunks * Long.BYTES)) {
      for (Launch pass : needed) {
        launcher.launch(
            pass,
            plan.output().block(),
            partials.block(),
            ends.block(),
            plan.bounds().block(),
            plan.values().block(),
            factors.rows().block(),
            factors.matrix().block());
      }
    }
  }

  private KernelArguments geometry(long stripWidth, long share, int pass) {
    Layout matrix = factors.matrix().layout();
    return KernelArguments.of(
        plan.segments(),
        plan.columns(),
        matrix.offset(),
        matrix.stride(0),
        chunks,
        ceilDiv(plan.columns(), stripWidth),
        stripWidth,
        share,
        pass);
  }

  private boolean isVector() {
    Layout matrix = factors.matrix().layout();
    return plan.columns() == 1 && (matrix.stride(0) == 1 || matrix.size() == 1);
  }

  private KernelSource source(String file, int lanes) {
    return new KernelSource("sparse/segments", file)
        .define("LANES", lanes)
        .define("PIECE", piece)
        // Only unsigned integers are sure to wrap.
        .define("PART", TypeNames.of(Kind.isInteger(type) ? DType.UINT64 : type))
        .define("PARTS", Kind.parts(type))
        .define("INDEX", TypeNames.of(plan.bounds().type()))
        .define("IS_VECTOR", isVector() ? 1 : 0)
        .define("MULTIPLIES", plan.factors() != null ? 1 : 0);
  }
}
