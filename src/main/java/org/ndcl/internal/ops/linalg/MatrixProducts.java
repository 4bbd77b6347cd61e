package org.ndcl.internal.ops.linalg;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.MatmulPlan;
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
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.reduce.ReductionCall;
import org.ndcl.internal.ops.reduce.Sums;

/** The matrix product, on which the other contractions are built. */
public final class MatrixProducts {
  /** Sums at least twice this long are cut into pieces, whose results are added pairwise. */
  private static final long PIECE_LENGTH = 4096;

  /** The factors take at least this many times the memory of the pieces' results. */
  private static final long MIN_INPUT_TO_PARTIALS_RATIO = 8;

  /** Below this many multiplications, planning a reduction takes longer than the product. */
  private static final long MIN_TERMS_TO_REDUCE = 8192;

  private static final Formula TIMES = Formulas.of(Op.MULTIPLY);

  private MatrixProducts() {}

  public static Tensor matmul(Tensor a, Tensor b) {
    return matmul("matmul", a, b);
  }

  static Tensor matmul(String function, Tensor a, Tensor b) {
    Devices.requireSame(function, a, b);
    requireMatrices(function, a, b);
    if (a.ndim() > 1 && b.ndim() > 1) {
      return product(function, a, b);
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor left = a.ndim() > 1 ? a : temporaries.view(a, Rearranging.insert(a.layout(), 0b01));
      Tensor right = b.ndim() > 1 ? b : temporaries.view(b, Rearranging.insert(b.layout(), 0b10));
      Tensor product = temporaries.own(product(function, left, right));
      long row = 1L << (product.ndim() - 2);
      long added = (a.ndim() == 1 ? row : 0) | (b.ndim() == 1 ? row << 1 : 0);
      return product.view(Rearranging.drop(product.layout(), added));
    }
  }

  /**
   * Computes {@code c -= a @ b} in place, with no temporary of {@code c}'s size. All three have one
   * floating dtype of at least 32 bits, and at least two axes; the batch axes of the factors
   * broadcast to those of {@code c}. They may be views of one storage, but {@code c} shares no
   * element with the others, and no pending expression reads it.
   */
  static void subtractProduct(Tensor c, Tensor a, Tensor b) {
    if (c.size() == 0 || a.shape().get(-1) == 0) {
      return;
    }
    Shape batch = MatrixChecks.stackShape(c);
    try (Tensor left = a.view(MatrixChecks.stretch("matmul", a.layout(), batch));
        Tensor right = b.view(MatrixChecks.stretch("matmul", b.layout(), batch))) {
      run(c, left, right, true);
    }
  }

  /** The result of sums that have no terms. */
  static Tensor zeros(List<Tensor> operands, DType dtype, Shape shape) {
    return allocate(operands, dtype, shape)
        .initialize(zeros -> Planner.fill(zeros, Scalar.ofInteger(0, false, dtype)));
  }

  static IllegalArgumentException mismatch(String function, Tensor a, Tensor b, String reason) {
    return new IllegalArgumentException(
        function + ": shapes " + a.shape() + " and " + b.shape() + " do not fit: " + reason);
  }

  private static void requireMatrices(String function, Tensor a, Tensor b) {
    if (a.ndim() == 0 || b.ndim() == 0) {
      throw mismatch(function, a, b, "a 0-d array is no matrix; use multiply");
    }
    long columns = a.shape().get(-1);
    long rows = b.shape().get(Math.max(b.ndim() - 2, 0));
    if (columns != rows) {
      throw mismatch(
          function, a, b, "the inner lengths " + columns + " and " + rows + " must be equal");
    }
    for (int axis = -3; -axis <= Math.min(a.ndim(), b.ndim()); axis--) {
      long one = a.shape().get(axis);
      long other = b.shape().get(axis);
      if (one != other && one != 1 && other != 1) {
        throw mismatch(function, a, b, "the axes before the last two do not broadcast");
      }
    }
  }

  private static Tensor product(String function, Tensor a, Tensor b) {
    DType dtype = Promotion.promote(a.dtype(), b.dtype());
    Tensor.requireSupport(a.backend(), dtype);
    Shape batch =
        Broadcasting.shape(function, MatrixChecks.stackShape(a), MatrixChecks.stackShape(b));
    Shape shape = batch.append(a.shape().get(-2)).append(b.shape().get(-1));
    long terms = terms(shape, a.shape().get(-1));
    if (terms == 0) {
      return zeros(List.of(a, b), dtype, shape);
    }
    if (terms >= MIN_TERMS_TO_REDUCE
        && terms == Math.max(a.size(), b.size())
        && !hasFastMatvec(a, b)) {
      return reduce(function, a, b, dtype, shape);
    }
    try (Temporaries temporaries = new Temporaries()) {
      DType working = workingType(dtype);
      Tensor left = factor(temporaries, a, working, batch);
      Tensor right = factor(temporaries, b, working, batch);
      Tensor sums = multiply(temporaries, left, right, shape);
      return Temporaries.keep(
          isSameBits(working, dtype)
              ? temporaries.own(Planner.bitsAs(sums, dtype))
              : temporaries.as(sums, dtype));
    }
  }

  /**
   * Whether the primitive outruns a reduction on this matrix and vector. The two add in different
   * orders, so the answer must not depend on whether Java or a CPU's kernel does the work.
   */
  private static boolean hasFastMatvec(Tensor a, Tensor b) {
    Tensor matrix = a.size() >= b.size() ? a : b;
    return matrix.backend().usesCpuSchedule()
        && a.dtype() == b.dtype()
        && (a.dtype() == DType.FLOAT32 || a.dtype() == DType.FLOAT64)
        && Math.min(matrix.shape().get(-2), matrix.shape().get(-1)) > 1
        && (matrix.layout().stride(matrix.ndim() - 2) == 1
            || matrix.layout().stride(matrix.ndim() - 1) == 1);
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
        Formulas.in(dtype, dtype == DType.BOOL ? Formulas.binary(Op.BITWISE_AND) : TIMES);
    // A row times b sums down the columns of b; a times a column sums along the rows of a.
    Tensor matrix = isLeftLarger ? a : b;
    Tensor vector = isLeftLarger ? b : a;
    Shape all =
        MatrixChecks.stretch(function, matrix.layout(), MatrixChecks.stackShape(shape)).shape();
    try (Tensor large = matrix.view(Broadcasting.stretch(function, matrix.layout(), all));
        Tensor turned = Views.matrixTranspose(vector);
        Tensor small = vector.view(Broadcasting.stretch(function, turned.layout(), all));
        ReductionCall reduction =
            new ReductionCall(function, large, Axes.of(isLeftLarger ? -1 : -2).keepdims())) {
      return reduction.resultOfParts(
          dtype,
          reduction.fold(Sums.adder(Sums.partTypes(working)), in -> term.apply(in).parts(), small));
    }
  }

  /**
   * The type that the primitive computes in. Narrow integers wrap as the low bits of wide ones do,
   * and a sum of floats that are 0 or 1 never comes back to 0.
   */
  private static DType workingType(DType dtype) {
    if (Kind.isInteger(dtype)) {
      return dtype.itemSize() == Long.BYTES ? DType.UINT64 : DType.UINT32;
    }
    return dtype == DType.BOOL ? DType.FLOAT32 : Formulas.arithmeticType(dtype);
  }

  private static boolean isSameBits(DType one, DType other) {
    return one == other
        || (Kind.isInteger(one) && Kind.isInteger(other) && one.itemSize() == other.itemSize());
  }

  /**
   * An operand in the working type, broadcast to the whole batch. Broadcast elements are not
   * copied.
   */
  private static Tensor factor(Temporaries temporaries, Tensor x, DType working, Shape batch) {
    Shape shape = MatrixChecks.stretch("matmul", x.layout(), batch).shape();
    Tensor converted = x;
    if (!isSameBits(x.dtype(), working)) {
      converted = temporaries.as(temporaries.view(x, x.layout().withoutRepeats()), working);
    } else if (x.dtype() != working) {
      converted = temporaries.own(Planner.bitsAs(x, working));
    }
    return temporaries.view(converted, Broadcasting.stretch("matmul", converted.layout(), shape));
  }

  /**
   * Runs the primitive, cutting a long sum into pieces. Those also give a small result enough work
   * to share among cores.
   */
  private static Tensor multiply(Temporaries temporaries, Tensor a, Tensor b, Shape shape) {
    long depth = a.shape().get(-1);
    long pieces = depth / PIECE_LENGTH;
    if (pieces > 1) {
      long factors = a.layout().withoutRepeats().size() + b.layout().withoutRepeats().size();
      pieces =
          Math.min(pieces, Math.max(factors, depth) / MIN_INPUT_TO_PARTIALS_RATIO / shape.size());
    }
    if (pieces <= 1) {
      Tensor sums = temporaries.own(allocate(List.of(a, b), a.dtype(), shape));
      run(sums, a, b, false);
      return sums;
    }
    long length = ceilDiv(depth, pieces);
    long whole = depth / length;
    long rest = depth % length;
    int last = shape.ndim() - 1;
    Tensor partial =
        temporaries.own(
            allocate(List.of(a, b), a.dtype(), shape.insert(0, whole + Long.signum(rest))));
    run(
        temporaries.slice(partial, 0, 0, whole),
        temporaries.view(a, cut(a.layout(), last, 0, whole, length)),
        temporaries.view(b, cut(b.layout(), last - 1, 0, whole, length)),
        false);
    if (rest > 0) {
      run(
          temporaries.slice(partial, 0, whole, whole + 1),
          temporaries.view(a, cut(a.layout(), last, depth - rest, 1, rest)),
          temporaries.view(b, cut(b.layout(), last - 1, depth - rest, 1, rest)),
          false);
    }
    return temporaries.own(Sums.sum(partial, Axes.of(0), a.dtype()));
  }

  /** Consecutive pieces of an axis, counted by a new first axis. */
  private static Layout cut(Layout whole, int axis, long start, long pieces, long length) {
    long[] strides = new long[whole.ndim() + 1];
    strides[0] = whole.stride(axis) * length;
    System.arraycopy(whole.strides(), 0, strides, 1, whole.ndim());
    Shape shape = whole.shape().with(axis, length).insert(0, pieces);
    return new Layout(shape, strides, whole.offset() + start * whole.stride(axis));
  }

  private static void run(Tensor c, Tensor a, Tensor b, boolean subtracts) {
    PrimitiveCall.run(
        terms(c.shape(), a.shape().get(-1)),
        (primitives, operands) ->
            primitives.matmul(
                MatmulPlan.of(operands.get(0), operands.get(1), operands.get(2), subtracts)),
        c,
        a,
        b);
  }

  private static Tensor allocate(List<Tensor> operands, DType dtype, Shape shape) {
    UsmType usmType = UsmType.HOST;
    for (Tensor operand : operands) {
      usmType = Promotion.promote(usmType, operand.usmType());
    }
    Layout layout = Layout.contiguous(shape, Order.C);
    return Tensor.allocate(operands.get(0).backend(), dtype, layout, usmType);
  }

  /** The number of multiplications. The cast saturates. */
  private static long terms(Shape result, long depth) {
    return (long) ((double) result.size() * depth);
  }
}
