package org.ndcl.benchmarks;

import java.util.function.Supplier;
import org.ndcl.NdArray;
import org.ndcl.Signal;
import org.ndcl.core.Band;

/** ndcl's side of {@code capabilities/filters.py}. */
final class FilterWorks {
  private static final double RATE = 360;
  private static final long SEGMENT = 1024;

  private FilterWorks() {}

  static Supplier<NdArray> sosfilt(NdArray x) {
    NdArray sos = Signal.butter(4, Band.bandpass(5, 40), RATE);
    return () -> Signal.sosfilt(sos, x);
  }

  static Supplier<NdArray> welch(NdArray x) {
    return () -> Signal.welch(x, RATE, SEGMENT).power();
  }
}
