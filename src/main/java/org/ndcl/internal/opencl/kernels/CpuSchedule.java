package org.ndcl.internal.opencl.kernels;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.ReduceOrder;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.Reducer;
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
import org.ndcl.internal.opencl.source.ProgramSummary;

/**
 * The schedule for CPUs: a few work-items for each core, each looping over whole tiles with
 * explicit vectors.
 */
public final class CpuSchedule implements Schedule {
  private static final int TILE_EDGE = 64;
  private static final int TILE_ELEMENTS = 16384;
  private static final int MIN_TILE_ELEMENTS = 2048;
  private static final int MAX_LANES = 16;
  private static final int LIGHT_INSTRUCTIONS = 32;
  private static final long UNKNOWN_STEP = -1;

  /** From this size on, a kernel specialised for a stride of 3 or 4 is worth its build time. */
  private static final int MIN_CLOSE_ACCESS_ELEMENTS = 1 << 16;

  /** When chunks run across memory, this limit keeps a tile's partial states in the L2 cache. */
  private static final int CHUNKS_SIDE_BY_SIDE = 4096;

  private static final int MIN_TILE_WIDTH = 256;
  private static final int MAX_FIXED_CHUNK_LENGTH = 32;
  private static final int MIN_FIXED_LENGTH_CHUNKS = 1 << 16;

  /**
   * The limit on staged tiles and partial states, which lie on a thread's stack. Under Intel's
   * runtime that may be the Java thread that waits for the kernel.
   */
  private static final long STACK_BYTES = 256 << 10;

  /** Enough for the work-groups to be about equal. */
  private static final int TILES_PER_GROUP = 4;

  /**
   * Outputs from this size on use non-temporal stores, since they would leave the cache before they
   * were read.
   */
  public static final long STREAMED_BYTES = 8 << 20;

  static final int CACHE_LINE = 64;

  /**
   * The shortest unaligned row that uses non-temporal stores. In a shorter one, the unaligned ends
   * cost too much.
   */
  private static final int LONG_ROW_BYTES = 2048;

  private final DeviceInfo info;
  private final int mostGroups;

  CpuSchedule(DeviceInfo info, int mostGroups) {
    this.info = info;
    this.mostGroups = mostGroups;
  }

  @Override
  public Launch map(MapPlan plan) {
    boolean isLight = isLight(plan.program());
    Tiling tiling =
        Tiling.of(
            plan.nest(),
            new Tiling.Limits(tileElements(plan.wholeSize()), TILE_EDGE, shortestRow(isLight)));
    Access[] accesses =
        Access.staging(plan.program(), tiling, TILE_EDGE * (TILE_EDGE + 1L), STACK_BYTES);
    if (accesses[0] == Access.UNIT && isWorthStreaming(plan, tiling)) {
      accesses[0] = Access.STREAMED;
    }
    KernelSource source =
        new KernelSource("common/tiles", "common/transpose", "map/map_cpu")
            .define("LANES", lanes(plan.program()))
            .define("STREAMS", accesses[0] == Access.STREAMED ? 1 : 0)
            .define("STAGE_EDGE", TILE_EDGE)
            .define("MAX_ITEM_SIZE", widest(plan.program()))
            .define("IS_LIGHT", isLight ? 1 : 0);
    defineSteps(source, plan.program(), accesses, tiling::columnStride, plan.wholeSize());
    OpenClRenderer.defineMap(source, plan.program(), accesses);
    return launch(source, plan, tiling);
  }

  @Override
  public Launch reduce(ReducePlan plan) {
    MapPlan outputs = plan.outputs();
    int lanes = ReduceOrder.vectorLanes(plan.reducer());
    boolean isExact = plan.reducer().isExact();
    int span = plan.along() && !isExact ? plan.order().lanes() / lanes : 1;
    int longestAlong =
        plan.reducer().goal() == null
            ? ReduceOrder.MAX_CHUNK_ALONG
            : ReduceOrder.MAX_CHUNK_SEARCHED;
    int longest = plan.along() ? longestAlong / (span * lanes) : ReduceOrder.MAX_CHUNK_ACROSS;
    int block = plan.along() && isExact ? longest : plan.order().sequence();
    int levels = Math.max(Integer.numberOfTrailingZeros(longest / block), 1);
    int sideBySide = chunksSideBySide(plan, levels);
    long share = outputs.wholeSize() / (2L * info.computeUnits());
    int width =
        plan.along()
            ? Math.max(TILE_ELEMENTS / plan.length(), 1)
            : (int) Math.min(sideBySide, Long.highestOneBit(Math.max(share, MIN_TILE_WIDTH)));
    Tiling tiling =
        Tiling.of(
            outputs.nest(),
            new Tiling.Limits(
                width,
                Math.min(width, TILE_EDGE),
                shortestRow(!plan.along() && isLight(outputs.program()))));
    KernelSource source =
        isSearch(plan)
            ? search(plan.reducer())
            : new KernelSource("common/tiles", "reduce/states", "reduce/reduce_cpu")
                .define("LANES", lanes)
                .define("ALONG", plan.along() ? 1 : 0)
                .define("SIDE_BY_SIDE", sideBySide)
                .define("SPAN", span)
                .define("BLOCK", block)
                .define("IS_EXACT", isExact ? 1 : 0)
                .define("FIXED_LENGTH", hasManyShortChunks(plan) ? plan.length() : 0)
                .define("LEVELS", levels);
    source.define("IS_LIGHT", isLight(outputs.program()) ? 1 : 0);
    IntToLongFunction steps = plan.along() ? plan::stride : tiling::columnStride;
    Access[] accesses = Access.of(outputs.program(), steps);
    defineSteps(source, outputs.program(), accesses, steps, outputs.wholeSize() * plan.length());
    OpenClRenderer.defineReduction(source, outputs.program(), accesses, plan.reducer());
    Launch launch = launch(source, outputs, tiling);
    launch.geometry().withChunks(plan, 0);
    return launch;
  }

  @Override
  public int longestChunk(ReduceOrder order) {
    return order.longestChunk();
  }

  /** Whether a map's kernel stages no tile, and so has only a few vectors on its stack. */
  public static boolean needsLittleStack(MapPlan plan) {
    return plan.program().instructions().size() <= LIGHT_INSTRUCTIONS
        && !Tiling.isCrossed(plan.nest());
  }

  private Launch launch(KernelSource source, MapPlan plan, Tiling tiling) {
    long tilesPerGroup = (tiling.tiles() - 1) / (plan.isBand() ? 1 : mostGroups) + 1;
    source.define("RANK", KernelArguments.paddedRank(plan.nest()));
    long groups = (tiling.tiles() - 1) / tilesPerGroup + 1;
    return new Launch(source, KernelArguments.ofTiles(plan, tiling, tilesPerGroup), groups, 1);
  }

  /** Whether a plan is the first stage of an argmin or argmax, in chunks that fill a vector. */
  private static boolean isSearch(ReducePlan plan) {
    if (plan.reducer().goal() == null || !plan.along() || plan.length() < MAX_LANES) {
      return false;
    }
    return Reducer.indexOf(plan.outputs().program()) instanceof Instruction.Position index
        && plan.stride(index.operand()) >= 0;
  }

  private static KernelSource search(Reducer reducer) {
    Scalar worst = reducer.identity().get(0);
    DType type = worst.type();
    KernelSource source =
        new KernelSource("common/tiles", "reduce/states", "reduce/search_cpu")
            .define("LANES", Math.min(CACHE_LINE / type.itemSize(), MAX_LANES))
            .define("BEATS", reducer.goal() == Reducer.Goal.LEAST ? "<" : ">");
    return Kind.isFloating(type)
        ? source
        : source.define("OPPOSITE", type == DType.BOOL ? "!" : "~");
  }

  private static int chunksSideBySide(ReducePlan plan, int levels) {
    long stateBytes = 0;
    for (Scalar value : plan.reducer().identity()) {
      stateBytes += value.type().itemSize();
    }
    long fitting = Long.highestOneBit(STACK_BYTES / (stateBytes * levels));
    return (int) Math.min(fitting, CHUNKS_SIDE_BY_SIDE);
  }

  /**
   * Whether to compile the chunk length in. For many short chunks the loop costs more than the
   * arithmetic, and the length rarely changes.
   */
  private static boolean hasManyShortChunks(ReducePlan plan) {
    return plan.length() <= MAX_FIXED_CHUNK_LENGTH
        && plan.outputs().wholeSize() >= MIN_FIXED_LENGTH_CHUNKS;
  }

  /** Small work gets small tiles, so that the cores' shares are even. */
  private int tileElements(long size) {
    long share = Long.highestOneBit(size / ((long) mostGroups * TILES_PER_GROUP));
    return (int) Math.max(MIN_TILE_ELEMENTS, Math.min(share, TILE_ELEMENTS));
  }

  /**
   * The shortest row to vectorise along. With AVX-512's masks, a partly filled vector costs little
   * beyond its unused arithmetic.
   */
  private int shortestRow(boolean isLight) {
    return isLight && info.isCpuOf(DeviceInfo.POCL) && info.vectorBytes() >= CACHE_LINE
        ? 4
        : Tiling.SHORT;
  }

  /**
   * Compiles in the strides that the accesses imply. On large arrays, it first changes the access
   * for a stride of 3 or 4 to CLOSE.
   */
  private static void defineSteps(
      KernelSource source,
      Program program,
      Access[] accesses,
      IntToLongFunction strides,
      long size) {
    Long[] steps = new Long[accesses.length];
    for (int operand = 0; operand < accesses.length; operand++) {
      long step = strides.applyAsLong(operand) * Kind.parts(program.operandTypes().get(operand));
      if (accesses[operand] == Access.STRIDED
          && (step == 3 || step == 4)
          && size >= MIN_CLOSE_ACCESS_ELEMENTS) {
        accesses[operand] = Access.CLOSE;
      }
      boolean isKnown = accesses[operand] != Access.STRIDED && accesses[operand] != Access.STAGED;
      steps[operand] = isKnown ? step : UNKNOWN_STEP;
    }
    source.defineLater(
        Arrays.asList(steps), later -> later.define("KNOWN_STEP(k, given)", knownStep(steps)));
  }

  private static String knownStep(Long[] steps) {
    StringBuilder known = new StringBuilder("(");
    for (int operand = 0; operand < steps.length; operand++) {
      if (steps[operand] != UNKNOWN_STEP) {
        known.append("k == ").append(operand).append(" ? ").append(steps[operand]).append("L : ");
      }
    }
    return known + "given)";
  }

  /**
   * Whether the program is only a few machine instructions, and so gets a second loop for whole
   * vectors.
   */
  private static boolean isLight(Program program) {
    return program.instructions().size() <= LIGHT_INSTRUCTIONS
        && !ProgramSummary.of(program).hasCostlyFunction();
  }

  /** The lane count at which a vector of the program's widest type fills one cache line. */
  private static int lanes(Program program) {
    return CACHE_LINE / Math.max(widest(program), Float.BYTES);
  }

  private static int widest(Program program) {
    return ProgramSummary.of(program).widestItem();
  }

  /**
   * Whether to use non-temporal stores. They avoid reading each cache line first, but only pay for
   * whole lines.
   */
  private static boolean isWorthStreaming(MapPlan plan, Tiling tiling) {
    LoopNest nest = plan.nest();
    long itemSize = plan.program().outputType().itemSize();
    if (plan.wholeSize() * itemSize < STREAMED_BYTES
        || plan.extent() == MapPlan.Extent.SCRATCH_BAND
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
