package org.ndcl.internal.jvm.interpreter;

import org.ndcl.internal.ir.Program;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/** The map primitive: cuts a loop nest into tiles that fill the registers, and runs each. */
public final class TileMapper implements Parallel.Range {
  /** The edge of a transposing tile that fits the pooled registers. */
  private static final int SMALL_EDGE = 32;

  /** For an array beyond the caches, whose memory is best read and written in long runs. */
  private static final int LARGE_EDGE = 128;

  private static final long MIN_LARGE_ELEMENTS = 1 << 19;

  private final Program program;
  private final RegisterProgram code;
  private final Tiling tiling;
  private final HostBytes[] memory;

  private TileMapper(Program program, LoopNest nest, HostBytes[] memory) {
    this.program = program;
    this.code = RegisterProgram.of(program, Tile.broadcastOperands(nest), false);
    int edge = nest.size() < MIN_LARGE_ELEMENTS ? SMALL_EDGE : LARGE_EDGE;
    this.tiling = Tiling.of(nest, new Tiling.Limits(code.lanes, edge));
    this.memory = memory;
  }

  public static void map(Program program, LoopNest nest, HostBytes[] memory) {
    TileMapper mapper = new TileMapper(program, nest, memory);
    Parallel.forRanges(mapper.tiling.tiles(), nest.size(), mapper);
  }

  @Override
  public void run(long from, long to) {
    try (Scratch scratch = Scratch.open()) {
      Tile tile = new Tile(tiling, memory);
      int lanes = tiling.tileRows() * tiling.tileColumns();
      Interpreter interpreter = new Interpreter(program, code, tile, scratch, lanes);
      boolean copiesRows =
          program.isPlainCopy() && tiling.columnStride(0) == 1 && tiling.columnStride(1) == 1;
      for (long index = from; index < to; index++) {
        tile.moveTo(tiling, index);
        if (copiesRows) {
          tile.copyRows(program.outputType());
        } else {
          interpreter.run(tile.size());
          for (int part = 0; part < code.resultRegisters.length; part++) {
            tile.store(program.outputType(), part, interpreter.result(part));
          }
        }
      }
    }
  }
}
