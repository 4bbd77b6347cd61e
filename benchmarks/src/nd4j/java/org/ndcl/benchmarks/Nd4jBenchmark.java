package org.ndcl.benchmarks;

import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import java.io.IOException;
import java.nio.file.Path;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.factory.Nd4j;
import org.ndcl.Device;
import org.ndcl.io.Npy;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The rows in ND4J. */
@State(Scope.Benchmark)
public class Nd4jBenchmark {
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
    };
  }

  @Setup
  public void loadAndCheck() throws IOException {
    DataFolder data = new DataFolder(Path.of(folder));
    inputs =
        data.inputFiles(row).stream()
            .map(file -> Nd4j.createFromNpyFile(file.toFile()))
            .toArray(INDArray[]::new);
    try (INDArray result = compute(row, inputs)) {
      // ND4J saves any array in C order, so the file cannot show a wrong layout.
      if (result.ordering() != 'c' || !Shape.hasDefaultStridesForShape(result)) {
        throw new IllegalStateException(row.label() + ": the result is not in C order");
      }
      Path file = data.path().resolve("nd4j-result.npy");
      Nd4j.writeAsNumpy(result, file.toFile());
      data.check(row, Npy.load(file, Device.of("jvm")));
    }
  }

  /** Frees the result at once, as NumPy's reference count and ndcl's scope do. */
  @Benchmark
  public void run() {
    compute(row, inputs).close();
  }
}
