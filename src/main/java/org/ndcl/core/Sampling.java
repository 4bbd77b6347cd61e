package org.ndcl.core;

/** Whether a sample may hold an item more than once. */
public enum Sampling {
  /** It may: the draws are independent. */
  WITH_REPLACEMENT,
  /** It may not: each draw is made among the items that are left. */
  WITHOUT_REPLACEMENT
}
