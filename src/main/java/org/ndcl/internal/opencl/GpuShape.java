package org.ndcl.internal.opencl;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;

/** Many work-items, with neighbours touching neighbouring memory. */
final class GpuShape implements KernelShape {
  private static final int GROUP_SIZE = 256;
  private static final int TILE_EDGE = 32;
  private static final Tiling.Limits LIMITS = new Tiling.Limits(TILE_EDGE * TILE_EDGE, TILE_EDGE);

  private static final int VECTOR_LANES = 4;

  /** Vectors for each work-item, so that each has several loads in flight. */
  private static final int STEPS = 4;

  private final DeviceInfo info;
  private final int groupSize;

  GpuShape(DeviceInfo info) {
    this.info = info;
    this.groupSize = (int) Math.min(GROUP_SIZE, info.largestGroup());
  }

  @Override
  public Launch map(MapPlan plan) {
    Tiling tiling = Tiling.of(plan.nest(), LIMITS);
    return tiling.transposes() ? byTiles(plan, tiling) : byElements(plan);
  }

  private Launch byTiles(MapPlan plan, Tiling tiling) {
    Access[] accesses =
        TiledLaunch.accesses(plan, tiling, TILE_EDGE * (TILE_EDGE + 1L), info.localMemory());
    KernelSource source =
        new KernelSource("tiles", "transpose_gpu")
            .define("LANES", 1)
            .define("GROUP_SIZE", groupSize)
            .define("EDGE", TILE_EDGE);
    return TiledLaunch.of(source, plan, tiling, accesses, 1, groupSize);
  }

  private Launch byElements(MapPlan plan) {
    LoopNest nest = plan.nest();
    int last = nest.rank() - 1;
    boolean vectorised = hasAlignedRuns(plan);
    Access[] accesses = new Access[nest.operands()];
    for (int operand = 0; operand < accesses.length; operand++) {
      DType type = plan.program().operandTypes().get(operand);
      Access access = Access.of(nest.stride(operand, last), type);
      accesses[operand] = vectorised && access == Access.UNIT ? Access.ALIGNED : access;
    }
    int lanes = vectorised ? VECTOR_LANES : 1;
    long vectors = nest.size() / nest.extent(last) * ((nest.extent(last) - 1) / lanes + 1);
    KernelSource source =
        new KernelSource("map_gpu")
            .define("LANES", lanes)
            .define("GROUP_SIZE", groupSize)
            .define("STEPS", STEPS)
            .define("RANK", nest.rank())
            .define("WIDE_INDEX", vectors > Integer.MAX_VALUE ? 1 : 0);
    ProgramText.define(source, plan.program(), accesses, plan.parameters().size());
    long groups = (vectors - 1) / ((long) groupSize * STEPS) + 1;
    return new Launch(source, Geometry.ofElements(plan, lanes, vectors), groups, groupSize);
  }

  /** A GPU loads a vector at once only from a multiple of its size. */
  private static boolean hasAlignedRuns(MapPlan plan) {
    LoopNest nest = plan.nest();
    int last = nest.rank() - 1;
    for (int operand = 0; operand < nest.operands(); operand++) {
      Access access =
          Access.of(nest.stride(operand, last), plan.program().operandTypes().get(operand));
      long starts = nest.offset(operand);
      for (int axis = 0; axis < last; axis++) {
        starts |= nest.stride(operand, axis);
      }
      boolean aligned =
          starts % VECTOR_LANES == 0 && ((DeviceBlock) plan.blocks().get(operand)).isAligned();
      if (access != Access.SAME && !(access == Access.UNIT && aligned)) {
        return false;
      }
    }
    return true;
  }
}
