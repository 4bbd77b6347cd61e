package org.ndcl.internal.jvm;

import org.ndcl.internal.backend.PanelPlan;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
final class JvmPanel {
  private JvmPanel() {}

  static void run(PanelPlan plan) {
    throw new UnsupportedOperationException();
  }
}
