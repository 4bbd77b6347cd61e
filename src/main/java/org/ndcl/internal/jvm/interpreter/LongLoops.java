package org.ndcl.internal.jvm.interpreter;

import org.ndcl.internal.ir.Op;

/**
 * The frequent operations on integers and booleans. The JIT compiler vectorises each small method
 * by itself. Adding {@code bias} makes the lanes order as signed numbers. Java 17 vectorises
 * neither a comparison nor a choice, so those are written as arithmetic on the sign bit.
 */
final class LongLoops {
  private static final int SIGN = Long.SIZE - 1;

  private LongLoops() {}

  static void compute(Op op, long[] out, long[] a, long[] b, long bias, int count) {
    switch (op) {
      case ADD -> add(out, a, b, count);
      case SUBTRACT -> subtract(out, a, b, count);
      case MULTIPLY -> multiply(out, a, b, count);
      case NEGATE -> negate(out, a, count);
      case ABS -> abs(out, a, count);
      case MINIMUM -> minimum(out, a, b, bias, count);
      case MAXIMUM -> maximum(out, a, b, bias, count);
      case BITWISE_AND -> and(out, a, b, count);
      case BITWISE_OR -> or(out, a, b, count);
      case BITWISE_XOR -> xor(out, a, b, count);
      default -> throw new AssertionError(op + " has no loop");
    }
  }

  static void compare(Op op, long[] out, long[] a, long[] b, long bias, int count) {
    switch (op) {
      case EQUAL -> equal(out, a, b, count);
      case NOT_EQUAL -> notEqual(out, a, b, count);
      case LESS -> less(out, a, b, bias, count);
      case LESS_EQUAL -> lessEqual(out, a, b, bias, count);
      default -> throw new AssertionError(op + " has no loop");
    }
  }

  static void select(long[] out, long[] truths, long[] yes, long[] no, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = no[i] ^ ((yes[i] ^ no[i]) & -truths[i]);
    }
  }

  private static void add(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] + b[i];
    }
  }

  private static void subtract(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] - b[i];
    }
  }

  private static void multiply(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] * b[i];
    }
  }

  private static void negate(long[] out, long[] a, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = -a[i];
    }
  }

  private static void abs(long[] out, long[] a, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Math.abs(a[i]);
    }
  }

  private static void minimum(long[] out, long[] a, long[] b, long bias, int count) {
    for (int i = 0; i < count; i++) {
      long x = a[i];
      long y = b[i];
      out[i] = y + ((x - y) & (negativeIfLess(x, y, bias) >> SIGN));
    }
  }

  private static void maximum(long[] out, long[] a, long[] b, long bias, int count) {
    for (int i = 0; i < count; i++) {
      long x = a[i];
      long y = b[i];
      out[i] = x - ((x - y) & (negativeIfLess(x, y, bias) >> SIGN));
    }
  }

  private static void and(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] & b[i];
    }
  }

  private static void or(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] | b[i];
    }
  }

  private static void xor(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] ^ b[i];
    }
  }

  private static void equal(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = (negativeIfUnequal(a[i], b[i]) >>> SIGN) ^ 1;
    }
  }

  private static void notEqual(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = negativeIfUnequal(a[i], b[i]) >>> SIGN;
    }
  }

  private static void less(long[] out, long[] a, long[] b, long bias, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = negativeIfLess(a[i], b[i], bias) >>> SIGN;
    }
  }

  private static void lessEqual(long[] out, long[] a, long[] b, long bias, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = (negativeIfLess(b[i], a[i], bias) >>> SIGN) ^ 1;
    }
  }

  private static long negativeIfUnequal(long a, long b) {
    return (a - b) | (b - a);
  }

  /**
   * Negative exactly if a is less than b. If their signs differ, the difference may overflow, so
   * the sign of a decides.
   */
  private static long negativeIfLess(long a, long b, long bias) {
    long difference = a - b;
    return difference ^ ((a ^ b) & (difference ^ a ^ bias));
  }
}
