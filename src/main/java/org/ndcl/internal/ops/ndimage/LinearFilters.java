package org.ndcl.internal.ops.ndimage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongToDoubleFunction;
import java.util.function.UnaryOperator;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.StencilPlan;
import org.ndcl.internal.backend.StencilPlan.Combination;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.host.JavaData;

/**
 * The filters that are weighted sums. Each is a list of passes over a real array, of which only two
 * results exist at a time. The parts of a complex array are filtered one after the other.
 */
public final class LinearFilters {
  /** A Gaussian ends at this many standard deviations. */
  private static final double TRUNCATION = 4;

  private static final double[] DIFFERENCE = {-1, 0, 1};
  private static final double[] SMOOTHING = {1, 2, 1};
  private static final double[] SECOND_DIFFERENCE = {1, -2, 1};
  private static final double[] FIVE_POINTS = {0, 1, 0, 1, -4, 1, 0, 1, 0};

  private final String function;
  private final Tensor x;
  private final PadMode mode;
  private final List<UnaryOperator<Tensor>> passes = new ArrayList<>();

  private LinearFilters(String function, Tensor x, PadMode mode) {
    this.function = function;
    this.x = x;
    this.mode = Objects.requireNonNull(mode, "mode");
  }

  public static Tensor correlate(Tensor x, Tensor weights, Axes axes, PadMode mode) {
    return weighted("correlate", x, weights, axes, mode, /* reverses= */ false);
  }

  public static Tensor convolve(Tensor x, Tensor weights, Axes axes, PadMode mode) {
    return weighted("convolve", x, weights, axes, mode, /* reverses= */ true);
  }

  public static Tensor gaussian(Tensor x, double sigma, Axes axes, PadMode mode) {
    requireSigma(sigma);
    double[] sigmas = new double[x.ndim()];
    for (int axis : Filters.axes("gaussianFilter", x, axes)) {
      sigmas[axis] = sigma;
    }
    return gaussian(x, sigmas, mode);
  }

  public static Tensor gaussian(Tensor x, double[] sigmas, PadMode mode) {
    if (sigmas.length != x.ndim()) {
      throw new IllegalArgumentException(
          "gaussianFilter: the sigmas "
              + Arrays.toString(sigmas)
              + " do not suit shape "
              + x.shape()
              + "; give one for each axis, and 0 to leave an axis alone");
    }
    LinearFilters filter = new LinearFilters("gaussianFilter", x, mode);
    for (int axis = 0; axis < sigmas.length; axis++) {
      double sigma = requireSigma(sigmas[axis]);
      int radius = (int) (TRUNCATION * sigma + 0.5);
      if (radius > 0) {
        filter.addMean(axis, 2 * radius + 1, d -> StrictMath.exp(-0.5 / (sigma * sigma) * (d * d)));
      }
    }
    return filter.run();
  }

  /**
   * Sums along each axis, and divides once, so that the mean of small integers is rounded once. The
   * weights are a power of two, which rounds nothing and keeps the sums from overflowing.
   */
  public static Tensor uniform(Tensor x, WindowSizes given, PadMode mode) {
    long[] sizes = given.resolve("uniformFilter", x);
    LinearFilters filter = new LinearFilters("uniformFilter", x, mode);
    double total = 1;
    for (int axis = 0; axis < sizes.length; axis++) {
      long size = sizes[axis];
      Filters.requireWindow("uniformFilter", new long[] {size}, Window.MAX_TAPS);
      if (size > 2 * x.shape().get(axis) + 1) {
        filter.addMean(axis, (int) size, d -> 1);
      } else if (size > 1) {
        double weight = 0.5 / Long.highestOneBit(size);
        filter.addSum(axis, (int) size, weight);
        total *= size * weight;
      }
    }
    double divisor = total;
    if (divisor != 1) {
      filter.passes.add(sums -> Arithmetic.DIVIDE.apply(sums, divisor));
    }
    return filter.run();
  }

  public static Tensor sobel(Tensor x, int axis, Axes axes, PadMode mode) {
    LinearFilters filter = new LinearFilters("sobel", x, mode);
    int along = AxisLists.normalize("sobel", axis, x.ndim());
    filter.passes.add(y -> filter.threeTaps(y, DIFFERENCE, Combination.SUM, along));
    for (int other : Filters.axes("sobel", x, axes)) {
      if (other != along) {
        filter.passes.add(y -> filter.threeTaps(y, SMOOTHING, Combination.SUM, other));
      }
    }
    return filter.run();
  }

  public static Tensor laplace(Tensor x, Axes axes, PadMode mode) {
    LinearFilters filter = new LinearFilters("laplace", x, mode);
    int[] along = Filters.axes("laplace", x, axes);
    if (along.length > 0) {
      filter.passes.add(y -> filter.secondDifferences(y, along));
    }
    return filter.run();
  }

  private static double requireSigma(double sigma) {
    double greatest = (Window.MAX_TAPS / 2.0 - 1) / TRUNCATION;
    if (!(sigma >= 0 && sigma <= greatest)) {
      throw new IllegalArgumentException(
          "gaussianFilter: sigma is " + sigma + "; give a number from 0 to " + (long) greatest);
    }
    return sigma;
  }

  private static Tensor weighted(
      String function, Tensor x, Tensor weights, Axes axes, PadMode mode, boolean reverses) {
    Devices.requireSame(function, x, weights);
    int[] along = Filters.axes(function, x, axes);
    if (weights.ndim() != along.length || weights.size() == 0) {
      throw new IllegalArgumentException(
          function
              + ": weights of shape "
              + weights.shape()
              + " do not suit "
              + along.length
              + " axes of shape "
              + x.shape()
              + "; give weights that are not empty and have one axis for each, or name the axes");
    }
    Filters.requireWindow(function, weights.shape().toArray(), Window.MAX_TAPS);
    try (Temporaries temporaries = new Temporaries()) {
      long others = AxisLists.range(0, x.ndim()) & ~AxisLists.toSet(along);
      Tensor taps = temporaries.view(weights, Rearranging.insert(weights.layout(), others));
      taps = reverses ? temporaries.own(Views.flip(taps, Axes.ALL)) : taps;
      Window[] windows = new Window[x.ndim()];
      for (int axis = 0; axis < windows.length; axis++) {
        int size = (int) taps.shape().get(axis);
        windows[axis] =
            new Window(x.shape().get(axis), size, -((reverses ? size - 1 : size) / 2), 1);
      }
      Stencil stencil = new Stencil(List.of(windows), Combination.SUM_OF_NONZERO, mode, 0);
      if (!Kind.isComplex(weights.dtype())) {
        return byRealWeights(function, x, stencil, taps);
      }
      Tensor wide = temporaries.as(x, Formulas.arithmeticType(Filters.linearType(x.dtype())));
      Tensor real = temporaries.own(byRealWeights(function, wide, stencil, taps));
      // A correlation conjugates its weights.
      Tensor imagTaps = temporaries.own(imag(function, taps));
      imagTaps = reverses ? imagTaps : temporaries.own(Arithmetic.NEGATIVE.apply(imagTaps));
      return complex(
          function, real, temporaries.own(byRealWeights(function, wide, stencil, imagTaps)));
    }
  }

  /** Takes the real parts of complex weights. */
  private static Tensor byRealWeights(String function, Tensor x, Stencil stencil, Tensor weights) {
    LinearFilters filter = new LinearFilters(function, x, stencil.mode());
    filter.passes.add(
        y -> {
          try (Tensor converted = Filters.as(weights, y.dtype())) {
            return stencil.apply(y, converted);
          }
        });
    return filter.run();
  }

  private static Tensor imag(String function, Tensor z) {
    return Elementwise.apply(
        function, Kind.part(z.dtype()), OpCost.CHEAP, in -> Value.of(in[0].imag()), z);
  }

  /** {@code a + i b}, where both may be complex. No infinity meets the zero in {@code i}. */
  private static Tensor complex(String function, Tensor a, Tensor b) {
    DType dtype = Promotion.promote(a.dtype(), DType.COMPLEX64);
    return Elementwise.apply(
        function,
        dtype,
        OpCost.CHEAP,
        in -> {
          Value u = in[0].to(dtype);
          Value v = in[1].to(dtype);
          return Value.complex(u.real().minus(v.imag()), u.imag().plus(v.real()));
        },
        a,
        b);
  }

  private Tensor run() {
    DType dtype = Filters.linearType(x.dtype());
    Tensor real = throughPasses(Filters.as(x, Kind.part(Formulas.arithmeticType(dtype))));
    if (!Kind.isComplex(dtype)) {
      return Filters.finish(real, x, dtype);
    }
    try (real;
        Tensor imag = throughPasses(imag(function, x))) {
      return complex(function, real, imag);
    }
  }

  /** Takes over its argument. */
  private Tensor throughPasses(Tensor start) {
    Tensor result = start;
    for (int i = 0; i < passes.size() && x.size() > 0; i++) {
      try (Tensor previous = result) {
        result = passes.get(i).apply(previous);
      }
    }
    return result;
  }

  /**
   * Adds a weighted mean, whose weights depend on the distance from the centre. Taps that would
   * always read the same element become one, so the window has at most twice the axis's length.
   */
  private void addMean(int axis, int size, LongToDoubleFunction weight) {
    long length = x.shape().get(axis);
    if (length == 0) {
      return;
    }
    boolean folds = size > 2 * length + 1;
    long period = StencilPlan.period(length, mode);
    double[] weights = new double[folds ? (int) (period > 0 ? period : 2 * length + 1) : size];
    for (int tap = 0; tap < size; tap++) {
      int distance = tap - size / 2;
      int place = distance + weights.length / 2;
      place =
          period > 0
              ? Math.floorMod(place, weights.length)
              : Math.min(Math.max(place, 0), weights.length - 1);
      weights[place] += weight.applyAsDouble(distance);
    }
    double total = Arrays.stream(weights).reduce(0, Double::sum);
    Arrays.setAll(weights, i -> weights[i] / total);
    Window window = Window.centred(length, weights.length);
    passes.add(y -> pass(y, window.along(axis, y.shape()), weights, Combination.SUM));
  }

  private void addSum(int axis, int size, double weight) {
    passes.add(
        y ->
            Filters.inBlocks(
                y,
                Window.centred(x.shape().get(axis), size),
                (z, window) -> equalTaps(z, axis, window, weight),
                (z, window) -> equalTaps(z, axis, window, 1),
                Arithmetic.ADD));
  }

  private Tensor equalTaps(Tensor y, int axis, Window window, double weight) {
    double[] weights = new double[window.taps()];
    Arrays.fill(weights, weight);
    return pass(y, window.along(axis, y.shape()), weights, Combination.SUM);
  }

  /** Their sum over some axes, of which each pass takes two. */
  private Tensor secondDifferences(Tensor y, int[] axes) {
    if (axes.length <= 2) {
      double[] weights = axes.length == 1 ? SECOND_DIFFERENCE : FIVE_POINTS;
      return threeTaps(y, weights, Combination.SUM_OF_NONZERO, axes);
    }
    try (Tensor rest = secondDifferences(y, Arrays.copyOfRange(axes, 2, axes.length));
        Tensor first = secondDifferences(y, Arrays.copyOf(axes, 2))) {
      return Arithmetic.ADD.apply(first, rest);
    }
  }

  private Tensor threeTaps(Tensor y, double[] weights, Combination sum, int... axes) {
    long filtered = AxisLists.toSet(axes);
    Window[] windows = new Window[y.ndim()];
    Arrays.setAll(
        windows, a -> Window.centred(y.shape().get(a), AxisLists.contains(filtered, a) ? 3 : 1));
    return pass(y, List.of(windows), weights, sum);
  }

  private Tensor pass(Tensor y, List<Window> windows, double[] weights, Combination sum) {
    Shape shape = Window.shapeOfTaps(windows);
    Object values = y.dtype() == DType.FLOAT64 ? weights : narrowed(weights);
    try (Tensor taps = JavaData.load(values, shape, new Options(function).add(y.backend()))) {
      return new Stencil(windows, sum, mode, 0).apply(y, taps);
    }
  }

  private static float[] narrowed(double[] values) {
    float[] floats = new float[values.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) values[i];
    }
    return floats;
  }
}
