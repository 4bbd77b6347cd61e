package org.ndcl.internal.format;

import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.stream.Stream;

/** Puts the function and the caller's path into the message of a failed load or save. */
public final class FileErrors {
  private FileErrors() {}

  /**
   * Wraps a failure in one that names the function and the path. A missing file, a denied access
   * and an empty input keep their exception types, which callers catch. The first two get the
   * reason that the JDK omits.
   */
  public static IOException naming(String function, String file, IOException cause) {
    IOException named;
    if (cause instanceof NoSuchFileException missing) {
      String reason = Objects.requireNonNullElse(missing.getReason(), "no such file");
      named = new NoSuchFileException(file, null, function + ": " + reason);
    } else if (cause instanceof AccessDeniedException) {
      String reason = "permission denied; check the permissions of the file and its folder";
      named = new AccessDeniedException(file, null, function + ": " + reason);
    } else if (isInterruption(cause)) {
      named = new InterruptedIOException(function + ": " + file + ": the thread was interrupted");
    } else {
      String reason = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
      String message = function + ": " + file + ": " + reason;
      named =
          cause instanceof EmptyInputException
              ? new EOFException(message)
              : new IOException(message);
    }
    named.initCause(cause);
    return named;
  }

  /**
   * Whether an interrupt caused a failure. An interrupt closes the channel, and libraries wrap the
   * resulting exception in their own.
   */
  private static boolean isInterruption(IOException failure) {
    return Thread.currentThread().isInterrupted()
        && Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
            .anyMatch(ClosedChannelException.class::isInstance);
  }
}
