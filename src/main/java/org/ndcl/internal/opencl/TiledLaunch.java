package org.ndcl.internal.opencl;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.layout.Tiling;

/** What the kernels built on {@code tiles.cl} share. */
final class TiledLaunch {
  private static final int RANK_GRANULE = 4;

  private TiledLaunch() {}

  /** Stages transposed inputs for as long as their tiles fit in {@code stagingBytes}. */
  static Access[] accesses(MapPlan plan, Tiling tiling, long tileElements, long stagingBytes) {
    Access[] accesses = new Access[plan.nest().operands()];
    long room = stagingBytes;
    for (int operand = 0; operand < accesses.length; operand++) {
      DType type = plan.program().operandTypes().get(operand);
      long bytes = tileElements * type.itemSize();
      if (operand > 0 && tiling.isTransposed(operand) && bytes <= room) {
        accesses[operand] = Access.STAGED;
        room -= bytes;
      } else {
        accesses[operand] = Access.of(tiling.columnStride(operand), type);
      }
    }
    return accesses;
  }

  static Launch of(
      KernelSource source,
      MapPlan plan,
      Tiling tiling,
      Access[] accesses,
      long tilesPerGroup,
      int groupSize) {
    int rank = (plan.nest().rank() + RANK_GRANULE - 1) / RANK_GRANULE * RANK_GRANULE;
    source.define("RANK", rank);
    ProgramText.define(source, plan.program(), accesses, plan.parameters().size());
    Geometry geometry = Geometry.ofTiles(plan, tiling, rank, tilesPerGroup);
    return new Launch(source, geometry, (tiling.tiles() - 1) / tilesPerGroup + 1, groupSize);
  }
}
