package org.ndcl.benchmarks;

import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.factory.ops.NDBase;
import org.nd4j.linalg.ops.transforms.Transforms;

/** The rows in ND4J, which reuse their temporaries in place and free them at once. */
final class Nd4jLibrary implements Library {
  private static final long NORMALS_IN_A_PIECE = 1 << 20;

  private String work = "";
  private INDArray[] inputs = {};

  public static void main(String[] args) throws IOException {
    Worker.serve(new Nd4jLibrary());
  }

  private static INDArray compute(String work, INDArray... in) {
    return switch (work) {
      case "cast" -> in[0].castTo(DataType.FLOAT);
      case "transpose" -> in[0].transpose().dup('c');
      case "images" -> in[0].permute(0, 3, 1, 2).castTo(DataType.FLOAT);
      case "strided" ->
          in[0].get(interval(0, 2, in[0].rows()), interval(0, 2, in[0].columns())).dup('c');
      case "add" -> in[0].add(in[1]);
      case "chain" -> chain(in[0], in[1], in[2]);
      case "exp" -> Transforms.exp(in[0]);
      case "haversine" -> haversine(in[0], in[1], in[2], in[3]);
      case "sum" -> total(in[0]);
      case "columns" -> in[0].sum(0);
      case "distance" -> distance(in[0], in[1]);
      case "softmax" -> Nd4j.nn().softmax(in[0], 1);
      case "stencil" -> stencil(in[0], in[1]);
      case "centroid" -> centroid(in[0], in[1]);
      case "cumsum" -> new NDBase().cumsum(in[0].reshape(-1), 0);
      case "sort" -> Nd4j.sort(in[0].dup(), true);
      case "normal" -> normals();
      case "matmul" ->
          in[0].mmul(in[1], Nd4j.createUninitialized(in[0].dataType(), in[0].shape(), 'c'));
      case "small" -> small(in[0]);
      default -> throw new IllegalArgumentException(work + " is not timed in ND4J");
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
      return Transforms.asin(Transforms.sqrt(haversine, false), false)
          .muli(Works.EARTH_DIAMETER_KM);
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
    INDArray all = Nd4j.createUninitialized(DataType.FLOAT, Works.NORMALS);
    for (long start = 0; start < Works.NORMALS; start += NORMALS_IN_A_PIECE) {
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

  private static INDArray small(INDArray s) {
    INDArray total = s.mul(2).addi(s).sum();
    Works.readBack = total.getDouble(0);
    return total;
  }

  @Override
  public String version() {
    // ND4J does not know its own version, but Maven names the folder of its jar after it.
    String jar = Nd4j.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    return Path.of(jar).getParent().getFileName().toString();
  }

  @Override
  public void load(String work, List<Path> files) {
    this.work = work;
    inputs =
        files.stream().map(file -> Nd4j.createFromNpyFile(file.toFile())).toArray(INDArray[]::new);
  }

  @Override
  public void run() {
    free(compute(work, inputs));
  }

  @Override
  public boolean save(Path file) throws IOException {
    INDArray result = compute(work, inputs);
    boolean isInOrder = result.ordering() == 'c' && Shape.hasDefaultStridesForShape(result);
    Nd4j.writeAsNumpy(result, file.toFile());
    free(result);
    return isInOrder;
  }

  @Override
  public void drop() {
    inputs = new INDArray[0];
    // ND4J frees an array's memory only once the collector has found the array.
    System.gc();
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
