package org.ndcl.benchmarks;

import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import java.io.IOException;
import java.nio.file.Path;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.factory.ops.NDBase;
import org.nd4j.linalg.ops.transforms.Transforms;
import org.ndcl.Device;
import org.ndcl.io.Npy;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The rows in ND4J, which reuse their temporaries in place and free them at once. */
@State(Scope.Benchmark)
public class Nd4jBenchmark {
  private static final long NORMALS_IN_A_PIECE = 1 << 20;

  @Param public Row row = Row.CAST;

  @Param("")
  public String folder = "";

  private INDArray[] inputs = {};

  private static INDArray compute(Row row, INDArray... in) {
    return switch (row) {
      case CAST -> in[0].castTo(DataType.FLOAT);
      case TRANSPOSE -> in[0].transpose().dup('c');
      case IMAGES -> in[0].permute(0, 3, 1, 2).castTo(DataType.FLOAT);
      case STRIDED ->
          in[0].get(interval(0, 2, in[0].rows()), interval(0, 2, in[0].columns())).dup('c');
      case ADD -> in[0].add(in[1]);
      case CHAIN -> chain(in[0], in[1], in[2]);
      case EXP -> Transforms.exp(in[0]);
      case HAVERSINE -> haversine(in[0], in[1], in[2], in[3]);
      case SUM -> total(in[0]);
      case COLUMNS -> in[0].sum(0);
      case DISTANCE -> distance(in[0], in[1]);
      case SOFTMAX -> Nd4j.nn().softmax(in[0], 1);
      case STENCIL -> stencil(in[0], in[1]);
      case CENTROID -> centroid(in[0], in[1]);
      case CUMSUM -> new NDBase().cumsum(in[0].reshape(-1), 0);
      case SORT -> Nd4j.sort(in[0].dup(), true);
      case NORMAL -> normals();
      case SGEMM, DGEMM ->
          in[0].mmul(in[1], Nd4j.createUninitialized(in[0].dataType(), in[0].shape(), 'c'));
      case FFT, SOLVE, CHOLESKY, SVD, EIGH ->
          throw new IllegalArgumentException(row.label() + " is not timed in ND4J");
    };
  }

  private static INDArray chain(INDArray a, INDArray b, INDArray c) {
    try (INDArray tripled = b.mul(3);
        INDArray ratio = a.div(b)) {
      return a.mul(2).addi(tripled).muli(c).subi(ratio);
    }
  }

  private static INDArray haversine(INDArray lat1, INDArray lon1, INDArray lat2, INDArray lon2) {
    INDArray north = Transforms.sin(lat2.sub(lat1).divi(2), false);
    try (INDArray east = Transforms.sin(lon2.sub(lon1).divi(2), false);
        INDArray cos1 = Transforms.cos(lat1);
        INDArray cos2 = Transforms.cos(lat2)) {
      INDArray haversine = north.muli(north).addi(cos1.muli(cos2).muli(east.muli(east)));
      return Transforms.asin(Transforms.sqrt(haversine, false), false).muli(Row.EARTH_DIAMETER_KM);
    }
  }

  /**
   * Sums by rows first, which takes about as long. In one step, ND4J's FLOAT32 sum fails the check:
   * the distance comes out 1% short, and so does {@code squaredDistance}.
   */
  private static INDArray total(INDArray a) {
    return a.sum(1).sum();
  }

  private static INDArray distance(INDArray a, INDArray b) {
    try (INDArray gap = a.sub(b)) {
      return total(gap.muli(gap));
    }
  }

  /**
   * Draws in pieces, which takes a fifth longer. In one step, ND4J's 2²⁴ normals fail the check:
   * their first percentile is near -2.57, where it should be -2.33.
   */
  private static INDArray normals() {
    INDArray all = Nd4j.createUninitialized(DataType.FLOAT, Row.NORMALS);
    for (long start = 0; start < Row.NORMALS; start += NORMALS_IN_A_PIECE) {
      try (INDArray piece = Nd4j.randn(DataType.FLOAT, NORMALS_IN_A_PIECE)) {
        all.get(interval(start, start + NORMALS_IN_A_PIECE)).assign(piece);
      }
    }
    return all;
  }

  private static INDArray stencil(INDArray a, INDArray out) {
    try (INDArray total = inside(a, 0, 0).add(inside(a, -1, 0))) {
      total.addi(inside(a, 1, 0)).addi(inside(a, 0, -1)).addi(inside(a, 0, 1));
      inside(out, 0, 0).assign(total.muli(0.2));
    }
    return out;
  }

  /** The view of all but the border, moved by some rows and columns. */
  private static INDArray inside(INDArray a, int down, int right) {
    return a.get(
        interval(1 + down, a.rows() - 1 + down), interval(1 + right, a.columns() - 1 + right));
  }

  private static INDArray centroid(INDArray points, INDArray centroids) {
    try (INDArray gaps = points.reshape(points.rows(), 1, points.columns()).sub(centroids);
        INDArray distances = gaps.muli(gaps).sum(2)) {
      return Nd4j.argMin(distances, 1);
    }
  }

  @Setup
  public void loadAndCheck() throws IOException {
    DataFolder data = new DataFolder(Path.of(folder));
    inputs =
        data.inputFiles(row).stream()
            .map(file -> Nd4j.createFromNpyFile(file.toFile()))
            .toArray(INDArray[]::new);
    INDArray result = compute(row, inputs);
    // ND4J saves any array in C order, so the file cannot show a wrong layout.
    if (result.ordering() != 'c' || !Shape.hasDefaultStridesForShape(result)) {
      throw new IllegalStateException(row.label() + ": the result is not in C order");
    }
    Path file = data.path().resolve("nd4j-result.npy");
    Nd4j.writeAsNumpy(result, file.toFile());
    data.check(row, Npy.load(file, Device.of("jvm")));
    free(result);
  }

  @Benchmark
  public void run() {
    free(compute(row, inputs));
  }

  /** Frees a new result at once, as NumPy's reference count and ndcl's scope do. */
  private void free(INDArray result) {
    for (INDArray input : inputs) {
      if (result == input) {
        return;
      }
    }
    result.close();
  }
}
