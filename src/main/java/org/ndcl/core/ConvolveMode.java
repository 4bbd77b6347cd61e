package org.ndcl.core;

/** Which part of the convolution of {@code n} and {@code m} elements is wanted. */
public enum ConvolveMode {
  /** Wherever they overlap at all: {@code n + m - 1} results. */
  FULL,
  /** The middle {@code max(n, m)} results. */
  SAME,
  /** Where they overlap wholly: {@code abs(n - m) + 1} results. */
  VALID
}
