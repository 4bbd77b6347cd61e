package org.ndcl.internal.opencl;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.opencl.runtime.ExitGuard;
import org.ndcl.internal.opencl.runtime.Settings;
import org.ndcl.internal.util.Jna;
import org.ndcl.internal.util.Threads;

/**
 * Runs the default device's jobs in Java while no driver is loaded, and adds up the time that this
 * loses. Once that would have paid for loading the driver, it does so in the background.
 */
public final class DriverlessRouter extends Router implements Runnable {
  private static final long LOAD_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

  private final AtomicLong lostNanos = new AtomicLong();

  public DriverlessRouter(long threshold) {
    super(threshold);
  }

  /**
   * Whether the machine's only driver is PoCL. No other runs kernels on small arrays, and Intel's
   * must not load unasked: a null pointer on another thread meanwhile would kill the process.
   */
  public static boolean suitsDrivers() {
    return DriverFiles.areOnlyPocl() && Settings.directCalls() == Settings.Frequency.AUTO;
  }

  @Override
  void run(Job job, long work, boolean isAddressable) {
    RouteTimes times = timesOf(job, work);
    long earlier = times.lostNanos();
    runInJava(job, times);
    long lost = times.lostNanos() - earlier;
    if (lost > 0) {
      long before = lostNanos.getAndAdd(lost);
      boolean isDue = before < LOAD_NANOS && before + lost >= LOAD_NANOS;
      if (isDue && !Threads.tryStartDaemon("ndcl-load", this, 0)) {
        lostNanos.set(0);
      }
    }
  }

  /** Passes the times on to the device that the default has turned out to be. */
  public void handOverTo(Backend found) {
    if (found instanceof OpenClBackend device) {
      device.learnFrom(this);
    }
  }

  /**
   * Loads the drivers, and leaves any warning to the program's next call: JOCL fails to load if the
   * JVM starts to exit meanwhile, which is no fault of the set-up.
   */
  @Override
  public void run() {
    // JNA takes most of the time, and a JOCL that fails leaves its library on disk.
    ExitGuard.unlessExiting(Jna::isLoaded);
    ExitGuard.unlessExiting(Discovery::devices);
  }
}
