package org.ndcl.internal.opencl.kernels;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.internal.backend.Bands;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;

/**
 * Runs {@link Bands} on a GPU as one launch of {@code rows_gpu.cl}, with a work-group for each
 * band. Its steps are the kernels that would otherwise be launched one by one, so they give the
 * same bits.
 */
final class RowKernel {
  /**
   * A step's most elements, as a multiple of the input's. A launch is split only between
   * work-groups, so a band that is broadcast far wider could run until the driver is reset.
   */
  private static final int MAX_GROWTH = 4;

  private final Bands bands;
  private final GpuSchedule schedule;
  private final KernelSource source = new KernelSource("reduce/rows_gpu");
  private final KernelArguments arguments = KernelArguments.of();
  private final List<Block> buffers = new ArrayList<>();
  private final StringBuilder calls = new StringBuilder();
  private int stateValues = 1;

  private RowKernel(Launcher launcher, Bands bands) {
    this.bands = bands;
    // A program has one length of vector, and a reduction's later stages could fill none.
    this.schedule = new GpuSchedule(launcher.info(), false);
  }

  /**
   * Returns false, with nothing launched, if the bands would leave compute units idle, if a step is
   * too large or needs tiles, or if the steps have more arguments than a kernel may.
   */
  static boolean tryRun(Launcher launcher, Bands bands) {
    long groups = (bands.rows() - 1) / bands.rowsPerBand() + 1;
    if (groups < launcher.info().computeUnits()) {
      return false;
    }
    RowKernel kernel = new RowKernel(launcher, bands);
    for (int i = 0; i < bands.wholeSteps().size(); i++) {
      Bands.Step step = bands.wholeSteps().get(i);
      if (step.elements() > MAX_GROWTH * bands.work()
          || (step.reduction() == null && GpuSchedule.transposes(step.map()))) {
        return false;
      }
      kernel.add(i, step);
    }
    Launch launch = kernel.launch(groups, launcher.groupSize());
    if (!launch.fitsArguments(kernel.buffers.size())) {
      return false;
    }
    launcher.launch(launch, kernel.buffers.toArray(Block[]::new));
    return true;
  }

  /** Adds a step's function, and writes its call. */
  private void add(int number, Bands.Step step) {
    ReducePlan reduction = step.reduction();
    Launch alone = reduction == null ? schedule.map(step.map()) : schedule.reduce(reduction);
    source.include(alone.source().define("ROW_STEP", number));
    long bandVectors = step.map().nest().size() / bands.rows() * bands.rowsPerBand();
    calls.append("{ const Geometry").append(number).append(" geometry = {");
    calls.append(arguments.embed(alone.geometry())).append("}; row_step").append(number);
    calls.append("(geometry, ").append(arguments.embed(KernelArguments.of(bandVectors)));
    calls.append(", partial_states");
    for (Block block : reduction == null ? step.map().blocks() : reduction.blocks()) {
      if (!buffers.contains(block)) {
        buffers.add(block);
      }
      calls.append(", buffer").append(buffers.indexOf(block));
    }
    calls.append("); } END_OF_STEP; ");
    stateValues = Math.max(stateValues, reduction == null ? 0 : reduction.states().size());
  }

  private Launch launch(long groups, int groupSize) {
    StringBuilder declarations = new StringBuilder();
    for (int i = 0; i < buffers.size(); i++) {
      declarations.append(", global void *buffer").append(i);
    }
    source
        .define("LANES", 1)
        .define("GROUP_SIZE", groupSize)
        .define("FIELDS", arguments.length())
        .define("BUFFERS", declarations)
        .define("STATE_VALUES", stateValues)
        .define("STEPS", calls);
    return new Launch(source, arguments, groups, groupSize);
  }
}
