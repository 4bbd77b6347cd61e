package org.ndcl.internal.jvm.linalg;

import org.ndcl.internal.backend.PanelPlan;

/**
 * The steps of a {@link PanelPlan} that subtract multiples of rows or columns, for one thread and
 * one type. Each works on one matrix of the stack.
 */
interface Elimination extends AutoCloseable {
  /** Factors the panel with partial pivoting, and returns whether a pivot was zero. */
  boolean lu(long matrix);

  /** Factors the panel, and returns whether a pivot was zero or negative. */
  boolean cholesky(long matrix);

  /** Swaps rows, in the columns from {@code from} up to {@code to}. */
  void swap(long matrix, long from, long to);

  /** Solves forwards or backwards, for the columns from {@code from} up to {@code to}. */
  void substitute(long matrix, long from, long to);

  @Override
  void close();
}
