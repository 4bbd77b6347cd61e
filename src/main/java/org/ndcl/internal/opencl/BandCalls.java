package org.ndcl.internal.opencl;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.internal.backend.Bands;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.HeapArray;
import org.ndcl.internal.opencl.direct.Footprint;
import org.ndcl.internal.opencl.kernels.OpenClPrimitives;
import org.ndcl.internal.opencl.runtime.BuildException;
import org.ndcl.internal.opencl.runtime.CannotLaunchException;
import org.ndcl.internal.opencl.runtime.DirectCalls;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.runtime.NotBuiltException;
import org.ndcl.internal.util.Parallel;

/**
 * Runs {@link Bands} as {@link DirectCalls}. Each step's launch is recorded once and replayed for
 * every band. Planning it each time would take as long as its kernel, until the JIT has caught up.
 */
final class BandCalls {
  private BandCalls() {}

  /**
   * Returns false, with nothing run, if no calls can be made.
   *
   * @param routed runs the steps whose kernels are missing, and so has them built
   */
  static boolean tryRun(Bands bands, Launcher launcher, Primitives routed) {
    List<DirectCalls> threads = new ArrayList<>();
    try {
      while (threads.size() < Parallel.THREADS) {
        Footprint staged = threads.isEmpty() ? inputsOf(bands) : new Footprint();
        DirectCalls calls = DirectCalls.tryOpen(staged, 1, 1);
        if (calls == null) {
          return false;
        }
        threads.add(calls);
        if (!calls.fitsStack()) {
          return false;
        }
      }
      List<List<DirectCalls.Recorded>> launches = new ArrayList<>();
      for (Bands.Step step : bands.steps()) {
        launches.add(record(step, launcher, threads.get(0)));
      }
      bands.run(
          (step, distances, thread) -> {
            if (launches.get(step).isEmpty()) {
              Bands.Step missing = bands.steps().get(step);
              missing.runOn(routed, distances);
              // The router may have queued it, and a replay waits for nothing.
              missing.map().blocks().get(0).awaitQueuedWork();
            } else {
              threads.get(thread).replay(launches.get(step), distances);
            }
          });
      return true;
    } finally {
      threads.forEach(DirectCalls::close);
    }
  }

  /** The arrays on the heap, which the steps only read. */
  private static Footprint inputsOf(Bands bands) {
    Footprint inputs = new Footprint();
    for (Bands.Step step : bands.steps()) {
      for (Block block : step.map().blocks()) {
        if (block instanceof HeapArray array) {
          inputs.add(array, 0, array.bytes(), array.bytes(), Footprint.Use.READS);
        }
      }
    }
    return inputs;
  }

  /** The step's launches, or none if its kernel cannot be called. */
  private static List<DirectCalls.Recorded> record(
      Bands.Step step, Launcher launcher, DirectCalls calls) {
    Primitives kernels = new OpenClPrimitives(launcher.through(calls));
    try {
      return calls.record(() -> step.runOn(kernels, new long[step.map().nest().operands()]));
    } catch (NotBuiltException | BuildException | CannotLaunchException e) {
      return List.of();
    }
  }
}
