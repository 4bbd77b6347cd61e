package org.ndcl.internal.opencl.kernels;

import java.util.function.Consumer;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Bands;
import org.ndcl.internal.backend.FftPlan;
import org.ndcl.internal.backend.FilterPlan;
import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.backend.RandomPlan;
import org.ndcl.internal.backend.ReduceOrder;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.backend.ScanPlan;
import org.ndcl.internal.backend.ScatterPlan;
import org.ndcl.internal.backend.SegmentPlan;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.backend.StencilPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.opencl.runtime.Launcher;

/**
 * The {@link OpenClPrimitives} of a GPU, each run by {@link Launcher#runFitted}. That takes a
 * generous estimate of a launch's cost, counted in single-precision multiply-adds.
 */
public final class GpuPrimitives implements Primitives {
  /** One access to memory on an integrated GPU, or one transcendental function. */
  private static final double STEP = 64;

  /** The steps for each element in one pass of a sort, a transform, a draw or an update. */
  private static final double PASS = 16 * STEP;

  /** A multiply-add of 64-bit numbers, which most GPUs are slow at. */
  private static final double WIDE_TERM = 4;

  private final Launcher launcher;
  private final Primitives unfitted;

  public GpuPrimitives(Launcher launcher) {
    this.launcher = launcher;
    this.unfitted = new OpenClPrimitives(launcher);
  }

  @Override
  public void map(MapPlan plan) {
    run(costOf(plan), false, kernels -> kernels.map(plan));
  }

  @Override
  public void reduce(ReducePlan plan) {
    run(costOf(plan.outputs()) * plan.length(), false, kernels -> kernels.reduce(plan));
  }

  @Override
  public int longestChunk(ReduceOrder order) {
    return unfitted.longestChunk(order);
  }

  @Override
  public boolean tryBands(Bands bands) {
    double operations = 0;
    for (Bands.Step step : bands.wholeSteps()) {
      ReducePlan reduction = step.reduction();
      operations += costOf(step.map()) * (reduction == null ? 1 : reduction.length());
    }
    boolean[] hasRun = {false};
    launcher.runFitted(operations, false, fitted -> hasRun[0] = RowKernel.tryRun(fitted, bands));
    return hasRun[0];
  }

  @Override
  public void scan(ScanPlan plan) {
    run(4 * STEP * sizeOf(plan.input()), false, kernels -> kernels.scan(plan));
  }

  @Override
  public void segments(SegmentPlan plan) {
    double terms = (double) (plan.segments() + plan.entries()) * (double) plan.columns();
    run(4 * STEP * terms, false, kernels -> kernels.segments(plan));
  }

  @Override
  public void scatter(ScatterPlan plan) {
    run(PASS * sizeOf(plan.values()), true, kernels -> kernels.scatter(plan));
  }

  @Override
  public void locate(LocatePlan plan) {
    run(2 * STEP * sizeOf(plan.flags()), false, kernels -> kernels.locate(plan));
  }

  @Override
  public void sort(SortPlan plan) {
    run(PASS * sizeOf(plan.input()), false, kernels -> kernels.sort(plan));
  }

  @Override
  public void random(RandomPlan plan) {
    run(PASS * sizeOf(plan.output()), false, kernels -> kernels.random(plan));
  }

  @Override
  public void matmul(MatmulPlan plan) {
    double rows = (double) plan.rows().length();
    double columns = (double) plan.columns().length();
    // Tiles are padded, and a thin product reads memory for each term.
    double area = Math.min(rows * columns * STEP, (rows + STEP) * (columns + STEP));
    double terms = area * (double) plan.depth().length() * (double) plan.matrices();
    boolean updates = plan.update() != MatmulPlan.Update.STORE;
    run(terms * costOfTerm(plan.type()), updates, kernels -> kernels.matmul(plan));
  }

  @Override
  public void stencil(StencilPlan plan) {
    // A median takes a step for each slot of its list, or for each bit of its elements.
    double steps =
        plan.combination() == StencilPlan.Combination.MEDIAN ? Math.min(plan.taps(), Long.SIZE) : 1;
    run(
        STEP * steps * plan.taps() * sizeOf(plan.output()),
        false,
        kernels -> kernels.stencil(plan));
  }

  @Override
  public void fft(FftPlan plan) {
    double points = Math.max(sizeOf(plan.input()), sizeOf(plan.output()));
    run(PASS * points, false, kernels -> kernels.fft(plan));
  }

  @Override
  public void filter(FilterPlan plan) {
    // A delay takes three multiply-adds, which in pairs of floats take about one step.
    double steps = plan.cascade().delays() + 2;
    run(STEP * steps * sizeOf(plan.input()), false, kernels -> kernels.filter(plan));
  }

  @Override
  public void panel(PanelPlan plan) {
    double width = (double) (plan.end() - plan.start());
    double lines = (double) (plan.step().factors() ? plan.rows() : plan.columns());
    double terms = (double) plan.matrices() * lines * width * width;
    run(STEP * terms, true, kernels -> kernels.panel(plan));
  }

  private void run(double operations, boolean updates, Consumer<Primitives> primitive) {
    launcher.runFitted(
        operations, updates, fitted -> primitive.accept(new OpenClPrimitives(fitted)));
  }

  private static double costOf(MapPlan plan) {
    int steps = plan.nest().operands() + plan.program().instructions().size();
    return STEP * steps * (double) plan.nest().size();
  }

  private static double costOfTerm(DType type) {
    int parts = Kind.parts(type);
    return parts * parts * (Kind.part(type).itemSize() == Long.BYTES ? WIDE_TERM : 1);
  }

  private static double sizeOf(Operand array) {
    return (double) array.layout().size();
  }
}
