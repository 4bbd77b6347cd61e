package org.ndcl.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** The calls that reached the driver, in order, in a JVM that {@link MockGpu} started. */
public record DriverCalls(List<Call> all) {
  static final String LOG = "MOCK_LOG";

  /** What a call did. */
  public enum Kind {
    BUILD,
    LAUNCH,
    /** Allocated a plain buffer. */
    BUFFER,
    /** Allocated a buffer in pinned host memory. */
    PINNED,
    /** Allocated shared virtual memory. */
    SVM,
    RELEASE,
    /** Failed because a buffer did not fit in {@code MOCK_FREE_MEMORY}. */
    EXHAUSTED,
    READ,
    WRITE,
    COPY,
    MAP,
    WAIT
  }

  /**
   * One call. Its size is in work-items for a launch, and otherwise in bytes. The detail of a
   * launch is its group size and its kernel's name, and that of a transfer is {@code blocking} or
   * {@code queued}.
   */
  public record Call(Kind kind, long size, String detail) {
    private static Call parse(String line) {
      String[] words = line.split(" ", 3);
      Kind kind = Kind.valueOf(words[0].toUpperCase(Locale.ROOT));
      return new Call(kind, Long.parseLong(words[1]), words.length > 2 ? words[2] : "");
    }
  }

  /** Those that any thread makes while {@code work} runs. */
  public static DriverCalls during(Runnable work) {
    Path log = Path.of(Objects.requireNonNull(System.getenv(LOG), "run this with MockGpu"));
    try {
      int start = (int) Files.size(log);
      work.run();
      return new DriverCalls(
          Files.readString(log).substring(start).lines().map(Call::parse).toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<Call> of(Kind... kinds) {
    return all.stream().filter(call -> List.of(kinds).contains(call.kind)).toList();
  }

  public long totalSize(Kind... kinds) {
    return of(kinds).stream().mapToLong(Call::size).sum();
  }
}
