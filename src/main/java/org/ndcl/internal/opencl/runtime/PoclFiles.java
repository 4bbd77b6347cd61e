package org.ndcl.internal.opencl.runtime;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntSupplier;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.util.PrivateFolders;

/**
 * One program's files in the {@link PoclFolder}: its bitcode, which the build writes, and a library
 * for each kernel and work-group size, which the first such launch writes.
 *
 * <p>A zip of them serves as the program's binary in the {@link BinaryCache}, because PoCL compiles
 * every kernel a second time when it is asked for a real one. They are unpacked before a build from
 * source. PoCL names their folder by its own hash of the source and the compiler, so it passes over
 * stale files.
 */
final class PoclFiles {
  /** The file that PoCL touches in a program's folder at each successful build. */
  private static final String BUILD_MARK = "last_accessed";

  /**
   * Starts the name of a file that each user of a program's folder keeps there. Devices and class
   * loaders that build the same source share one folder.
   */
  private static final String USER_MARK = ".user-";

  /** PoCL compiles one library for global sizes below this, and another for the rest. */
  static final long SMALL_GRID_LIMIT = 65535;

  /** About twice what a build with PoCL's header writes. */
  private static final long HEADER_BUILD_BYTES = 2 << 20;

  private static final int MAX_REMEMBERED_VARIANTS = 1024;

  /** Folders that have lost a user. The next build deletes those that have none left. */
  private static final Queue<File> RELEASED = new ConcurrentLinkedQueue<>();

  private final PoclFolder folder;
  private final BinaryCache cache;
  private final String key;
  private final long buildBytes;
  private final Set<String> launchedVariants = ConcurrentHashMap.newKeySet();

  /** The files that the cache holds. */
  private final Set<File> cached = ConcurrentHashMap.newKeySet();

  /** This user's mark, or null unless a build has shown which folder is the program's. */
  private volatile @Nullable File mark;

  PoclFiles(PoclFolder folder, BinaryCache cache, String key, boolean skipsHeader) {
    this.folder = folder;
    this.cache = cache;
    this.key = key;
    this.buildBytes = skipsHeader ? PoclFolder.USUAL_BYTES : HEADER_BUILD_BYTES;
  }

  /**
   * Runs the build and returns its status, or throws if there is no room for it. The caller is
   * inside {@link SignalGuard#keepingHandlers}, so no other build runs meanwhile.
   */
  int aroundBuild(IntSupplier build) {
    deleteUnused();
    folder.prepare(buildBytes);
    unpack();
    int status = build.getAsInt();
    if (status == CL.CL_SUCCESS) {
      markFolder();
    } else {
      // If the disk has filled meanwhile, that is the cause to report, and not the source.
      folder.prepare(buildBytes);
    }
    return status;
  }

  /** Throws if the launch may make PoCL compile, and there is no room for that. */
  void prepareLaunch(String kernel, long[] global, long @Nullable [] local) {
    boolean isKnown = launchedVariants.contains(variant(kernel, global, local));
    folder.prepare(isKnown ? 0 : PoclFolder.USUAL_BYTES);
  }

  /** Notes a queued launch, and returns whether it may add a file. */
  boolean noteLaunch(String kernel, long[] global, long @Nullable [] local) {
    if (launchedVariants.size() > MAX_REMEMBERED_VARIANTS) {
      launchedVariants.clear();
    }
    return launchedVariants.add(variant(kernel, global, local));
  }

  /** Stores the files in the cache, if it lacks any of them. */
  synchronized void save() {
    File own = mark;
    List<File> files = new ArrayList<>();
    if (own != null) {
      addFiles(own.getParentFile(), files);
    }
    if (cached.containsAll(files)) {
      return;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setLevel(Deflater.BEST_SPEED);
      for (File file : files) {
        zip.putNextEntry(new ZipEntry(folder.path().relativize(file.toPath()).toString()));
        Files.copy(file.toPath(), zip);
      }
    } catch (IOException e) {
      // A file has just been renamed or deleted. If a launch did that, its own save follows.
      return;
    }
    cache.store(key, bytes.toByteArray());
    cached.addAll(files);
  }

  /** The library that PoCL makes for a launch, or null if the program's folder is not known. */
  @Nullable File libraryOf(Launch launch) {
    File own = mark;
    String variant = launch.groupSize() + "-1-1-goffs0" + (launch.isSmall() ? "-smallgrid" : "");
    return own == null
        ? null
        : new File(
            own.getParent(), launch.kernel() + "/" + variant + "/" + launch.kernel() + ".so");
  }

  /** Gives up the files. No launch of the program may be queued. */
  void release() {
    File own = mark;
    if (own != null) {
      own.delete();
      RELEASED.add(own.getParentFile());
    }
  }

  /**
   * All that PoCL specialises a kernel for. Without a local size, it derives one from the global.
   */
  static String variant(String kernel, long[] global, long @Nullable [] local) {
    boolean isSmall = true;
    for (long size : global) {
      isSmall &= size < SMALL_GRID_LIMIT;
    }
    return kernel
        + (isSmall ? " small " : " large ")
        + (local == null ? "of " + Arrays.toString(global) : Arrays.toString(local));
  }

  private void unpack() {
    byte[] archive = cache.load(key);
    if (archive == null) {
      return;
    }
    // Each file appears whole or not at all, since PoCL's threads may be looking for it.
    File draft = folder.path().resolve("draft").toFile();
    try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(archive))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = folder.path().resolve(entry.getName());
        try (OutputStream out = new FileOutputStream(draft)) {
          zip.transferTo(out);
        }
        file.toFile().getParentFile().mkdirs();
        Files.move(draft.toPath(), file, StandardCopyOption.ATOMIC_MOVE);
        cached.add(file.toFile());
      }
    } catch (IOException e) {
      // PoCL compiles what is missing, provided that there still is room.
      draft.delete();
      folder.prepare(buildBytes);
    }
  }

  /** Finds the folder that has just been built, and turns its build mark into this user's. */
  private void markFolder() {
    File built = null;
    for (File file : cached) {
      File beside = new File(file.getParentFile(), BUILD_MARK);
      built = beside.exists() ? beside : built;
    }
    built = built != null ? built : newestBuildMark();
    if (built != null) {
      String name = USER_MARK + Long.toHexString(ThreadLocalRandom.current().nextLong());
      File own = new File(built.getParentFile(), name);
      mark = built.renameTo(own) ? own : null;
    }
  }

  /** Older marks are those of programs that the application has built itself. */
  private @Nullable File newestBuildMark() {
    File newest = null;
    for (File group : PrivateFolders.list(folder.path().toFile())) {
      for (File program : PrivateFolders.list(group)) {
        File built = new File(program, BUILD_MARK);
        if (built.lastModified() > (newest == null ? 0 : newest.lastModified())) {
          newest = built;
        }
      }
    }
    return newest;
  }

  private static void deleteUnused() {
    for (File program = RELEASED.poll(); program != null; program = RELEASED.poll()) {
      if (PrivateFolders.list(program).stream().noneMatch(PoclFiles::isMark)) {
        PrivateFolders.delete(program);
      }
    }
  }

  private static void addFiles(File parent, List<File> files) {
    for (File file : PrivateFolders.list(parent)) {
      if (file.isDirectory()) {
        addFiles(file, files);
      } else if (!isMark(file)) {
        files.add(file);
      }
    }
  }

  private static boolean isMark(File file) {
    return file.getName().equals(BUILD_MARK) || file.getName().startsWith(USER_MARK);
  }
}
