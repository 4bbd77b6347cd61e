package org.ndcl.core;

/** The way in which values are sorted. NaN comes last in both. */
public enum SortDirection {
  /** From the smallest to the largest. */
  ASCENDING,
  /** From the largest to the smallest. */
  DESCENDING
}
