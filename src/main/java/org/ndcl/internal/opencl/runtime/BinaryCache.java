package org.ndcl.internal.opencl.runtime;

import com.sun.jna.Platform;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.util.Memoized;
import org.ndcl.internal.util.Warnings;

/**
 * A disk cache of compiled programs, shared between processes. Each file holds a checksum and then
 * the binary, because a driver would run a damaged binary or crash on it.
 */
final class BinaryCache {
  private static final long CAPACITY = 64 << 20;
  private static final int DIGEST_BYTES = 32;
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rwx------");

  private final Path folder;
  private final Memoized<String> machine;
  private final long capacity;
  private final Memoized<Boolean> isUsable = new Memoized<>(this::prepare);
  private long bytesUntilTrim;

  /** {@code machine} describes all else that decides what a source compiles to. */
  BinaryCache(Path folder, Memoized<String> machine, long capacity) {
    this.folder = folder;
    this.machine = machine;
    this.capacity = capacity;
  }

  /**
   * The device's cache, or null for a driver where one is not known to help. PoCL has its own, and
   * compiles a program a second time when it is asked for the binary.
   */
  static @Nullable BinaryCache forDevice(DeviceInfo info) {
    if (!info.isCpuOf(DeviceInfo.INTEL) || !Platform.isLinux()) {
      return null;
    }
    String caches = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    Path root =
        caches.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(caches);
    return new BinaryCache(
        root.resolve("ndcl/kernels"), new Memoized<>(() -> describe(info)), CAPACITY);
  }

  /** Null unless an intact binary has been stored under this key. */
  byte @Nullable [] load(String key) {
    if (!isUsable.get()) {
      return null;
    }
    Path file = fileOf(key);
    try {
      if (Files.size(file) < DIGEST_BYTES || Files.size(file) > capacity) {
        return null;
      }
      byte[] content = Files.readAllBytes(file);
      byte[] binary =
          Arrays.copyOfRange(content, Math.min(DIGEST_BYTES, content.length), content.length);
      file.toFile().setLastModified(System.currentTimeMillis());
      return Arrays.equals(Arrays.copyOf(content, DIGEST_BYTES), checksum(file, binary))
          ? binary
          : null;
    } catch (IOException absent) {
      return null;
    }
  }

  /** Stores a binary atomically: a reader sees the whole file or none. */
  synchronized void store(String key, byte[] binary) {
    if (!isUsable.get()) {
      return;
    }
    Path file = fileOf(key);
    try {
      Path draft = Files.createTempFile(folder, "draft", null);
      try {
        Files.write(draft, checksum(file, binary));
        Files.write(draft, binary, StandardOpenOption.APPEND);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      advise("cannot be written (" + e + ")");
    }
    bytesUntilTrim -= DIGEST_BYTES + binary.length;
    if (bytesUntilTrim < 0) {
      trim();
    }
  }

  /** Deletes the least recently used files, and leaves room so that the next trim is far off. */
  private void trim() {
    record Entry(File file, long used) {}
    List<Entry> newestFirst =
        Stream.of(Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]))
            .map(file -> new Entry(file, file.lastModified()))
            .sorted(Comparator.comparingLong(Entry::used).reversed())
            .toList();
    bytesUntilTrim = capacity / 4;
    long kept = 0;
    for (Entry entry : newestFirst) {
      kept += entry.file().length();
      if (kept > capacity - bytesUntilTrim) {
        entry.file().delete();
      }
    }
  }

  private boolean prepare() {
    try {
      machine.get();
      Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
      PosixFileAttributes found = Files.readAttributes(folder, PosixFileAttributes.class);
      if (PRIVATE.containsAll(found.permissions())
          && found.owner().equals(Files.getOwner(Path.of("/proc/self")))) {
        return true;
      }
      advise("is open to other users");
    } catch (UncheckedIOException e) {
      advise("cannot tell this processor from others (" + e.getCause() + ")");
    } catch (IOException e) {
      advise("cannot be written (" + e + ")");
    }
    return false;
  }

  private void advise(String trouble) {
    Warnings.once(
        "kernel cache",
        "the kernel cache "
            + folder
            + " "
            + trouble
            + ", so every run builds its kernels again; set XDG_CACHE_HOME to a folder of your own");
  }

  private Path fileOf(String key) {
    return folder.resolve(HexFormat.of().formatHex(digest(machine.get() + key, new byte[0])));
  }

  /** The checksum covers the file's name too, so that a renamed file is rejected. */
  private static byte[] checksum(Path file, byte[] binary) {
    return digest(String.valueOf(file.getFileName()), binary);
  }

  private static byte[] digest(String text, byte[] bytes) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update(text.getBytes(StandardCharsets.UTF_8));
      return digest.digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }

  /**
   * Describes the device, the driver, its settings and the CPU's features. The name alone is not
   * enough: virtual machines that share a home folder may give one name to different processors.
   */
  private static String describe(DeviceInfo info) {
    Map<String, String> settings = new TreeMap<>(System.getenv());
    settings.keySet().removeIf(name -> !name.startsWith("CL_CONFIG_"));
    // This reads through a stream, since a channel fails on an interrupted thread.
    try (InputStream in = new FileInputStream("/proc/cpuinfo")) {
      Stream<String> lines = new String(in.readAllBytes(), StandardCharsets.UTF_8).lines();
      String features = lines.filter(line -> line.startsWith("flags")).findFirst().orElse("");
      return String.join("\n", info.name(), info.driverVersion(), features, settings.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
