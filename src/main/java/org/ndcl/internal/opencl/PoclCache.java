package org.ndcl.internal.opencl;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.opencl.runtime.ExitGuard;

/**
 * Gives PoCL a temporary cache folder, before it loads, if its usual one is unwritable. PoCL
 * compiles through files there, and otherwise offers no device or fails at the first kernel.
 */
final class PoclCache {
  private static final String VARIABLE = "POCL_CACHE_DIR";

  private PoclCache() {}

  /** Returns the usual folder if it is unwritable, and otherwise null. */
  static @Nullable Path replaceIfUnwritable() {
    Path usual = usualFolder();
    if (Platform.isWindows() || isWritable(usual)) {
      return null;
    }
    try {
      Path temporary = Files.createTempDirectory("ndcl-pocl");
      NativeLibrary.getProcess()
          .getFunction("setenv")
          .invokeVoid(new Object[] {VARIABLE, temporary.toString(), 1});
      ExitGuard.afterQueuedWork(() -> delete(temporary.toFile()));
    } catch (IOException e) {
      // PoCL then offers no device, and the warning names the usual folder as the cause.
    }
    return usual;
  }

  private static Path usualFolder() {
    String chosen = System.getenv(VARIABLE);
    if (chosen != null) {
      return Path.of(chosen);
    }
    String caches = System.getenv("XDG_CACHE_HOME");
    String home = System.getenv("HOME");
    if (caches == null || caches.isEmpty()) {
      caches = home == null || home.isEmpty() ? "/tmp" : home + "/.cache";
    }
    return Path.of(caches, "pocl", "kcache");
  }

  /** Tries to write a file, since permissions reveal neither a read-only mount nor a full disk. */
  private static boolean isWritable(Path folder) {
    Path existing = folder.toAbsolutePath();
    while (existing.getParent() != null && !Files.exists(existing)) {
      existing = existing.getParent();
    }
    Path probe =
        existing.resolve(".ndcl-" + ProcessHandle.current().pid() + "-" + System.nanoTime());
    try {
      Files.write(
          probe, new byte[1], StandardOpenOption.CREATE_NEW, StandardOpenOption.DELETE_ON_CLOSE);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static void delete(File file) {
    for (File child : Objects.requireNonNullElse(file.listFiles(), new File[0])) {
      delete(child);
    }
    file.delete();
  }
}
