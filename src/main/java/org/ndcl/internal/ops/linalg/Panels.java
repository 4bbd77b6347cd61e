package org.ndcl.internal.ops.linalg;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.util.Arrays;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.backend.PanelPlan.Step;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Reshaping;
import org.ndcl.internal.lazy.Elements;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.arrange.Diagonals;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.index.IndexArrays;

/**
 * Helpers for the blocked LU, Cholesky and QR factorisations. Those work in place on private
 * stacks: unshared copies with three axes, for the matrices, their rows and their columns.
 */
final class Panels {
  private record Panel(Step step, long start, long end) implements PrimitiveCall.Body {
    @Override
    public void run(Primitives primitives, List<Operand> operands) {
      primitives.panel(new PanelPlan(step, operands, start, end));
    }
  }

  private Panels() {}

  /** A private stack with the matrices of {@code x}, in C order. */
  static Tensor copy(Temporaries temporaries, Tensor x, DType dtype) {
    return stack(temporaries, temporaries.own(Copying.dense(x, dtype)));
  }

  /** The matrices of {@code x} along one axis: a view where possible. */
  static Tensor stack(Temporaries temporaries, Tensor x) {
    Shape shape = Shape.of(MatrixChecks.stackShape(x).size(), x.shape().get(-2), x.shape().get(-1));
    Layout view = Reshaping.view(x.layout(), shape, Order.C);
    return view == null ? temporaries.reshape(x, shape.toArray()) : temporaries.view(x, view);
  }

  /** A new reference to a stack, with its first axis reshaped to {@code stackShape}. */
  static Tensor unstack(Tensor stack, Shape stackShape) {
    long[] lengths = Arrays.copyOf(stackShape.toArray(), stackShape.ndim() + 2);
    lengths[lengths.length - 2] = stack.shape().get(1);
    lengths[lengths.length - 1] = stack.shape().get(2);
    return Views.reshape(stack, lengths);
  }

  /** Identity matrices, with the prototype's device and USM type. */
  static Tensor identities(Temporaries temporaries, Tensor prototype, DType dtype, Shape shape) {
    Tensor result = temporaries.filled(prototype, shape, new Scalar(dtype, 0, 0));
    Layout diagonal = Diagonals.diagonalOf(result.layout(), 0, shape.ndim() - 2, shape.ndim() - 1);
    Planner.fill(temporaries.view(result, diagonal), Scalar.ofInteger(1, false, dtype));
    return result;
  }

  /** A view of some rows and columns, each given by its start and its end. */
  static Tensor block(Tensor stack, long row, long endRow, long column, long endColumn) {
    Layout whole = stack.layout();
    Shape shape = Shape.of(whole.shape().get(0), endRow - row, endColumn - column);
    long corner = shape.size() == 0 ? 0 : row * whole.stride(1) + column * whole.stride(2);
    return stack.view(new Layout(shape, whole.strides(), whole.offset() + corner));
  }

  /** The conjugate transpose, which for real matrices is a view. */
  static Tensor adjoint(Tensor stack) {
    try (Tensor transposed = Views.matrixTranspose(stack)) {
      return Kind.isComplex(stack.dtype())
          ? Arithmetic.CONJ.apply(transposed)
          : Temporaries.keep(transposed);
    }
  }

  /** Where to halve a range that is wider than a panel, so that only its last panel is narrow. */
  static long middle(long start, long end) {
    long panels = ceilDiv(end - start, PanelPlan.MAX_PANEL_WIDTH);
    return start + panels / 2 * PanelPlan.MAX_PANEL_WIDTH;
  }

  static void run(Step step, long start, long end, Tensor... operands) {
    PrimitiveCall.run(
        step.work(operands[0].shape(), start, end), new Panel(step, start, end), operands);
  }

  /** Room for the status of each matrix, which the first panel fills. */
  static Tensor status(Temporaries temporaries, Tensor stack) {
    return temporaries.allocate(stack, DType.INT64, Shape.of(stack.shape().get(0), 1, 1));
  }

  /** Waits for the device, and throws for the first matrix that has failed. */
  static void requireSuccess(String function, Tensor status, Shape stackShape, String complaint) {
    long failed =
        status.size() == 1
            ? Elements.getReal(status, status.layout().offset())
            : IndexArrays.rangeOf(function, status).lowest();
    if (failed == PanelPlan.NO_FAILURE) {
      return;
    }
    throw new LinalgException(
        function + ": " + MatrixChecks.name(stackShape, failed) + " " + complaint);
  }
}
