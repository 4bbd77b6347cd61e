package org.ndcl.internal.format;

import java.io.IOException;
import java.nio.file.Path;

/**
 * The steps that every public load and save shares: checking the path, writing atomically, and
 * naming the function and the file in errors.
 */
public final class FileCalls {
  public interface Load<T> {
    T run() throws IOException;
  }

  private FileCalls() {}

  public static <T> T load(String function, Path path, Load<T> load) throws IOException {
    try {
      RegularFile.require(path);
      return load.run();
    } catch (IOException cause) {
      throw FileErrors.naming(function, path, cause);
    }
  }

  public static void save(String function, Path path, AtomicFile.Contents contents)
      throws IOException {
    try {
      AtomicFile.replace(path, contents);
    } catch (IOException cause) {
      throw FileErrors.naming(function, path, cause);
    }
  }
}
