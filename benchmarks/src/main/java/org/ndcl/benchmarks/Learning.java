package org.ndcl.benchmarks;

import static org.ndcl.core.DType.FLOAT32;

import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.Index;

/** The programs of {@code programs/learning.py}, line by line. */
final class Learning {
  private Learning() {}

  /** The parameters are the weights and the biases of each layer in turn. */
  static NdArray network(NdArray images, NdArray... parameters) {
    NdArray x = images.astype(FLOAT32).divide(255).subtract(0.5).divide(0.25);
    x = x.matmul(parameters[0]).add(parameters[1]).maximum(0);
    x = x.matmul(parameters[2]).add(parameters[3]).maximum(0);
    NdArray logits = x.matmul(parameters[4]).add(parameters[5]);
    NdArray weights = logits.subtract(logits.max(Axes.of(1).keepdims())).exp();
    return weights.divide(weights.sum(Axes.of(1).keepdims()));
  }

  static NdArray training(
      NdArray samples, NdArray labels, NdArray order, NdArray firstW1, NdArray firstW2) {
    int size = 32;
    double rate = 0.1;
    NdArray w1 = firstW1.copy();
    NdArray w2 = firstW2.copy();
    NdArray b1 = Nd.zeros(w1.shape(1), FLOAT32);
    NdArray b2 = Nd.zeros(w2.shape(1), FLOAT32);
    for (long start = 0; start < order.size(); start += size) {
      NdArray batch = order.get(Index.range(start, start + size));
      NdArray x = samples.get(batch);
      NdArray hidden = x.matmul(w1).add(b1).tanh();
      NdArray logits = hidden.matmul(w2).add(b2);
      NdArray weights = logits.subtract(logits.max(Axes.of(1).keepdims())).exp();
      NdArray error = weights.divide(weights.sum(Axes.of(1).keepdims()));
      error.at(Nd.arange(size), labels.get(batch)).subtract(1);
      error.divideInPlace(size);
      NdArray back = error.matmul(w2.transpose()).multiply(Nd.subtract(1, hidden.pow(2)));
      w2.subtractInPlace(hidden.transpose().matmul(error).multiply(rate));
      b2.subtractInPlace(error.sum(0).multiply(rate));
      w1.subtractInPlace(x.transpose().matmul(back).multiply(rate));
      b1.subtractInPlace(back.sum(0).multiply(rate));
    }
    return w2;
  }

  static NdArray clusterCentres(NdArray points) {
    NdArray centres = points.get(":8").copy();
    for (int iteration = 0; iteration < 4; iteration++) {
      NdArray nearest = points.get(":, None, :").subtract(centres).pow(2).sum(2).argmin(1);
      for (int k = 0; k < 8; k++) {
        centres.at(k).set(points.get(nearest.equal(k)).mean(0));
      }
    }
    return centres;
  }
}
