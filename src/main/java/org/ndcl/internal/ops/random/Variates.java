package org.ndcl.internal.ops.random;

import java.util.function.BiFunction;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Distribution;
import org.ndcl.internal.backend.Distribution.Continuous;
import org.ndcl.internal.backend.Distribution.Discrete;
import org.ndcl.internal.backend.Distribution.Law;
import org.ndcl.internal.backend.Philox;
import org.ndcl.internal.backend.RandomPlan;
import org.ndcl.internal.ir.Integers;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.create.Creation;

/** Arrays of independent random numbers. */
public final class Variates {
  private Variates() {}

  public static Tensor uniform(
      Philox source, double low, double high, Shape shape, Options options) {
    DType type = realType(options);
    Scalar start = finite("low", low, type, options);
    Scalar end = finite("high", high, type, options);
    // These lie inside the interval whether its ends are taken as given or as rounded.
    double lowest = start.realValue() < low ? neighbour(start, 1) : start.realValue();
    double highest = neighbour(end, -1);
    if (lowest > highest) {
      throw options.error(
          "no %s lies from %s up to %s; high is left out, and must be greater than low"
              .formatted(type, low, high));
    }
    double span = high - lowest;
    finite("high - low", span, Formulas.arithmeticType(type), options);
    return draw(source, new Continuous(Law.UNIFORM, lowest, span, highest), shape, type, options);
  }

  public static Tensor normal(
      Philox source, double loc, double scale, Shape shape, Options options) {
    return scaled(source, new Continuous(Law.NORMAL, loc, scale), shape, options);
  }

  public static Tensor exponential(Philox source, double scale, Shape shape, Options options) {
    return scaled(source, new Continuous(Law.EXPONENTIAL, 0, scale), shape, options);
  }

  public static Tensor lognormal(
      Philox source, double mean, double sigma, Shape shape, Options options) {
    DType type = realType(options);
    DType working = Formulas.arithmeticType(type);
    finite("mean", mean, working, options);
    finite("sigma", sigma, working, options);
    requireNotNegative("sigma", sigma, options);
    Continuous normal = new Continuous(Law.NORMAL, mean, sigma);
    return compose(
        shape,
        type,
        options,
        (fresh, owner) ->
            owner.derive(
                "lognormal",
                working,
                in -> in[0].apply(Op.EXP),
                drawLike(fresh, source, normal, working, shape, owner)));
  }

  public static Tensor integers(Philox source, long low, long high, Shape shape, Options options) {
    if (low >= high) {
      throw options.error(
          "no integer lies from %s up to %s; high is left out, and must be greater than low"
              .formatted(low, high));
    }
    DType type = integerType(low, high - 1, options);
    return draw(source, new Discrete(low, high - low), shape, type, options);
  }

  /** The dtype that was asked for, or INT64, if it holds the integers from first to last. */
  static DType integerType(long first, long last, Options options) {
    DType type = options.dtype(DType.INT64);
    if (Kind.isFloating(type)) {
      throw options.error(type + " is not an integer dtype; convert the result with astype");
    }
    long largest = type == DType.BOOL ? 1 : Integers.max(type);
    if (first < Integers.min(type) || (last > 0 && Long.compareUnsigned(last, largest) > 0)) {
      throw options.error(
          "%s cannot hold every integer from %s to %s; ask for a dtype that can"
              .formatted(type, first, last));
    }
    return type;
  }

  /**
   * A temporary of random numbers in C order, with the prototype's device and USM type. Its dtype
   * is not FLOAT16.
   */
  static Tensor drawLike(
      Tensor prototype,
      Philox source,
      Distribution distribution,
      DType type,
      Shape shape,
      Temporaries owner) {
    Tensor drawn = owner.allocate(prototype, type, shape);
    fill(drawn, source, distribution);
    return drawn;
  }

  /**
   * A new array with the values of a temporary of its shape. The law makes that one on the new
   * array's device, and is not called for an empty array.
   */
  static Tensor compose(
      Shape shape, DType type, Options options, BiFunction<Tensor, Temporaries, Tensor> law) {
    return Creation.allocate(shape, type, options)
        .initialize(
            fresh -> {
              if (fresh.size() > 0) {
                try (Temporaries temporaries = new Temporaries()) {
                  Planner.assign(options.function(), fresh, law.apply(fresh, temporaries));
                }
              }
            });
  }

  static void requireNotNegative(String name, double value, Options options) {
    if (!Double.isFinite(value)) {
      throw options.error(name + " is " + value + "; it must be finite");
    }
    if (value < 0) {
      throw options.error(name + " is " + value + "; it must be 0 or more");
    }
  }

  private static Tensor scaled(Philox source, Continuous reals, Shape shape, Options options) {
    DType type = realType(options);
    finite("loc", reals.shift(), type, options);
    finite("scale", reals.scale(), type, options);
    requireNotNegative("scale", reals.scale(), options);
    return draw(source, reals, shape, type, options);
  }

  private static Tensor draw(
      Philox source, Distribution distribution, Shape shape, DType type, Options options) {
    return Creation.allocate(shape, type, options)
        .initialize(fresh -> fill(fresh, source, distribution));
  }

  /**
   * Fills a new array. The primitive writes neither FLOAT16 nor Fortran order, so those go through
   * a temporary.
   */
  static void fill(Tensor fresh, Philox source, Distribution distribution) {
    if (fresh.size() == 0) {
      return;
    }
    DType working = Formulas.arithmeticType(fresh.dtype());
    if (working == fresh.dtype() && fresh.layout().isContiguous(Order.C)) {
      PrimitiveCall.run(
          fresh.size() * RandomPlan.WORK,
          (primitives, operands) ->
              primitives.random(new RandomPlan(operands.get(0), source, distribution)),
          fresh);
      return;
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor drawn = drawLike(fresh, source, distribution, working, fresh.shape(), temporaries);
      Planner.assign("random", fresh, drawn);
    }
  }

  static DType realType(Options options) {
    DType type = options.dtype(DType.FLOAT64);
    if (Kind.of(type) != Kind.FLOAT) {
      throw options.error(type + " is not supported; ask for FLOAT16, FLOAT32 or FLOAT64");
    }
    return type;
  }

  static Scalar finite(String name, double value, DType type, Options options) {
    Scalar rounded = Scalar.ofComplex(value, 0, type);
    if (!Double.isFinite(rounded.realValue())) {
      throw options.error(name + " is " + value + "; it must be finite as a " + type);
    }
    return rounded;
  }

  /** The next number of a finite one's type: above it for a direction of 1, below it for -1. */
  private static double neighbour(Scalar x, int direction) {
    Scalar start = x.realValue() == 0 ? Scalar.ofComplex(direction * 0.0, 0, x.type()) : x;
    boolean inwards = x.realValue() * direction < 0;
    return new Scalar(x.type(), start.real() + (inwards ? -1 : 1), 0).realValue();
  }
}
