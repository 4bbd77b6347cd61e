package org.ndcl.benchmarks;

import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT64;

import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.Complex;

/** The programs of {@code programs.py}, line by line, with nothing done for speed's sake. */
final class Programs {
  private Programs() {}

  static NdArray bodies(NdArray firstPosition, NdArray firstVelocity, NdArray mass) {
    double dt = 0.01;
    double softening = 0.1;
    NdArray position = firstPosition.copy();
    NdArray velocity = firstVelocity.copy();
    for (int step = 0; step < 10; step++) {
      NdArray gap = position.get("None, :, :").subtract(position.get(":, None, :"));
      NdArray pull = mass.multiply(gap.pow(2).sum(2).add(softening * softening).pow(-1.5));
      velocity.addInPlace(gap.multiply(pull.get(":, :, None")).sum(1).multiply(dt));
      position.addInPlace(velocity.multiply(dt));
    }
    return position;
  }

  private static NdArray normalCdf(NdArray d) {
    NdArray k = Nd.divide(1, d.abs().multiply(0.2316419).add(1));
    NdArray series =
        k.multiply(1.330274429)
            .add(-1.821255978)
            .multiply(k)
            .add(1.781477937)
            .multiply(k)
            .add(-0.356563782)
            .multiply(k)
            .add(0.31938153)
            .multiply(k);
    NdArray tail =
        d.multiply(-0.5).multiply(d).exp().divide(Math.sqrt(2 * Math.PI)).multiply(series);
    return Nd.where(d.greater(0), Nd.subtract(1, tail), tail);
  }

  static NdArray blackScholes(NdArray spot, NdArray strike, NdArray years) {
    double rate = 0.02;
    double volatility = 0.3;
    NdArray spread = years.sqrt().multiply(volatility);
    NdArray d1 =
        spot.divide(strike)
            .log()
            .add(years.multiply(rate + 0.5 * volatility * volatility))
            .divide(spread);
    NdArray d2 = d1.subtract(spread);
    NdArray discounted = strike.multiply(years.multiply(-rate).exp());
    NdArray call = spot.multiply(normalCdf(d1)).subtract(discounted.multiply(normalCdf(d2)));
    NdArray put = call.subtract(spot).add(discounted);
    return Nd.stack(call, put);
  }

  /** The parameters are the weights and the biases of each layer in turn. */
  static NdArray network(NdArray images, NdArray... parameters) {
    NdArray x = images.astype(FLOAT32).divide(255).subtract(0.5).divide(0.25);
    x = x.matmul(parameters[0]).add(parameters[1]).maximum(0);
    x = x.matmul(parameters[2]).add(parameters[3]).maximum(0);
    NdArray logits = x.matmul(parameters[4]).add(parameters[5]);
    NdArray weights = logits.subtract(logits.max(Axes.of(1).keepdims())).exp();
    return weights.divide(weights.sum(Axes.of(1).keepdims()));
  }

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

  static NdArray conjugateGradients(NdArray a, NdArray b) {
    NdArray x = Nd.zerosLike(b);
    NdArray r = b.copy();
    NdArray p = r.copy();
    double squared = r.matmul(r).getDouble();
    while (Math.sqrt(squared) >= 1e-8) {
      NdArray ap = a.matmul(p);
      double alpha = squared / p.matmul(ap).getDouble();
      x.addInPlace(p.multiply(alpha));
      r.subtractInPlace(ap.multiply(alpha));
      double previous = squared;
      squared = r.matmul(r).getDouble();
      p = r.add(p.multiply(squared / previous));
    }
    return x;
  }

  static NdArray rowLoop(NdArray energy) {
    NdArray cost = energy.copy();
    for (int i = 1; i < cost.shape(0); i++) {
      NdArray above = cost.get(i - 1);
      cost.at(i, "1:-1").add(above.get(":-2").minimum(above.get("1:-1")).minimum(above.get("2:")));
      cost.at(i, 0).add(above.get(":2").min());
      cost.at(i, -1).add(above.get("-2:").min());
    }
    return cost;
  }
}
