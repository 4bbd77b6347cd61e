package org.ndcl.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Something that a {@link Worker} times. */
interface Library {
  String version();

  /** Reads the .npy inputs of the work that the other methods then do. */
  void load(String work, List<Path> inputs) throws IOException;

  /** Replaces each input by a view of every other element along its last axis. */
  default void slice() {
    throw new UnsupportedOperationException("this library is not timed on slices");
  }

  /** Returns a library that keeps the present work and inputs, for another thread. */
  default Library fork() {
    throw new UnsupportedOperationException("this library is not timed on several threads");
  }

  /** Does the work to its end, and lets go of the result. */
  void run();

  /** Finishes what a library would go on building in the background as the work is repeated. */
  default void settle() {}

  /** Does the work, saves the result as .npy, and tells whether it was in C order. */
  boolean save(Path file) throws IOException;

  /** Frees the inputs. */
  void drop();

  /** Returns the most bytes that arrays have held. */
  default long peakBytes() {
    throw new UnsupportedOperationException("this library does not count its memory");
  }
}
