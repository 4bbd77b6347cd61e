package org.ndcl.internal.ops.random;

import static org.ndcl.internal.ir.math.PartMath.isBelow;
import static org.ndcl.internal.ir.math.PartMath.isSingle;
import static org.ndcl.internal.ir.math.PartMath.magnitude;
import static org.ndcl.internal.ir.math.PartMath.squared;

import java.util.function.Function;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Distribution.Continuous;
import org.ndcl.internal.backend.Distribution.Law;
import org.ndcl.internal.backend.Philox;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.DataTypes;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;

/**
 * The gamma distribution and those made from it, by the method of Marsaglia and Tsang (2000).
 *
 * <p>A gamma number of shape {@code a} is {@code d v}, for a constant {@code d} and a random {@code
 * v} near 1. Below a shape of 1, it is one of shape {@code a + 1} times {@code exp(-e / a)}, for an
 * exponential {@code e}. The constants and the exponents of a result are combined first, so that no
 * step overflows or vanishes unless the result does.
 */
public final class GammaVariates {
  /** Below this size of {@code t}, the plain formulas would cancel. */
  private static final double SMALL = 1.0 / 16;

  private final Tensor fresh;
  private final DType type;
  private final Temporaries owner;

  private GammaVariates(Tensor fresh, Temporaries owner) {
    this.fresh = fresh;
    this.type = Formulas.arithmeticType(fresh.dtype());
    this.owner = owner;
  }

  public static Tensor gamma(Philox source, double a, double scale, Shape shape, Options options) {
    Variates.requireNotNegative("the shape k", a, options);
    Variates.requireNotNegative("scale", scale, options);
    Variates.finite("k * scale", a * scale, Variates.realType(options), options);
    return draw(shape, options, on -> on.gamma(source, Math.abs(a), Math.abs(scale)));
  }

  public static Tensor chisquare(Philox source, double df, Shape shape, Options options) {
    requirePositive("df", df, options);
    Variates.finite("df", df, Variates.realType(options), options);
    return draw(shape, options, on -> on.gamma(source, df / 2, 2));
  }

  public static Tensor beta(Philox source, double a, double b, Shape shape, Options options) {
    requirePositive("a", a, options);
    requirePositive("b", b, options);
    return draw(shape, options, on -> on.beta(source, a, b));
  }

  public static Tensor standardT(Philox source, double df, Shape shape, Options options) {
    requirePositive("df", df, options);
    return draw(shape, options, on -> on.standardT(source, Math.max(df / 2, Double.MIN_VALUE)));
  }

  private static void requirePositive(String name, double value, Options options) {
    if (!(value > 0 && Double.isFinite(value))) {
      throw options.error(name + " is " + value + "; it must be finite and greater than 0");
    }
  }

  private static Tensor draw(Shape shape, Options options, Function<GammaVariates, Tensor> law) {
    return Variates.compose(
        shape,
        Variates.realType(options),
        options,
        (fresh, owner) -> law.apply(new GammaVariates(fresh, owner)));
  }

  private Tensor gamma(Philox source, double a, double scale) {
    Object factor =
        a >= 1
            ? scalar(d(a) * scale)
            : exp(
                StrictMath.log(d(a)) + StrictMath.log(scale),
                -1 / a,
                standard(source.branch(1), Law.EXPONENTIAL));
    return derive(in -> in[0].times(in[1]), v(source.branch(0), a), factor);
  }

  /** A normal number over the root of a gamma number whose mean is 1. */
  private Tensor standardT(Philox source, double a) {
    Object factor =
        a >= 1
            ? scalar(Math.sqrt(a / d(a)))
            : exp(
                (StrictMath.log(a) - StrictMath.log(d(a))) / 2,
                0.5 / a,
                standard(source.branch(1), Law.EXPONENTIAL));
    return derive(
        in -> in[0].over(in[1].apply(Op.SQRT)).times(in[2]),
        standard(source.branch(2), Law.NORMAL),
        v(source.branch(0), a),
        factor);
  }

  /**
   * {@code x / (x + y)}, for gamma numbers of shapes a and b, with {@code x}'s factors cancelled.
   */
  private Tensor beta(Philox source, double a, double b) {
    double least = Math.min(a, b);
    Object factor = scalar(d(b) / d(a));
    if (least < 1) {
      // Each exponent alone may be infinite, so they are subtracted in units of the greater rate.
      Tensor difference =
          derive(
              in -> in[0].times(in[1]).minus(in[2].times(in[3])),
              standard(source.branch(1), Law.EXPONENTIAL),
              scalar(a < 1 ? least / a : 0),
              standard(source.branch(3), Law.EXPONENTIAL),
              scalar(b < 1 ? least / b : 0));
      factor = exp(StrictMath.log(d(b)) - StrictMath.log(d(a)), 1 / least, difference);
    }
    return derive(
        in -> in[0].over(in[1].fma(in[2], in[0])),
        v(source.branch(0), a),
        v(source.branch(2), b),
        factor);
  }

  private static double d(double a) {
    return (a < 1 ? a + 1 : a) - 1.0 / 3;
  }

  private Tensor v(Philox source, double a) {
    Scalar c = scalar(1 / (3 * Math.sqrt(d(a))));
    return Rejection.sample(
        fresh,
        type,
        source,
        (batch, length, temporaries) -> {
          Tensor z = standard(batch.branch(0), Law.NORMAL, length, temporaries);
          Tensor e = standard(batch.branch(1), Law.EXPONENTIAL, length, temporaries);
          return new Rejection.Candidates(
              temporaries.derive("gamma", type, in -> cube(in[0].times(in[1])), z, c),
              temporaries.derive(
                  "gamma", DType.BOOL, in -> deficit(in[0], in[1]).isLess(in[2]), z, c, e));
        },
        owner);
  }

  /** (1 + t)³. */
  private static Term cube(Term t) {
    Term root = t.plus(1);
    return isBelow(magnitude(t), SMALL)
        .select(t.plus(3).fma(t, 3).fma(t, 1), squared(root).times(root));
  }

  /**
   * Minus the logarithm of the chance that a normal z is accepted: z² (t - t²/2 + t³/3 - log(1 +
   * t)) / 3t², for t = c z. It is infinite or NaN from t = -1 down.
   */
  private static Term deficit(Term z, Term c) {
    Term t = z.times(c);
    int last = isSingle(t) ? 9 : 16;
    Term series = t.constant(1.0 / last);
    for (int power = last - 1; power >= 4; power--) {
      series = t.constant(1.0 / power).minus(t.times(series));
    }
    Term direct = t.fma(1.0 / 3, -0.5).fma(t, 1).times(t).minus(t.apply(Op.LOG1P)).over(squared(t));
    Term share = isBelow(magnitude(t), SMALL).select(squared(t).times(series), direct);
    return squared(z).times(share).times(1.0 / 3);
  }

  /** exp(shift + rate x). The rate is kept finite, so that it gives no NaN with an x of 0. */
  private Tensor exp(double shift, double rate, Tensor x) {
    double largest = DataTypes.finfo(type).max();
    Scalar finiteRate = scalar(Math.max(-largest, Math.min(largest, rate)));
    return derive(in -> in[0].fma(in[1], in[2]).apply(Op.EXP), x, finiteRate, scalar(shift));
  }

  private Tensor standard(Philox source, Law law) {
    return standard(source, law, fresh.shape(), owner);
  }

  private Tensor standard(Philox source, Law law, Shape shape, Temporaries temporaries) {
    return Variates.drawLike(fresh, source, new Continuous(law, 0, 1), type, shape, temporaries);
  }

  private Tensor derive(Function<Term[], Term> formula, Object... operands) {
    return owner.derive("gamma", type, formula, operands);
  }

  private Scalar scalar(double value) {
    return Scalar.ofComplex(value, 0, type);
  }
}
