package org.ndcl.internal.tracking;

import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Argument;
import org.ndcl.internal.lazy.Tensor;

/**
 * Which arrays are <em>tracked</em>: computed from an argument of a function whose gradient is
 * being taken. Work on such an array is recorded, or runs {@link #untracked} on purpose, or is
 * {@linkplain #refuse refused}. While no thread takes a gradient, each test here reads one static
 * field.
 */
public final class Tracking {
  /**
   * The levels between which a thread sees marks, both excluded. The value is of a JDK class, so a
   * pooled thread keeps no class loader alive.
   */
  private static final ThreadLocal<long @Nullable []> VISIBLE = new ThreadLocal<>();

  private static final int FLOOR = 0;
  private static final int CEILING = 1;

  private static volatile int runningTapes;
  private static volatile long latestLevel;
  private static volatile @Nullable Recorder recorder;

  private Tracking() {}

  /** Whether work on the array must be recorded. */
  public static boolean sees(Tensor x) {
    return runningTapes != 0 && hasVisibleMark(x);
  }

  public static boolean sees(Tensor one, Tensor other) {
    return runningTapes != 0 && (hasVisibleMark(one) || hasVisibleMark(other));
  }

  public static boolean sees(Argument[] arguments) {
    return runningTapes != 0 && anyHasVisibleMark(arguments);
  }

  /** Whether a mark is that of a running tape which is not hidden from this thread. */
  public static boolean sees(Mark mark) {
    long level = mark.level();
    if (level == Mark.STOPPED) {
      return false;
    }
    long[] visible = visible();
    return visible[FLOOR] < level && level < visible[CEILING];
  }

  /** Throws if the array is tracked. It guards work that has no derivative. */
  public static void refuse(Tensor x) {
    noteOpaqueRead(x);
    if (sees(x)) {
      throw noDerivative();
    }
  }

  public static void refuse(Argument[] arguments) {
    if (sees(arguments)) {
      recorder().noteOpaqueWork();
      if (sees(arguments)) {
        throw noDerivative();
      }
    }
  }

  /**
   * Reports that an array's values go where no tape can follow. In the function of {@code
   * Autodiff.custom}, that hides the function's own arrays.
   */
  public static void noteOpaqueRead(Tensor x) {
    if (sees(x)) {
      recorder().noteOpaqueWork();
    }
  }

  /** Reports an array that a caller is about to write, for that same function's sake. */
  public static void noteWrite(Tensor x) {
    if (runningTapes != 0) {
      recorder().noteWrite(x);
    }
  }

  /** The same for an array that a caller is given, unless it is a view of another. */
  public static void noteNew(Tensor x) {
    if (runningTapes != 0 && x.isOnlyReference()) {
      recorder().noteWrite(x);
    }
  }

  public static UnsupportedOperationException noDerivative() {
    return new UnsupportedOperationException(
        publicCaller()
            + ": this has no derivative, and is given an array that a gradient is being taken of;"
            + " pass Autodiff.stopGradient(x) to use x as a constant, or give the derivative with"
            + " Autodiff.custom");
  }

  /** The public function that this thread is in, for a message from a layer that has no name. */
  public static String publicCaller() {
    String owner = null;
    String caller = "ndcl";
    for (StackTraceElement frame : Thread.currentThread().getStackTrace()) {
      String type = frame.getClassName();
      if (type.matches("java\\..*|org\\.ndcl\\.(internal\\..*|Adapter|ExportedSvmArray)")) {
        continue;
      }
      if (owner != null && !type.equals(owner)) {
        break;
      }
      owner = type;
      caller =
          type.substring(type.lastIndexOf('.') + 1).replace('$', '.') + "." + frame.getMethodName();
    }
    return caller;
  }

  /** Runs work with every tape hidden, so that it sees all arrays as constants. */
  public static <T> T untracked(Supplier<T> work) {
    return with(FLOOR, latestLevel, work);
  }

  public static void runUntracked(Runnable work) {
    untracked(
        () -> {
          work.run();
          return work;
        });
  }

  /** Runs work with a tape hidden, and those that began after it. */
  public static <T> T outside(long level, Supplier<T> work) {
    return with(CEILING, level, work);
  }

  public static Recorder recorder() {
    return Objects.requireNonNull(recorder);
  }

  /** Counts a new tape, and returns its level. */
  public static synchronized long startTape(Recorder ofAllTapes) {
    recorder = ofAllTapes;
    runningTapes++;
    return ++latestLevel;
  }

  public static synchronized void stopTape() {
    runningTapes--;
  }

  private static <T> T with(int bound, long level, Supplier<T> work) {
    long[] visible = visible();
    long earlier = visible[bound];
    visible[bound] = level;
    try {
      return work.get();
    } finally {
      visible[bound] = earlier;
    }
  }

  private static long[] visible() {
    long[] visible = VISIBLE.get();
    if (visible == null) {
      visible = new long[] {0, Mark.STOPPED};
      VISIBLE.set(visible);
    }
    return visible;
  }

  private static boolean hasVisibleMark(Tensor x) {
    for (Mark mark = x.marks(); mark != null; mark = mark.next()) {
      if (sees(mark)) {
        if (!Kind.isFloating(x.dtype())) {
          // A view of bits that was made before its storage got tracked values.
          throw noDerivative();
        }
        return true;
      }
    }
    return false;
  }

  private static boolean anyHasVisibleMark(Argument[] arguments) {
    for (Argument argument : arguments) {
      if (argument instanceof Tensor tensor && hasVisibleMark(tensor)) {
        return true;
      }
    }
    return false;
  }
}
