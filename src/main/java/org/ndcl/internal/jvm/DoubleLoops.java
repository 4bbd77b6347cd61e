package org.ndcl.internal.jvm;

import org.ndcl.internal.backend.Op;

/** The frequent operations on FLOAT64. The JIT compiler vectorises each small method by itself. */
final class DoubleLoops {
  private DoubleLoops() {}

  static void compute(Op op, double[] out, double[] a, double[] b, int count) {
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

  static void compare(Op op, long[] out, double[] a, double[] b, int count) {
    switch (op) {
      case EQUAL -> equal(out, a, b, count);
      case NOT_EQUAL -> notEqual(out, a, b, count);
      case LESS -> less(out, a, b, count);
      case LESS_EQUAL -> lessEqual(out, a, b, count);
      default -> throw new AssertionError(op + " has no loop");
    }
  }

  static void select(double[] out, long[] truths, double[] yes, double[] no, int count) {
    for (int i = 0; i < count; i++) {
      // Reading both first lets the compiler choose without a branch.
      double ifTrue = yes[i];
      double ifFalse = no[i];
      out[i] = truths[i] != 0 ? ifTrue : ifFalse;
    }
  }

  private static void add(double[] out, double[] a, double[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] + b[i];
    }
  }

  private static void subtract(double[] out, double[] a, double[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] - b[i];
    }
  }

  private static void multiply(double[] out, double[] a, double[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] * b[i];
    }
  }

  private static void negate(double[] out, double[] a, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = -a[i];
    }
  }

  private static void abs(double[] out, double[] a, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Math.abs(a[i]);
    }
  }

  private static void divide(double[] out, double[] a, double[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] / b[i];
    }
  }

  private static void sqrt(double[] out, double[] a, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Math.sqrt(a[i]);
    }
  }

  private static void minimum(double[] out, double[] a, double[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Math.min(a[i], b[i]);
    }
  }

  private static void maximum(double[] out, double[] a, double[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Math.max(a[i], b[i]);
    }
  }

  private static void nextAfter(double[] out, double[] a, double[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Math.nextAfter(a[i], b[i]);
    }
  }

  private static void equal(long[] out, double[] a, double[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] == b[i] ? 1 : 0;
    }
  }

  private static void notEqual(long[] out, double[] a, double[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] != b[i] ? 1 : 0;
    }
  }

  private static void less(long[] out, double[] a, double[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] < b[i] ? 1 : 0;
    }
  }

  private static void lessEqual(long[] out, double[] a, double[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] <= b[i] ? 1 : 0;
    }
  }
}
