package org.ndcl.core;

/** Whether a running total starts with the total of no elements: {@code include_initial}. */
public enum Initial {
  /** The first result is the first element. */
  EXCLUDED,
  /** The first result is 0 for a sum and 1 for a product, and the axis is one longer. */
  INCLUDED
}
