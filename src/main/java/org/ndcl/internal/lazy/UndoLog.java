package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.internal.layout.Gaps;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Memory;

/**
 * An earlier state of an array, kept as the array itself and the elements overwritten since. After
 * {@code x.multiply(2).sum()}, the product may or may not be read again. With a log, {@code
 * x.at(0).set(1)} saves one element for it, and the array is copied only if it is read.
 *
 * <p>The log has a pending read of the whole array, through which the {@link WriteBarrier} finds it
 * at each later write. Once it has grown too long, the barrier leaves it the old memory like any
 * other reader.
 */
final class UndoLog {
  /** A log holds at most this part of its array, which bounds the work wasted if a copy follows. */
  private static final int MAX_PART = 8;

  /** Each write adds to all of an array's logs. */
  private static final int MAX_LOGS = 32;

  /** The most that an entry costs beyond its elements, in elements. */
  private static final long MAX_OVERHEAD = 2048;

  /**
   * An entry of few elements is saved and undone with no loop to speak of, and costs this for each.
   */
  private static final long OVERHEAD_PER_ELEMENT = 256;

  /** The values that some elements had before one write. */
  private record Entry(Layout written, Tensor values) {}

  /** The earlier state, which the readers see in place of the array. */
  private final Storage version;

  private final DType dtype;

  /**
   * Null once the log is discarded. A call that is waiting for memory to restore it still refers to
   * the log, and must not keep a dropped array from being collected.
   */
  private volatile @Nullable PendingRead array;

  /** The oldest first. Guarded by this object's monitor, and null once the log is discarded. */
  private @Nullable List<Entry> entries = new ArrayList<>();

  /** The cost of the entries, in elements. Guarded by the lock of the array's storage. */
  private long cost;

  private UndoLog(Storage version, Tensor whole) {
    this.version = version;
    this.dtype = whole.dtype();
    this.array = whole.storage().read(whole.layout(), dtype, version);
  }

  /** Whether a log could serve a read of this view: one of over half of the array. */
  static boolean serves(Layout view, Storage storage) {
    return view.sizeWithoutRepeats() > storage.elements() / 2;
  }

  /**
   * Whether logs should serve all that they can of these readers, across a write to the target.
   *
   * @param evenIfFull whether to start a log though the device has no memory to restore it now
   */
  static boolean suits(Tensor target, List<PendingRead> readers, boolean evenIfFull) {
    Storage storage = target.storage();
    long costLeft = storage.elements() / MAX_PART - costOf(target);
    if (costLeft < 0) {
      return false;
    }
    int served = 0;
    int logs = 0;
    for (int i = 0; i < readers.size(); i++) {
      UndoLog log = logOf(readers.get(i));
      if (log != null && (log.cost > costLeft || ++logs == MAX_LOGS)) {
        return false;
      }
      served += serves(readers.get(i).place().layout(), storage) ? 1 : 0;
    }
    boolean startsLog = served > logs;
    return served > 0
        && (!startsLog
            || evenIfFull
            || storage.startsOnHeap()
            || storage.bytes() <= storage.backend().pool().bytesFree());
  }

  /**
   * Saves the target's elements for some readers of its storage, whose lock the caller holds.
   * Returns false if another thread is computing one of them from the present memory.
   */
  static boolean record(Tensor target, List<PendingRead> readers) {
    try (Tensor values = WriteBarrier.snapshot(target)) {
      List<PendingRead> withoutLog = new ArrayList<>();
      for (PendingRead reader : readers) {
        UndoLog log = logOf(reader);
        if (log != null) {
          log.add(target, values);
        } else {
          withoutLog.add(reader);
        }
      }
      return withoutLog.isEmpty() || start(target, values, withoutLog);
    }
  }

  /**
   * Gives the earlier state memory of its own. Returns false if another thread restores or frees it
   * first. It waits for no storage's lock, so any kernel call may use it.
   */
  boolean restore() {
    if (!version.tryAddReference()) {
      return false;
    }
    try (Tensor restored = whole(version.newMemory())) {
      if (!copyArrayTo(restored) || !undoWritesIn(restored) || !version.lock().tryLock()) {
        return false;
      }
      try {
        boolean isFirst = version.undoLog() != null;
        if (isFirst) {
          version.publish(restored.pin());
        }
        return isFirst;
      } finally {
        version.lock().unlock();
      }
    } catch (DeviceMemoryException e) {
      // In trying to make room, the allocation may itself have restored the log.
      if (version.undoLog() != null) {
        throw e;
      }
      return false;
    } finally {
      version.dropReference();
    }
  }

  /** Lets go of the array and the saved elements. */
  void discard() {
    List<Entry> dropped;
    synchronized (this) {
      dropped = entries;
      entries = null;
    }
    if (dropped == null) {
      return;
    }
    for (Entry entry : dropped) {
      entry.values.close();
    }
    PendingRead read = array;
    array = null;
    if (read != null) {
      read.close();
    }
  }

  private static boolean start(Tensor target, Tensor values, List<PendingRead> readers) {
    Storage storage = target.storage();
    Storage version =
        new Storage(storage.backend(), storage.usmType(), storage.dtype(), storage.elements());
    try (Tensor whole = target.view(Gaps.run(0, storage.elements()))) {
      UndoLog log = new UndoLog(version, whole);
      version.defer(log);
      log.add(target, values);
      for (PendingRead reader : readers) {
        if (!reader.tryMoveTo(new PendingRead.Place(version, reader.place().layout()))) {
          return false;
        }
      }
      return true;
    } finally {
      version.dropReference();
    }
  }

  /** The log whose read of the array this is, if any. */
  private static @Nullable UndoLog logOf(PendingRead read) {
    Storage owner = read.owner();
    return owner == null ? null : owner.undoLog();
  }

  private static long costOf(Tensor target) {
    return target.size() + Math.min(OVERHEAD_PER_ELEMENT * target.size(), MAX_OVERHEAD);
  }

  private void add(Tensor target, Tensor values) {
    cost += costOf(target);
    synchronized (this) {
      if (entries != null) {
        entries.add(new Entry(target.layout(), values.view(values.layout())));
      }
    }
  }

  /** Returns false if the log has been discarded. */
  private boolean copyArrayTo(Tensor restored) {
    PendingRead read = array;
    try (PinnedInput present = read == null ? null : read.begin(null)) {
      if (present == null || present.memory == null || !present.memory.tryRetain()) {
        return false;
      }
      try (Tensor source = whole(present.memory)) {
        Planner.copyValues(restored, source);
      }
      return true;
    }
  }

  /**
   * Returns false if the log has been discarded. Another thread may be writing to the array. It
   * logs each write first, so entries that are read after the copy cover all that the copy saw.
   */
  private boolean undoWritesIn(Tensor restored) {
    List<Entry> newestFirst = new ArrayList<>();
    synchronized (this) {
      if (entries == null) {
        return false;
      }
      for (int i = entries.size() - 1; i >= 0; i--) {
        Entry entry = entries.get(i);
        newestFirst.add(new Entry(entry.written, entry.values.view(entry.values.layout())));
      }
    }
    try {
      for (Entry entry : newestFirst) {
        try (Tensor typed = restored.as(entry.values.dtype());
            Tensor part = typed.view(entry.written)) {
          Planner.copyValues(part, entry.values);
        }
      }
      return true;
    } finally {
      newestFirst.forEach(entry -> entry.values.close());
    }
  }

  /** All elements in memory of the array's size. It takes over the caller's reference. */
  private Tensor whole(Memory memory) {
    return new Tensor(version.sibling(memory), Gaps.run(0, version.elements()), dtype, false);
  }
}
