package org.ndcl.internal.jvm.interpreter;

import org.ndcl.internal.ir.Op;

/** The frequent operations on FLOAT32. The JIT compiler vectorises each small method by itself. */
final class FloatLoops {
  private FloatLoops() {}

  static void compute(Op op, float[] out, float[] a, float[] b, int count) {
    switch (op) {
      case ADD -> add(out, a, b, count);
      case SUBTRACT -> subtract(out, a, b, count);
      case MULTIPLY -> multiply(out, a, b, count);
      case NEGATE -> negate(out, a, count);
      case ABS -> abs(out, a, count);
      case DIVIDE -> divide(out, a, b, count);
      case SQRT -> sqrt(out, a, count);
      case MINIMUM -> minimum(out, a, b, count);
      case MAXIMUM -> maximum(out, a, b, count);
      case NEXTAFTER -> nextAfter(out, a, b, count);
      default -> throw new AssertionError(op + " has no loop");
    }
  }

  /** As {@link #compute} with a uniform argument, if the operation has a loop for that. */
  static boolean tryCompute(
      Op op, float[] out, float[] a, Register uniform, boolean scalarFirst, int count) {
    switch (op) {
      case ADD -> addScalar(out, a, uniform.floats[0], count);
      case MULTIPLY -> multiplyByScalar(out, a, uniform.floats[0], count);
      case SUBTRACT -> {
        if (scalarFirst) {
          subtractFromScalar(out, a, uniform.floats[0], count);
        } else {
          addScalar(out, a, -uniform.floats[0], count);
        }
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  /**
   * Sums the first lanes in the pairwise order of {@link TileReducer}, two tree levels per loop.
   */
  static float sum(float[] lanes, int count) {
    int length = Integer.highestOneBit(count);
    for (int i = length; i < count; i++) {
      lanes[i - length] += lanes[i];
    }
    for (; length >= 4; length /= 4) {
      int quarter = length / 4;
      for (int i = 0; i < quarter; i++) {
        lanes[i] =
            (lanes[i] + lanes[i + 2 * quarter]) + (lanes[i + quarter] + lanes[i + 3 * quarter]);
      }
    }
    return length == 2 ? lanes[0] + lanes[1] : lanes[0];
  }

  static void compare(Op op, long[] out, float[] a, float[] b, int count) {
    switch (op) {
      case EQUAL -> equal(out, a, b, count);
      case NOT_EQUAL -> notEqual(out, a, b, count);
      case LESS -> less(out, a, b, count);
      case LESS_EQUAL -> lessEqual(out, a, b, count);
      default -> throw new AssertionError(op + " has no loop");
    }
  }

  static void select(float[] out, long[] truths, float[] yes, float[] no, int count) {
    for (int i = 0; i < count; i++) {
      // Select by bit mask: the JIT compiles a choice between floating-point numbers to a branch.
      int ifTrue = Float.floatToRawIntBits(yes[i]);
      int ifFalse = Float.floatToRawIntBits(no[i]);
      out[i] = Float.intBitsToFloat(ifFalse ^ ((ifTrue ^ ifFalse) & (int) -truths[i]));
    }
  }

  private static void add(float[] out, float[] a, float[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] + b[i];
    }
  }

  private static void subtract(float[] out, float[] a, float[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] - b[i];
    }
  }

  private static void multiply(float[] out, float[] a, float[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] * b[i];
    }
  }

  private static void addScalar(float[] out, float[] a, float scalar, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] + scalar;
    }
  }

  private static void subtractFromScalar(float[] out, float[] a, float scalar, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = scalar - a[i];
    }
  }

  private static void multiplyByScalar(float[] out, float[] a, float scalar, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] * scalar;
    }
  }

  private static void negate(float[] out, float[] a, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = -a[i];
    }
  }

  private static void abs(float[] out, float[] a, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Math.abs(a[i]);
    }
  }

  private static void divide(float[] out, float[] a, float[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] / b[i];
    }
  }

  private static void sqrt(float[] out, float[] a, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = (float) Math.sqrt(a[i]);
    }
  }

  private static void minimum(float[] out, float[] a, float[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Math.min(a[i], b[i]);
    }
  }

  private static void maximum(float[] out, float[] a, float[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Math.max(a[i], b[i]);
    }
  }

  private static void nextAfter(float[] out, float[] a, float[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Math.nextAfter(a[i], b[i]);
    }
  }

  private static void equal(long[] out, float[] a, float[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] == b[i] ? 1 : 0;
    }
  }

  private static void notEqual(long[] out, float[] a, float[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] != b[i] ? 1 : 0;
    }
  }

  private static void less(long[] out, float[] a, float[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] < b[i] ? 1 : 0;
    }
  }

  private static void lessEqual(long[] out, float[] a, float[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] <= b[i] ? 1 : 0;
    }
  }
}
