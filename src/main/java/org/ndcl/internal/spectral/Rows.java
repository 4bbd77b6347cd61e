package org.ndcl.internal.spectral;

/** The rows of a matrix from {@code from} up to {@code to}, shared and not copied. */
public record Rows(Matrix matrix, int from, int to) {
  public static Rows of(Matrix matrix) {
    return new Rows(matrix, 0, matrix.rows());
  }

  public int count() {
    return to - from;
  }
}
