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
 * PoCL compiles through files in a cache folder. If it cannot write there, it offers no device or
 * fails at the first kernel, so it is given a temporary folder before it loads.
 */
final class PoclCache {
  private static final String VARIABLE = "POCL_CACHE_DIR";

  private PoclCache() {}

  /** Returns the folder that had to be replaced, if it had. */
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
      // PoCL then offers no device, and the advice names this folder as the cause.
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

  /** Permissions tell neither a read-only mount nor a full disk, so this tries. */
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
