package org.ndcl.internal.format;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * Checks that a path is a regular file. Opening a pipe or a device may block, and a save must not
 * replace one.
 */
final class RegularFile {
  private RegularFile() {}

  static void require(Path path) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      String kind = attributes.isDirectory() ? "a directory" : "a pipe, a socket or a device";
      throw new IOException("it is " + kind + "; give the path of a regular file");
    }
  }
}
