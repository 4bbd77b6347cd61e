package org.ndcl.internal.spectral;

import java.util.function.Consumer;
import org.ndcl.internal.util.Parallel;

/**
 * How divide and conquer runs.
 *
 * @param maxLeafSize the most rows of a part that is left to the QR iteration, at least 2
 */
record Division(int maxLeafSize, Products products) {
  private static final int MAX_LEAF_SIZE = 32;

  /** The parts of a problem up to this size gain more from a core each than from a device. */
  private static final int MAX_HOST_SIZE = 256;

  static Division of(Products products) {
    return new Division(MAX_LEAF_SIZE, products);
  }

  /** Whether a whole matrix whose vectors have so many rows is worth dividing. */
  boolean suits(int rows) {
    return rows > 2 * maxLeafSize;
  }

  boolean isLeaf(int size) {
    return size <= maxLeafSize;
  }

  /** Solves the two parts of a problem of some size. */
  void solveBoth(int size, Consumer<Division> one, Consumer<Division> other) {
    if (size > MAX_HOST_SIZE) {
      one.accept(this);
      other.accept(this);
    } else {
      Division onHost = new Division(maxLeafSize, Products.HOST);
      Parallel.forShares(2, 2, part -> (part == 0 ? one : other).accept(onHost));
    }
  }
}
