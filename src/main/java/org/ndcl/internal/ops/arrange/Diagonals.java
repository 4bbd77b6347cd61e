package org.ndcl.internal.ops.arrange;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Argument;
import org.ndcl.internal.lazy.Call;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Lengths;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.index.Nonzero;
import org.ndcl.internal.ops.reduce.Sums;
import org.ndcl.internal.tracking.Tracking;

/** The diagonals of matrices, and the triangles on either side of them. */
public final class Diagonals {
  private Diagonals() {}

  public static Tensor tril(Tensor x, long k) {
    return triangle("tril", x, k, -1);
  }

  public static Tensor triu(Tensor x, long k) {
    return triangle("triu", x, k, 1);
  }

  public static Tensor tri(long rows, long columns, long k, Options options) {
    options.allow(Options.Key.DTYPE, Options.Key.DEVICE, Options.Key.USM_TYPE);
    return ones(depths(rows, columns, k, -1), options.dtype(DType.FLOAT64), options);
  }

  public static List<Tensor> trilIndices(long rows, long k, long columns, Options options) {
    return indicesOf(depths(rows, columns, k, -1), options);
  }

  public static List<Tensor> triuIndices(long rows, long k, long columns, Options options) {
    return indicesOf(depths(rows, columns, k, 1), options);
  }

  public static Tensor diag(Tensor x, long k) {
    if (x.ndim() == 2) {
      return diagonal("diag", x, k, 0, 1);
    }
    if (x.ndim() != 1) {
      throw new IllegalArgumentException(
          "diag: shape "
              + x.shape()
              + " is neither a vector nor a matrix; for a stack, use diagonal");
    }
    if (k == Long.MIN_VALUE) {
      throw Lengths.overflow("diag", x.size() + " + abs(" + k + ")");
    }
    long side = Lengths.sum("diag", x.size(), Math.abs(k));
    try (Temporaries temporaries = new Temporaries()) {
      Tensor matrix = temporaries.allocate(x, x.dtype(), Shape.of(side, side));
      Planner.fill(matrix, new Scalar(x.dtype(), 0, 0));
      Planner.assign("diag", temporaries.view(matrix, diagonalOf(matrix.layout(), k, 0, 1)), x);
      return Temporaries.keep(matrix);
    }
  }

  public static Tensor diagonal(String function, Tensor x, long offset, int axis1, int axis2) {
    MatrixChecks.requireMatrices(function, x);
    int[] axes = AxisLists.normalize(function, new int[] {axis1, axis2}, x.ndim());
    return x.readOnlyView(diagonalOf(x.layout(), offset, axes[0], axes[1]));
  }

  public static Tensor trace(Tensor x, long offset, int axis1, int axis2, @Nullable DType dtype) {
    try (Tensor diagonal = diagonal("trace", x, offset, axis1, axis2)) {
      return Sums.sum(diagonal, Axes.of(-1), dtype);
    }
  }

  /**
   * The layout of diagonal {@code k}, which becomes the last axis. The two given axes differ and
   * are not negative.
   */
  public static Layout diagonalOf(Layout whole, long k, int rowAxis, int columnAxis) {
    long rows = whole.shape().get(rowAxis);
    long columns = whole.shape().get(columnAxis);
    long nearest = nearestDiagonal(k, rows, columns);
    long row = Math.max(-nearest, 0);
    long column = Math.max(nearest, 0);
    Layout others = Rearranging.drop(whole, 1L << rowAxis | 1L << columnAxis);
    Shape shape = others.shape().append(Math.min(rows - row, columns - column));
    long[] strides = Arrays.copyOf(others.strides(), shape.ndim());
    strides[others.ndim()] = whole.stride(rowAxis) + whole.stride(columnAxis);
    long start = row * whole.stride(rowAxis) + column * whole.stride(columnAxis);
    return new Layout(shape, strides, whole.offset() + (shape.size() == 0 ? 0 : start));
  }

  /** A layout whose positions say how far each element lies on one side of diagonal {@code k}. */
  private static Layout depths(long rows, long columns, long k, int side) {
    return new Layout(
        Shape.of(rows, columns),
        new long[] {-side, side},
        -side * nearestDiagonal(k, rows, columns));
  }

  /** Ones where the depth is not negative, and zeros elsewhere. */
  private static Tensor ones(Layout depths, DType type, Options options) {
    Formula isInside = in -> Value.of(Formulas.isNegative(in[0].real()).not());
    return Planner.apply(
        new Call(options.function(), isInside, new Argument.Positions(depths)),
        OpCost.CHEAP,
        options.deviceOrDefault(type),
        type,
        Layout.contiguous(depths.shape(), Order.C),
        options.usmType(UsmType.DEVICE));
  }

  private static List<Tensor> indicesOf(Layout depths, Options options) {
    options.allow(Options.Key.DEVICE, Options.Key.USM_TYPE);
    try (Tensor mask = ones(depths, DType.BOOL, options)) {
      return Nonzero.indices(mask);
    }
  }

  /** Keeps diagonal {@code k} and one side of it: 1 for above, and -1 for below. */
  private static Tensor triangle(String function, Tensor x, long k, int side) {
    MatrixChecks.requireMatrices(function, x);
    Layout depths = depths(x.shape().get(-2), x.shape().get(-1), k, side);
    try (Temporaries temporaries = new Temporaries()) {
      // Bits need fewer kernels, but have no derivative.
      boolean asBits = !Tracking.sees(x);
      Tensor bits = asBits ? temporaries.own(Planner.bitsAs(x, Kind.bitsType(x.dtype()))) : x;
      Tensor kept =
          Elementwise.apply(
              function,
              bits.dtype(),
              OpCost.CHEAP,
              in -> Sums.zeroIf(Formulas.isNegative(in[1].real()), in[0]),
              bits,
              x.size() == 0 ? Scalar.ofLong(0) : temporaries.positions(x, depths));
      return asBits ? Planner.bitsAs(temporaries.own(kept), x.dtype()) : kept;
    }
  }

  /**
   * Clamps {@code k}, so that arithmetic on it cannot overflow. All diagonals beyond a corner are
   * empty alike.
   */
  private static long nearestDiagonal(long k, long rows, long columns) {
    return Math.max(-rows, Math.min(k, columns));
  }
}
