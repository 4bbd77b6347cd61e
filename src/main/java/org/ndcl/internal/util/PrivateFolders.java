package org.ndcl.internal.util;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;

/** Folders on Linux that only this user can write, as those that hold machine code must be. */
public final class PrivateFolders {
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rwx------");

  private PrivateFolders() {}

  /** Makes the folder if it is missing, and throws unless it is private. */
  public static void create(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
    }
    if (!isPrivate(folder)) {
      throw new FileSystemException(folder.toString(), null, "open to other users");
    }
  }

  public static boolean isPrivate(Path folder, LinkOption... options) throws IOException {
    Object user = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
    return PRIVATE.containsAll(Files.getPosixFilePermissions(folder, options))
        && user.equals(Files.getAttribute(folder, "unix:uid", options));
  }

  /** What a folder holds, or nothing if it is missing or is no folder. */
  public static List<File> list(File folder) {
    File[] children = folder.listFiles();
    return children == null ? List.of() : List.of(children);
  }

  /** Deletes as much of a file or a folder as it can, and follows no link. */
  public static void delete(File file) {
    if (!file.delete() && !Files.isSymbolicLink(file.toPath())) {
      list(file).forEach(PrivateFolders::delete);
      file.delete();
    }
  }
}
