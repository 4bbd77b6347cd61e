package org.ndcl.internal.opencl.kernels;

import static org.ndcl.internal.backend.PanelPlan.VECTOR_BYTES;
import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.backend.PanelPlan.Step;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.opencl.source.TypeNames;

/**
 * Launches {@code panel.cl}. Each task goes to a worker, which is one work-item or, to factor a
 * larger panel on a GPU, a whole work-group.
 */
final class PanelKernels {
  private static final int OPERANDS = 3;
  private static final int CACHE_LINE_BYTES = 64;

  /**
   * The width of a CPU's tile of columns: eight vectors, which stay in registers during
   * substitution.
   */
  private static final int TILE_BYTES = 8 * VECTOR_BYTES;

  private static final int WORKERS_PER_CORE = 4;

  /** On a GPU, one work-item takes a whole matrix of up to this many rows. */
  private static final int MAX_SINGLE_ITEM_ROWS = 8;

  private final Launcher launcher;
  private final PanelPlan plan;
  private final int workerSize;
  private final long tileColumns;
  private final long tiles;
  private final long tasks;
  private final long tasksPerWorker;

  private PanelKernels(Launcher launcher, PanelPlan plan) {
    this.launcher = launcher;
    this.plan = plan;
    this.workerSize = workerSize(launcher, plan);
    boolean forCpu = launcher.usesCpuSchedule();
    this.tileColumns = forCpu ? TILE_BYTES / plan.type().itemSize() : 1;
    this.tiles = plan.step().factors() ? 1 : ceilDiv(plan.columns(), tileColumns);
    this.tasks = plan.matrices() * tiles;
    this.tasksPerWorker =
        forCpu ? ceilDiv(tasks, (long) launcher.info().computeUnits() * WORKERS_PER_CORE) : 1;
  }

  static void run(Launcher launcher, PanelPlan plan) {
    new PanelKernels(launcher, plan).run();
  }

  private void run() {
    List<Block> blocks = new ArrayList<>();
    for (Operand operand : plan.operands()) {
      blocks.add(operand.block());
    }
    long workers = ceilDiv(tasks, tasksPerWorker);
    if (!plan.step().factors()) {
      launch(workers, blocks);
      return;
    }
    long panelBytes = (plan.end() - plan.start()) * pitch() * plan.type().itemSize();
    try (Memory scratch = launcher.scratch(workers * panelBytes)) {
      blocks.add(scratch.block());
      launch(workers, blocks);
    }
  }

  private static int workerSize(Launcher launcher, PanelPlan plan) {
    if (launcher.usesCpuSchedule()
        || !plan.step().factors()
        || plan.rows() <= MAX_SINGLE_ITEM_ROWS
        || launcher.groupSize() < PanelPlan.MAX_PANEL_WIDTH) {
      return 1;
    }
    return plan.rows() < launcher.groupSize() ? PanelPlan.MAX_PANEL_WIDTH : launcher.groupSize();
  }

  /**
   * The distance between a panel's columns in scratch memory. On a CPU it is an odd number of cache
   * lines, so that columns fall into different sets of the cache, and workers share no line.
   */
  private long pitch() {
    long height = plan.rows() - plan.start();
    int line = CACHE_LINE_BYTES / plan.type().itemSize();
    return launcher.usesCpuSchedule() ? (ceilDiv(height, line) | 1) * line : height;
  }

  private void launch(long workers, List<Block> blocks) {
    boolean forCpu = launcher.usesCpuSchedule();
    KernelSource source =
        new KernelSource("linalg/panel_runs", "linalg/panel")
            .define("LANES", forCpu ? VECTOR_BYTES / Kind.part(plan.type()).itemSize() : 1)
            .define("PART", TypeNames.of(plan.type()))
            .define("PARTS", Kind.parts(plan.type()))
            .define("TERMS_PER_SUM", PanelPlan.TERMS_PER_SUM)
            .define("WORKER_SIZE", workerSize)
            .define("MAX_PANEL_WIDTH", PanelPlan.MAX_PANEL_WIDTH);
    int groupSize = forCpu || workerSize > 1 ? workerSize : launcher.groupSize();
    Launch launch =
        new Launch(
            source, kernel(), geometry(), ceilDiv(workers * workerSize, groupSize), groupSize);
    launcher.launch(launch, blocks, plan.target().span());
  }

  private String kernel() {
    return switch (plan.step()) {
      case LU -> "panel_lu";
      case CHOLESKY -> "panel_cholesky";
      case HOUSEHOLDER -> "panel_householder";
      case SWAP -> "panel_swap";
      case FORWARD, BACKWARD -> "panel_substitute";
    };
  }

  private KernelArguments geometry() {
    KernelArguments fields = KernelArguments.of(tasks, tasksPerWorker);
    fields.and(plan.rows(), plan.columns(), plan.start(), plan.end());
    fields.and(pitch(), tiles, tileColumns, plan.step() == Step.BACKWARD ? 1 : 0);
    for (int i = 0; i < OPERANDS; i++) {
      Layout layout = plan.operands().get(Math.min(i, plan.operands().size() - 1)).layout();
      fields.and(layout.offset(), layout.stride(0), layout.stride(1), layout.stride(2));
    }
    return fields;
  }
}
