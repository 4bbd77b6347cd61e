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
 * larger panel on a GPU, a whole work-group. A GPU that has only a few tall panels to factor cuts
 * each into slabs of rows, for the work-groups of {@code panel_gpu.cl}.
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

  /** With more columns in all, one work-item for each keeps a GPU busy with substitution. */
  private static final int MAX_SHARED_SUBSTITUTIONS = 8192;

  /** Fewer slabs would not repay the launches for each column. */
  private static final int MIN_SLABS = 3;

  private static final int GROUPS_TO_FILL_A_GPU = 1024;

  private final Launcher launcher;
  private final PanelPlan plan;
  private final int workerSize;
  private final long tileColumns;
  private final long tiles;
  private final long tasks;
  private final long tasksPerWorker;
  private final long slabs;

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
    boolean fillsGroups = workerSize > 1 && workerSize == launcher.groupSize();
    this.slabs = plan.step().factors() && fillsGroups ? slabs(plan, workerSize) : 1;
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
      if (slabs == 1) {
        launch(workers, blocks);
      } else {
        launchSlabs(blocks);
      }
    }
  }

  /**
   * The count follows the whole matrix and not the panel, whose work-groups also swap or clear what
   * lies beside it. One work-item of a group reads each slab's report.
   */
  private static long slabs(PanelPlan plan, int groupSize) {
    long wanted = Math.min(ceilDiv(plan.rows(), groupSize), GROUPS_TO_FILL_A_GPU / plan.matrices());
    return wanted < MIN_SLABS ? 1 : Math.min(wanted, groupSize);
  }

  private static int workerSize(Launcher launcher, PanelPlan plan) {
    boolean isShared =
        plan.step().factors()
            || (plan.step() != Step.SWAP
                && plan.matrices() * plan.columns() <= MAX_SHARED_SUBSTITUTIONS);
    if (launcher.usesCpuSchedule()
        || !isShared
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
    int groupSize =
        launcher.usesCpuSchedule() || workerSize > 1 ? workerSize : launcher.groupSize();
    long groups = ceilDiv(workers * workerSize, groupSize);
    Launch launch = new Launch(source(), kernel(), geometry(plan.rows(), 0), groups, groupSize);
    launcher.launch(launch, blocks, plan.target().span());
  }

  private void launchSlabs(List<Block> blocks) {
    KernelSource source = source();
    List<Launch> launches = new ArrayList<>();
    if (plan.step() == Step.CHOLESKY) {
      launches.add(new Launch(source, kernel(), geometry(plan.end(), 0), tasks, workerSize));
      launches.add(overSlabs(source, "slab_cholesky", 0));
      launcher.launchAll(launches::stream, blocks, plan.target().span());
      return;
    }
    boolean isLu = plan.step() == Step.LU;
    launches.add(overSlabs(source, isLu ? "slab_lu_start" : "slab_qr_start", 0));
    for (int column = 0; column < plan.end() - plan.start(); column++) {
      launches.add(overSlabs(source, isLu ? "slab_lu_eliminate" : "slab_qr_reflect", column));
      if (!isLu) {
        launches.add(overSlabs(source, "slab_qr_apply", column));
      }
    }
    launches.add(overSlabs(source, isLu ? "slab_lu_finish" : "slab_qr_finish", 0));
    long reportBytes = 2L * Long.BYTES + (long) PanelPlan.MAX_PANEL_WIDTH * plan.type().itemSize();
    try (Memory reports = launcher.scratch(tasks * 2 * (slabs + 1) * reportBytes)) {
      blocks.add(reports.block());
      launcher.launchAll(launches::stream, blocks, plan.target().span());
    }
  }

  private Launch overSlabs(KernelSource source, String kernel, int step) {
    return new Launch(source, kernel, geometry(plan.rows(), step), tasks * slabs, workerSize);
  }

  private KernelSource source() {
    KernelSource source =
        slabs == 1
            ? new KernelSource("common/transpose", "linalg/panel_runs", "linalg/panel")
            : new KernelSource("linalg/panel_runs", "linalg/panel", "linalg/panel_gpu");
    int lanes = VECTOR_BYTES / Kind.part(plan.type()).itemSize();
    return source
        .define("LANES", launcher.usesCpuSchedule() ? lanes : 1)
        .define("PART", TypeNames.of(plan.type()))
        .define("PARTS", Kind.parts(plan.type()))
        .define("TERMS_PER_SUM", PanelPlan.TERMS_PER_SUM)
        .define("WORKER_SIZE", workerSize)
        .define("MAX_PANEL_WIDTH", PanelPlan.MAX_PANEL_WIDTH);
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

  private KernelArguments geometry(long rows, int step) {
    KernelArguments fields = KernelArguments.of(tasks, tasksPerWorker);
    fields.and(rows, plan.columns(), plan.start(), plan.end());
    fields.and(pitch(), tiles, tileColumns, plan.step() == Step.BACKWARD ? 1 : 0);
    for (int i = 0; i < OPERANDS; i++) {
      Layout layout = plan.operands().get(Math.min(i, plan.operands().size() - 1)).layout();
      fields.and(layout.offset(), layout.stride(0), layout.stride(1), layout.stride(2));
    }
    long slabRows = Math.max(ceilDiv(plan.rows() - plan.start(), slabs), workerSize);
    return fields.and(slabs, slabRows, step);
  }
}
