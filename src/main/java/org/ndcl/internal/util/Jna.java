package org.ndcl.internal.util;

import com.sun.jna.Native;
import org.jspecify.annotations.Nullable;

/**
 * Whether JNA works. It unpacks a native library to a folder at first use, which fails on a
 * read-only or full disk. The first call here loads it, which is slow.
 */
public final class Jna {
  private static final @Nullable String TROUBLE = load();

  private Jna() {}

  public static boolean isLoaded() {
    return TROUBLE == null;
  }

  /** Why JNA did not load and what to do, as a clause for a message, or null if it did. */
  public static @Nullable String trouble() {
    return TROUBLE;
  }

  /** Throws unless JNA works, on behalf of a function that cannot do without it. */
  public static void require(String function) {
    if (TROUBLE != null) {
      throw new UnsupportedOperationException(function + ": " + TROUBLE);
    }
  }

  private static @Nullable String load() {
    try {
      Native.free(Native.malloc(1));
      return null;
    } catch (LinkageError e) {
      return "JNA did not load ("
          + String.valueOf(e).lines().findFirst().orElse("")
          + "); set -Djna.tmpdir to a folder where it can write and run its library";
    }
  }
}
