package org.ndcl.benchmarks;

import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.INT64;

import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;

/** The programs of {@code programs/fractals.py}, line by line. */
final class Fractals {
  private Fractals() {}

  static NdArray mandelbrot() {
    int n = 1000;
    NdArray c =
        Nd.linspace(-2, 1, n)
            .add(Nd.linspace(-1.5, 1.5, n).get(":, None").multiply(new Complex(0, 1)));
    NdArray z = Nd.zerosLike(c);
    NdArray counts = Nd.zeros(c.shape(), INT64);
    for (int iteration = 0; iteration < 50; iteration++) {
      NdArray inside = z.abs().lessEqual(2);
      z.at(inside).set(z.get(inside).pow(2).add(c.get(inside)));
      counts.at(inside).add(1);
    }
    return counts;
  }

  static NdArray newton() {
    int n = 300;
    NdArray z =
        Nd.linspace(-2, 2, n)
            .add(Nd.linspace(-1.9, 2.1, n).get(":, None").multiply(new Complex(0, 1)));
    NdArray moving = Nd.ones(z.shape(), BOOL);
    while (moving.any().getBoolean()) {
      NdArray w = z.get(moving);
      z.at(moving).set(w.subtract(w.pow(3).subtract(1).divide(w.pow(2).multiply(3))));
      moving = z.multiply(z).multiply(z).subtract(1).abs().greater(1e-12);
    }
    return z;
  }
}
