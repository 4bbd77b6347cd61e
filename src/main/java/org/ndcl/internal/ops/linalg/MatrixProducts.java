package org.ndcl.internal.ops.linalg;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.util.Arrays;
import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.backend.MatmulPlan.Update;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.grad.ProductRules;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.reduce.ReductionCall;
import org.ndcl.internal.ops.reduce.Sums;
import org.ndcl.internal.tracking.Tracking;

/** The matrix product, on which the other contractions are built. */
public final class MatrixProducts {
  /** Sums at least twice this long are cut into pieces, whose results are added pairwise. */
  private static final long PIECE_LENGTH = 4096;

  /** A GPU takes pieces as short as this, until their results have enough elements to fill it. */
  private static final long MIN_GPU_PIECE_LENGTH = 256;

  private static final long ELEMENTS_TO_FILL_A_GPU = 1 << 21;

  /** The factors take at least this many times the memory of the pieces' results. */
  private static final long MIN_INPUT_TO_PARTIALS_RATIO = 8;

  /** Below this many multiplications, planning a reduction takes longer than the product. */
  private static final long MIN_TERMS_TO_REDUCE = 8192;

  /** A longer dot product is a reduction, which has more lanes and adds them pairwise. */
  static final long MAX_DOT_TERMS = 16384;

  // Java finishes fewer multiplications than this before a kernel would have begun. They count as
  // so little work that no time goes into choosing a route.
  private static final long MIN_TERMS_TO_ROUTE = 4096;
  private static final long TERMS_PER_TINY_WORK = 16;

  private record Product(Update update) implements PrimitiveCall.Body {
    @Override
    public void run(Primitives primitives, List<Operand> operands) {
      primitives.matmul(MatmulPlan.of(operands.get(0), operands.get(1), operands.get(2), update));
    }
  }

  private MatrixProducts() {}

  public static Tensor matmul(Tensor a, Tensor b) {
    return matmul("matmul", a, b);
  }

  static Tensor matmul(String function, Tensor a, Tensor b) {
    if (Tracking.sees(a, b)) {
      return ProductRules.matmul(a, b, (left, right) -> matmul(function, left, right));
    }
    Devices.requireSame(function, a, b);
    Shape shape = resultShape(function, a, b);
    DType dtype = Promotion.promote(a.dtype(), b.dtype());
    long terms = terms(shape, a.shape().get(-1));
    if (terms == 0) {
      return zeros(List.of(a, b), dtype, shape);
    }
    if (terms >= MIN_TERMS_TO_REDUCE && terms == Math.max(a.size(), b.size())) {
      Tensor.requireSupport(a.backend(), dtype);
      return hasFastMatvec(a, b, shape)
          ? matvec(a, b, shape)
          : reduce(function, a, b, dtype, shape);
    }
    DType working = workingType(dtype);
    if (a.dtype() == working && b.dtype() == working) {
      return multiply(a, b, shape);
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor left = converted(temporaries, a, working);
      Tensor right = converted(temporaries, b, working);
      return Temporaries.keep(temporaries.as(temporaries.own(multiply(left, right, shape)), dtype));
    }
  }

  /**
   * Computes {@code c -= a @ b} in place. Only a GPU's long sums need a temporary. All three have
   * one floating dtype of at least 32 bits, and at least two axes; the batch axes of the factors
   * broadcast to those of {@code c}. They may be views of one storage, but {@code c} shares no
   * element with the others, and no pending expression reads it.
   */
  static void subtractProduct(Tensor c, Tensor a, Tensor b) {
    long depth = a.shape().get(-1);
    if (c.size() == 0 || depth == 0) {
      return;
    }
    long pieces = c.backend().usesCpuSchedule() ? 1 : pieces(a, b, c.shape());
    if (pieces == 1) {
      run(c, a, b, Update.SUBTRACT);
      return;
    }
    try (Tensor product = multiplyInPieces(a, b, c.shape(), ceilDiv(depth, pieces))) {
      Arithmetic.SUBTRACT.applyInPlace(c, product);
    }
  }

  /** Runs the primitive, on operands that fit as {@link MatmulPlan#of} says. */
  private static void run(Tensor c, Tensor a, Tensor b, Update update) {
    long terms = terms(c.shape(), a.shape().get(-1));
    long work = terms < MIN_TERMS_TO_ROUTE ? terms / TERMS_PER_TINY_WORK : terms;
    PrimitiveCall.run(work, new Product(update), c, a, b);
  }

  /** The result of sums that have no terms. */
  static Tensor zeros(List<Tensor> operands, DType dtype, Shape shape) {
    UsmType usmType = UsmType.HOST;
    for (Tensor operand : operands) {
      usmType = Promotion.promote(usmType, operand.usmType());
    }
    return Tensor.allocate(
            operands.get(0).backend(), dtype, Layout.contiguous(shape, Order.C), usmType)
        .initialize(zeros -> Planner.fill(zeros, Scalar.ofInteger(0, false, dtype)));
  }

  static IllegalArgumentException mismatch(String function, Tensor a, Tensor b, String reason) {
    return new IllegalArgumentException(
        function + ": shapes " + a.shape() + " and " + b.shape() + " do not fit: " + reason);
  }

  private static Shape resultShape(String function, Tensor a, Tensor b) {
    if (a.ndim() == 0 || b.ndim() == 0) {
      throw mismatch(function, a, b, "a 0-d array is no matrix; use multiply");
    }
    long columns = a.shape().get(-1);
    long rows = b.shape().get(Math.max(b.ndim() - 2, 0));
    if (columns != rows) {
      throw mismatch(
          function, a, b, "the inner lengths " + columns + " and " + rows + " must be equal");
    }
    int added = (a.ndim() > 1 ? 1 : 0) + (b.ndim() > 1 ? 1 : 0);
    int batch = Math.max(Math.max(a.ndim(), b.ndim()) - 2, 0);
    long[] lengths = new long[batch + added];
    for (int axis = -3; axis >= -2 - batch; axis--) {
      long one = -axis <= a.ndim() ? a.shape().get(axis) : 1;
      long other = -axis <= b.ndim() ? b.shape().get(axis) : 1;
      if (one != other && one != 1 && other != 1) {
        throw mismatch(function, a, b, "the axes before the last two do not broadcast");
      }
      lengths[batch + 2 + axis] = one == 1 ? other : one;
    }
    if (a.ndim() > 1) {
      lengths[batch] = a.shape().get(-2);
    }
    if (b.ndim() > 1) {
      lengths[lengths.length - 1] = b.shape().get(-1);
    }
    return Shape.of(lengths);
  }

  /**
   * Whether the primitive outruns a reduction where the larger factor is read only once. The two
   * add in different orders, so the answer must not depend on whether Java or a CPU's kernel does
   * the work, nor on whether a factor is pending.
   */
  private static boolean hasFastMatvec(Tensor a, Tensor b, Shape shape) {
    if (!a.backend().usesCpuSchedule()
        || a.dtype() != b.dtype()
        || (a.dtype() != DType.FLOAT32 && a.dtype() != DType.FLOAT64)) {
      return false;
    }
    if (shape.size() == 1) {
      return a.size() < MAX_DOT_TERMS && leftDepthStride(a) == 1 && rightDepthStride(b) == 1;
    }
    Tensor matrix = a.size() >= b.size() ? a : b;
    return Math.min(matrix.shape().get(-2), matrix.shape().get(-1)) > 1
        && (matrix.layout().stride(matrix.ndim() - 2) == 1
            || matrix.layout().stride(matrix.ndim() - 1) == 1);
  }

  /** A matrix with contiguous lines of terms takes vector instructions if the vector has too. */
  private static Tensor matvec(Tensor a, Tensor b, Shape shape) {
    if (shape.size() == 1) {
      return multiplyWhole(a, b, shape);
    }
    if (a.size() >= b.size() && leftDepthStride(a) == 1 && rightDepthStride(b) != 1) {
      try (Tensor column = Copying.dense(b, b.dtype())) {
        return multiply(a, column, shape);
      }
    }
    if (a.size() < b.size() && rightDepthStride(b) == 1 && leftDepthStride(a) != 1) {
      try (Tensor row = Copying.dense(a, a.dtype())) {
        return multiply(row, b, shape);
      }
    }
    return multiply(a, b, shape);
  }

  private static long leftDepthStride(Tensor a) {
    return a.layout().stride(a.ndim() - 1);
  }

  private static long rightDepthStride(Tensor b) {
    return b.layout().stride(Math.max(b.ndim() - 2, 0));
  }

  /**
   * Computes the product as a reduction. Where the larger factor is read only once, as in a
   * matrix-vector product, memory bandwidth is the limit. A reduction reaches it, and fuses
   * conversions and pending operands.
   */
  private static Tensor reduce(String function, Tensor a, Tensor b, DType dtype, Shape shape) {
    boolean isLeftLarger = a.size() >= b.size();
    DType working = Formulas.arithmeticType(dtype);
    Formula term =
        Formulas.in(
            dtype,
            dtype == DType.BOOL ? Formulas.binary(Op.BITWISE_AND) : Formulas.of(Op.MULTIPLY));
    // A row times b sums down the columns of b; a times a column sums along the rows of a.
    Layout left = inFull(a, b, shape, true);
    Layout right = inFull(a, b, shape, false);
    Layout matrix = isLeftLarger ? left : right;
    try (Tensor large = (isLeftLarger ? a : b).view(matrix);
        Tensor vector = isLeftLarger ? b.view(right) : a.view(left);
        Tensor turned = Views.matrixTranspose(vector);
        Tensor small =
            vector.view(Broadcasting.stretch(function, turned.layout(), matrix.shape()));
        ReductionCall reduction =
            new ReductionCall(function, large, Axes.of(isLeftLarger ? -1 : -2).keepdims());
        Tensor sums =
            reduction.resultOfParts(
                dtype,
                reduction.fold(
                    Sums.adder(Sums.partTypes(working)), in -> term.apply(in).parts(), small))) {
      return withoutAddedAxes(sums, a, b);
    }
  }

  /** One factor's layout with all the batch axes, and with two more even if it is a vector. */
  private static Layout inFull(Tensor a, Tensor b, Shape result, boolean isLeft) {
    int added = (a.ndim() > 1 ? 1 : 0) + (b.ndim() > 1 ? 1 : 0);
    Shape batch = Shape.of(Arrays.copyOf(result.toArray(), result.ndim() - added));
    Layout layout = (isLeft ? a : b).layout();
    Layout matrices = layout.ndim() > 1 ? layout : Rearranging.insert(layout, isLeft ? 0b01 : 0b10);
    return MatrixChecks.stretch("matmul", matrices, batch);
  }

  /** The product of factors {@linkplain #inFull in full}, as that of the factors themselves. */
  private static Tensor withoutAddedAxes(Tensor product, Tensor a, Tensor b) {
    long row = 1L << (product.ndim() - 2);
    long added = (a.ndim() == 1 ? row : 0) | (b.ndim() == 1 ? row << 1 : 0);
    return product.view(Rearranging.drop(product.layout(), added));
  }

  /**
   * The type that the primitive computes in. Narrow integers wrap as the low bits of wide ones do,
   * and a sum of floats that are 0 or 1 never comes back to 0.
   */
  private static DType workingType(DType dtype) {
    if (Kind.isInteger(dtype)) {
      return dtype.itemSize() < Integer.BYTES ? DType.UINT32 : dtype;
    }
    return dtype == DType.BOOL ? DType.FLOAT32 : Formulas.arithmeticType(dtype);
  }

  /** An operand in the working type. Broadcast elements are not copied. */
  private static Tensor converted(Temporaries temporaries, Tensor x, DType working) {
    if (x.dtype() == working) {
      return x;
    }
    Tensor distinct = temporaries.as(temporaries.view(x, x.layout().withoutRepeats()), working);
    return temporaries.view(distinct, Broadcasting.stretch("matmul", distinct.layout(), x.shape()));
  }

  /**
   * Runs the primitive, cutting a long sum into pieces. Those also give a small result enough work
   * to share among cores.
   */
  private static Tensor multiply(Tensor a, Tensor b, Shape shape) {
    long pieces = pieces(a, b, shape);
    return pieces > 1
        ? multiplyInPieces(a, b, shape, ceilDiv(a.shape().get(-1), pieces))
        : multiplyWhole(a, b, shape);
  }

  private static long pieces(Tensor a, Tensor b, Shape shape) {
    long depth = a.shape().get(-1);
    long pieces = depth / PIECE_LENGTH;
    if (depth >= 2 * MIN_GPU_PIECE_LENGTH && !a.backend().usesCpuSchedule()) {
      long filling = Math.min(depth / MIN_GPU_PIECE_LENGTH, ELEMENTS_TO_FILL_A_GPU / shape.size());
      pieces = Math.max(pieces, filling);
    }
    if (pieces > 1) {
      long factors = a.layout().sizeWithoutRepeats() + b.layout().sizeWithoutRepeats();
      pieces =
          Math.min(pieces, Math.max(factors, depth) / MIN_INPUT_TO_PARTIALS_RATIO / shape.size());
    }
    return Math.max(pieces, 1);
  }

  private static Tensor multiplyWhole(Tensor a, Tensor b, Shape shape) {
    Tensor sums = allocate(a, b, shape);
    try {
      if (PendingMatvec.suits(a, b)) {
        PendingMatvec.multiply(sums, a, b, a.shape().get(-1));
      } else {
        run(sums, a, b, Update.STORE);
      }
      return sums;
    } catch (RuntimeException | Error e) {
      sums.close();
      throw e;
    }
  }

  private static Tensor multiplyInPieces(Tensor a, Tensor b, Shape shape, long length) {
    long depth = a.shape().get(-1);
    long whole = depth / length;
    long rest = depth % length;
    Layout left = inFull(a, b, shape, true);
    Layout right = inFull(a, b, shape, false);
    int last = left.ndim() - 1;
    Shape product = left.shape().with(last, right.shape().get(last));
    try (Temporaries temporaries = new Temporaries()) {
      Tensor partial = temporaries.own(allocate(a, b, product.insert(0, ceilDiv(depth, length))));
      if (PendingMatvec.suits(a, b)) {
        PendingMatvec.multiply(partial, a, b, length);
      } else {
        run(
            temporaries.slice(partial, 0, 0, whole),
            temporaries.view(a, cut(left, last, 0, whole, length)),
            temporaries.view(b, cut(right, last - 1, 0, whole, length)),
            Update.STORE);
        if (rest > 0) {
          run(
              temporaries.slice(partial, 0, whole, whole + 1),
              temporaries.view(a, cut(left, last, depth - rest, 1, rest)),
              temporaries.view(b, cut(right, last - 1, depth - rest, 1, rest)),
              Update.STORE);
        }
      }
      return withoutAddedAxes(temporaries.own(Sums.sum(partial, Axes.of(0), a.dtype())), a, b);
    }
  }

  /** Consecutive pieces of an axis, counted by a new first axis. */
  private static Layout cut(Layout whole, int axis, long start, long pieces, long length) {
    long[] strides = new long[whole.ndim() + 1];
    strides[0] = whole.stride(axis) * length;
    System.arraycopy(whole.strides(), 0, strides, 1, whole.ndim());
    Shape shape = whole.shape().with(axis, length).insert(0, pieces);
    return new Layout(shape, strides, whole.offset() + start * whole.stride(axis));
  }

  private static Tensor allocate(Tensor a, Tensor b, Shape shape) {
    UsmType usmType = Promotion.promote(a.usmType(), b.usmType());
    return Tensor.allocate(a.backend(), a.dtype(), Layout.contiguous(shape, Order.C), usmType);
  }

  /** The number of multiplications. The cast saturates. */
  private static long terms(Shape result, long depth) {
    return (long) ((double) result.size() * depth);
  }
}
