package org.ndcl.internal.opencl;

import org.ndcl.internal.backend.Chunking;
import org.ndcl.internal.backend.Instruction;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.Program;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;

/** A few work-items for each core, each looping over whole tiles with explicit vectors. */
final class CpuShape implements KernelShape {
  private static final int TILE_EDGE = 64;
  private static final int TILE_ELEMENTS = 16384;
  private static final Tiling.Limits LIMITS = new Tiling.Limits(TILE_ELEMENTS, TILE_EDGE);

  // Across memory, a tile's stack of states stays in the second-level cache.
  private static final int CHUNKS_SIDE_BY_SIDE = 2048;
  private static final int LONGEST_CHUNK_ACROSS = 256;

  private static final int SHORT_CHUNK = 32;
  private static final int MANY_CHUNKS = 1 << 16;

  /**
   * Staged tiles and partial states lie on a thread's stack. Under Intel's runtime that may be the
   * Java thread that waits for the kernel.
   */
  private static final long STACK_BYTES = 256 << 10;

  /** Enough for cores that finish early to take work from the others. */
  private static final int GROUPS_PER_CORE = 16;

  /** An output this large would leave the cache before anyone read it. */
  static final long STREAMED_BYTES = 8 << 20;

  static final int CACHE_LINE = 64;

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
        Access.staging(plan.program(), tiling, TILE_EDGE * (TILE_EDGE + 1L), STACK_BYTES);
    if (accesses[0] == Access.UNIT && isWorthStreaming(plan, tiling)) {
      accesses[0] = Access.STREAMED;
    }
    KernelSource source =
        new KernelSource("tiles", "map_cpu")
            .define("LANES", lanes(plan.program()))
            .define("STREAMS", accesses[0] == Access.STREAMED ? 1 : 0)
            .define("STAGE_EDGE", TILE_EDGE);
    ProgramText.defineMap(source, plan.program(), accesses);
    return launch(source, plan, tiling);
  }

  @Override
  public Launch reduce(ReducePlan plan) {
    MapPlan outputs = plan.outputs();
    // The lanes decide the order of a sum, so they follow the state and not what is fused into it.
    int lanes = lanes(plan.reducer().combine());
    int blocks =
        longestChunk(plan.chunking()) / plan.chunking().sequence() / (plan.along() ? lanes : 1);
    int levels = Integer.numberOfTrailingZeros(blocks);
    int sideBySide = chunksSideBySide(plan, levels);
    int width = plan.along() ? Math.max(TILE_ELEMENTS / plan.length(), 1) : sideBySide;
    Tiling tiling = Tiling.of(outputs.nest(), new Tiling.Limits(width, Math.min(width, TILE_EDGE)));
    KernelSource source =
        new KernelSource("tiles", "states", "reduce_cpu")
            .define("LANES", lanes)
            .define("ALONG", plan.along() ? 1 : 0)
            .define("SIDE_BY_SIDE", sideBySide)
            .define("BLOCK", plan.chunking().sequence())
            .define("FIXED_LENGTH", hasManyShortChunks(plan) ? plan.length() : 0)
            .define("LEVELS", levels);
    Access[] accesses =
        Access.of(outputs.program(), plan.along() ? plan.strides()::get : tiling::columnStride);
    ProgramText.defineReduction(source, outputs.program(), accesses, plan.reducer());
    Launch launch = launch(source, outputs, tiling);
    launch.geometry().withChunks(plan, 0);
    return launch;
  }

  @Override
  public int longestChunk(Chunking chunking) {
    return chunking.along() ? TILE_ELEMENTS : LONGEST_CHUNK_ACROSS;
  }

  private Launch launch(KernelSource source, MapPlan plan, Tiling tiling) {
    long tilesPerGroup = (tiling.tiles() - 1) / ((long) info.computeUnits() * GROUPS_PER_CORE) + 1;
    source.define("RANK", Geometry.paddedRank(plan.nest()));
    long groups = (tiling.tiles() - 1) / tilesPerGroup + 1;
    return new Launch(source, Geometry.ofTiles(plan, tiling, tilesPerGroup), groups, 1);
  }

  private static int chunksSideBySide(ReducePlan plan, int levels) {
    long stateBytes =
        plan.reducer().identity().stream().mapToLong(value -> value.type().itemSize()).sum();
    long fitting = Long.highestOneBit(STACK_BYTES / (stateBytes * levels));
    return (int) Math.min(fitting, CHUNKS_SIDE_BY_SIDE);
  }

  /** Their loops cost more than their arithmetic, and their length is rarely one that changes. */
  private static boolean hasManyShortChunks(ReducePlan plan) {
    return plan.length() <= SHORT_CHUNK && plan.outputs().nest().size() >= MANY_CHUNKS;
  }

  /** The widest values fill one cache line. */
  private static int lanes(Program program) {
    int widest = Float.BYTES;
    for (Instruction instruction : program.instructions()) {
      widest = Math.max(widest, instruction.type().itemSize());
    }
    return CACHE_LINE / widest;
  }

  /** A store past the cache spares reading the line first, but only pays for whole lines. */
  private static boolean isWorthStreaming(MapPlan plan, Tiling tiling) {
    LoopNest nest = plan.nest();
    long itemSize = plan.program().outputType().itemSize();
    if (nest.size() * itemSize < STREAMED_BYTES
        || !((DeviceBlock) plan.blocks().get(0)).isAligned()
        // Updating in place has read each line already.
        || plan.program().reads(plan.blocks().lastIndexOf(plan.blocks().get(0)))) {
      return false;
    }
    long starts = nest.offset(0) | tiling.tileColumns();
    for (int axis = 0; axis < nest.rank(); axis++) {
      starts |= axis == tiling.columnAxis() ? 0 : nest.stride(0, axis);
    }
    return starts * itemSize % CACHE_LINE == 0 || tiling.tileColumns() * itemSize >= LONG_ROW_BYTES;
  }
}
