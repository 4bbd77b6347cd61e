package org.ndcl.internal.ops.random;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.ndcl.internal.backend.Philox;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.host.HeapLimit;

/**
 * A generator's state: its Philox stream, and how many branches (independent substreams) of it are
 * used. Calls take branches from number 0 up and spawned children from -1 down, so neither affects
 * the other.
 */
public final class RandomStream {
  private final Philox root;
  private final ReentrantLock callLock = new ReentrantLock();
  private long calls;
  private long children;

  public RandomStream(long seed) {
    this(new Philox(seed, 0, 0));
  }

  private RandomStream(Philox root) {
    this.root = root;
  }

  /** Gives a call the next branch. The lock spans the call, so that a failure leaves no gap. */
  public Tensor next(Function<Philox, Tensor> call) {
    callLock.lock();
    try {
      Tensor result = call.apply(root.branch(calls));
      calls++;
      return result;
    } finally {
      callLock.unlock();
    }
  }

  public synchronized List<RandomStream> spawn(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("spawn: n is " + count + "; it must be 0 or more");
    }
    HeapLimit.requireRoom(
        "spawn", (double) count * HeapLimit.MIN_OBJECT_BYTES, "spawn fewer at a time");
    List<RandomStream> spawned = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      spawned.add(new RandomStream(root.branch(-1 - children - i)));
    }
    children += count;
    return spawned;
  }
}
