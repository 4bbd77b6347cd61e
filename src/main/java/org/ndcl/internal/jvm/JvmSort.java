package org.ndcl.internal.jvm;

import org.ndcl.internal.backend.SortPlan;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
final class JvmSort {
  private JvmSort() {}

  static void run(SortPlan plan) {
    throw new UnsupportedOperationException();
  }
}
