package org.ndcl.internal.backend;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.ir.Integers;

/**
 * Sums segments of a list of entries. Segment {@code s} has the entries {@code e} from {@code
 * bounds[s]} up to {@code bounds[s + 1]}, and {@code output[s, c]} is the sum of their {@code
 * values[e] * matrix[rows[e], c]}: a sparse matrix times a dense one. The values, the matrix and
 * the output have one type, which is INT64, or floating-point of at least 32 bits. Every operand
 * but the matrix is contiguous from the start of its block.
 *
 * <p>A segment is cut into <em>pieces</em> of {@link #PIECE} entries, the last of them shorter. A
 * piece is summed from left to right with no fused multiply-add, and so are the pieces' sums. A
 * segment's sum therefore depends on no other segment, and not on the number of cores.
 *
 * <p>Work is divided by entries. A piece of segment {@code s} that starts at entry {@code e} has
 * the position {@code s + e}, and a <em>chunk</em> is the pieces whose positions have one quotient
 * by {@code PIECE}. So a chunk has at most {@code PIECE} segments and twice as many entries. Only
 * its first piece can continue an earlier segment, and only its last can be continued, by the first
 * pieces of the next chunks. A second pass adds those.
 *
 * @param output a new matrix with a row for each segment
 * @param bounds an INT32 or INT64 vector that rises from 0 to the number of entries
 * @param factors null if the terms are the values alone, and the output has one column
 */
public record SegmentPlan(
    Operand output, Operand bounds, Operand values, @Nullable Factors factors) {
  /** The length of a piece, except in a GPU's kernels. */
  public static final int PIECE = 1024;

  /**
   * What multiplies each value.
   *
   * @param rows a vector of the type of the bounds, whose elements are rows of the matrix
   * @param matrix has contiguous rows, which are any distance apart
   */
  public record Factors(Operand rows, Operand matrix) {}

  public long segments() {
    return bounds.layout().size() - 1;
  }

  public long entries() {
    return values.layout().size();
  }

  public long columns() {
    return output.layout().shape().get(1);
  }

  public long chunks(int piece) {
    return Integers.ceilDiv(segments() + entries(), piece);
  }
}
