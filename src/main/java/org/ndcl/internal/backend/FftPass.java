package org.ndcl.internal.backend;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.memory.Block;

/**
 * One pass of Stockham's algorithm over memory, with a radix as large as fast memory allows.
 *
 * <p>Each transform has {@code length / radix} lines. Line {@code b}, whose phase is {@code b %
 * span}, reads the points {@code b + t * length / radix}, turns each by {@code t * phase / (span *
 * radix)} of a circle, transforms them, and writes the points {@code (b - phase) * radix + phase +
 * k * span}. An inverse pass swaps real and imaginary parts first and last, which conjugates every
 * factor in between.
 *
 * @param span the product of the radices of the earlier passes
 * @param roots {@link FftTables#roots} of the radix
 * @param twiddles {@link FftTables#twiddles} of the length; not read if the span is 1
 */
public record FftPass(
    Port input,
    Port output,
    long length,
    int radix,
    long span,
    boolean inverse,
    double scale,
    Block roots,
    Block twiddles) {
  /** The largest radix of a pass on a CPU that takes several lines side by side. */
  public static final int MAX_CPU_RADIX = 2048;

  /** The largest for one line at a time, which with a spare one fits a core's L2 cache. */
  private static final int MAX_CPU_LINE_RADIX = 16384;

  public static final int MAX_STAGE_RADIX = 8;

  /** How memory holds a sequence. */
  public enum Form {
    COMPLEX,
    REAL,
    /**
     * Points 0 and {@code period / 2} are real, whatever memory or rounding says. In an input,
     * point {@code period - i} is the conjugate of point {@code i}.
     */
    HERMITIAN
  }

  /**
   * The input or output of a pass. Points beyond the operand's middle axis are read as zero, and
   * not written.
   *
   * @param weights a complex factor for each of the pass's points; an output takes its conjugate
   */
  public record Port(Operand operand, Form form, long period, @Nullable Block weights) {
    static Port plain(Operand operand) {
      return new Port(operand, Form.COMPLEX, 0, null);
    }

    Port weightedBy(Block factors) {
      return new Port(operand, form, period, factors);
    }

    private boolean isPlainReal() {
      return form == Form.REAL && weights == null;
    }

    public long count() {
      return operand.layout().shape().get(1);
    }
  }

  /**
   * The largest radix in Java and on a CPU, which share it to give the same bits. A line that goes
   * alone starts with a stage of radix 8, even if it is folded.
   */
  public static int largestOnCpu(long length, boolean neighbours) {
    return neighbours && length % (2 * MAX_STAGE_RADIX) == 0 ? MAX_CPU_LINE_RADIX : MAX_CPU_RADIX;
  }

  /** {@code FLOAT32} or {@code FLOAT64}. */
  public DType precision() {
    return Kind.part(output.operand.type());
  }

  public long inner() {
    return output.operand.layout().shape().get(2);
  }

  public long linesPerTransform() {
    return length / radix;
  }

  /**
   * Lines are numbered by the outer axis, then by their place in a transform, then by the inner.
   */
  public long lines() {
    return output.operand.layout().shape().get(0) * linesPerTransform() * inner();
  }

  /** Whether a line's input lies closer together than that of neighbouring lines. */
  public boolean readsAlongLines() {
    return inner() == 1 && radix == length;
  }

  public boolean writesAlongLines() {
    return inner() == 1 && span == 1;
  }

  /** Whether this is a whole real transform of even length, which a CPU does in half the work. */
  public boolean canFold() {
    return radix == length && radix % 2 == 0 && (input.isPlainReal() || output.isPlainReal());
  }

  /**
   * The radices of the stages that transform so many points, one in each byte, from the lowest.
   * They are powers of two up to 8, and then odd primes.
   */
  public static long stages(int points) {
    long stages = 0;
    int shift = 0;
    for (int rest = points; rest > 1; shift += Byte.SIZE) {
      int factor = Math.min(Integer.lowestOneBit(rest), MAX_STAGE_RADIX);
      while (factor == 1 || rest % factor != 0) {
        factor += 2;
      }
      stages |= (long) factor << shift;
      rest /= factor;
    }
    return stages;
  }
}
