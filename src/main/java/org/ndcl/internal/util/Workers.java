package org.ndcl.internal.util;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads that help with {@link Parallel} loops: one for each core but the caller's. A worker
 * starts when a loop first needs it. Between loops it spins briefly, then sleeps, and then ends, so
 * an idle library has no threads.
 */
final class Workers {
  /** About what it costs to put a thread to sleep and to wake it. */
  static final long SPIN_NANOS = TimeUnit.MICROSECONDS.toNanos(50);

  /**
   * A worker may spin for as long as it has worked, up to this. So it is still awake for the next
   * large loop after a few small steps, and wastes at most half its time.
   */
  private static final long MAX_SPIN_NANOS = TimeUnit.MICROSECONDS.toNanos(500);

  private static final long SLEEP_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Enough for a kernel's private arrays, whatever {@code -Xss} says. */
  private static final long STACK_BYTES = 2 << 20;

  /** How many workers one thread wakes. Each of those wakes as many again. */
  private static final int FAN_OUT = 2;

  private static final int ENDED = 0;
  private static final int ASLEEP = 1;
  private static final int LOOKING = 2;
  private static final int WORKING = 3;

  /** The latest loop that wants help. */
  private static final AtomicReference<@Nullable Parallel> OFFERED = new AtomicReference<>();

  /** How many threads are in loops of their own. */
  private static final AtomicInteger CALLERS = new AtomicInteger();

  /** How many loops this thread is in. A worker counts as being in one. */
  private static final ThreadLocal<int @Nullable []> DEPTH = new ThreadLocal<>();

  /** How long a core is kept free for a caller that has shared the machine with another. */
  private static final long CROWD_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  /** The callers when there last were several, or 1 once that is long ago. */
  private static volatile int crowd = 1;

  private static volatile long crowdedAt;

  private static final Worker[] ALL = new Worker[Parallel.THREADS - 1];

  static {
    for (int i = 0; i < ALL.length; i++) {
      ALL[i] = new Worker(i + 1);
    }
  }

  private Workers() {}

  /** Notes that this thread starts a loop. */
  static void enter() {
    if (depth()[0]++ == 0) {
      int callers = CALLERS.incrementAndGet();
      if (callers > 1) {
        crowdedAt = System.nanoTime();
        crowd = callers;
      }
    }
  }

  static void noteSerialWork() {
    int callers = CALLERS.get();
    if (callers > 0 && depth()[0] == 0) {
      long now = System.nanoTime();
      // Every write takes the cache line from the workers.
      if (crowd <= callers || now - crowdedAt > CROWD_NANOS / 4) {
        crowdedAt = now;
        crowd = callers + 1;
      }
    }
  }

  static void leave() {
    if (--depth()[0] == 0) {
      CALLERS.decrementAndGet();
    }
  }

  private static int[] depth() {
    int[] depth = DEPTH.get();
    if (depth == null) {
      depth = new int[1];
      DEPTH.set(depth);
    }
    return depth;
  }

  /**
   * How many workers may run. Each caller keeps a core, also between its loops, so that one
   * thread's long loop does not slow another's short ones.
   */
  static int allowed() {
    int recent = crowd;
    if (recent > 1 && System.nanoTime() - crowdedAt > CROWD_NANOS) {
      recent = 1;
      crowd = 1;
    }
    return Parallel.THREADS - Math.max(recent, CALLERS.get());
  }

  /** A loop inside another leaves the workers to that one, whose shares are larger. */
  static void offer(Parallel loop) {
    if (CALLERS.get() < Parallel.THREADS && !(isHelpWanted() && depth()[0] > 1)) {
      OFFERED.set(loop);
      wakeFor(loop);
    }
  }

  /** Offers a loop whose place another one has taken and left. */
  static void offerAgain(Parallel loop) {
    if (OFFERED.get() == null && allowed() > 0 && OFFERED.compareAndSet(null, loop)) {
      wakeFor(loop);
    }
  }

  static void withdraw(Parallel loop) {
    OFFERED.compareAndSet(loop, null);
  }

  private static boolean isHelpWanted() {
    Parallel loop = OFFERED.get();
    return loop != null && loop.vacancies() > 0;
  }

  private static void wakeFor(Parallel loop) {
    int wanted = loop.vacancies();
    int freeCores = Parallel.THREADS - Math.max(CALLERS.get(), 1);
    for (int i = 0, woken = 0; i < freeCores && wanted > 0 && woken < FAN_OUT; i++) {
      if (ALL[i].state.get() == LOOKING) {
        wanted--;
      } else if (ALL[i].tryWake()) {
        wanted--;
        woken++;
      }
    }
  }

  private static final class Worker implements Runnable {
    final AtomicInteger state = new AtomicInteger(ENDED);
    private final int number;
    private volatile @Nullable Thread thread;

    Worker(int number) {
      this.number = number;
    }

    boolean tryWake() {
      if (state.compareAndSet(ASLEEP, LOOKING)) {
        LockSupport.unpark(thread);
        return true;
      }
      if (!state.compareAndSet(ENDED, LOOKING)) {
        return false;
      }
      boolean hasStarted = false;
      try {
        // Without a thread, the loop's caller does the work.
        hasStarted = Threads.tryStartDaemon("ndcl-worker", this, STACK_BYTES);
      } finally {
        if (!hasStarted) {
          state.set(ENDED);
        }
      }
      return true;
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck") // Nothing but speed depends on the yield.
    public void run() {
      thread = Thread.currentThread();
      depth()[0] = 1;
      do {
        long idleSince = System.nanoTime();
        long patience = SPIN_NANOS;
        for (long idle = 0; idle < patience; idle = System.nanoTime() - idleSince) {
          if (help()) {
            long now = System.nanoTime();
            long worked = now - idleSince - idle;
            patience = Math.min(Math.max(patience - idle + worked, SPIN_NANOS), MAX_SPIN_NANOS);
            idleSince = now;
          } else if (idle < SPIN_NANOS / 8) {
            Thread.onSpinWait();
          } else {
            // The system may have woken this thread on the caller's core.
            Thread.yield();
          }
        }
      } while (sleep());
    }

    private boolean help() {
      Parallel loop = OFFERED.get();
      if (loop == null || number > allowed() || !loop.tryJoin()) {
        return false;
      }
      state.set(WORKING);
      wakeFor(loop);
      loop.work(number);
      withdraw(loop);
      state.set(LOOKING);
      return true;
    }

    /** Returns false if no loop has come, and the thread is to end. */
    private boolean sleep() {
      state.set(ASLEEP);
      long start = System.nanoTime();
      for (long slept = 0; state.get() == ASLEEP; slept = System.nanoTime() - start) {
        // A loop that is on offer has counted on this worker, and will not wake it.
        boolean isWanted = isHelpWanted();
        if (isWanted && number <= allowed()) {
          state.set(LOOKING);
        } else if (!isWanted && slept >= SLEEP_NANOS) {
          thread = null;
          if (state.compareAndSet(ASLEEP, ENDED)) {
            return false;
          }
          thread = Thread.currentThread();
        } else {
          Thread.interrupted();
          LockSupport.parkNanos(this, isWanted ? CROWD_NANOS : SLEEP_NANOS - slept);
        }
      }
      return true;
    }
  }
}
