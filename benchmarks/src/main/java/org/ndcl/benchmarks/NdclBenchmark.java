package org.ndcl.benchmarks;

import static org.ndcl.core.DType.FLOAT32;

import java.io.IOException;
import java.nio.file.Path;
import org.ndcl.Device;
import org.ndcl.Fft;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Axes;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The rows in ndcl, on the default device. */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
public class NdclBenchmark {
  @Param public Row row = Row.CAST;

  @Param("")
  public String folder = "";

  private NdArray[] inputs = {};

  static NdArray compute(Row row, NdArray... in) {
    return switch (row) {
      case CAST -> in[0].astype(FLOAT32);
      case TRANSPOSE -> in[0].transpose().copy(Order.C);
      case IMAGES -> in[0].permuteDims(0, 3, 1, 2).astype(FLOAT32, Order.C);
      case STRIDED -> in[0].get("::2, ::2").copy();
      case ADD -> in[0].add(in[1]);
      case CHAIN -> chain(in[0], in[1], in[2]);
      case EXP -> in[0].exp();
      case HAVERSINE -> haversine(in[0], in[1], in[2], in[3]);
      case SUM -> in[0].sum();
      case COLUMNS -> in[0].sum(0);
      case DISTANCE -> in[0].subtract(in[1]).square().sum();
      case SOFTMAX -> softmax(in[0]);
      case STENCIL -> stencil(in[0], in[1]);
      case CENTROID -> in[0].get(":, None").subtract(in[1]).square().sum(2).argmin(1);
      case CUMSUM -> Nd.cumulativeSum(in[0], Axes.ALL);
      case SORT -> Nd.sort(in[0]);
      case NORMAL -> Generator.of(0).standardNormal(Shape.of(Row.NORMALS), FLOAT32);
      case SGEMM, DGEMM -> in[0].matmul(in[1]);
      case FFT -> Fft.fft(in[0]);
      case SOLVE -> Linalg.solve(in[0], in[1]);
      case CHOLESKY -> Linalg.cholesky(in[0]);
      case SVD -> Linalg.svd(in[0]).S();
      case EIGH -> Linalg.eigh(in[0]).eigenvalues();
    };
  }

  private static NdArray chain(NdArray a, NdArray b, NdArray c) {
    return a.multiply(2).add(b.multiply(3)).multiply(c).subtract(a.divide(b));
  }

  private static NdArray haversine(NdArray lat1, NdArray lon1, NdArray lat2, NdArray lon2) {
    NdArray north = lat2.subtract(lat1).divide(2).sin().square();
    NdArray east = lon2.subtract(lon1).divide(2).sin().square();
    NdArray haversine = north.add(lat1.cos().multiply(lat2.cos()).multiply(east));
    return haversine.sqrt().asin().multiply(Row.EARTH_DIAMETER_KM);
  }

  private static NdArray softmax(NdArray a) {
    NdArray weights = a.subtract(a.max(Axes.of(1).keepdims())).exp();
    return weights.divide(weights.sum(Axes.of(1).keepdims()));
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

  @Setup
  public void loadAndCheck() throws IOException {
    DataFolder data = new DataFolder(Path.of(folder));
    inputs = data.loadInputs(row, Device.defaultDevice());
    try (Scope scope = Nd.scope()) {
      data.check(row, compute(row, inputs));
    }
  }

  @Benchmark
  public void run() {
    try (Scope scope = Nd.scope()) {
      compute(row, inputs).eval();
    }
  }
}
