package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The handles that one thread made while a scope was open. */
public final class Region {
  private static final ThreadLocal<@Nullable Region> INNERMOST = new ThreadLocal<>();
  private static final int FIRST_SWEEP = 256;

  private final Thread thread = Thread.currentThread();
  private final @Nullable Region parent;
  private final int depth;
  private final List<Stake> stakes = new ArrayList<>();
  private int nextSweep = FIRST_SWEEP;
  private volatile boolean closed;

  /**
   * Finds a stake after another region has replaced the storage's hint. Short regions and new
   * storages are spared it: it is null until the first sweep, and lacks a storage's first stake.
   */
  private @Nullable Map<Storage, Stake> revisited;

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
      pass(tensor, tensor.owner(), region);
    }
  }

  /** Passes a handle that this region or one inside it owns to the region around this one. */
  public void keep(Tensor tensor) {
    requireOwnThread("keep");
    if (closed) {
      throw new IllegalStateException("Scope.keep: the scope is closed");
    }
    Stake owner = tensor.owner();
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
    for (Region region = INNERMOST.get(); region != null && !closed; region = region.parent) {
      region.closed = true;
      INNERMOST.set(region.parent);
      for (int i = region.stakes.size() - 1; i >= 0; i--) {
        region.stakes.get(i).end();
      }
      region.stakes.clear();
      region.revisited = null;
    }
  }

  private static void pass(Tensor tensor, @Nullable Stake from, @Nullable Region heir) {
    Storage storage = tensor.storage();
    Stake to = heir == null ? null : heir.join(storage);
    // Another thread may release the handle at any time, and then leaves the stake that it finds.
    Stake left = tensor.changeOwner(from, to) ? from : to;
    if (left != null) {
      left.tryLeave();
    }
  }

  private Stake join(Storage storage) {
    Stake known = storage.latestStake;
    if (known == null || known.region() != this) {
      known = revisited != null && storage.wasStaked ? revisited.get(storage) : null;
    }
    return known != null && known.tryJoin() ? known : newStake(storage);
  }

  private Stake newStake(Storage storage) {
    if (stakes.size() >= nextSweep) {
      stakes.removeIf(Stake::endIfUseless);
      nextSweep = Math.max(FIRST_SWEEP, 2 * stakes.size());
      revisited = revisited == null ? new WeakHashMap<>() : revisited;
    }
    Stake stake = new Stake(this, storage);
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
