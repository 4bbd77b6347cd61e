package org.ndcl.support;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import org.ndcl.core.Complex;

/** Graded, clustered, rank-deficient and badly scaled matrices, on which decompositions fail. */
public final class HardMatrices {
  private HardMatrices() {}

  public static Set<String> names() {
    return families(1).keySet();
  }

  /**
   * The elements in C order. The complex form is unitarily similar to a multiple of the real one,
   * and so just as hard.
   */
  public static Complex[] elements(String family, int rows, int columns, boolean isComplex) {
    DoubleBinaryOperator element = families(columns).get(family);
    Complex[] elements = new Complex[rows * columns];
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < columns; j++) {
        double value = element.applyAsDouble(i, j);
        double angle = isComplex ? i * i - j * j + (family.equals("random") ? value : 0.5) : 0;
        elements[i * columns + j] = new Complex(value * Math.cos(angle), value * Math.sin(angle));
      }
    }
    return elements;
  }

  private static Map<String, DoubleBinaryOperator> families(int n) {
    Random random = new Random(n);
    Map<String, DoubleBinaryOperator> all = new LinkedHashMap<>();
    all.put("random", (i, j) -> random.nextGaussian());
    all.put("huge", (i, j) -> random.nextGaussian() * 1e300);
    all.put("tiny", (i, j) -> random.nextGaussian() * 1e-300);
    all.put("zero", (i, j) -> 0);
    all.put("ones", (i, j) -> 1);
    all.put("checkerboard", (i, j) -> (i + j) % 2);
    all.put("rank one", (i, j) -> (i + 1) * (j + 1));
    all.put("Hilbert", (i, j) -> 1 / (i + j + 1));
    all.put("cycle", (i, j) -> one((i + 1) % n == j));
    all.put("reversal", (i, j) -> one(i + j == n - 1));
    all.put("Jordan", (i, j) -> one(i == j) + one(i + 1 == j));
    all.put("nilpotent", (i, j) -> one(i == j + 1));
    all.put("skew", (i, j) -> one(i == j + 1) - one(i + 1 == j));
    all.put("Wilkinson", (i, j) -> one(i == j) * Math.abs(i - n / 2.0) + one(Math.abs(i - j) == 1));
    all.put(
        "glued Wilkinson",
        (i, j) ->
            i == j
                ? Math.abs(i % 7 - 3)
                : one(Math.abs(i - j) == 1) * (Math.max(i, j) % 7 == 0 ? 1e-13 : 1));
    all.put("second difference", (i, j) -> 2 * one(i == j) - one(Math.abs(i - j) == 1));
    all.put("Frank", (i, j) -> one(i <= j + 1) * (n - Math.max(i, j)));
    all.put("repeated", (i, j) -> one(i == j) - 2.0 / n);
    all.put("nearly identity", (i, j) -> one(i == j) + 1e-15 * random.nextGaussian());
    all.put("weakly joined swaps", (i, j) -> one(((int) i ^ 1) == j) + 1e-9 * one(i == j + 1));
    all.put("subnormal column", (i, j) -> j == 0 ? 1e-320 * (i + 1) : random.nextGaussian());
    all.put("graded down", (i, j) -> random.nextGaussian() * Math.pow(1e-160, (i + j) / n));
    all.put("graded up", (i, j) -> random.nextGaussian() * Math.pow(1e160, (i + j) / n - 2));
    all.put("graded band", (i, j) -> one(Math.abs(i - j) < 2) * Math.pow(1e140, (i + j) / n - 2));
    all.put("unbalanced", (i, j) -> random.nextGaussian() * Math.pow(1e100, (i - j) / n));
    return all;
  }

  private static double one(boolean condition) {
    return condition ? 1 : 0;
  }
}
