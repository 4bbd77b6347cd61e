package org.ndcl.core;

/** The order of the first two axes of a grid. */
public enum GridIndexing {
  /** Cartesian: the first vector runs along axis 1, and the second along axis 0. */
  XY,
  /** As in a matrix: each vector runs along the axis of its own number. */
  IJ
}
