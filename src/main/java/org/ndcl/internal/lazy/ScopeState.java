package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The state of a {@code Scope}: the tensors that one thread made while it was open, counted in one
 * {@link ScopeEntry} for each storage.
 */
public final class ScopeState {
  /**
   * Each thread's innermost scope, in a cell that the scopes write without a lookup. The cell is of
   * a JDK class, so a pooled thread keeps no class loader alive.
   */
  private static final ThreadLocal<@Nullable AtomicReference<@Nullable ScopeState>> INNERMOST =
      new ThreadLocal<>();

  private static final int FIRST_SWEEP = 256;

  /** Spares a program without scopes the lookup. A thread needs to see only its own write. */
  private static boolean isAnyOpened;

  private final Thread thread = Thread.currentThread();
  private final AtomicReference<@Nullable ScopeState> innermost;
  private final @Nullable ScopeState parent;
  private final int depth;
  private final List<ScopeEntry> entries = new ArrayList<>();
  private int nextSweep = FIRST_SWEEP;
  private boolean closed;

  /**
   * Finds a storage's entry after another scope has replaced {@link Storage#latestScopeEntry}. To
   * keep short scopes and new storages cheap, it is null until the first sweep, and omits a
   * storage's first entry.
   */
  private @Nullable Map<Storage, ScopeEntry> revisited;

  private ScopeState(AtomicReference<@Nullable ScopeState> innermost) {
    this.innermost = innermost;
    this.parent = innermost.getPlain();
    this.depth = parent == null ? 0 : parent.depth + 1;
  }

  public static ScopeState open() {
    AtomicReference<@Nullable ScopeState> cell = INNERMOST.get();
    if (cell == null) {
      cell = new AtomicReference<>();
      INNERMOST.set(cell);
      isAnyOpened = true;
    }
    ScopeState scope = new ScopeState(cell);
    cell.setPlain(scope);
    return scope;
  }

  /** Gives a new tensor to this thread's innermost scope, if there is one. */
  public static void adopt(Tensor tensor) {
    AtomicReference<@Nullable ScopeState> cell = isAnyOpened ? INNERMOST.get() : null;
    ScopeState scope = cell == null ? null : cell.getPlain();
    if (scope != null) {
      transfer(tensor, tensor.owner(), scope);
    }
  }

  /** Moves a tensor that this scope or one inside it owns to the enclosing scope. */
  public void keep(Tensor tensor) {
    requireOpen("keep");
    ScopeEntry owner = tensor.owner();
    if (owner != null && owner.scope().thread == thread && owner.scope().depth >= depth) {
      transfer(tensor, owner, parent);
    }
  }

  /** Releases the tensors that this scope owns, but for the given ones, which it goes on owning. */
  public void releaseAllBut(Tensor[] kept) {
    requireOpen("releaseAllBut");
    Storage[] storages = new Storage[kept.length];
    for (int i = 0; i < kept.length; i++) {
      storages[i] = kept[i].storage();
    }
    int old = entries.size();
    revisited = null;
    for (int i = 0; i < kept.length; i++) {
      ScopeEntry owner = kept[i].owner();
      if (owner != null && owner.scope() == this) {
        // The old entry also counts the other views of the storage.
        move(kept[i], owner, addEntry(storages[i]));
      }
    }
    endEntries(old);
  }

  /** Releases the tensors, after those of any inner scope that was left open. */
  public void close() {
    if (closed) {
      return;
    }
    requireOwnThread("close");
    for (ScopeState scope = innermost.getPlain(); scope != null && !closed; scope = scope.parent) {
      scope.closed = true;
      innermost.setPlain(scope.parent);
      scope.endEntries(scope.entries.size());
      scope.revisited = null;
    }
  }

  /** Ends and removes the first entries, newest first, so that results go before their inputs. */
  private void endEntries(int count) {
    for (int i = count - 1; i >= 0; i--) {
      entries.get(i).end();
    }
    (count == entries.size() ? entries : entries.subList(0, count)).clear();
  }

  private static void transfer(
      Tensor tensor, @Nullable ScopeEntry from, @Nullable ScopeState newOwner) {
    Storage storage = tensor.storage();
    move(tensor, from, newOwner == null ? null : newOwner.join(storage));
  }

  /** {@code to} has counted the tensor already. */
  private static void move(Tensor tensor, @Nullable ScopeEntry from, @Nullable ScopeEntry to) {
    // Another thread may release the tensor at any time, and then leaves whichever entry owns it.
    ScopeEntry left = tensor.changeOwner(from, to) ? from : to;
    if (left != null) {
      left.tryLeave();
    }
  }

  private ScopeEntry join(Storage storage) {
    ScopeEntry known = storage.latestScopeEntry;
    if (known == null || known.scope() != this) {
      known = revisited != null && storage.hadScopeEntry ? revisited.get(storage) : null;
    }
    return known != null && known.tryJoin() ? known : newEntry(storage);
  }

  private ScopeEntry newEntry(Storage storage) {
    if (entries.size() >= nextSweep) {
      entries.removeIf(ScopeEntry::endIfUseless);
      nextSweep = Math.max(FIRST_SWEEP, 2 * entries.size());
      revisited = revisited == null ? new WeakHashMap<>() : revisited;
    }
    return addEntry(storage);
  }

  private ScopeEntry addEntry(Storage storage) {
    ScopeEntry entry = new ScopeEntry(this, storage);
    if (revisited != null && storage.hadScopeEntry) {
      revisited.put(storage, entry);
    }
    storage.hadScopeEntry = true;
    storage.latestScopeEntry = entry;
    entries.add(entry);
    return entry;
  }

  private void requireOpen(String method) {
    requireOwnThread(method);
    if (closed) {
      throw new IllegalStateException("Scope." + method + ": the scope is closed");
    }
  }

  private void requireOwnThread(String method) {
    if (Thread.currentThread() != thread) {
      throw new IllegalStateException(
          "Scope." + method + ": the scope belongs to the thread " + thread.getName());
    }
  }
}
