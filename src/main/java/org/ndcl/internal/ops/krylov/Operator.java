package org.ndcl.internal.ops.krylov;

import java.util.function.UnaryOperator;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.sparse.Csr;
import org.ndcl.internal.ops.sparse.SparseArranging;
import org.ndcl.internal.ops.sparse.SparseProducts;
import org.ndcl.internal.tracking.Tracking;

/** A linear map of vectors of one floating-point dtype. */
@FunctionalInterface
interface Operator {
  /** A new contiguous vector, which the caller may write. */
  Tensor apply(Tensor vector);

  /** The matrix is converted once, and not for each product. */
  static Operator of(Csr a, DType dtype, Temporaries owner) {
    Tracking.refuse(a.data());
    Csr converted = a.convert(new Options("astype").add(dtype)).ownedBy(owner);
    return vector -> SparseProducts.matmul(converted, vector);
  }

  /** The conjugate transpose. */
  static Operator adjointOf(Csr a, DType dtype, Temporaries owner) {
    try (Csr transposed = SparseArranging.transpose(a);
        Tensor values = Arithmetic.CONJ.apply(transposed.data());
        Csr adjoint = transposed.with(values)) {
      return of(adjoint, dtype, owner);
    }
  }

  /**
   * A caller's function of arrays of one shape, whose results are checked. It returns a new tensor
   * in C order, and does not write its argument.
   */
  static Operator ofFunction(
      UnaryOperator<Tensor> function, String role, Shape shape, SolverOptions options) {
    return vector -> {
      try (Temporaries temporaries = new Temporaries()) {
        Tensor result =
            temporaries.own(function.apply(temporaries.reshape(vector, shape.toArray())));
        Tracking.refuse(result);
        Devices.requireSame(options.function(), vector, result);
        if (!result.shape().equals(shape)) {
          throw options.error(
              "the %s turned shape %s into %s; it must keep the shape"
                  .formatted(role, shape, result.shape()));
        }
        if (!Promotion.isSameKind(result.dtype(), vector.dtype())) {
          throw options.error(
              "the %s turned %s into %s; pass a complex right-hand side or start"
                  .formatted(role, vector.dtype(), result.dtype()));
        }
        return temporaries.dense(result, vector.dtype()).view(vector.layout().movedTo(0));
      }
    };
  }
}
