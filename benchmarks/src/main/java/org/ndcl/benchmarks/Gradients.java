package org.ndcl.benchmarks;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.ndcl.Autodiff;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Axes;

/** ndcl's side of {@code capabilities/gradients.py}. */
final class Gradients {
  private static final int STEPS = 50;

  private Gradients() {}

  static Supplier<NdArray> networkForward(NdArray... in) {
    return () -> crossEntropy(in[0], in[1], List.of(in).subList(2, in.length));
  }

  static Supplier<NdArray> networkGradient(NdArray... in) {
    return gradient(p -> crossEntropy(in[0], in[1], p), List.of(in).subList(2, in.length));
  }

  static Supplier<NdArray> diffusionForward(NdArray... in) {
    return () -> energy(in[0], in[1]);
  }

  static Supplier<NdArray> diffusionGradient(NdArray... in) {
    return gradient(p -> energy(p.get(0), p.get(1)), List.of(in));
  }

  private static Supplier<NdArray> gradient(Function<List<NdArray>, NdArray> f, List<NdArray> at) {
    return () -> {
      var step = Autodiff.valueAndGrad(f, at);
      step.value().eval();
      step.grad().forEach(NdArray::eval);
      return step.grad().get(0);
    };
  }

  private static NdArray crossEntropy(NdArray x, NdArray labels, List<NdArray> p) {
    NdArray hidden = Nd.maximum(x.matmul(p.get(0)).add(p.get(1)), 0);
    NdArray logits = hidden.matmul(p.get(2)).add(p.get(3));
    Axes classes = Axes.of(1).keepdims();
    NdArray shifted = logits.subtract(logits.max(classes));
    NdArray logProbabilities = shifted.subtract(shifted.exp().sum(classes).log());
    return logProbabilities.multiply(labels).sum().divide(-x.shape(0));
  }

  private static NdArray energy(NdArray start, NdArray rate) {
    NdArray u = start.copy();
    for (int step = 0; step < STEPS; step++) {
      try (Scope scope = Nd.scope()) {
        NdArray inside = u.get("1:-1, 1:-1");
        NdArray around =
            u.get(":-2, 1:-1")
                .add(u.get("2:, 1:-1"))
                .add(u.get("1:-1, :-2"))
                .add(u.get("1:-1, 2:"));
        inside.addInPlace(around.subtract(inside.multiply(4)).multiply(rate));
      }
    }
    return u.square().sum();
  }
}
