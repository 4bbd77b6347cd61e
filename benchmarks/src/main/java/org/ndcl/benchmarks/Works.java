package org.ndcl.benchmarks;

import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.UINT8;

import org.ndcl.Fft;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.SvdMode;

/** The work of every case in ndcl, as {@code numpy_works.py} has it in NumPy. */
final class Works {
  static final int NORMALS = 1 << 24;
  static final double EARTH_DIAMETER_KM = 12_742;

  /** Takes what is read back, so that the compiler cannot leave the read out. */
  static volatile double readBack;

  private Works() {}

  static NdArray compute(String work, NdArray... in) {
    return switch (work) {
      case "cast" -> in[0].astype(FLOAT32);
      case "transpose" -> in[0].transpose().copy(Order.C);
      case "images" -> in[0].permuteDims(0, 3, 1, 2).astype(FLOAT32, Order.C);
      case "strided" -> in[0].get("::2, ::2").copy();
      case "add" -> in[0].add(in[1]);
      case "chain" -> chain(in[0], in[1], in[2]);
      case "exp" -> in[0].exp();
      case "haversine" -> haversine(in[0], in[1], in[2], in[3]);
      case "sum" -> in[0].sum();
      case "columns" -> in[0].sum(0);
      case "distance" -> in[0].subtract(in[1]).square().sum();
      case "softmax" -> softmax(in[0]);
      case "layer-norm" -> layerNorm(in[0], in[1], in[2]);
      case "statistics" -> statistics(in[0]);
      case "stencil" -> stencil(in[0], in[1]);
      case "centroid" -> in[0].get(":, None").subtract(in[1]).square().sum(2).argmin(1);
      case "cumsum" -> Nd.cumulativeSum(in[0], Axes.ALL);
      case "sort" -> Nd.sort(in[0]);
      case "normal" -> Generator.of(0).standardNormal(Shape.of(NORMALS), FLOAT32);
      case "matmul" -> in[0].matmul(in[1]);
      case "fft" -> Fft.fft(in[0]);
      case "solve" -> Linalg.solve(in[0], in[1]);
      case "cholesky" -> Linalg.cholesky(in[0]);
      case "svd" -> Linalg.svd(in[0]).S();
      case "svd-tall" -> Linalg.svd(in[0], SvdMode.REDUCED).S();
      case "lstsq" -> Linalg.lstsq(in[0], in[1]).x();
      case "eigh" -> Linalg.eigh(in[0]).eigenvalues();
      case "row-sums" -> in[0].sum(1);
      case "argmax" -> in[0].argmax();
      case "gather" -> in[0].get(in[1]);
      case "bincount" -> Nd.bincount(in[0]);
      case "small" -> small(in[0]);
      case "expressions" -> expressions(in[0], in[1]);
      case "multiply-itself" -> in[0].multiply(in[0]);
      case "abs" -> in[0].abs();
      case "less" -> in[0].less(in[1]);
      case "count-mask" -> Nd.countNonzero(in[0]);
      case "set-element" -> in[0].at(3, 5).set(1.5);
      case "dot" -> Nd.dot(in[0], in[1]);
      case "lorenz" -> lorenzStep(in[0]);
      case "increment" -> in[0].add(1);
      case "request" -> in[0].matmul(in[1]).add(in[2]).maximum(0).matmul(in[3]).add(in[4]);
      default -> Programs.compute(work, in);
    };
  }

  private static NdArray chain(NdArray a, NdArray b, NdArray c) {
    return a.multiply(2).add(b.multiply(3)).multiply(c).subtract(a.divide(b));
  }

  private static NdArray haversine(NdArray lat1, NdArray lon1, NdArray lat2, NdArray lon2) {
    NdArray north = lat2.subtract(lat1).divide(2).sin().square();
    NdArray east = lon2.subtract(lon1).divide(2).sin().square();
    NdArray haversine = north.add(lat1.cos().multiply(lat2.cos()).multiply(east));
    return haversine.sqrt().asin().multiply(EARTH_DIAMETER_KM);
  }

  private static NdArray softmax(NdArray a) {
    NdArray weights = a.subtract(a.max(Axes.of(1).keepdims())).exp();
    return weights.divide(weights.sum(Axes.of(1).keepdims()));
  }

  private static NdArray layerNorm(NdArray x, NdArray gain, NdArray bias) {
    Axes rows = Axes.of(1).keepdims();
    NdArray centred = x.subtract(x.mean(rows));
    return centred.divide(x.var(rows).add(1e-5).sqrt()).multiply(gain).add(bias);
  }

  private static NdArray statistics(NdArray x) {
    NdArray[] results = {x.min(), x.max(), x.mean(), x.std()};
    Nd.eval(results);
    return Nd.stack(results);
  }

  private static NdArray stencil(NdArray a, NdArray out) {
    NdArray total =
        a.get("1:-1, 1:-1")
            .add(a.get(":-2, 1:-1"))
            .add(a.get("2:, 1:-1"))
            .add(a.get("1:-1, :-2"))
            .add(a.get("1:-1, 2:"));
    out.at("1:-1, 1:-1").set(total.multiply(0.2));
    return out;
  }

  private static NdArray small(NdArray s) {
    NdArray total = s.multiply(2).add(s).sum();
    readBack = total.getDouble();
    return total;
  }

  private static NdArray lorenzSlope(NdArray state) {
    NdArray x = state.get(0);
    NdArray y = state.get(1);
    NdArray z = state.get(2);
    return Nd.stack(
        y.subtract(x).multiply(10),
        x.multiply(Nd.subtract(28, z)).subtract(y),
        x.multiply(y).subtract(z.multiply(8.0 / 3)));
  }

  private static NdArray lorenzStep(NdArray state) {
    double dt = 0.01;
    NdArray k1 = lorenzSlope(state);
    NdArray k2 = lorenzSlope(state.add(k1.multiply(dt / 2)));
    NdArray k3 = lorenzSlope(state.add(k2.multiply(dt / 2)));
    NdArray k4 = lorenzSlope(state.add(k3.multiply(dt)));
    return state.add(k1.add(k2.multiply(2)).add(k3.multiply(2)).add(k4).multiply(dt / 6));
  }

  private static NdArray expressions(NdArray x, NdArray y) {
    NdArray[] results = {
      x.add(y),
      x.multiply(2).subtract(y.divide(3)),
      x.multiply(x).add(y.multiply(y)).sqrt(),
      x.negative().exp().multiply(y),
      x.log1p(),
      x.sin().add(y.cos()),
      x.subtract(y).tanh(),
      x.subtract(y).abs().max(),
      x.subtract(x.mean()).divide(x.std()),
      Nd.where(x.greater(y), x, 0),
      x.clip(0.25, 0.75),
      x.greater(0.5).sum(),
      x.get(y.less(0.5)),
      x.multiply(255).astype(UINT8),
      x.pow(1.5),
      x.matmul(y),
      Nd.cumulativeSum(x),
      Nd.sort(y),
      x.get("1:").subtract(x.get(":-1")),
      x.reshape(500, 100).sum(0),
    };
    // Averaging on the host makes each result exist in full, as it would for a user who looked.
    double[] means = new double[results.length];
    for (int i = 0; i < means.length; i++) {
      for (double value : results[i].toDoubleArray()) {
        means[i] += value;
      }
      means[i] /= results[i].size();
    }
    return Nd.asarray(means);
  }
}
