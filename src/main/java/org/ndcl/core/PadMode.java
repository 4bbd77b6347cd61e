package org.ndcl.core;

/** What fills the padding. The examples pad {@code 1 2 3} by two on each side. */
public enum PadMode {
  /** One value: {@code 0 0 1 2 3 0 0}. */
  CONSTANT,
  /** The nearest element: {@code 1 1 1 2 3 3 3}. */
  EDGE,
  /** The image in a mirror on the last element: {@code 3 2 1 2 3 2 1}. */
  REFLECT,
  /** The image in a mirror past the last element: {@code 2 1 1 2 3 3 2}. */
  SYMMETRIC,
  /** The other end: {@code 2 3 1 2 3 1 2}. */
  WRAP
}
