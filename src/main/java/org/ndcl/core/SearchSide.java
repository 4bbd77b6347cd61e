package org.ndcl.core;

/** Where a value is placed among sorted elements that equal it. */
public enum SearchSide {
  /** Before them. */
  LEFT,
  /** After them. */
  RIGHT
}
