package org.ndcl.core;

/** The order in which an array's elements lie in memory. */
public enum Order implements ArrayOption {
  /** Row-major: the last index changes fastest. */
  C,
  /** Column-major: the first index changes fastest. */
  F,
  /** {@link #F} if the input is contiguous in that order only, otherwise {@link #C}. */
  A,
  /** As close to the input's layout as possible. */
  K
}
