package org.ndcl.internal.opencl;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.HeapArray;
import org.ndcl.internal.opencl.direct.Footprint;
import org.ndcl.internal.opencl.direct.Footprint.Use;
import org.ndcl.internal.opencl.kernels.CpuSchedule;
import org.ndcl.internal.opencl.source.ProgramSummary;

/** A map or a reduction: a program over a loop nest. */
final class NestJob extends Job {
  private final MapPlan plan;
  private final @Nullable ReducePlan reduction;
  private final ProgramSummary program;

  NestJob(MapPlan plan, @Nullable ReducePlan reduction) {
    this.plan = plan;
    this.reduction = reduction;
    this.program = ProgramSummary.of(plan.program());
  }

  @Override
  void runOn(Primitives primitives) {
    if (reduction == null) {
      primitives.map(plan);
    } else {
      primitives.reduce(reduction);
    }
  }

  @Override
  long kind() {
    LoopNest nest = plan.nest();
    int last = nest.rank() - 1;
    long hash = mix(program.hashCode(), sizeClass(size()) << 16 | sizeClass(nest.extent(last)) / 2);
    hash = plan.isBand() ? mix(hash, sizeClass(plan.wholeSize())) : hash;
    if (reduction != null) {
      hash = mix(hash, ProgramSummary.of(reduction.reducer().combine()).hashCode());
    }
    List<Block> blocks = plan.blocks();
    for (int operand = 0; operand < blocks.size(); operand++) {
      long step = reduction == null ? 0 : strideClass(reduction.stride(operand));
      long place = blocks.get(operand) instanceof HeapArray ? 1 : 0;
      hash = mix(hash, strideClass(nest.stride(operand, last)) | step << 2 | place << 4);
    }
    return hash;
  }

  @Override
  long size() {
    return plan.nest().size() * (reduction == null ? 1 : reduction.length());
  }

  @Override
  void describe(Footprint touched) {
    if (reduction == null) {
      add(touched, 0, plan.blocks().get(0), plan.program().outputType());
      if (CpuSchedule.needsLittleStack(plan)) {
        touched.noteLittleStack();
      }
    } else {
      for (int i = 0; i < reduction.states().size(); i++) {
        add(touched, 0, reduction.states().get(i), reduction.reducer().identity().get(i).type());
      }
    }
    for (int operand = 1; operand < plan.blocks().size(); operand++) {
      Block block = plan.blocks().get(operand);
      DType type = plan.program().operandTypes().get(operand);
      if (program.gathers(operand)) {
        long bytes = block instanceof HeapArray array ? array.bytes() : Long.MAX_VALUE;
        touched.add(block, 0, bytes, size() * type.itemSize(), Use.READS);
      } else if (program.loads(operand)) {
        add(touched, operand, block, type);
      } else {
        touched.addUnused(block);
      }
    }
  }

  private void add(Footprint touched, int operand, Block block, DType type) {
    LoopNest nest = plan.nest();
    long chunk =
        reduction == null || operand == 0
            ? 0
            : reduction.stride(operand) * (reduction.length() - 1);
    long lowest = nest.offset(operand) + Math.min(chunk, 0);
    long highest = nest.offset(operand) + Math.max(chunk, 0);
    for (int axis = 0; axis < nest.rank(); axis++) {
      long reach = nest.stride(operand, axis) * (nest.extent(axis) - 1);
      lowest += Math.min(reach, 0);
      highest += Math.max(reach, 0);
    }
    Use use = operand > 0 ? Use.READS : highest - lowest < nest.size() ? Use.FILLS : Use.UPDATES;
    int itemSize = type.itemSize();
    touched.add(block, lowest * itemSize, (highest + 1) * itemSize, size() * itemSize, use);
  }
}
