package org.ndcl.core;

/**
 * How many singular vectors of an {@code m} by {@code n} matrix are wanted: {@code full_matrices}.
 */
public enum SvdMode {
  /** {@code U} and {@code Vh} are square. */
  FULL,
  /** There are {@code min(m, n)} on each side. */
  REDUCED
}
