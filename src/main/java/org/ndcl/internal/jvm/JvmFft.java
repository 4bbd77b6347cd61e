package org.ndcl.internal.jvm;

import org.ndcl.internal.backend.FftPlan;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
final class JvmFft {
  private JvmFft() {}

  static void run(FftPlan plan) {
    throw new UnsupportedOperationException();
  }
}
