package org.ndcl.internal.ops.krylov;

import org.apache.commons.math3.complex.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.lazy.Elements;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.create.Creation;
import org.ndcl.internal.ops.host.ElementReads;

/** The solvers' small projected problems, which are on {@code jvm} in double precision. */
final class HostMatrices {
  private HostMatrices() {}

  /** Zeros in C order, which are complex if the solver's dtype is. */
  static Tensor zeros(DType solverType, long... lengths) {
    Options options = new Options("zeros").add(JvmBackend.INSTANCE);
    return Creation.constant(Shape.of(lengths), 0, options.add(Promotion.widest(solverType)));
  }

  /** The position counts elements in C order. */
  static void set(Tensor x, long position, Complex value) {
    Scalar element = Scalar.ofComplex(value.getReal(), value.getImaginary(), x.dtype());
    Elements.set(x, position, element.real(), element.imag());
  }

  static Complex get(Tensor x, long... indices) {
    org.ndcl.core.Complex element = ElementReads.getComplex(x, indices);
    return new Complex(element.real(), element.imag());
  }
}
