package org.ndcl.internal.backend;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;

/**
 * A batch of matrix products, stored in the output or subtracted from it. The operands have one
 * type: UINT32, UINT64, or a floating one of at least 32 bits. None is empty. They may share a
 * block, but the output shares no element with the others.
 *
 * <p>Java and the CPU kernels add in one order, so that they give the same bits. A sum is cut into
 * blocks of {@link #BLOCK_DEPTH} terms. A block is a chain of fused multiply-adds that starts from
 * zero, and the blocks are added to the output, or subtracted from it, in sequence. A complex term
 * counts as two real ones: the left factor's real part comes first. The one exception is {@link
 * #sumsInLanes}. The error grows with the number of blocks, so the caller splits long sums.
 *
 * @param batch the axes that count the matrices, fastest first
 * @param depth the axis that is summed over
 */
public record MatmulPlan(
    Operand output,
    Operand left,
    Operand right,
    List<Axis> batch,
    Axis rows,
    Axis columns,
    Axis depth,
    boolean subtracts) {
  public static final int BLOCK_DEPTH = 256;
  public static final int DOT_BYTES = 32;

  /** A loop, with the number of elements that one step moves in each operand. */
  public record Axis(long length, long output, long left, long right) {
    public static final Axis SINGLE = new Axis(1, 0, 0, 0);

    /** One loop in place of this and one around it, or null if the steps allow none. */
    private @Nullable Axis within(Axis outer) {
      if (length == 1) {
        return outer;
      }
      boolean continues =
          outer.output == output * length
              && outer.left == left * length
              && outer.right == right * length;
      return continues ? new Axis(length * outer.length, output, left, right) : null;
    }

    private Axis swapped() {
      return new Axis(length, output, right, left);
    }
  }

  /**
   * For operands of shapes (…, m, n), (…, m, k) and (…, k, n). Matrices that share a factor are
   * joined into one where their strides allow, and the output's faster axis becomes the columns.
   */
  public static MatmulPlan of(Operand output, Operand left, Operand right, boolean subtracts) {
    Layout c = output.layout();
    Layout a = left.layout();
    Layout b = right.layout();
    int row = c.ndim() - 2;
    int column = row + 1;
    Axis rows = new Axis(c.shape().get(row), c.stride(row), a.stride(row), 0);
    Axis columns = new Axis(c.shape().get(column), c.stride(column), 0, b.stride(column));
    Axis depth = new Axis(a.shape().get(column), 0, a.stride(column), b.stride(row));
    List<Axis> batch = new ArrayList<>(row);
    for (int i = row - 1; i >= 0; i--) {
      Axis axis = new Axis(c.shape().get(i), c.stride(i), a.stride(i), b.stride(i));
      if (axis.length == 1) {
        continue;
      }
      Axis taller = axis.right == 0 ? rows.within(axis) : null;
      Axis wider = axis.left == 0 ? columns.within(axis) : null;
      if (taller != null) {
        rows = taller;
      } else if (wider != null) {
        columns = wider;
      } else {
        append(batch, axis);
      }
    }
    MatmulPlan plan = new MatmulPlan(output, left, right, batch, rows, columns, depth, subtracts);
    boolean isColumnMajor = Math.abs(rows.output) < Math.abs(columns.output);
    return isColumnMajor && rows.length > 1 && columns.length > 1 ? plan.transposed() : plan;
  }

  public DType type() {
    return output.type();
  }

  /**
   * Whether these are real dot products with one contiguous vector, which take vector instructions
   * along the sum. The terms then go in turn to the lanes of {@link #DOT_BYTES}, and each lane adds
   * its chains of one block in sequence. The upper half of the lanes is added to the lower half
   * until one is left. The terms that fill no last vector follow as a chain.
   */
  public boolean sumsInLanes() {
    return depth.length >= DOT_BYTES / type().itemSize() && isContiguousDot();
  }

  /** As {@link #sumsInLanes}, at any depth. With fewer terms than lanes, the two orders are one. */
  public boolean isContiguousDot() {
    return (rows.length == 1 || columns.length == 1)
        && depth.left == 1
        && depth.right == 1
        && !Kind.isComplex(type());
  }

  public long matrices() {
    long count = 1;
    for (Axis axis : batch) {
      count *= axis.length;
    }
    return count;
  }

  /** The positions of one matrix's first elements in the output, the left and the right operand. */
  public long[] origins(long matrix) {
    long[] origins = {output.layout().offset(), left.layout().offset(), right.layout().offset()};
    long rest = matrix;
    for (Axis axis : batch) {
      long index = rest % axis.length;
      rest /= axis.length;
      origins[0] += index * axis.output;
      origins[1] += index * axis.left;
      origins[2] += index * axis.right;
    }
    return origins;
  }

  /** The same work, as the transposed factors in reverse order. */
  public MatmulPlan transposed() {
    List<Axis> swapped = batch.stream().map(Axis::swapped).toList();
    return new MatmulPlan(
        output,
        right,
        left,
        swapped,
        columns.swapped(),
        rows.swapped(),
        depth.swapped(),
        subtracts);
  }

  private static void append(List<Axis> batch, Axis outer) {
    int last = batch.size() - 1;
    Axis merged = last < 0 ? null : batch.get(last).within(outer);
    if (merged == null) {
      batch.add(outer);
    } else {
      batch.set(last, merged);
    }
  }
}
