package org.ndcl.internal.backend;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.layout.Layout;

/**
 * One narrow step of a blocked factorisation or triangular solve, in place on a stack of matrices.
 * Every operand has three axes, of which the first counts the matrices, and none is empty. The
 * first operand is the target, of a floating type of at least 32 bits.
 *
 * <p>A step that factors works on the panel: the columns from {@code start} up to {@code end}, from
 * row {@code start} down. The caller has applied all earlier columns to it. Any other step works on
 * the rows from {@code start} up to {@code end}, which are contiguous.
 *
 * <p>A status is INT64, of shape (matrices, 1, 1). It holds a matrix's own number once that has
 * failed, and {@link #NO_FAILURE} until then. The panel that starts at 0 initialises it.
 */
public record PanelPlan(Step step, List<Operand> operands, long start, long end) {
  public static final int MAX_PANEL_WIDTH = 32;

  /**
   * The width of a CPU's vectors, whatever the processor: it decides the order of a dot product.
   */
  public static final int VECTOR_BYTES = 32;

  /** A long sum is made of sums of this many terms, which keeps its rounding error small. */
  public static final int TERMS_PER_SUM = 1024;

  public static final long NO_FAILURE = Long.MAX_VALUE;

  /** The kinds of step. Each comment starts with the operands that follow the target. */
  public enum Step {
    /**
     * Operands: pivots and a status. Factors with partial pivoting, and swaps whole rows, which are
     * contiguous. The pivots are INT64, of shape (matrices, rows, 1), and give the row that each
     * was swapped with. A pivot of 0 is a failure. NaN is the first choice, so that it spreads.
     */
    LU,
    /**
     * Operand: a status. Factors, and clears what lies above the diagonal in the panel's columns. A
     * pivot that is 0 or negative is a failure.
     */
    CHOLESKY,
    /**
     * Operands: V and T. Leaves R in the panel, and the reflections as {@code I - V T V^H}, with
     * LAPACK's signs. The panel of V lies where the target's does. T is as long and wide as the
     * panel is wide, and only its upper triangle is written.
     */
    HOUSEHOLDER,
    /** Operand: the pivots of {@link #LU}. Makes the same swaps. */
    SWAP,
    /**
     * Operand: the factors. Solves with their lower triangle in these rows and columns, with 1 as
     * diagonal.
     */
    FORWARD,
    /** Operand: the factors. Solves with their upper triangle in these rows and columns. */
    BACKWARD;

    public boolean factors() {
      return this == LU || this == CHOLESKY || this == HOUSEHOLDER;
    }

    /** The cost on a target of some shape, as the elements of a cheap map that takes as long. */
    public long work(Shape target, long start, long end) {
      double width = (double) (end - start);
      double length = (double) (factors() ? target.get(1) - start : target.get(2));
      return (long) (target.get(0) * length * width * (this == SWAP ? 2 : width + 2));
    }
  }

  /** Where an element of one of the operands lies. */
  public static long position(Operand stack, long matrix, long row, long column) {
    Layout layout = stack.layout();
    return layout.offset()
        + matrix * layout.stride(0)
        + row * layout.stride(1)
        + column * layout.stride(2);
  }

  public Operand target() {
    return operands.get(0);
  }

  public DType type() {
    return target().type();
  }

  public long matrices() {
    return target().layout().shape().get(0);
  }

  public long rows() {
    return target().layout().shape().get(1);
  }

  public long columns() {
    return target().layout().shape().get(2);
  }
}
