package org.ndcl.internal.jvm;

import org.ndcl.internal.backend.ScanPlan;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
final class JvmScan {
  private JvmScan() {}

  static void run(ScanPlan plan) {
    throw new UnsupportedOperationException();
  }
}
