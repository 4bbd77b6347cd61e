package org.ndcl.internal.jvm;

import org.ndcl.internal.backend.RandomPlan;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
final class JvmRandom {
  private JvmRandom() {}

  static void run(RandomPlan plan) {
    throw new UnsupportedOperationException();
  }
}
