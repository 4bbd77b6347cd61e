package org.ndcl.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Shape;
import org.ndcl.support.ConcurrentWork;
import org.ndcl.support.DirectRoute;
import org.ndcl.support.Sweep;

/** Threads that run {@link SharedWork} together get the answers of running it in turn. */
class ThreadStressTest {
  private static final int THREADS = 8;

  /** On the heap; on the heap, under a board that needs kernels; in the pool. */
  private static final int[] LENGTHS = {64, 8192, 140_000};

  @Test
  @Tag("host")
  void eightThreadsAgreeWithOne() throws Exception {
    for (int seed = 0; seed < 6; seed++) {
      assertAgreement(
          seed, THREADS, LENGTHS[seed % 3], seed % 3 == 2 ? 4 : 30, ConcurrentWork::daemon);
    }
  }

  @Test
  @Tag("small-work")
  void eightThreadsAgreeWithOneWhileArraysLeaveTheHeap() throws Exception {
    try (Device.Use use = DirectRoute.newDevice("never").use()) {
      for (int seed = 0; seed < 6; seed++) {
        assertAgreement(seed, THREADS, LENGTHS[1], 20, ConcurrentWork::daemon);
      }
    }
  }

  @Test
  @Tag("small-work")
  void eightThreadsAgreeWithOneInDirectCalls() throws Exception {
    try (Device.Use use = DirectRoute.device().use()) {
      assertAgreement(0, THREADS, LENGTHS[1], 20, ConcurrentWork::daemon);
    }
  }

  @Test
  @Tag("full")
  @Tag("large")
  @Tag("schedules")
  void eightThreadsAgreeWithOneOnManyPrograms() throws Exception {
    assertAgreementOnManyPrograms();
  }

  @Test
  @Tag("full")
  @Tag("small-work")
  void eightThreadsAgreeWithOneOnManyProgramsInLoopsAndKernels() throws Exception {
    assertAgreementOnManyPrograms();
  }

  @Test
  @Tag("full")
  @Tag("large")
  void interruptsAtAnyMomentChangeNoAnswer() throws Exception {
    Queue<Thread> workers = new ConcurrentLinkedQueue<>();
    AtomicBoolean done = new AtomicBoolean();
    ConcurrentWork.daemon(
            () -> {
              while (!done.get()) {
                workers.forEach(Thread::interrupt);
                LockSupport.parkNanos(100_000);
              }
            })
        .start();
    try {
      for (int seed = 0; seed < 12; seed++) {
        workers.clear();
        assertAgreement(
            seed,
            THREADS,
            LENGTHS[seed % 3],
            20,
            ConcurrentWork::daemon,
            () -> workers.add(Thread.currentThread()));
      }
    } finally {
      done.set(true);
    }
  }

  @Test
  @Tag("full")
  @Tag("large")
  void thousandsOfVirtualThreadsAgreeWithOne() throws Exception {
    assertAgreement(0, 2000, LENGTHS[0], 4, virtualThreads());
    assertAgreement(1, 2000, LENGTHS[0], 4, virtualThreads());
    assertAgreement(2, 32, LENGTHS[2], 4, virtualThreads());
  }

  /** Before Java 24, they would deadlock if one waited for a device while it held a monitor. */
  @Test
  @Tag("large")
  void virtualThreadsKeepTheirOwnScopesAndDevices() throws Exception {
    List<Device> devices = List.of(Device.defaultDevice(), Device.of("jvm"));
    Generator shared = Generator.of(0);
    ConcurrentWork.run(
        Sweep.IS_FULL_RUN ? 2000 : 200,
        virtualThreads(),
        thread -> {
          Device device = devices.get(thread % 2);
          NdArray made;
          try (Device.Use use = device.use();
              Scope scope = Nd.scope()) {
            Thread.yield();
            made = Nd.full(Shape.of(LENGTHS[1]), thread);
            Thread.yield();
            assertThat(made.device()).isEqualTo(device);
            assertThat(made.sum().getLong()).isEqualTo((long) thread * LENGTHS[1]);
            assertThat(shared.integers(7, 8, Shape.of(3)).toIntArray()).containsExactly(7, 7, 7);
          }
          assertThat(made.toString()).startsWith("<released");
        });
  }

  private static ThreadFactory virtualThreads() throws ReflectiveOperationException {
    assumeTrue(Runtime.version().feature() >= 21, "virtual threads need Java 21");
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    return (ThreadFactory)
        Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
  }

  private static void assertAgreementOnManyPrograms() throws Exception {
    for (int seed = 0; seed < 120; seed++) {
      int length = LENGTHS[seed % 15 == 0 ? 2 : seed / 2 % 2];
      assertAgreement(seed, THREADS, length, 25, ConcurrentWork::daemon);
    }
  }

  private static void assertAgreement(
      int seed, int threads, int length, int steps, ThreadFactory factory) throws Exception {
    assertAgreement(seed, threads, length, steps, factory, () -> {});
  }

  private static void assertAgreement(
      int seed, int threads, int length, int steps, ThreadFactory factory, Runnable first)
      throws Exception {
    SharedWork model = new SharedWork(seed, threads, length, Device.of("jvm"));
    List<List<Integer>> expected = new ArrayList<>();
    IntStream.range(0, threads).forEach(worker -> expected.add(model.run(worker, steps)));

    SharedWork work = new SharedWork(seed, threads, length, Device.defaultDevice());
    ConcurrentWork.run(
        threads,
        factory,
        worker -> {
          first.run();
          assertThat(work.run(worker, steps))
              .as("worker %d of seed %d", worker, seed)
              .isEqualTo(expected.get(worker));
        });
    assertThat(work.board()).as("the board of seed %d", seed).isEqualTo(model.board());
  }
}
