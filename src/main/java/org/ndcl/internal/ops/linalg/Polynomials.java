package org.ndcl.internal.ops.linalg;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Shape;
import org.ndcl.core.SortDirection;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.arrange.Joining;
import org.ndcl.internal.ops.create.Geometric;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.FloatingPoint;
import org.ndcl.internal.ops.elementwise.Operands;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.index.Nonzero;
import org.ndcl.internal.ops.reduce.HostPredicates;
import org.ndcl.internal.ops.sort.Bins;
import org.ndcl.internal.ops.sort.Searching;

/** Polynomials, as their coefficients with the highest power first. */
public final class Polynomials {
  private Polynomials() {}

  /** Horner's rule, as one pending expression. */
  public static Tensor evaluate(Object coefficients, Object at) {
    String function = "polyval";
    try (Operands operands = Operands.of(function, coefficients, at);
        Algebra work = new Algebra()) {
      if (!(operands.get(0) instanceof Tensor p) || p.ndim() == 0) {
        throw operands.error("the coefficients are one number; pass a vector, and then the points");
      }
      Tensor x = operands.asTensor(1);
      Devices.requireSame(function, p, x);
      DType dtype = Promotion.promote(p.dtype(), x.dtype());
      Layout all = p.layout();
      Layout first = Rearranging.drop(all, 1);
      Shape shape = Broadcasting.shape(function, first.shape(), x.shape());
      Tensor zero = work.owner().filled(x, Shape.of(), new Scalar(dtype, 0, 0));
      if (all.shape().get(0) == 0) {
        return Copying.dense(work.broadcast(zero, shape), dtype);
      }
      Tensor y = Temporaries.keep(zero);
      for (long i = 0; i < all.shape().get(0); i++) {
        try (Tensor before = y;
            Tensor product = Arithmetic.MULTIPLY.apply(before, x);
            Tensor term = p.view(first.movedTo(all.offset() + i * all.stride(0)))) {
          y = Arithmetic.ADD.apply(product, term);
        }
      }
      return y;
    }
  }

  public static Tensor derivative(Tensor p, int order) {
    Searching.requireVector("polyder", "the coefficients", p);
    if (order < 0) {
      throw new IllegalArgumentException("polyder: the order is " + order + "; give 0 or more");
    }
    try (Algebra work = new Algebra()) {
      DType dtype =
          order == 0 || Kind.isFloating(p.dtype())
              ? p.dtype()
              : Promotion.promote(p.dtype(), DType.INT64);
      long count = Math.max(p.size() - order, 0);
      Tensor result = work.as(work.slice(p, 0, 0, count), dtype);
      Tensor places = work.owner().counting(p, count);
      for (int i = 1; i <= order && count > 0; i++) {
        Tensor powers = work.as(work.minus(p.size() - i, places), dtype);
        result = work.apply(Arithmetic.MULTIPLY, result, powers);
      }
      return Copying.dense(result, dtype);
    }
  }

  /** The powers of the points are so ill conditioned that the fit is always in double precision. */
  public static Tensor fit(
      Tensor x, Tensor y, int degree, @Nullable Tensor weights, @Nullable DType asked) {
    requireFit(x, y, degree, weights);
    boolean isComplex =
        Stream.of(x, y, weights).anyMatch(each -> each != null && Kind.isComplex(each.dtype()));
    if (asked != null && !(isComplex ? Kind.isComplex(asked) : Kind.isFloating(asked))) {
      throw new IllegalArgumentException(
          "polyfit: "
              + asked
              + " cannot hold the coefficients; ask for a "
              + (isComplex ? "complex" : "floating")
              + " dtype");
    }
    try (Algebra work = new Algebra()) {
      Tensor powers =
          work.own(Geometric.vander(widened(work, x), degree + 1L, SortDirection.DESCENDING));
      Tensor sides = widened(work, y.ndim() == 1 ? work.expand(y, 1) : y);
      if (weights != null) {
        Tensor factors = work.expand(widened(work, weights), 1);
        powers = work.apply(Arithmetic.MULTIPLY, powers, factors);
        sides = work.apply(Arithmetic.MULTIPLY, sides, factors);
      }
      // Columns of one length keep a small power from being taken for rounding noise.
      Tensor lengths = work.own(Norms.ofVectors("polyfit", powers, Axes.of(0), 2));
      if (!HostPredicates.holds(FloatingPoint.ISFINITE, lengths)) {
        throw new LinalgException(
            "polyfit: x, its powers or the weights include NaN or an infinity; leave those points"
                + " out, or scale x");
      }
      Tensor scales = work.where(work.isEqual(lengths, 0), 1, lengths);
      Tensor scaled = work.own(LeastSquares.lstsq(work.over(powers, scales), sides, null)).get(0);
      Tensor columns = work.over(scaled, work.expand(scales, 1));
      Tensor result = y.ndim() == 1 ? work.reshape(columns, degree + 1L) : columns;
      DType dtype = asked != null ? asked : result.dtype();
      Tensor.requireSupport(x.backend(), dtype);
      return Temporaries.keep(work.owner().on(work.as(result, dtype), x.backend()));
    }
  }

  /** The eigenvalues of the companion matrix, and a 0 for each trailing zero. */
  public static Tensor roots(Tensor p) {
    Searching.requireVector("roots", "the coefficients", p);
    try (Algebra work = new Algebra()) {
      DType dtype = MatrixChecks.workingType("roots", p);
      if (!HostPredicates.holds(FloatingPoint.ISFINITE, p)) {
        throw new LinalgException("roots: the coefficients include NaN or an infinity");
      }
      long[] terms = ElementReads.flat("roots", work.own(Nonzero.flat(p)), long[].class);
      if (terms.length == 0) {
        return Temporaries.keep(work.owner().allocate(p, dtype, Shape.of(0)));
      }
      long last = terms[terms.length - 1];
      Tensor trimmed = work.as(work.slice(p, 0, terms[0], last + 1), dtype);
      Tensor roots = work.own(Eigenproblems.eigvals(companion(work, trimmed)));
      if (!Kind.isComplex(dtype) && !work.any(work.minus(roots, work.real(roots)))) {
        roots = work.real(roots);
      }
      return Temporaries.keep(work.padded(roots, 0, 0, p.size() - 1 - last));
    }
  }

  private static Tensor companion(Algebra work, Tensor p) {
    long degree = p.size() - 1;
    Tensor ratios = work.over(work.slice(p, 0, 1, p.size()), work.owner().element(p, 0));
    Tensor identity = Panels.identities(work.owner(), p, p.dtype(), Shape.of(degree, degree));
    List<Tensor> rows = List.of(work.expand(work.negative(ratios), 0), identity);
    return work.slice(work.own(Joining.along("roots", rows, 0)), 0, 0, degree);
  }

  private static Tensor widened(Algebra work, Tensor x) {
    DType wide = Promotion.widest(x.dtype());
    return work.as(work.owner().on(x, Devices.orJvm(x.backend(), wide)), wide);
  }

  private static void requireFit(Tensor x, Tensor y, int degree, @Nullable Tensor weights) {
    Devices.requireSame("polyfit", x, y);
    if (x.ndim() != 1
        || x.size() == 0
        || y.ndim() < 1
        || y.ndim() > 2
        || y.shape().get(0) != x.size()) {
      throw new IllegalArgumentException(
          "polyfit: the shapes are "
              + x.shape()
              + " and "
              + y.shape()
              + "; give a vector x that is not empty, and an element or a row of y for each point");
    }
    if (degree < 0) {
      throw new IllegalArgumentException("polyfit: the degree is " + degree + "; give 0 or more");
    }
    Bins.requireWeights("polyfit", x, weights);
  }
}
