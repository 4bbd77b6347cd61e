package org.ndcl.benchmarks;

import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.INT64;

import org.ndcl.Nd;
import org.ndcl.NdArray;

/** The programs of {@code programs/dynamics.py}, line by line. */
final class Dynamics {
  private Dynamics() {}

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

  static NdArray molecules(NdArray firstPosition, NdArray firstVelocity) {
    double box = 5;
    double cutoff = 2.5;
    double dt = 0.002;
    NdArray position = firstPosition.copy();
    NdArray velocity = firstVelocity.copy();
    NdArray itself = Nd.eye(position.shape(0), BOOL);
    for (int step = 0; step < 200; step++) {
      NdArray gap = position.get(":, None, :").subtract(position.get("None, :, :"));
      gap.subtractInPlace(gap.divide(box).round().multiply(box));
      NdArray squared = gap.multiply(gap).sum(2);
      squared.at(itself).set(Double.POSITIVE_INFINITY);
      NdArray sixth = Nd.divide(1, squared).pow(3);
      NdArray push =
          Nd.where(
              squared.less(cutoff * cutoff),
              sixth.multiply(24).multiply(sixth.multiply(2).subtract(1)).divide(squared),
              0);
      velocity.addInPlace(push.get(":, :, None").multiply(gap).sum(1).multiply(dt));
      position = position.add(velocity.multiply(dt)).remainder(box);
    }
    return velocity;
  }

  static NdArray plasma(NdArray x, NdArray v) {
    int cells = 128;
    double dt = 0.1;
    for (int step = 0; step < 100; step++) {
      NdArray left = x.floor().astype(INT64);
      NdArray share = x.subtract(left);
      NdArray right = left.add(1).remainder(cells);
      NdArray density =
          Nd.bincount(left, Nd.subtract(1, share), cells).add(Nd.bincount(right, share, cells));
      NdArray charge = Nd.subtract(1, density.multiply((double) cells / x.size()));
      NdArray field = Nd.cumulativeSum(charge).subtract(charge.divide(2));
      field.subtractInPlace(field.mean());
      v =
          v.subtract(
              field
                  .get(left)
                  .multiply(Nd.subtract(1, share))
                  .add(field.get(right).multiply(share))
                  .multiply(dt));
      x = x.add(v.multiply(dt)).remainder(cells);
    }
    return v;
  }

  private static NdArray lorenz96Slope(NdArray x) {
    return Nd.roll(x, -1).subtract(Nd.roll(x, 2)).multiply(Nd.roll(x, 1)).subtract(x).add(8);
  }

  static NdArray lorenz96(NdArray x) {
    double dt = 0.005;
    int steps = 600;
    NdArray path = Nd.zeros(steps, x.size());
    for (int step = 0; step < steps; step++) {
      NdArray k1 = lorenz96Slope(x);
      NdArray k2 = lorenz96Slope(x.add(k1.multiply(dt / 2)));
      NdArray k3 = lorenz96Slope(x.add(k2.multiply(dt / 2)));
      NdArray k4 = lorenz96Slope(x.add(k3.multiply(dt)));
      x = x.add(k1.add(k2.multiply(2)).add(k3.multiply(2)).add(k4).multiply(dt / 6));
      path.at(step).set(x);
    }
    return path;
  }
}
