package org.ndcl.internal.jvm.index;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.Order;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.LoopNest;

/** A layout's elements in C order, as the fewest lines of evenly spaced elements. */
final class Lines {
  final long length;
  final long step;

  /** Null if there is one line. */
  private final @Nullable LoopNest nest;

  Lines(Layout layout) {
    if (layout.ndim() == 1 || layout.isContiguous(Order.C)) {
      length = layout.size();
      step = layout.ndim() == 1 ? layout.stride(0) : 1;
      nest = null;
    } else {
      LoopNest loops = LoopNest.of(Layout.contiguous(layout.shape(), Order.C), layout);
      length = loops.extent(loops.rank() - 1);
      step = loops.stride(1, loops.rank() - 1);
      nest = loops.rank() > 1 ? loops : null;
    }
  }

  boolean isOne() {
    return nest == null;
  }

  /** How far a line starts from the layout's first element. */
  long start(long line) {
    return nest == null ? 0 : offset(nest, 1, nest.rank() - 1, line);
  }

  /** Replaces rising numbers of elements by their offsets from the first element. */
  void toOffsets(long[] numbers, int count) {
    long end = 0;
    long origin = 0;
    for (int i = 0; i < count; i++) {
      long number = numbers[i];
      if (number >= end) {
        long line = number / length;
        end = (line + 1) * length;
        origin = start(line) - line * length * step;
      }
      numbers[i] = origin + number * step;
    }
  }

  /** How far an operand has moved at one iteration of the {@code loops} outermost loops. */
  static long offset(LoopNest nest, int operand, int loops, long iteration) {
    long offset = 0;
    long rest = iteration;
    for (int axis = loops - 1; axis > 0; axis--) {
      long outer = rest / nest.extent(axis);
      offset += (rest - outer * nest.extent(axis)) * nest.stride(operand, axis);
      rest = outer;
    }
    return offset + rest * nest.stride(operand, 0);
  }
}
