package org.ndcl.internal.opencl;

import org.ndcl.internal.backend.Instruction;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;

/** A few work-items for each core, each looping over whole tiles with explicit vectors. */
final class CpuShape implements KernelShape {
  private static final int TILE_EDGE = 64;
  private static final Tiling.Limits LIMITS = new Tiling.Limits(16384, TILE_EDGE);

  /** Staged tiles lie on the stack of a driver's thread. */
  private static final long STAGING_BYTES = 256 << 10;

  /** Enough for cores that finish early to take work from the others. */
  private static final int GROUPS_PER_CORE = 16;

  /** An output this large would leave the cache before anyone read it. */
  private static final long STREAMED_BYTES = 8 << 20;

  private static final int CACHE_LINE = 64;

  /** Shorter rows spend too large a share on their unaligned ends. */
  private static final int LONG_ROW_BYTES = 2048;

  private final DeviceInfo info;

  CpuShape(DeviceInfo info) {
    this.info = info;
  }

  @Override
  public Launch map(MapPlan plan) {
    Tiling tiling = Tiling.of(plan.nest(), LIMITS);

    Access[] accesses =
        TiledLaunch.accesses(plan, tiling, TILE_EDGE * (TILE_EDGE + 1L), STAGING_BYTES);
    if (accesses[0] == Access.UNIT && isWorthStreaming(plan, tiling)) {
      accesses[0] = Access.STREAMED;
    }
    KernelSource source =
        new KernelSource("tiles", "map_cpu")
            .define("LANES", lanes(plan))
            .define("STREAMS", accesses[0] == Access.STREAMED ? 1 : 0)
            .define("STAGE_EDGE", TILE_EDGE);
    long tilesPerGroup = (tiling.tiles() - 1) / ((long) info.computeUnits() * GROUPS_PER_CORE) + 1;
    return TiledLaunch.of(source, plan, tiling, accesses, tilesPerGroup, 1);
  }

  /** The widest values fill one cache line. */
  private static int lanes(MapPlan plan) {
    int widest = Float.BYTES;
    for (Instruction instruction : plan.program().instructions()) {
      widest = Math.max(widest, instruction.type().itemSize());
    }
    return CACHE_LINE / widest;
  }

  /** A store past the cache spares reading the line first, but only pays for whole lines. */
  private static boolean isWorthStreaming(MapPlan plan, Tiling tiling) {
    LoopNest nest = plan.nest();
    long itemSize = plan.program().result().type().itemSize();
    if (nest.size() * itemSize < STREAMED_BYTES
        || !((DeviceBlock) plan.blocks().get(0)).isAligned()
        // Updating in place has read each line already.
        || plan.blocks().lastIndexOf(plan.blocks().get(0)) > 0) {
      return false;
    }
    long starts = nest.offset(0) | tiling.tileColumns();
    for (int axis = 0; axis < nest.rank(); axis++) {
      starts |= axis == tiling.columnAxis() ? 0 : nest.stride(0, axis);
    }
    return starts * itemSize % CACHE_LINE == 0 || tiling.tileColumns() * itemSize >= LONG_ROW_BYTES;
  }
}
