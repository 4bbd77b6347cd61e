package org.ndcl.internal.jvm;

import org.ndcl.internal.backend.MatmulPlan;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
final class JvmMatmul {
  private JvmMatmul() {}

  static void run(MatmulPlan plan) {
    throw new UnsupportedOperationException();
  }
}
