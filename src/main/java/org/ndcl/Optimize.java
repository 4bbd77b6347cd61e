package org.ndcl;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.math3.fitting.leastsquares.ValueAndJacobianFunction;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.util.Pair;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.optimize.NonlinearFit;
import org.ndcl.internal.optimize.QuasiNewton;
import org.ndcl.internal.tracking.Tracking;

/**
 * Minimises functions and fits models, with the exact derivatives of {@link Autodiff}.
 *
 * <pre>{@code
 * Optimize.curveFit((u, p) -> p.get(0).multiply(u.multiply(p.get(1)).exp()), t, y, p0).parameters();
 * }</pre>
 *
 * <p>The first guess is {@code FLOAT32} or {@code FLOAT64}, and the results have its dtype and
 * device. Each call of the user's function runs in a {@link Scope} of its own. The search goes on
 * until rounding ends its progress, and has no derivative itself.
 */
public final class Optimize {
  private static final int MAX_ITERATIONS = 15_000;

  private Optimize() {}

  /**
   * A local minimum.
   *
   * @param x where it is, in the shape of the first guess
   * @param value the function's value there
   * @param iterations the steps that were taken
   */
  public record Minimum(NdArray x, double value, int iterations) {}

  /**
   * A model's best parameters.
   *
   * @param parameters in the shape of the first guess
   * @param covariance a square matrix over the parameters in C order, scaled by the residuals'
   *     variance; the roots of its diagonal are the standard errors. It is infinite if there are
   *     only as many points as parameters.
   */
  public record Fit(NdArray parameters, NdArray covariance) {}

  /**
   * {@return a local minimum of a smooth function, by L-BFGS, in at most 15,000 iterations}
   *
   * @param f returns one real element
   * @param x0 the first guess, of any shape
   * @throws LinalgException if the search does not converge
   */
  public static Minimum minimize(Function<NdArray, NdArray> f, NdArray x0) {
    return minimize(f, x0, MAX_ITERATIONS);
  }

  /**
   * {@return a local minimum, with another limit on the iterations}
   *
   * @param f returns one real element
   * @param x0 the first guess, of any shape
   * @param maxIterations 1 or more
   */
  public static Minimum minimize(Function<NdArray, NdArray> f, NdArray x0, int maxIterations) {
    Objects.requireNonNull(f, "minimize: f is null");
    double[] start = firstGuess("minimize", "x0", x0, maxIterations);
    QuasiNewton search = new QuasiNewton(x -> evaluate(f, x, x0), new ArrayRealVector(start));
    QuasiNewton.Point end = search.minimize(maxIterations);
    return new Minimum(like(x0, end.x().toArray()), end.value(), search.iterations());
  }

  /**
   * {@return the parameters with the least sum of squared residuals, by Levenberg-Marquardt, in at
   * most 15,000 iterations}
   *
   * @param model takes {@code x} and the parameters, and returns an array of {@code y}'s shape
   * @param x the independent variables, of any shape
   * @param y the real, finite data
   * @param p0 the first guess of the parameters
   * @throws LinalgException if the search does not converge, or the data do not determine every
   *     parameter
   */
  public static Fit curveFit(
      BiFunction<NdArray, NdArray, NdArray> model, NdArray x, NdArray y, NdArray p0) {
    return curveFit(model, x, y, p0, MAX_ITERATIONS);
  }

  /**
   * {@return the best parameters, with another limit on the iterations}
   *
   * @param model takes {@code x} and the parameters, and returns an array of {@code y}'s shape
   * @param x the independent variables, of any shape
   * @param y the real, finite data
   * @param p0 the first guess of the parameters
   * @param maxIterations for each of up to three attempts; 1 or more
   */
  public static Fit curveFit(
      BiFunction<NdArray, NdArray, NdArray> model,
      NdArray x,
      NdArray y,
      NdArray p0,
      int maxIterations) {
    Objects.requireNonNull(model, "curveFit: the model is null");
    double[] start = firstGuess("curveFit", "p0", p0, maxIterations);
    double[] data = finiteValues("curveFit", "y", y);
    require(
        data.length >= start.length,
        "curveFit: %d points cannot determine %d parameters; give more data",
        data.length,
        start.length);
    UnaryOperator<NdArray> predict = p -> requirePrediction(model.apply(x.copy(), p), y);
    double epsilon;
    try (Scope scope = new Scope()) {
      NdArray first = predict.apply(p0.copy());
      finiteValues("curveFit", "the model at p0", first);
      epsilon = epsilon(p0, first);
    }
    NonlinearFit.Result fit =
        new NonlinearFit(new Model(predict, p0), data, start, epsilon, maxIterations).solve();
    return new Fit(
        like(p0, fit.parameters().toArray()), Nd.asarray(fit.covariance().getData(), Nd.like(p0)));
  }

  /** A model as Commons Math calls it, which asks for the Jacobian only after a good step. */
  private record Model(UnaryOperator<NdArray> predict, NdArray p0)
      implements ValueAndJacobianFunction {
    @Override
    public RealVector computeValue(double[] p) {
      try (Scope scope = new Scope()) {
        return vector(predict.apply(like(p0, p)));
      }
    }

    @Override
    public RealMatrix computeJacobian(double[] p) {
      try (Scope scope = new Scope()) {
        NdArray jacobian = Autodiff.jacobian(predict, like(p0, p)).reshape(-1, p.length);
        return new Array2DRowRealMatrix(jacobian.to(double[][].class), false);
      }
    }

    @Override
    public Pair<RealVector, RealMatrix> value(RealVector p) {
      return Pair.create(computeValue(p.toArray()), computeJacobian(p.toArray()));
    }
  }

  private static QuasiNewton.Point evaluate(
      Function<NdArray, NdArray> f, RealVector point, NdArray x0) {
    try (Scope scope = new Scope()) {
      NdArray x = like(x0, point.toArray());
      Autodiff.ValueAndGrad<NdArray> at = Autodiff.gradient("minimize", f, x, null);
      double value = vector(at.value()).getEntry(0);
      return new QuasiNewton.Point(vector(x), value, vector(at.grad()), epsilon(x, at.value()));
    }
  }

  private static NdArray requirePrediction(@Nullable NdArray predicted, NdArray y) {
    Objects.requireNonNull(predicted, "curveFit: the model returned null");
    require(
        predicted.shape().equals(y.shape())
            && Kind.isFloating(predicted.dtype())
            && !Kind.isComplex(predicted.dtype()),
        "curveFit: the model returned %s %s; return real floating-point values of y's shape, %s",
        predicted.dtype(),
        predicted.shape(),
        y.shape());
    return predicted;
  }

  private static double[] firstGuess(String function, String name, NdArray x, int maxIterations) {
    require(maxIterations > 0, "%s: maxIterations is %d; give 1 or more", function, maxIterations);
    require(
        (x.dtype() == DType.FLOAT32 || x.dtype() == DType.FLOAT64) && x.size() > 0,
        "%s: %s is %s %s; give one or more values of FLOAT32 or FLOAT64",
        function,
        name,
        x.dtype(),
        x.shape());
    return finiteValues(function, name, x);
  }

  private static double[] finiteValues(String function, String name, NdArray x) {
    require(
        !Kind.isComplex(x.dtype()),
        "%s: %s is %s; stack its real and imaginary parts",
        function,
        name,
        x.dtype());
    double[] values = vector(x).getDataRef();
    long others = Arrays.stream(values).filter(value -> !Double.isFinite(value)).count();
    require(
        others == 0,
        "%s: %s has %d values that are NaN or infinite; all must be finite",
        function,
        name,
        others);
    return values;
  }

  /** A gradient around the search would take what is read here for a constant. */
  private static ArrayRealVector vector(NdArray x) {
    Tracking.refuse(x.tensor());
    return new ArrayRealVector(x.toDoubleArray(), false);
  }

  private static NdArray like(NdArray prototype, double[] values) {
    return Nd.asarray(values, prototype.shape(), Nd.like(prototype));
  }

  private static double epsilon(NdArray argument, NdArray result) {
    return Math.max(Nd.finfo(argument).eps(), Nd.finfo(result).eps());
  }

  @SuppressWarnings("AnnotateFormatMethod") // That annotation would be a dependency.
  private static void require(boolean holds, String format, Object... values) {
    if (!holds) {
      throw new IllegalArgumentException(format.formatted(values));
    }
  }
}
