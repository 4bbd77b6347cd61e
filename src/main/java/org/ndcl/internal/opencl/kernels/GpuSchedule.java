package org.ndcl.internal.opencl.kernels;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.ReduceOrder;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;
import org.ndcl.internal.opencl.runtime.DeviceBlock;
import org.ndcl.internal.opencl.runtime.DeviceInfo;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.source.Access;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.opencl.source.OpenClRenderer;

/** The schedule for GPUs: many work-items, with neighbours accessing neighbouring memory. */
final class GpuSchedule implements Schedule {
  private static final int GROUP_SIZE = 256;
  private static final int TILE_EDGE = 32;
  private static final Tiling.Limits LIMITS = new Tiling.Limits(TILE_EDGE * TILE_EDGE, TILE_EDGE);

  private static final int VECTOR_LANES = 4;

  /**
   * The elements of each work-item in a kernel without vectors, so that it has several loads in
   * flight.
   */
  private static final int TURNS = 4;

  /**
   * The longest program that a work-item runs on several elements. A longer one hides the loads'
   * latency by itself, and is slow to build when repeated.
   */
  private static final int MAX_REPEATED_PROGRAM_LENGTH = 24;

  /** A smaller reduction is bound by its launch, and is not worth a second kernel. */
  private static final int MIN_ELEMENTS_FOR_VECTORS = 1 << 14;

  /** A work-group's vectors of such states take 16 KiB of local memory. */
  private static final int MAX_VECTOR_STATE_BYTES = 16;

  /** The number of work-items whose loads the hardware coalesces. */
  private static final int WARP = 32;

  private final DeviceInfo info;
  private final int groupSize;
  private final boolean usesVectors;

  GpuSchedule(DeviceInfo info, boolean usesVectors) {
    this.info = info;
    this.usesVectors = usesVectors;
    this.groupSize = (int) Long.highestOneBit(Math.min(GROUP_SIZE, info.largestGroup()));
  }

  @Override
  public Launch map(MapPlan plan) {
    Tiling tiling = Tiling.of(plan.nest(), LIMITS);
    return tiling.transposes() ? byTiles(plan, tiling) : byElements(plan);
  }

  /** Whether a map goes through tiles in local memory. */
  static boolean transposes(MapPlan plan) {
    return Tiling.of(plan.nest(), LIMITS).transposes();
  }

  @Override
  public Launch reduce(ReducePlan plan) {
    MapPlan outputs = plan.outputs();
    long chunks = outputs.nest().size();
    int itemsNeeded = (plan.length() - 1) / plan.order().sequence() + 1;
    int wanted = plan.along() ? Math.max(itemsNeeded, Math.min(plan.length(), WARP)) : itemsNeeded;
    int itemsPerChunk = Integer.highestOneBit(2 * wanted - 1);
    // A lane stands in for a work-item: for one of a chunk's, or for one of the next chunk's.
    Access[] accesses =
        usesVectors && suitsVectors(plan, itemsPerChunk) ? vectorAccesses(plan) : null;
    int lanes = accesses == null ? 1 : VECTOR_LANES;
    if (accesses == null) {
      // With one lane, every access is the same.
      accesses = Access.of(outputs.program(), operand -> 0);
    }
    int lanesAcross = plan.along() ? 1 : lanes;
    int places = plan.along() ? itemsPerChunk / lanes : itemsPerChunk;
    int items = Math.min(places, groupSize);
    long vectors = chunks / lanesAcross;
    KernelSource source =
        elementSource(
                outputs, lanes, vectors, "common/elements", "reduce/states", "reduce/reduce_gpu")
            .define("ALONG", plan.along() ? 1 : 0)
            .define("OWN_LEVELS", Integer.numberOfTrailingZeros(places / items));
    OpenClRenderer.defineReduction(source, outputs.program(), accesses, plan.reducer());
    KernelArguments geometry =
        KernelArguments.ofElements(outputs, lanesAcross, vectors).withChunks(plan, items);
    return new Launch(source, geometry, (vectors - 1) / (groupSize / items) + 1, groupSize);
  }

  /** Whether a reduction divides into whole vectors, and would gain by them. */
  private static boolean suitsVectors(ReducePlan plan, int itemsPerChunk) {
    LoopNest nest = plan.outputs().nest();
    int stateBytes = 0;
    for (Scalar value : plan.reducer().identity()) {
      stateBytes += value.type().itemSize();
    }
    long divided = plan.along() ? plan.length() | itemsPerChunk : nest.extent(nest.rank() - 1);
    return divided % VECTOR_LANES == 0
        && nest.size() * plan.length() >= MIN_ELEMENTS_FOR_VECTORS
        && stateBytes <= MAX_VECTOR_STATE_BYTES
        && plan.outputs().program().instructions().size() <= MAX_REPEATED_PROGRAM_LENGTH;
  }

  /** How a reduction loads vectors, or null unless each input is broadcast or has aligned ones. */
  private static Access @Nullable [] vectorAccesses(ReducePlan plan) {
    MapPlan outputs = plan.outputs();
    LoopNest nest = outputs.nest();
    int last = nest.rank() - 1;
    Access[] accesses = Access.of(outputs.program(), operand -> 0);
    for (int operand = 1; operand < accesses.length; operand++) {
      long step = plan.along() ? plan.stride(operand) : nest.stride(operand, last);
      if (step != 0 && outputs.program().reads(operand)) {
        long otherStep = plan.along() ? nest.stride(operand, last) : plan.stride(operand);
        if (step != 1
            || Kind.isComplex(outputs.program().operandTypes().get(operand))
            || otherStep % VECTOR_LANES != 0
            || !hasAlignedRows(outputs, operand)) {
          return null;
        }
        accesses[operand] = Access.ALIGNED;
      }
    }
    return accesses;
  }

  @Override
  public int longestChunk(ReduceOrder order) {
    return order.sequence() * (order.along() ? groupSize : Math.max(groupSize / WARP, 1));
  }

  private Launch byTiles(MapPlan plan, Tiling tiling) {
    KernelSource source =
        new KernelSource("common/tiles", "map/transpose_gpu")
            .define("LANES", 1)
            .define("GROUP_SIZE", groupSize)
            .define("EDGE", TILE_EDGE)
            .define("KNOWN_STEP(k, given)", "given")
            .define("RANK", KernelArguments.paddedRank(plan.nest()));
    // Some drivers keep a little local memory for themselves.
    long room = info.localMemory() * 3 / 4;
    Access[] accesses = Access.staging(plan.program(), tiling, TILE_EDGE * (TILE_EDGE + 1L), room);
    OpenClRenderer.defineMap(source, plan.program(), accesses);
    return new Launch(source, KernelArguments.ofTiles(plan, tiling, 1), tiling.tiles(), groupSize);
  }

  private Launch byElements(MapPlan plan) {
    LoopNest nest = plan.nest();
    int last = nest.rank() - 1;
    Access[] accesses = Access.of(plan.program(), operand -> nest.stride(operand, last));
    boolean isShort = plan.program().instructions().size() <= MAX_REPEATED_PROGRAM_LENGTH;
    int lanes = usesVectors && isShort && hasAlignedRuns(plan, accesses) ? VECTOR_LANES : 1;
    for (int operand = 0; operand < accesses.length && lanes > 1; operand++) {
      accesses[operand] = accesses[operand] == Access.UNIT ? Access.ALIGNED : accesses[operand];
    }
    long vectors = nest.size() / nest.extent(last) * ((nest.extent(last) - 1) / lanes + 1);
    int turns = isShort && lanes == 1 ? TURNS : 1;
    KernelSource source =
        elementSource(plan, lanes, vectors, "common/elements", "map/map_gpu")
            .define("TURNS", turns);
    OpenClRenderer.defineMap(source, plan.program(), accesses);
    long groups = (vectors - 1) / ((long) groupSize * turns) + 1;
    return new Launch(source, KernelArguments.ofElements(plan, lanes, vectors), groups, groupSize);
  }

  private KernelSource elementSource(MapPlan plan, int lanes, long vectors, String... files) {
    return new KernelSource(files)
        .define("LANES", lanes)
        .define("GROUP_SIZE", groupSize)
        .define("RANK", plan.nest().rank())
        .define("WIDE_INDEX", vectors > Integer.MAX_VALUE ? 1 : 0);
  }

  /** Whether each operand is broadcast, or contiguous and aligned. */
  private static boolean hasAlignedRuns(MapPlan plan, Access[] accesses) {
    for (int operand = 0; operand < accesses.length; operand++) {
      Access access = accesses[operand];
      if (access != Access.SAME && !(access == Access.UNIT && hasAlignedRows(plan, operand))) {
        return false;
      }
    }
    return true;
  }

  /** A GPU loads a vector in one access only from a multiple of its size. */
  private static boolean hasAlignedRows(MapPlan plan, int operand) {
    LoopNest nest = plan.nest();
    long starts = nest.offset(operand);
    for (int axis = 0; axis < nest.rank() - 1; axis++) {
      starts |= nest.stride(operand, axis);
    }
    return starts % VECTOR_LANES == 0 && ((DeviceBlock) plan.blocks().get(operand)).isAligned();
  }
}
