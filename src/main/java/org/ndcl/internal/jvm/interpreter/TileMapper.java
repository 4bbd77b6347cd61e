package org.ndcl.internal.jvm.interpreter;

import org.ndcl.core.DType;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * Runs a map in vector loops: cuts its nest into tiles that fill the registers, and interprets
 * each.
 *
 * <p>A heap array whose elements lie in the order of the loops is a register itself. The JIT
 * vectorises only arrays that share an index, so each tile then has its own lanes in all the
 * registers, and the temporaries are as long as the array.
 */
final class TileMapper implements Parallel.Range {
  /** The edge of a transposing tile that fits the pooled registers. */
  private static final int SMALL_EDGE = 32;

  /** For an array beyond the caches, whose memory is best read and written in long runs. */
  private static final int LARGE_EDGE = 128;

  private static final long MIN_LARGE_ELEMENTS = 1 << 19;

  /** Up to this size, an operand stays in the cache in whatever order it is read. */
  private static final long MAX_CACHED_ELEMENTS = 1 << 15;

  /** If the two innermost loops have fewer elements, a tile is better taken across them. */
  private static final int MIN_TILE_ELEMENTS = 48;

  /** Rows of this length are copied as quickly one by one as in one piece. */
  private static final int MIN_LONG_ROW = 256;

  private final JvmMap map;
  private final RegisterProgram code;
  private final Tiling tiling;
  private final HostBytes[] memory;
  private final long[] parameters;

  /** The lanes between one row of a tile and the next. */
  private final int gap;

  private TileMapper(
      JvmMap map,
      RegisterProgram code,
      Tiling tiling,
      int gap,
      HostBytes[] memory,
      long[] parameters) {
    this.map = map;
    this.code = code;
    this.tiling = tiling;
    this.gap = gap;
    this.memory = memory;
    this.parameters = parameters;
  }

  static void map(JvmMap map, LoopNest nest, HostBytes[] memory, long[] parameters) {
    boolean isInOrder = suitsOrder(nest);
    int gap = isInOrder ? commonGap(nest) : 0;
    RegisterProgram code = choose(map, nest, memory, isInOrder && gap == 0 && !map.isCopy);
    long size = nest.size();
    // Each step and each operand costs a third of a cheap map of doubles, or less on narrow lanes.
    long cost = Math.max((code.steps.length + memory.length) * code.width / 24, 1);
    long work = Math.min(size, 1L << 40) * cost;
    if (code.isAllInPlace && !Parallel.isWorthSharing(work)) {
      mapInPlace(code, (int) size, memory, parameters);
      return;
    }
    int edge = size < MIN_LARGE_ELEMENTS ? SMALL_EDGE : LARGE_EDGE;
    Tiling tiling =
        isInOrder
            ? Tiling.inOrder(nest, code.lanes, gap)
            : Tiling.of(nest, new Tiling.Limits(code.lanes, edge));
    Parallel.forRanges(
        tiling.tiles(), work, new TileMapper(map, code, tiling, gap, memory, parameters));
  }

  private static void mapInPlace(
      RegisterProgram code, int size, HostBytes[] memory, long[] parameters) {
    // A single loop leaves nothing in the cache for the next.
    int lanes = code.steps.length == 1 ? size : code.lanes;
    try (Scratch scratch = Scratch.open()) {
      Interpreter interpreter = new Interpreter(code, parameters, memory, null, scratch, size);
      for (int from = 0; from < size; from += lanes) {
        interpreter.run(from, Math.min(from + lanes, size));
      }
    }
  }

  @Override
  public void run(long from, long to) {
    Tile tile = new Tile(tiling, memory);
    tile.gap = gap;
    DType type = map.operandTypes[0];
    if (map.isCopy && tiling.columnStride(0) == 1 && tiling.columnStride(1) == 1 && hasLongRuns()) {
      for (long index = from; index < to; index++) {
        tile.moveTo(tiling, index);
        tile.copyRows(type);
      }
      return;
    }
    boolean isInPlace = code.binding.inPlace() != 0;
    int lanes =
        isInPlace ? (int) tiling.nest().size() : tiling.tileRows() * (tiling.tileColumns() + gap);
    try (Scratch scratch = Scratch.open()) {
      Interpreter interpreter = new Interpreter(code, parameters, tile, scratch, lanes);
      for (long index = from; index < to; index++) {
        tile.moveTo(tiling, index);
        tile.firstLane = isInPlace ? (int) tile.ordinal : 0;
        interpreter.run(tile.firstLane, tile.firstLane + tile.size());
        if (!code.binding.isInPlace(0)) {
          for (int part = 0; part < code.resultRegisters.length; part++) {
            tile.store(type, part, interpreter.result(part), scratch);
          }
        }
      }
    }
  }

  private boolean hasLongRuns() {
    return tiling.tileRows() == 1 || tiling.tileColumns() >= Register.BULK;
  }

  /** Whether tiles may follow the loops, so that each is a range of the elements in their order. */
  private static boolean suitsOrder(LoopNest nest) {
    int last = nest.rank() - 1;
    return last == 0
        || ((last == 1 || nest.extent(last) * nest.extent(last - 1) >= MIN_TILE_ELEMENTS)
            && (nest.size() <= MAX_CACHED_ELEMENTS || !Tiling.isCrossed(nest)));
  }

  /**
   * The gap between the rows of most inputs, if it is short, as in the interior of a grid. Those
   * inputs are then copied with their gaps, in one piece, and the lanes of the gaps are computed in
   * vain.
   */
  private static int commonGap(LoopNest nest) {
    int last = nest.rank() - 1;
    long columns = nest.extent(last);
    if (last == 0 || columns >= MIN_LONG_ROW) {
      return 0;
    }
    long gap = 0;
    int votes = 0;
    for (int operand = 1; operand < nest.operands(); operand++) {
      long own = nest.stride(operand, last - 1) - columns;
      if (nest.stride(operand, last) == 1 && own >= 0 && 2 * own <= columns) {
        gap = gap == 0 ? own : gap;
        votes += own == 0 ? -1 : own == gap ? 1 : 0;
      }
    }
    return votes > 1 ? (int) gap : 0;
  }

  /** The form of the program that works in place, if that saves more than its temporaries cost. */
  private static RegisterProgram choose(
      JvmMap map, LoopNest nest, HostBytes[] memory, boolean mayBeInPlace) {
    long broadcast = Tile.broadcastOperands(nest);
    long inPlace = 0;
    boolean overwritesInput = false;
    for (int operand = 0; mayBeInPlace && operand < memory.length; operand++) {
      if (operand < Long.SIZE
          && Register.canBe(memory[operand].array(), map.operandTypes[operand])
          && nest.isDenseFromZero(operand)) {
        inPlace |= 1L << operand;
      }
      overwritesInput |= operand > 0 && memory[operand] == memory[0] && (inPlace & 1) != 0;
    }
    if (inPlace != 0) {
      RegisterProgram code = map.variant(new Binding(broadcast, inPlace, overwritesInput, false));
      long size = nest.size();
      if (size <= code.lanes
          || code.temporaries == 0
          || (code.temporaries < Math.min(Long.bitCount(inPlace), Scratch.MAX_LONG_REGISTERS)
              && size * code.width <= Scratch.LONG_REGISTER_BYTES)) {
        return code;
      }
    }
    return map.variant(new Binding(broadcast, 0, false, false));
  }
}
