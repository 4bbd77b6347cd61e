package org.ndcl.internal.opencl.runtime;

import com.sun.jna.Platform;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.util.Memoized;
import org.ndcl.internal.util.PrivateFolders;
import org.ndcl.internal.util.Warnings;

/**
 * A disk cache of compiled programs, shared between processes. Each file holds a checksum and then
 * the binary, because a driver would run a damaged binary or crash on it.
 */
final class BinaryCache {
  private static final long CAPACITY = 256 << 20;
  private static final int DIGEST_BYTES = 2 * Integer.BYTES;

  private final Path folder;
  private final Memoized<String> machine;
  private final long capacity;
  private long bytesUntilTrim;

  /** {@code machine} describes all else that decides what a source compiles to. */
  BinaryCache(Path folder, Memoized<String> machine, long capacity) {
    this.folder = folder;
    this.machine = machine;
    this.capacity = capacity;
  }

  /** The device's cache, or null outside Linux. */
  static @Nullable BinaryCache forDevice(DeviceInfo info) {
    return Platform.isLinux()
        ? new BinaryCache(folderFor(info), new Memoized<>(() -> describe(info)), CAPACITY)
        : null;
  }

  private static Path folderFor(DeviceInfo info) {
    String forPocl = System.getenv().getOrDefault(PoclFolder.VARIABLE, "");
    String caches =
        info.platform().equals(DeviceInfo.POCL) && !forPocl.isEmpty()
            ? forPocl
            : System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    Path root =
        caches.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(caches);
    return root.resolve("ndcl/kernels");
  }

  /** Also true if the folder cannot be read. This needs no key, and does not make the folder. */
  boolean isEmpty() {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      return !files.iterator().hasNext();
    } catch (IOException absent) {
      return true;
    }
  }

  /** Whether a file, intact or not, is stored under this key. */
  boolean contains(String key) {
    return prepare() && fileOf(key).toFile().exists();
  }

  /** Null unless an intact binary has been stored under this key. */
  byte @Nullable [] load(String key) {
    if (!prepare()) {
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
    if (!prepare()) {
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
    } catch (NoSuchFileException e) {
      // The folder has just been deleted, which is allowed. The next use makes it again.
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
        PrivateFolders.list(folder.toFile()).stream()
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

  /** Whether the folder can be used. It may be deleted at any time, so each use asks again. */
  private boolean prepare() {
    try {
      machine.get();
      PrivateFolders.create(folder);
      return true;
    } catch (NoSuchFileException e) {
      // It was deleted as it was being made.
    } catch (UncheckedIOException e) {
      advise("cannot tell this processor from others (" + e.getCause() + ")");
    } catch (IOException e) {
      advise("cannot be used (" + e + ")");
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
            + ", so every run builds its kernels again; set "
            + "XDG_CACHE_HOME, or for PoCL POCL_CACHE_DIR, to a folder of your own that has room");
  }

  private Path fileOf(String key) {
    return folder.resolve(HexFormat.of().formatHex(digest(machine.get() + key, new byte[0])));
  }

  /** The checksum covers the file's name too, so that a renamed file is rejected. */
  private static byte[] checksum(Path file, byte[] binary) {
    return digest(String.valueOf(file.getFileName()), binary);
  }

  /**
   * Two 32-bit CRCs, whose polynomials share no factor, and so are as strong as one of 64 bits. The
   * folder is private, so nobody forges a collision, and SHA-256 would add tens of milliseconds to
   * a short run.
   */
  private static byte[] digest(String text, byte[] bytes) {
    byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
    ByteBuffer digest = ByteBuffer.allocate(DIGEST_BYTES);
    for (Checksum crc : List.of(new CRC32(), new CRC32C())) {
      crc.update(encoded);
      crc.update(bytes);
      digest.putInt((int) crc.getValue());
    }
    return digest.array();
  }

  /**
   * Describes the device, the driver, its settings and the CPU's features. The name alone is not
   * enough: virtual machines that share a home folder may give one name to different processors.
   */
  private static String describe(DeviceInfo info) {
    Map<String, String> settings = new TreeMap<>(System.getenv());
    settings
        .keySet()
        .removeIf(name -> !name.startsWith("CL_CONFIG_") && !name.contains("BUILD_OPTIONS"));
    // This reads through a stream, since a channel fails on an interrupted thread.
    try (BufferedReader in =
        new BufferedReader(new FileReader("/proc/cpuinfo", StandardCharsets.UTF_8))) {
      String features =
          in.lines()
              .filter(line -> line.startsWith("flags") || line.startsWith("Features"))
              .findFirst()
              .orElse("");
      return String.join(
          "\n", info.platform(), info.name(), info.driverVersion(), features, settings.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
