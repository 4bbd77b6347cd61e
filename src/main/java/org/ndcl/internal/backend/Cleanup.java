package org.ndcl.internal.backend;

import java.lang.ref.Cleaner;

/** The library's one cleaner thread, which starts at its first use. */
public final class Cleanup {
  private static final Cleaner CLEANER = Cleaner.create();

  private Cleanup() {}

  public static Cleaner.Cleanable whenUnreachable(Object owner, Runnable action) {
    return CLEANER.register(owner, action);
  }
}
