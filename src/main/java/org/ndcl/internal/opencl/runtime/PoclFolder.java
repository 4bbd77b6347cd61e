package org.ndcl.internal.opencl.runtime;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceException;
import org.ndcl.internal.util.PrivateFolders;

/**
 * The temporary folder in which PoCL compiles, one for each process. PoCL aborts the process if a
 * file there is damaged or cannot be written, so it never gets a folder that outlives a run, and
 * compiles only after a check for room.
 *
 * <p>Each copy of this class, of which there is one for each class loader, holds a shared {@code
 * flock} on the folder. The last to exit empties it. If the process is killed, the next one finds
 * the folder unlocked and deletes it.
 */
public final class PoclFolder {
  static final String VARIABLE = "POCL_CACHE_DIR";

  /** Passes the folder from one class loader to the next. The process's id follows. */
  static final String PROPERTY = "org.ndcl.poclFolder.";

  /** About twice what a build without PoCL's header writes. A first launch writes less. */
  public static final long USUAL_BYTES = 512 << 10;

  /** The free space that must be left, so that a disk which fills slowly is noticed in time. */
  private static final long MARGIN_BYTES = 8 << 20;

  /**
   * A file system in memory, which is preferred because a disk can fill between the check for room
   * and the compiler's writes. A small one is left to the programs that need it.
   */
  private static final Path IN_MEMORY = Path.of("/dev/shm");

  private static final long MIN_FREE_IN_MEMORY = 512 << 20;
  private static final int MAX_LOCK_ATTEMPTS = 3;

  // Linux's values.
  private static final int O_CLOEXEC = 0x80000;
  private static final int LOCK_SH = 1;
  private static final int LOCK_EX_NB = 2 | 4;
  private static final int PROT_READ_EXEC = 1 | 4;
  private static final int MAP_PRIVATE = 2;

  private static volatile @Nullable PoclFolder current;

  private final Path path;

  /** The descriptor that holds the lock, or -1. */
  private int descriptor = -1;

  /** The file key of the locked folder, or null until it is known to be the one at the path. */
  private @Nullable Object locked;

  /** Whether the folder is new. PoCL compiles again when it misses the file of an old kernel. */
  private boolean isNew;

  PoclFolder(Path path) {
    this.path = path;
  }

  /**
   * Runs the call that loads the drivers, with PoCL pointed at the folder. PoCL reads the variable
   * once, so it is then restored, and child processes inherit the user's value. The caller is
   * inside {@link SignalGuard#around}, which keeps other class loaders out.
   */
  public static <T> T aroundLoading(Supplier<T> load) {
    if (!Platform.isLinux()) {
      return load.get();
    }
    String usersValue = System.getenv(VARIABLE);
    PoclFolder folder = open();
    current = folder;
    call("setenv", VARIABLE, folder.path.toString(), 1);
    try {
      return load.get();
    } finally {
      if (usersValue == null) {
        call("unsetenv", VARIABLE);
      } else {
        call("setenv", VARIABLE, usersValue, 1);
      }
    }
  }

  /** The folder, if the platform is PoCL and was loaded through {@link #aroundLoading}. */
  public static @Nullable PoclFolder of(String platform) {
    return platform.equals(DeviceInfo.POCL) ? current : null;
  }

  Path path() {
    return path;
  }

  /**
   * Makes the folder again if it has been deleted, and throws unless it has room for the bytes that
   * PoCL may write, which can be 0. Each build and each launch comes after this, since PoCL keeps
   * only 128 kernels loaded.
   */
  public synchronized void prepare(long bytes) {
    try {
      lock();
      if (bytes > 0 || isNew) {
        requireRoom(path, Math.max(bytes, USUAL_BYTES));
        isNew = false;
      }
    } catch (IOException e) {
      throw new DeviceException(
          "PoCL cannot compile in "
              + path
              + " ("
              + e.getMessage()
              + "); make room there, or set -Djava.io.tmpdir to a folder where it can write and run"
              + " libraries",
          e);
    }
  }

  private static PoclFolder open() {
    String property = PROPERTY + call("getpid");
    String chosen = System.getProperty(property);
    if (chosen == null) {
      Path parent = chooseParent();
      String prefix = namePrefix();
      deleteAbandoned(parent, prefix);
      chosen = parent + "/" + prefix + Long.toHexString(ThreadLocalRandom.current().nextLong());
      System.setProperty(property, chosen);
    }
    PoclFolder folder = new PoclFolder(Path.of(chosen));
    try {
      folder.lock();
    } catch (IOException e) {
      // This matters only if PoCL is installed, and prepare reports it then.
    }
    ExitGuard.afterQueuedWork(folder::emptyUnlessShared);
    // This runs after every shutdown hook, any of which may still build a kernel.
    folder.path.toFile().deleteOnExit();
    return folder;
  }

  private static Path chooseParent() {
    try {
      if (IN_MEMORY.toFile().getUsableSpace() >= MIN_FREE_IN_MEMORY) {
        requireRoom(IN_MEMORY, USUAL_BYTES);
        return IN_MEMORY;
      }
    } catch (IOException e) {
      // Containers usually forbid running code from there.
    }
    return Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
  }

  /** It names the host, since machines that share a file system may not see each other's locks. */
  private static String namePrefix() {
    byte[] host = new byte[256];
    call("gethostname", host, host.length - 1L);
    return "ndcl-pocl-" + Integer.toHexString(Native.toString(host).hashCode()) + "-";
  }

  private static void deleteAbandoned(Path parent, String prefix) {
    for (File folder : PrivateFolders.list(parent.toFile())) {
      try {
        if (folder.getName().startsWith(prefix)
            && PrivateFolders.isPrivate(folder.toPath(), LinkOption.NOFOLLOW_LINKS)) {
          int opened = check(call("open", folder.toString(), O_CLOEXEC));
          if (call("flock", opened, LOCK_EX_NB) == 0) {
            PrivateFolders.delete(folder);
          }
          call("close", opened);
        }
      } catch (IOException e) {
        // Another process has deleted it meanwhile.
      }
    }
  }

  /**
   * Makes and locks the folder, unless the locked one is still at the path. Another process may
   * take a new folder for abandoned and delete it before it is locked, hence the attempts.
   */
  private void lock() throws IOException {
    for (int attempt = 0; locked == null || !locked.equals(keyOf(path)); attempt++) {
      if (attempt == MAX_LOCK_ATTEMPTS) {
        throw new IOException("the folder is replaced as soon as it is made");
      }
      unlock();
      PrivateFolders.create(path);
      descriptor = check(call("open", path.toString(), O_CLOEXEC));
      // On a file system without locks this fails, and so does another process's attempt to delete.
      call("flock", descriptor, LOCK_SH);
      Path opened = Path.of("/proc/self/fd/" + descriptor);
      locked = Files.readAttributes(opened, BasicFileAttributes.class).fileKey();
      isNew = true;
    }
  }

  private void unlock() {
    if (descriptor >= 0) {
      call("close", descriptor);
    }
    descriptor = -1;
    locked = null;
  }

  private synchronized void emptyUnlessShared() {
    if (locked != null
        && locked.equals(keyOf(path))
        && call("flock", descriptor, LOCK_EX_NB) == 0) {
      PrivateFolders.list(path.toFile()).forEach(PrivateFolders::delete);
    }
    unlock();
  }

  private static @Nullable Object keyOf(Path file) {
    try {
      return Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
          .fileKey();
    } catch (IOException absent) {
      return null;
    }
  }

  /**
   * Allocates a file and maps it as code. The count of free bytes alone would show neither a quota,
   * nor a limit on file size, nor a {@code noexec} mount.
   */
  private static void requireRoom(Path folder, long bytes) throws IOException {
    // A file system that has no limit, such as ramfs, reports a size of 0.
    if (folder.toFile().getUsableSpace() < MARGIN_BYTES && folder.toFile().getTotalSpace() > 0) {
      throw new IOException("less than " + (MARGIN_BYTES >> 20) + " MiB is free");
    }
    byte[] name = Native.toByteArray(folder + "/ndcl-XXXXXX");
    int file = check(call("mkostemp", name, O_CLOEXEC));
    try {
      call("unlink", (Object) name);
      // Memory is slow to allocate, and its count of free bytes is exact, so the last byte will do.
      long start = folder.startsWith(IN_MEMORY) ? bytes - 1 : 0;
      int error = call("posix_fallocate", file, start, bytes - start);
      if (error != 0) {
        throw failure(error);
      }
      Object[] arguments = {0L, 1L, PROT_READ_EXEC, MAP_PRIVATE, file, 0L};
      long address = NativeLibrary.getProcess().getFunction("mmap").invokeLong(arguments);
      if (address == -1) {
        throw failure(Native.getLastError());
      }
      call("munmap", address, 1L);
    } finally {
      call("close", file);
    }
  }

  private static int call(String function, Object... arguments) {
    return NativeLibrary.getProcess().getFunction(function).invokeInt(arguments);
  }

  private static int check(int result) throws IOException {
    if (result < 0) {
      throw failure(Native.getLastError());
    }
    return result;
  }

  private static IOException failure(int error) {
    Object[] arguments = {error};
    return new IOException(
        NativeLibrary.getProcess().getFunction("strerror").invokeString(arguments, false));
  }
}
