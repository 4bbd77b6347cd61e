package org.ndcl.internal.jvm.scalar;

import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.memory.HostBytes;

/**
 * A whole program as one loop over elements, which it reads and writes in place at any stride. Each
 * is a hidden class of its own, which is unloaded once its program is unreachable.
 */
public abstract class ScalarLoop {
  static final long ANY_STRIDE = Long.MIN_VALUE;

  /**
   * HotSpot compiles a method sooner, and only once, if its first calls have no more iterations
   * than this. With more it first compiles the loop for replacement on the stack.
   */
  private static final int PIECE = 48;

  /** How many pieces are still to run. Threads may race on it. */
  private int pieces = 1 << 13;

  ScalarLoop() {}

  /**
   * Returns null if the program is too long for the JIT, or if this JVM lets no class be defined.
   *
   * @param program has no defined operations and no states
   * @param inArrays whether the output and each operand that is loaded will be a heap array of its
   *     own type; if not, they may be any memory, or with {@code strides}, any that is one buffer
   * @param strides the only stride of each operand that the loop is for, or null if it takes any
   */
  public static @Nullable ScalarLoop compile(
      Program program, boolean inArrays, long @Nullable [] strides) {
    byte[] classFile = LoopWriter.classFile(program, inArrays, strides);
    if (classFile == null) {
      return null;
    }
    try {
      Class<?> loop = MethodHandles.lookup().defineHiddenClass(classFile, true).lookupClass();
      return (ScalarLoop) loop.getConstructor().newInstance();
    } catch (SecurityException | UnsupportedOperationException e) {
      return null;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("a generated loop cannot be made", e);
    }
  }

  /**
   * Computes at least one element.
   *
   * @param memory that of each operand, the output first
   * @param places the offset and the stride of each operand, in elements
   */
  public final void runRow(int count, HostBytes[] memory, long[] places, long[] parameters) {
    if (pieces <= 0 || count <= PIECE) {
      run(count, memory, places, parameters);
      return;
    }
    long[] next = places.clone();
    for (int done = 0; done < count; done += PIECE, pieces--) {
      run(Math.min(count - done, PIECE), memory, next, parameters);
      for (int i = 0; i < next.length; i += 2) {
        next[i] += PIECE * next[i + 1];
      }
    }
  }

  abstract void run(int count, HostBytes[] memory, long[] places, long[] parameters);
}
