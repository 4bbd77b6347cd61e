package org.ndcl.internal.util;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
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

  /**
   * Loads JNA on a thread of its own, because JNA waits for a child process as it loads, and drops
   * an interrupt that ends the wait.
   */
  private static @Nullable String load() {
    Loader loader = new Loader();
    if (!Threads.tryRunAndWait("ndcl-jna", loader, 0)) {
      loader.run();
    }
    return loader.trouble;
  }

  /**
   * A class of its own, since no other thread can run the outer one's code while it initialises.
   */
  private static final class Loader implements Runnable {
    @Nullable String trouble;

    @Override
    public void run() {
      try {
        Native.free(Native.malloc(1));
        NativeLibrary.getProcess();
      } catch (LinkageError e) {
        trouble =
            "JNA did not load ("
                + String.valueOf(e).lines().findFirst().orElse("")
                + "); set -Djna.tmpdir to a folder where it can write and run its library";
      }
    }
  }
}
