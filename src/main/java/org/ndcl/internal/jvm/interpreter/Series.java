package org.ndcl.internal.jvm.interpreter;

import java.util.function.IntToDoubleFunction;

/** A truncated power series, summed four terms to a loop: the JIT vectorises only short loops. */
final class Series {
  private final double[] coefficients;
  private final int singleTerms;

  /** {@code terms} serve FLOAT64 and {@code singleTerms} FLOAT32. Both are multiples of four. */
  Series(int terms, int singleTerms, IntToDoubleFunction coefficient) {
    this.singleTerms = singleTerms;
    this.coefficients = new double[terms];
    for (int n = 0; n < terms; n++) {
      coefficients[n] = coefficient.applyAsDouble(n);
    }
  }

  static double factorial(int n) {
    return n < 2 ? 1 : n * factorial(n - 1);
  }

  static int alternating(int n) {
    return n % 2 == 0 ? 1 : -1;
  }

  void sum(double[] out, double[] x, int count, boolean isSingle) {
    int first = (isSingle ? singleTerms : coefficients.length) - 4;
    start(out, x, first, count);
    for (int term = first - 4; term >= 0; term -= 4) {
      extend(out, x, term, count);
    }
  }

  private void start(double[] out, double[] x, int term, int count) {
    double c0 = coefficients[term];
    double c1 = coefficients[term + 1];
    double c2 = coefficients[term + 2];
    double c3 = coefficients[term + 3];
    for (int i = 0; i < count; i++) {
      double t = x[i];
      out[i] = (c3 * t + c2) * (t * t) + (c1 * t + c0);
    }
  }

  /** Adds four lower terms by Estrin's scheme. Java 17 does not vectorise Horner's. */
  private void extend(double[] out, double[] x, int term, int count) {
    double c0 = coefficients[term];
    double c1 = coefficients[term + 1];
    double c2 = coefficients[term + 2];
    double c3 = coefficients[term + 3];
    for (int i = 0; i < count; i++) {
      double t = x[i];
      double square = t * t;
      out[i] = (out[i] * square + (c3 * t + c2)) * square + (c1 * t + c0);
    }
  }
}
