package org.ndcl.io;

import java.io.IOException;
import java.nio.file.Path;

/** What every public load and save does around its format's own work. */
final class FileCalls {
  interface Load<T> {
    T run() throws IOException;
  }

  private FileCalls() {}

  static <T> T load(String function, Path path, Load<T> load) throws IOException {
    try {
      RegularFile.require(path);
      return load.run();
    } catch (IOException cause) {
      throw FileErrors.naming(function, path, cause);
    }
  }

  static void save(String function, Path path, AtomicFile.Contents contents) throws IOException {
    try {
      AtomicFile.replace(path, contents);
    } catch (IOException cause) {
      throw FileErrors.naming(function, path, cause);
    }
  }
}
