package org.ndcl.internal.lazy;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Memory;

/**
 * A view that a kernel call reads, with what its storage held at one moment: pinned memory or an
 * undo log. The storage is not pending.
 */
final class PinnedInput implements AutoCloseable {
  final Storage storage;
  final DType dtype;
  final @Nullable Memory memory;
  final @Nullable UndoLog undoLog;

  /** The view's layout, in the kernel's axes. */
  final Layout layout;

  private final @Nullable PendingRead read;

  /** The number of the program step that gives its value, and 0 until there is one. */
  int value;

  /** The one that its kernel call pinned before. */
  @Nullable PinnedInput earlier;

  /** A view of a storage that is in memory. */
  PinnedInput(Storage storage, Layout layout, DType dtype) {
    this(storage, layout, dtype, null, storage.pin(), null);
  }

  /** Takes over the pinned memory, unless there is a log, and the use of {@code read}, if any. */
  PinnedInput(
      Storage storage,
      Layout layout,
      DType dtype,
      @Nullable UndoLog undoLog,
      @Nullable Memory memory,
      @Nullable PendingRead read) {
    this.storage = storage;
    this.layout = layout;
    this.dtype = dtype;
    this.read = read;
    this.undoLog = undoLog;
    this.memory = undoLog == null ? Objects.requireNonNull(memory) : null;
  }

  boolean isSameAs(PinnedInput other) {
    return storage == other.storage && dtype == other.dtype && layout.coincidesWith(other.layout);
  }

  @Override
  public void close() {
    if (memory != null) {
      memory.close();
    }
    if (read != null) {
      read.end();
    }
  }
}
