package org.ndcl.internal.opencl;

import org.ndcl.internal.backend.Bands;
import org.ndcl.internal.backend.Distribution;
import org.ndcl.internal.backend.FftPlan;
import org.ndcl.internal.backend.FilterPlan;
import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.backend.RandomPlan;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.backend.ScanPlan;
import org.ndcl.internal.backend.ScatterPlan;
import org.ndcl.internal.backend.SegmentPlan;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.backend.StencilPlan;
import org.ndcl.internal.opencl.direct.Footprint.Use;
import org.ndcl.internal.opencl.source.ProgramSummary;

/**
 * The primitives of a CPU device, which a {@link Router} runs as Java loops or as kernels. Each
 * lists its operands here, and what it does with them. An operand that it only reads must be listed
 * so, since the others may be copied back over what another thread writes.
 *
 * <p>The route depends on timing, and no result may. So every primitive must give the same bits on
 * both.
 */
final class TieredPrimitives implements Primitives {
  private final Router router;
  private final long work;
  private final boolean isAddressable;

  TieredPrimitives(Router router, long work, boolean isAddressable) {
    this.isAddressable = isAddressable;
    this.router = router;
    this.work = work;
  }

  @Override
  public void map(MapPlan plan) {
    run(new NestJob(plan, null));
  }

  @Override
  public void reduce(ReducePlan plan) {
    run(new NestJob(plan.outputs(), plan));
  }

  @Override
  public boolean tryBands(Bands bands) {
    return router.tryRun(bands, this) || Primitives.super.tryBands(bands);
  }

  @Override
  public void scan(ScanPlan plan) {
    run(
        new OperandJob<>(plan, Primitives::scan, plan.operation().hashCode())
            .fills(plan.output())
            .reads(plan.input()));
  }

  @Override
  public void segments(SegmentPlan plan) {
    OperandJob<SegmentPlan> job =
        new OperandJob<>(plan, Primitives::segments, 0)
            .fills(plan.output())
            .reads(plan.bounds())
            .reads(plan.values());
    SegmentPlan.Factors factors = plan.factors();
    run(factors == null ? job : job.reads(factors.rows()).reads(factors.matrix()));
  }

  @Override
  public void scatter(ScatterPlan plan) {
    run(
        new OperandJob<>(
                plan,
                Primitives::scatter,
                plan.combine() == null ? 0 : ProgramSummary.of(plan.combine()).hashCode())
            .updates(plan.target())
            .reads(plan.offsets())
            .reads(plan.starts())
            .reads(plan.values()));
  }

  @Override
  public void locate(LocatePlan plan) {
    run(
        new OperandJob<>(plan, Primitives::locate, 0)
            .fills(plan.indices())
            .reads(plan.flags())
            .reads(plan.earlier()));
  }

  @Override
  public void sort(SortPlan plan) {
    run(
        new OperandJob<>(plan, Primitives::sort, plan.indexed() ? 1 : 0)
            .fills(plan.output())
            .reads(plan.input()));
  }

  @Override
  public void random(RandomPlan plan) {
    int variant =
        plan.distribution() instanceof Distribution.Continuous reals ? reals.law().hashCode() : 0;
    run(new OperandJob<>(plan, Primitives::random, variant).fills(plan.output()));
  }

  @Override
  public void matmul(MatmulPlan plan) {
    run(
        new OperandJob<>(plan, Primitives::matmul, 0)
            .with(plan.output(), plan.update() == MatmulPlan.Update.STORE ? Use.FILLS : Use.UPDATES)
            .reads(plan.left())
            .reads(plan.right()));
  }

  @Override
  public void stencil(StencilPlan plan) {
    long window = Job.mix(Job.sizeClass(plan.taps()), Job.sizeClass(plan.lastAxis().taps()));
    OperandJob<StencilPlan> job =
        new OperandJob<>(plan, Primitives::stencil, Job.mix(plan.combination().hashCode(), window))
            .fills(plan.output())
            .reads(plan.input());
    run(plan.weights() == null ? job : job.reads(plan.weights()));
  }

  @Override
  public void fft(FftPlan plan) {
    run(
        new OperandJob<>(plan, Primitives::fft, plan.length())
            .fills(plan.output())
            .reads(plan.input()));
  }

  @Override
  public void filter(FilterPlan plan) {
    long variant = Job.mix(plan.cascade().sections(), plan.cascade().order());
    run(
        new OperandJob<>(plan, Primitives::filter, variant)
            .fills(plan.output())
            .reads(plan.input()));
  }

  @Override
  public void panel(PanelPlan plan) {
    long variant = Job.mix(plan.step().hashCode(), Job.sizeClass(work));
    OperandJob<PanelPlan> job = new OperandJob<>(plan, Primitives::panel, variant);
    for (int i = 0; i < plan.operands().size(); i++) {
      job.with(plan.operands().get(i), i == 0 || plan.step().factors() ? Use.UPDATES : Use.READS);
    }
    run(job);
  }

  private void run(Job job) {
    router.run(job, work, isAddressable);
  }
}
