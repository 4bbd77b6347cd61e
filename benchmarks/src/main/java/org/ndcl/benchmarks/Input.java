package org.ndcl.benchmarks;

import java.util.SplittableRandom;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

/** An array of uniform random values, the same on every run. */
enum Input {
  A(DType.FLOAT32, Shape.of(4096, 4096), 1),
  B(DType.FLOAT32, Shape.of(4096, 4096), 1),
  C(DType.FLOAT32, Shape.of(4096, 4096), 1),
  D(DType.FLOAT32, Shape.of(4096, 4096), 1),
  POINTS(DType.FLOAT32, Shape.of(100_000, Input.FEATURES), 1),
  CENTROIDS(DType.FLOAT32, Shape.of(32, Input.FEATURES), 1),
  SIGNALS(DType.COMPLEX64, Shape.of(1024, 1024), 1),
  SYSTEM(DType.FLOAT64, Shape.of(2000, 2000), 1),
  RIGHT_HAND_SIDE(DType.FLOAT64, Shape.of(2000), 1),
  SQUARE(DType.FLOAT64, Shape.of(500, 500), 1),
  DEFINITE(DType.FLOAT64, Shape.of(2000, 2000), 1),
  SMALL_DEFINITE(DType.FLOAT64, Shape.of(500, 500), 1),
  KEYS(DType.FLOAT32, Shape.of(1 << 22), 1),
  LEFT(DType.FLOAT32, Shape.of(1024, 1024), 1),
  RIGHT(DType.FLOAT32, Shape.of(1024, 1024), 1),
  LEFT_DOUBLES(DType.FLOAT64, Shape.of(1024, 1024), 1),
  RIGHT_DOUBLES(DType.FLOAT64, Shape.of(1024, 1024), 1),
  DOUBLES(DType.FLOAT64, Shape.of(4096, 4096), 1),
  PIXELS(DType.UINT8, Shape.of(64, 224, 224, 3), 256);

  static final int FEATURES = 16;

  private final DType dtype;
  private final Shape shape;
  private final double bound;

  Input(DType dtype, Shape shape, double bound) {
    this.dtype = dtype;
    this.shape = shape;
    this.bound = bound;
  }

  NdArray generate() {
    SplittableRandom random = new SplittableRandom(name().hashCode());
    NdArray x = uniform(random);
    return switch (this) {
      case SIGNALS -> x.add(uniform(random).multiply(new Complex(0, 1)));
      case DEFINITE, SMALL_DEFINITE ->
          x.add(x.transpose()).divide(2).add(Nd.eye(x.shape(0), Nd.like(x)).multiply(x.shape(0)));
      default -> x;
    };
  }

  private NdArray uniform(SplittableRandom random) {
    double[] values = random.doubles(shape.size(), 0, bound).toArray();
    return Nd.asarray(values, shape, dtype, Device.of("jvm"));
  }
}
