package org.ndcl.internal.jvm.scalar;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.memory.BufferWindows;
import org.ndcl.internal.memory.HostBytes;

/**
 * The {@link ScalarLoop}s of one program. Making one takes as long as dozens of small calls, so it
 * is made only once the program has had as many. Threads may race on all of this.
 *
 * <p>The JIT lifts the index checks out of a loop only if its strides are constants. So a short
 * program that keeps running over long rows also gets loops for just the strides that it meets.
 */
public final class ScalarMap {
  private static final int CALLS_BEFORE_COMPILING = 24;

  /** This many elements count as one more call. */
  private static final int ELEMENTS_PER_CALL = 256;

  /** A row that is shorter costs more to start than to compute. */
  private static final int SHORT_ROW = 8;

  /** A longer program spends little of its time on index checks. */
  private static final int MAX_FIXED_INSTRUCTIONS = 32;

  /** A shorter row would stay in the checked iterations at the ends of the compiled loop. */
  private static final int MIN_FIXED_ROW = 128;

  private static final int MAX_FIXED_STRIDE = 8;
  private static final int MAX_FIXED_LOOPS = 4;

  /** These lose about as much time as the JIT needs for another loop. */
  private static final int ELEMENTS_BEFORE_FIXING = 1 << 22;

  /**
   * A loop in buffers also spares the JIT the vector loops, so its elements count this much more.
   */
  private static final int BUFFER_WEIGHT = 8;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Fixed(
      boolean inArrays, long[] strides, ScalarLoop loop, @Nullable Fixed earlier) {}

  private final Program program;

  /** The array that the output and each loaded operand must be for the quicker loop, or null. */
  private final @Nullable Class<?>[] arrayTypes;

  private @Nullable ScalarLoop inArrays;
  private @Nullable ScalarLoop inAnyMemory;
  private @Nullable Fixed fixed;
  private int fixedLoopsLeft = MAX_FIXED_LOOPS;
  private int elementsToFix = ELEMENTS_BEFORE_FIXING;

  /** The calls to go until the next loop is made, or -1 if none can be. */
  private int wait = CALLS_BEFORE_COMPILING;

  /** The program has no defined operations. */
  public ScalarMap(Program program) {
    this.program = program;
    this.arrayTypes = new Class<?>[program.operandTypes().size()];
    for (int operand = 0; operand < arrayTypes.length; operand++) {
      if (operand == 0 || program.reads(operand)) {
        arrayTypes[operand] = Cursor.arrayType(program.operandTypes().get(operand));
      }
    }
  }

  /** The loop for a call of so many elements in this memory, or null if there is none yet. */
  public @Nullable ScalarLoop loopFor(HostBytes[] memory, long size) {
    boolean areArrays = areArrays(memory);
    ScalarLoop loop = areArrays ? inArrays : inAnyMemory;
    return loop != null ? loop : compileIfDue(areArrays, size);
  }

  /** Whether the memory suits a loop that is compiled for arrays. */
  public boolean areArrays(HostBytes[] memory) {
    for (int operand = 0; operand < arrayTypes.length; operand++) {
      Object array = memory[operand].array();
      Class<?> expected = arrayTypes[operand];
      if (expected != null && (array == null || array.getClass() != expected)) {
        return false;
      }
    }
    return true;
  }

  /** The loop of a nest along which {@link #run} takes its rows. */
  public static int rowAxis(LoopNest nest) {
    int along = nest.rank() - 1;
    for (int axis = along - 1; axis >= 0 && nest.extent(along) < SHORT_ROW; axis--) {
      along = nest.extent(axis) > nest.extent(along) ? axis : along;
    }
    return along;
  }

  /** Runs a loop over each row of a nest, whose size is an {@code int}. */
  public void run(ScalarLoop loop, LoopNest nest, HostBytes[] memory, long[] parameters) {
    int along = rowAxis(nest);
    long[] places = new long[2 * memory.length];
    for (int operand = 0; operand < memory.length; operand++) {
      places[2 * operand] = nest.offset(operand);
      places[2 * operand + 1] = nest.stride(operand, along);
    }
    int[] index = new int[nest.rank()];
    int count = (int) nest.extent(along);
    ScalarLoop best = quickest(loop, count, nest.size(), places);
    do {
      best.runRow(count, memory, places, parameters);
    } while (toNextRow(nest, along, index, places));
  }

  /** The loop for just the strides of these places if there is one, and otherwise the given one. */
  public ScalarLoop quickest(ScalarLoop loop, int rowLength, long size, long[] places) {
    boolean mayFix =
        rowLength >= MIN_FIXED_ROW
            && loop == inArrays
            && program.instructions().size() <= MAX_FIXED_INSTRUCTIONS;
    ScalarLoop known = mayFix ? fixedLoop(true, size, places) : null;
    return known != null ? known : loop;
  }

  /**
   * The loop for just the strides of these places in memory outside the heap. Null if there is none
   * yet, or if the rows are short or some memory is not one buffer.
   */
  public @Nullable ScalarLoop inBuffers(
      HostBytes[] memory, int rowLength, long size, long[] places) {
    for (int operand = 0; operand < arrayTypes.length; operand++) {
      if (arrayTypes[operand] != null
          && !(memory[operand] instanceof BufferWindows windows && windows.onlyWindow() != null)) {
        return null;
      }
    }
    long weight = Math.min(size, ELEMENTS_BEFORE_FIXING) * BUFFER_WEIGHT;
    return rowLength < MIN_FIXED_ROW ? null : fixedLoop(false, weight, places);
  }

  private @Nullable ScalarLoop fixedLoop(boolean areArrays, long size, long[] places) {
    for (Fixed known = fixed; known != null; known = known.earlier) {
      int operand = 0;
      while (operand < known.strides.length && known.strides[operand] == places[2 * operand + 1]) {
        operand++;
      }
      if (operand == known.strides.length && known.inArrays == areArrays) {
        return known.loop;
      }
    }
    if (fixedLoopsLeft > 0 && (elementsToFix -= (int) size) <= 0) {
      elementsToFix = ELEMENTS_BEFORE_FIXING;
      return fix(areArrays, places);
    }
    return null;
  }

  private @Nullable ScalarLoop fix(boolean areArrays, long[] places) {
    long[] strides = new long[arrayTypes.length];
    for (int operand = 0; operand < strides.length; operand++) {
      strides[operand] = places[2 * operand + 1];
      if (Math.abs(strides[operand]) > MAX_FIXED_STRIDE) {
        return null;
      }
    }
    fixedLoopsLeft--;
    ScalarLoop loop = ScalarLoop.compile(program, areArrays, strides);
    if (loop != null) {
      fixed = new Fixed(areArrays, strides, loop, fixed);
    }
    return loop;
  }

  /** Returns false after the last row. */
  private static boolean toNextRow(LoopNest nest, int along, int[] index, long[] places) {
    for (int axis = index.length - 1; axis >= 0; axis--) {
      if (axis != along) {
        int steps = index[axis] + 1 < nest.extent(axis) ? 1 : -index[axis];
        index[axis] += steps;
        for (int operand = 0; 2 * operand < places.length; operand++) {
          places[2 * operand] += steps * nest.stride(operand, axis);
        }
        if (steps > 0) {
          return true;
        }
      }
    }
    return false;
  }

  private @Nullable ScalarLoop compileIfDue(boolean areArrays, long size) {
    int calls = wait;
    if (calls != 0) {
      wait = calls < 0 ? calls : (int) Math.max(calls - 1 - size / ELEMENTS_PER_CALL, 0);
      return null;
    }
    ScalarLoop loop = ScalarLoop.compile(program, areArrays, null);
    wait = loop == null ? -1 : CALLS_BEFORE_COMPILING;
    if (areArrays) {
      inArrays = loop;
    } else {
      inAnyMemory = loop;
    }
    return loop;
  }
}
