package org.ndcl.core;

/**
 * What a load of a text table does with a row that has no value, such as {@code ,,} or a blank line
 * in a table of one column. Empty rows above the header or after the last value are always skipped.
 */
public enum EmptyRows {
  /** The row is a record whose values are all missing, and loads as NaNs. */
  KEEP,
  /** The row only separates others, and is left out. */
  SKIP
}
