package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The handles that one thread made while a scope was open. */
public final class ScopeState {
  private static final ThreadLocal<@Nullable ScopeState> INNERMOST = new ThreadLocal<>();
  private static final int FIRST_SWEEP = 256;

  private final Thread thread = Thread.currentThread();
  private final @Nullable ScopeState parent;
  private final int depth;
  private final List<ScopeEntry> stakes = new ArrayList<>();
  private int nextSweep = FIRST_SWEEP;
  private volatile boolean closed;

  /**
   * Finds a stake after another region has replaced the storage's hint. Short regions and new
   * storages are spared it: it is null until the first sweep, and lacks a storage's first stake.
   */
  private @Nullable Map<Storage, ScopeEntry> revisited;

  private ScopeState(@Nullable ScopeState parent) {
    this.parent = parent;
    this.depth = parent == null ? 0 : parent.depth + 1;
  }

  public static ScopeState open() {
    ScopeState region = new ScopeState(INNERMOST.get());
    INNERMOST.set(region);
    return region;
  }

  /** Gives a new handle to this thread's innermost region, if there is one. */
  public static void adopt(Tensor tensor) {
    ScopeState region = INNERMOST.get();
    if (region != null) {
      pass(tensor, tensor.owner(), region);
    }
  }

  /** Passes a handle that this region or one inside it owns to the region around this one. */
  public void keep(Tensor tensor) {
    requireOwnThread("keep");
    if (closed) {
      throw new IllegalStateException("Scope.keep: the scope is closed");
    }
    ScopeEntry owner = tensor.owner();
    if (owner != null && owner.region().thread == thread && owner.region().depth >= depth) {
      pass(tensor, owner, parent);
    }
  }

  /** Releases the handles, after those of any inner region that was left open. */
  public void close() {
    if (closed) {
      return;
    }
    requireOwnThread("close");
    for (ScopeState region = INNERMOST.get(); region != null && !closed; region = region.parent) {
      region.closed = true;
      INNERMOST.set(region.parent);
      for (int i = region.stakes.size() - 1; i >= 0; i--) {
        region.stakes.get(i).end();
      }
      region.stakes.clear();
      region.revisited = null;
    }
  }

  private static void pass(Tensor tensor, @Nullable ScopeEntry from, @Nullable ScopeState heir) {
    Storage storage = tensor.storage();
    ScopeEntry to = heir == null ? null : heir.join(storage);
    // Another thread may release the handle at any time, and then leaves the stake that it finds.
    ScopeEntry left = tensor.changeOwner(from, to) ? from : to;
    if (left != null) {
      left.tryLeave();
    }
  }

  private ScopeEntry join(Storage storage) {
    ScopeEntry known = storage.latestStake;
    if (known == null || known.region() != this) {
      known = revisited != null && storage.wasStaked ? revisited.get(storage) : null;
    }
    return known != null && known.tryJoin() ? known : newStake(storage);
  }

  private ScopeEntry newStake(Storage storage) {
    if (stakes.size() >= nextSweep) {
      stakes.removeIf(ScopeEntry::endIfUseless);
      nextSweep = Math.max(FIRST_SWEEP, 2 * stakes.size());
      revisited = revisited == null ? new WeakHashMap<>() : revisited;
    }
    ScopeEntry stake = new ScopeEntry(this, storage);
    if (revisited != null && storage.wasStaked) {
      revisited.put(storage, stake);
    }
    storage.wasStaked = true;
    storage.latestStake = stake;
    stakes.add(stake);
    return stake;
  }

  private void requireOwnThread(String method) {
    if (Thread.currentThread() != thread) {
      throw new IllegalStateException(
          "Scope." + method + ": the scope belongs to the thread " + thread.getName());
    }
  }
}
