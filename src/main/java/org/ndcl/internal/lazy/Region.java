package org.ndcl.internal.lazy;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The handles that one thread made while a scope was open. They are held weakly, so that a long
 * loop inside a scope still has its garbage collected.
 */
public final class Region {
  private static final ThreadLocal<@Nullable Region> INNERMOST = new ThreadLocal<>();
  private static final int FIRST_SWEEP = 256;

  private final Thread thread = Thread.currentThread();
  private final @Nullable Region parent;
  private final int depth;
  private final List<Entry> entries = new ArrayList<>();
  private int nextSweep = FIRST_SWEEP;
  private volatile boolean closed;

  private Region(@Nullable Region parent) {
    this.parent = parent;
    this.depth = parent == null ? 0 : parent.depth + 1;
  }

  public static Region open() {
    Region region = new Region(INNERMOST.get());
    INNERMOST.set(region);
    return region;
  }

  /** Gives a new handle to this thread's innermost region, if there is one. */
  public static void adopt(Tensor tensor) {
    Region region = INNERMOST.get();
    if (region != null) {
      region.add(tensor);
    }
  }

  /** Passes a handle that this region or one inside it owns to the region around this one. */
  public void keep(Tensor tensor) {
    requireOwnThread("keep");
    if (closed) {
      throw new IllegalStateException("Scope.keep: the scope is closed");
    }
    Entry entry = tensor.owner;
    if (entry != null && entry.region.thread == thread && entry.region.depth >= depth) {
      entry.forget();
      tensor.owner = null;
      if (parent != null) {
        parent.add(tensor);
      }
    }
  }

  /** Releases the handles, after those of any inner region that was left open. */
  public void close() {
    if (closed) {
      return;
    }
    requireOwnThread("close");
    for (Region region = INNERMOST.get(); region != null && !closed; region = region.parent) {
      region.closed = true;
      INNERMOST.set(region.parent);
      for (int i = region.entries.size() - 1; i >= 0; i--) {
        region.entries.get(i).release();
      }
      region.entries.clear();
    }
  }

  private void add(Tensor tensor) {
    if (entries.size() >= nextSweep) {
      entries.removeIf(Entry::releaseIfCollected);
      nextSweep = Math.max(FIRST_SWEEP, 2 * entries.size());
    }
    Entry entry = new Entry(tensor, this);
    tensor.owner = entry;
    entries.add(entry);
  }

  private void requireOwnThread(String method) {
    if (Thread.currentThread() != thread) {
      throw new IllegalStateException(
          "Scope." + method + ": the scope belongs to the thread " + thread.getName());
    }
  }

  /** A collected handle still counts in its storage, so the entry can drop it on its behalf. */
  static final class Entry extends WeakReference<Tensor> {
    private final Region region;
    private final WeakReference<Storage> storage;
    private volatile boolean forgotten;

    /** Kept from the cleaner, which might free it only after the region has closed. */
    private volatile @Nullable Storage audited;

    private Entry(Tensor tensor, Region region) {
      super(tensor);
      this.region = region;
      Storage shared = tensor.storage();
      this.storage = shared.weakly();
      if (shared.isAudited()) {
        this.audited = shared;
      }
    }

    void forget() {
      forgotten = true;
      if (audited != null) {
        audited = null;
      }
    }

    /** Returns whether the entry has nothing left to do. */
    private boolean releaseIfCollected() {
      if (refersTo(null)) {
        release();
      }
      return forgotten;
    }

    private void release() {
      Tensor tensor = get();
      if (forgotten) {
        return;
      }
      if (tensor != null) {
        tensor.close();
        return;
      }
      Storage held = audited;
      Storage orphaned = held != null ? held : storage.get();
      if (orphaned != null) {
        orphaned.dropHandle();
      }
      forget();
    }
  }
}
