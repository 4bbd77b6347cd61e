package org.ndcl.benchmarks;

import java.util.function.Supplier;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Ndimage;
import org.ndcl.Special;
import org.ndcl.core.Shape;

/** ndcl's side of the Python package {@code capabilities}. Long work has its own classes. */
final class Capabilities {
  private Capabilities() {}

  /** Does what is not to be timed, and returns the call to time. */
  static Supplier<NdArray> prepare(String work, NdArray... in) {
    return switch (work) {
      case "network-forward" -> Gradients.networkForward(in);
      case "network-gradient" -> Gradients.networkGradient(in);
      case "diffusion-forward" -> Gradients.diffusionForward(in);
      case "diffusion-gradient" -> Gradients.diffusionGradient(in);
      case "table" -> Tables.loadTable(in[0]);
      case "sosfilt" -> FilterWorks.sosfilt(in[0]);
      case "welch" -> FilterWorks.welch(in[0]);
      case "gaussian-filter" -> () -> Ndimage.gaussianFilter(in[0], 2);
      case "median-filter" -> () -> Ndimage.medianFilter(in[0], 3);
      case "resize" -> () -> Ndimage.resize(in[0], Shape.of(1500, 2500));
      case "label" -> () -> Ndimage.label(in[0]).labels();
      case "special-logsumexp" -> () -> Special.logsumexp(in[0], 1);
      case "special-expit" -> () -> Special.expit(in[0]);
      case "special-ndtr" -> () -> Special.ndtr(in[0]);
      case "special-ndtri" -> () -> Special.ndtri(in[0]);
      case "special-gammaln" -> () -> Special.gammaln(in[0]);
      case "top-k" -> () -> Nd.topK(in[0], 10).values();
      case "partition" -> () -> Nd.partition(in[0], in[0].shape(-1) / 2);
      case "sparse-product" -> SparseWorks.product(in);
      case "sparse-from-coo" -> SparseWorks.fromCoo(in);
      case "sparse-cg" -> SparseWorks.poisson(in);
      case "sparse-pagerank" -> SparseWorks.pagerank(in);
      default -> () -> Works.compute(work, in);
    };
  }
}
