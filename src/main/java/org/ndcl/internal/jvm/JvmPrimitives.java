package org.ndcl.internal.jvm;

import java.util.List;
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
import org.ndcl.internal.jvm.fft.JvmFft;
import org.ndcl.internal.jvm.interpreter.JvmMap;
import org.ndcl.internal.jvm.interpreter.JvmReduce;
import org.ndcl.internal.jvm.linalg.JvmMatmul;
import org.ndcl.internal.jvm.linalg.JvmPanel;
import org.ndcl.internal.jvm.sort.JvmSort;
import org.ndcl.internal.jvm.sparse.JvmSegments;
import org.ndcl.internal.jvm.stencil.JvmStencil;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.HostBytes;

/** The primitives as Java loops, on any blocks that the host can address. */
final class JvmPrimitives implements Primitives {
  @Override
  public void map(MapPlan plan) {
    JvmMap.of(plan.program()).run(plan.nest(), bytesOf(plan.blocks()), plan.program().parameters());
  }

  @Override
  public void reduce(ReducePlan plan) {
    JvmReduce.run(plan, bytesOf(plan.outputs().blocks()), bytesOf(plan.states()));
  }

  @Override
  public void scan(ScanPlan plan) {
    JvmScan.run(plan);
  }

  @Override
  public void segments(SegmentPlan plan) {
    JvmSegments.run(plan);
  }

  @Override
  public void scatter(ScatterPlan plan) {
    JvmScatter.run(plan);
  }

  @Override
  public void locate(LocatePlan plan) {
    JvmLocate.run(plan);
  }

  @Override
  public void sort(SortPlan plan) {
    JvmSort.run(plan);
  }

  @Override
  public void random(RandomPlan plan) {
    JvmRandom.run(plan);
  }

  @Override
  public void matmul(MatmulPlan plan) {
    JvmMatmul.run(plan);
  }

  @Override
  public void stencil(StencilPlan plan) {
    JvmStencil.run(plan);
  }

  @Override
  public void fft(FftPlan plan) {
    JvmFft.run(plan);
  }

  @Override
  public void filter(FilterPlan plan) {
    JvmFilter.run(plan);
  }

  @Override
  public void panel(PanelPlan plan) {
    JvmPanel.run(plan);
  }

  private static HostBytes[] bytesOf(List<Block> blocks) {
    HostBytes[] memory = new HostBytes[blocks.size()];
    for (int i = 0; i < memory.length; i++) {
      memory[i] = blocks.get(i).awaitBytes();
    }
    return memory;
  }
}
