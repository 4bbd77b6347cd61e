package org.ndcl.internal.ops.index;

import java.util.stream.LongStream;
import org.ndcl.core.Shape;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.arrange.Repeating;

/** Functions that assign to some elements of an array, in place. */
public final class Putting {
  private Putting() {}

  public static void putAlongAxis(Tensor x, Tensor indices, Object values, int axis) {
    String function = "putAlongAxis";
    int along = AxisLists.normalize(function, axis, x.ndim());
    Gathering.requireEqualAxes(function, x, indices);
    try (Temporaries temporaries = new Temporaries()) {
      Tensor picks = IndexArrays.integers(function, x, indices, temporaries);
      Broadcasting.shape(function, x.shape().with(along, picks.shape().get(along)), picks.shape());
      Object[] index = new Object[x.ndim()];
      for (int i = 0; i < index.length; i++) {
        index[i] =
            i == along
                ? picks
                : Coordinates.onAxis(
                    temporaries.counting(x, x.shape().get(i)), i, index.length, temporaries);
      }
      IndexedWrites.assign(function, x, values, index);
    }
  }

  /** As in NumPy, the values are flattened, and then cut short or repeated. */
  public static void fillDiagonal(Tensor x, Object value) {
    String function = "fillDiagonal";
    Elementwise.beginWrite(function, x);
    MatrixChecks.requireMatrices(function, x);
    long length = Math.min(x.shape().get(0), x.shape().get(1));
    if (x.ndim() > 2 && LongStream.of(x.shape().toArray()).anyMatch(each -> each != length)) {
      throw new IllegalArgumentException(
          function
              + ": shape "
              + x.shape()
              + " has no diagonal; give a matrix, or axes of one length");
    }
    long[] step = {LongStream.of(x.layout().strides()).sum()};
    try (Temporaries temporaries = new Temporaries()) {
      Tensor diagonal =
          temporaries.view(x, new Layout(Shape.of(length), step, x.layout().offset()));
      Object source = Indexing.source(function, x, value, temporaries);
      Indexing.write(
          function,
          diagonal,
          source instanceof Tensor values ? cycled(values, length, temporaries) : source);
    }
  }

  /** A single value is left to be broadcast, and none to be refused. */
  private static Tensor cycled(Tensor values, long length, Temporaries owner) {
    Tensor flat = owner.reshape(values, values.size());
    if (flat.size() <= 1) {
      return flat;
    }
    Tensor enough =
        flat.size() >= length
            ? flat
            : owner.own(Repeating.tile(flat, new long[] {(length - 1) / flat.size() + 1}));
    return owner.slice(enough, 0, 0, length);
  }
}
