package org.ndcl.internal.ops.signal;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.Complex;
import org.ndcl.core.ConvolveMode;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.grad.SignalRules;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.ComplexArithmetic;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.Gaps;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.lazy.Transfers;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.linalg.MatrixProducts;
import org.ndcl.internal.ops.reduce.ReductionCall;
import org.ndcl.internal.ops.reduce.Sums;
import org.ndcl.internal.tracking.Tracking;

/**
 * Convolves by summing the products of the shorter vector, the taps, with sliding windows of the
 * longer one, which is padded with zeros. For real numbers on a CPU that is a matrix product, and
 * otherwise a reduction with the products fused into it.
 */
public final class Convolution {
  private static final String FUNCTION = "convolve";

  /**
   * The results are computed in bands of about this many products. That bounds the memory for
   * partial sums, and lets a band leave out the taps that would meet only padding.
   */
  private static final long PRODUCTS_PER_BAND = 1 << 23;

  /**
   * From this many results, each vector lane computes its own, which avoids summing across lanes.
   */
  private static final long MIN_VECTORIZED_RESULTS = 32;

  /**
   * From this many taps, the lanes hold taps: summing across them once for each result costs next
   * to nothing.
   */
  private static final long MIN_VECTORIZED_TAPS = 256;

  /** Up to this many taps, with their windows, fit one element-wise kernel. */
  private static final long MAX_ELEMENTWISE_TAPS = 8;

  /** For so few results, a matrix product is quicker even with those few taps. */
  private static final long MAX_RESULTS_OF_SHORT_PRODUCT = 1 << 15;

  private static final Formula SUM = Formulas.binary(Arithmetic::sum, ComplexArithmetic::add);
  private static final Formula PRODUCT =
      Formulas.binary(Arithmetic::product, ComplexArithmetic::multiply);

  private final Tensor padded;
  private final Tensor reversedTaps;

  // The part of the padded vector that is no padding.
  private final long signalStart;
  private final long signalStop;

  /** Whether a tap might turn the padding into NaN, so that its products must be left out. */
  private final boolean masksPadding;

  private Convolution(
      Tensor signal, Tensor taps, ConvolveMode mode, DType working, Temporaries owner) {
    long overhang = taps.size() - 1;
    long[] widths =
        switch (mode) {
          case FULL -> new long[] {overhang, overhang};
          case SAME -> new long[] {overhang - overhang / 2, overhang / 2};
          case VALID -> new long[] {0, 0};
        };
    boolean pads = widths[0] > 0;
    this.padded = pads ? pad(signal, widths, working, owner) : owner.dense(signal, working);
    this.reversedTaps = owner.dense(owner.view(taps, Rearranging.flip(taps.layout(), 1)), working);
    this.signalStart = widths[0];
    this.signalStop = widths[0] + signal.size();
    this.masksPadding = pads && Kind.isFloating(working) && !hasFiniteSum(reversedTaps);
  }

  private static Tensor pad(Tensor signal, long[] widths, DType working, Temporaries owner) {
    long stop = widths[0] + signal.size();
    Tensor padded = owner.allocate(signal, working, Shape.of(stop + widths[1]));
    Scalar zero = new Scalar(working, 0, 0);
    Planner.fill(owner.slice(padded, 0, 0, widths[0]), zero);
    Planner.assign(FUNCTION, owner.slice(padded, 0, widths[0], stop), signal);
    Planner.fill(owner.slice(padded, 0, stop, padded.size()), zero);
    return padded;
  }

  private static boolean hasFiniteSum(Tensor x) {
    try (Tensor sum = Sums.sum(x, Axes.ALL, null)) {
      Complex value = ElementReads.getComplex(sum);
      return Double.isFinite(value.real()) && Double.isFinite(value.imag());
    }
  }

  public static Tensor of(Tensor a, Tensor v, ConvolveMode mode) {
    requireVectors(FUNCTION, a, v);
    if (Tracking.sees(a, v)) {
      return SignalRules.convolve(a, v, mode, () -> of(a, v, mode));
    }
    DType dtype = Promotion.promote(a.dtype(), v.dtype());
    Tensor.requireSupport(a.backend(), dtype);
    try (Temporaries temporaries = new Temporaries()) {
      Tensor signal = temporaries.reshape(a.size() < v.size() ? v : a, -1);
      Tensor taps = temporaries.reshape(a.size() < v.size() ? a : v, -1);
      Convolution convolution =
          new Convolution(signal, taps, mode, Formulas.arithmeticType(dtype), temporaries);
      return convolution.results(dtype, Promotion.promote(a.usmType(), v.usmType()));
    }
  }

  /** A convolution with the conjugate of {@code v}, reversed. */
  public static Tensor correlate(Tensor a, Tensor v, ConvolveMode mode) {
    requireVectors("correlate", a, v);
    try (Algebra work = new Algebra()) {
      Tensor signal = work.reshape(a, -1);
      Tensor pattern = work.conj(work.reshape(v, -1));
      if (a.size() >= v.size()) {
        return of(signal, work.flip(pattern, 0), mode);
      }
      // NumPy slides the shorter vector and reverses the results, which moves the middle of SAME.
      return Copying.dense(
          work.flip(work.own(of(pattern, work.flip(signal, 0), mode)), 0),
          Promotion.promote(a.dtype(), v.dtype()));
    }
  }

  private static void requireVectors(String function, Tensor a, Tensor v) {
    Devices.requireSame(function, a, v);
    if (a.ndim() > 1 || v.ndim() > 1 || a.size() == 0 || v.size() == 0) {
      throw new IllegalArgumentException(
          function
              + ": the shapes are "
              + a.shape()
              + " and "
              + v.shape()
              + "; give two vectors that are not empty");
    }
  }

  private Tensor results(DType dtype, UsmType usmType) {
    long count = padded.size() - reversedTaps.size() + 1;
    if (reversedTaps.size() <= MAX_ELEMENTWISE_TAPS
        && !masksPadding
        && (count > MAX_RESULTS_OF_SHORT_PRODUCT || !isMatrixProduct(dtype))
        && usmType == padded.usmType()) {
      return weightedWindows(count, dtype);
    }
    long band = Math.max(PRODUCTS_PER_BAND / reversedTaps.size(), 1);
    if (count <= band && usmType == padded.usmType()) {
      return band(0, count, dtype);
    }
    return Tensor.allocate(padded.backend(), dtype, Gaps.run(0, count), usmType)
        .initialize(
            results -> {
              for (long start = 0; start < count; start += band) {
                long length = Math.min(band, count - start);
                try (Tensor sums = band(start, length, dtype);
                    Tensor place = results.view(Gaps.run(start, length))) {
                  Planner.assign(FUNCTION, place, sums);
                }
              }
            });
  }

  /**
   * Result {@code i} is the sum over {@code j} of tap {@code j} times padded element {@code i + j}.
   */
  private Tensor band(long start, long length, DType dtype) {
    long firstTap = Math.max(signalStart - (start + length - 1), 0);
    long taps = Math.min(signalStop - start, reversedTaps.size()) - firstTap;
    if (isMatrixProduct(dtype)) {
      return windowsTimesTaps(start, length, firstTap, taps, dtype);
    }
    int tapAxis = length >= MIN_VECTORIZED_RESULTS && taps < MIN_VECTORIZED_TAPS ? 0 : 1;
    Shape shape = Shape.of(length).insert(tapAxis, taps);
    Layout places = new Layout(shape, new long[] {1, 1}, start + firstTap);
    long[] tapStrides = {1 - tapAxis, tapAxis};
    try (Tensor windows = padded.view(places.movedTo(padded.layout().offset() + places.offset()));
        Tensor weights =
            reversedTaps.view(
                new Layout(shape, tapStrides, reversedTaps.layout().offset() + firstTap));
        ReductionCall reduction = new ReductionCall(FUNCTION, windows, Axes.of(tapAxis))) {
      Reducer adder = Sums.adder(Sums.partTypes(padded.dtype()));
      List<Tensor> sums =
          masksPadding
              ? reduction.fold(
                  adder,
                  Convolution::maskedProduct,
                  weights,
                  places,
                  Scalar.ofLong(signalStart),
                  Scalar.ofLong(signalStop - 1))
              : reduction.fold(adder, in -> PRODUCT.apply(in).parts(), weights);
      return reduction.resultOfParts(dtype, sums);
    }
  }

  private boolean isMatrixProduct(DType dtype) {
    return !masksPadding && Kind.of(dtype) == Kind.FLOAT && padded.backend().usesCpuSchedule();
  }

  /**
   * The band as a matrix, whose rows overlap, times a vector. For many results, both are read
   * backwards: the product then gives each vector lane a result, and not a share of the terms.
   */
  private Tensor windowsTimesTaps(long start, long length, long firstTap, long taps, DType dtype) {
    long step = length >= MIN_VECTORIZED_RESULTS ? -1 : 1;
    long first = step < 0 ? firstTap + taps - 1 : firstTap;
    Layout rows =
        new Layout(
            Shape.of(length, taps), new long[] {1, step}, padded.layout().offset() + start + first);
    Layout column =
        new Layout(Shape.of(taps), new long[] {step}, reversedTaps.layout().offset() + first);
    try (Temporaries temporaries = new Temporaries()) {
      Tensor sums =
          MatrixProducts.matmul(
              temporaries.view(padded, rows), temporaries.view(reversedTaps, column));
      return Temporaries.keep(temporaries.as(temporaries.own(sums), dtype));
    }
  }

  /**
   * The product, or 0 in the padding. The arguments are an element, a tap, the element's position,
   * and the signal's first and last position.
   */
  private static List<Term> maskedProduct(Value[] in) {
    Term place = in[2].real();
    Term isPadding = place.isLess(in[3].real()).or(in[4].real().isLess(place));
    return Sums.zeroIf(isPadding, PRODUCT.apply(in)).parts();
  }

  private Tensor weightedWindows(long count, DType dtype) {
    try (Temporaries temporaries = new Temporaries()) {
      Object[] operands = new Object[2 * (int) reversedTaps.size()];
      for (int tap = 0; tap < reversedTaps.size(); tap++) {
        operands[2 * tap] = temporaries.slice(padded, 0, tap, tap + count);
        operands[2 * tap + 1] =
            Transfers.element(reversedTaps, reversedTaps.layout().offset() + tap);
      }
      return Elementwise.apply(
          FUNCTION, dtype, OpCost.COSTLY, Convolution::sumOfProducts, operands);
    }
  }

  /** Sums the products of pairs. It starts from 0, as a reduction does, so no sum is -0. */
  private static Value sumOfProducts(Value... pairs) {
    Value sum = pairs[0].eachPart(part -> part.constant(0));
    for (int i = 0; i < pairs.length; i += 2) {
      sum = SUM.apply(sum, PRODUCT.apply(pairs[i], pairs[i + 1]));
    }
    return sum;
  }
}
