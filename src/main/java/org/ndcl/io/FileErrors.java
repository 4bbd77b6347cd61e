package org.ndcl.io;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;

/** Puts the function and the caller's path into the message of a failed load or save. */
final class FileErrors {
  private FileErrors() {}

  /** The two types that callers catch by name are kept; the JDK gives them no reason at all. */
  static IOException naming(String function, Path path, IOException cause) {
    String file = path.toString();
    IOException named;
    if (cause instanceof NoSuchFileException missing) {
      String reason = Objects.requireNonNullElse(missing.getReason(), "no such file");
      named = new NoSuchFileException(file, null, function + ": " + reason);
    } else if (cause instanceof AccessDeniedException) {
      String reason = "permission denied; check the permissions of the file and its folder";
      named = new AccessDeniedException(file, null, function + ": " + reason);
    } else {
      String reason = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
      named = new IOException(function + ": " + file + ": " + reason);
    }
    named.initCause(cause);
    return named;
  }
}
