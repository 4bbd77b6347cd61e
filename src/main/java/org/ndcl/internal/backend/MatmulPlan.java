package org.ndcl.internal.backend;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;

/**
 * A batch of matrix products, stored in the output, added to it or subtracted from it. The operands
 * have one type, of at least 32 bits. None is empty. They may share a block, but the output shares
 * no element with the others.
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
    Update update) {
  public static final int BLOCK_DEPTH = 256;
  public static final int DOT_BYTES = 32;

  /** What becomes of the output's old elements. */
  public enum Update {
    STORE,
    ADD,
    SUBTRACT;

    /** The factor of the block after so many terms, or 0 if the block replaces the output. */
    public int sign(long termsBefore) {
      return this == SUBTRACT ? -1 : this == ADD || termsBefore > 0 ? 1 : 0;
    }
  }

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
   * For operands whose shapes fit as in {@code matmul}: (…, m, n), (…, m, k) and (…, k, n), where
   * the factors' batch axes broadcast, and a factor that is a vector has no m or n. Matrices that
   * share a factor are joined into one where their strides allow, and the output's faster axis
   * becomes the columns.
   */
  public static MatmulPlan of(Operand output, Operand left, Operand right, Update update) {
    Layout c = output.layout();
    Layout a = left.layout();
    Layout b = right.layout();
    int next = c.ndim();
    Axis columns = Axis.SINGLE;
    if (b.ndim() > 1) {
      next--;
      columns = new Axis(c.shape().get(next), c.stride(next), 0, b.stride(b.ndim() - 1));
    }
    Axis rows = Axis.SINGLE;
    if (a.ndim() > 1) {
      next--;
      rows = new Axis(c.shape().get(next), c.stride(next), a.stride(a.ndim() - 2), 0);
    }
    Axis depth =
        new Axis(a.shape().get(-1), 0, a.stride(a.ndim() - 1), b.stride(Math.max(b.ndim() - 2, 0)));
    List<Axis> batch = new ArrayList<>(next);
    for (int i = next - 1; i >= 0; i--) {
      Axis axis =
          new Axis(
              c.shape().get(i), c.stride(i), batchStride(a, next - i), batchStride(b, next - i));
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
    MatmulPlan plan = new MatmulPlan(output, left, right, batch, rows, columns, depth, update);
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
    for (int i = 0; i < batch.size(); i++) {
      count *= batch.get(i).length;
    }
    return count;
  }

  /** The positions of one matrix's first elements in the output, the left and the right operand. */
  public long[] origins(long matrix) {
    long[] origins = {output.layout().offset(), left.layout().offset(), right.layout().offset()};
    long rest = matrix;
    for (int i = 0; rest > 0; i++) {
      Axis axis = batch.get(i);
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
    List<Axis> swapped = new ArrayList<>(batch.size());
    for (int i = 0; i < batch.size(); i++) {
      swapped.add(batch.get(i).swapped());
    }
    return new MatmulPlan(
        output, right, left, swapped, columns.swapped(), rows.swapped(), depth.swapped(), update);
  }

  /** The stride of the axis that comes so many places before a factor's matrices, or 0. */
  private static long batchStride(Layout factor, int places) {
    int axis = factor.ndim() - 2 - places;
    return axis < 0 || factor.shape().get(axis) == 1 ? 0 : factor.stride(axis);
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
