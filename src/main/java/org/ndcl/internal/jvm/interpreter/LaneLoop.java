package org.ndcl.internal.jvm.interpreter;

/**
 * A {@link Loop} that is one {@code for} statement over the lanes. Until the optimising JIT
 * compiler has compiled such a loop, it is ten to a hundred times as slow, and compiling it takes
 * 10 to 100 ms. So this class sees that it is compiled once, soon, and for long ranges.
 *
 * <p>HotSpot compiles a method that has had 600 calls and 15,000 iterations. If it has 40,000
 * iterations first, it is compiled for replacement on the stack, which is of no use to the next
 * call, and only then once more. So the first calls of each class come with empty ones.
 */
abstract class LaneLoop extends Loop {
  /**
   * Fewer lanes than this take a second copy of the loop. The JIT vectorises no wider than the
   * counts that it has seen, so a program that began with tiny arrays would stay slow on large
   * ones.
   */
  static final int SHORT = 128;

  private static final int LANES_PER_EMPTY_CALL = 32;

  /** For each class, the empty calls still to be made. Threads may race on the count. */
  private static final ClassValue<int[]> EMPTY_CALLS =
      new ClassValue<>() {
        @Override
        protected int[] computeValue(Class<?> type) {
          return new int[] {1 << 17};
        }
      };

  private final int[] emptyCalls = EMPTY_CALLS.get(getClass());

  @Override
  final void run(Register target, Register a, Register b, Register c, int from, int to, Scratch s) {
    if (to - from < SHORT) {
      runShort(target, a, b, c, from, to);
      return;
    }
    if (emptyCalls[0] > 0) {
      int calls = (to - from) / LANES_PER_EMPTY_CALL;
      emptyCalls[0] -= calls;
      for (int call = 0; call < calls; call++) {
        runLong(target, a, b, c, from, from);
      }
    }
    runLong(target, a, b, c, from, to);
  }

  /** Returns at once if the range is empty, so that such calls leave the loop's profile alone. */
  abstract void runLong(Register target, Register a, Register b, Register c, int from, int to);

  /** A loop that is not vectorised needs no second copy. */
  void runShort(Register target, Register a, Register b, Register c, int from, int to) {
    runLong(target, a, b, c, from, to);
  }
}
