package org.ndcl.core;

/** How a matrix of observations holds its variables: {@code rowvar}. */
public enum Variables {
  /** Each row is a variable. */
  ROWS,
  /** Each column is a variable, as in a table. */
  COLUMNS
}
