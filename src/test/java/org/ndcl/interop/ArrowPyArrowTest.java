package org.ndcl.interop;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.support.NumPyScript;

@Tag("numpy")
class ArrowPyArrowTest {
  private static final int ROWS = 5;

  @Test
  void pyArrowAndNdclReadEachOthersFiles(@TempDir Path folder)
      throws IOException, InterruptedException {
    Path ours = folder.resolve("ndcl.arrow");
    Path theirs = folder.resolve("pyarrow.arrow");
    try (BufferAllocator allocator = new RootAllocator();
        Scope scope = Nd.scope()) {
      Map<String, NdArray> columns = columns();
      write(ours, columns, allocator);
      String output = NumPyScript.run("arrow_with_pyarrow.py", ours, theirs);
      assumeFalse(
          output.contains("PyArrow is missing") && !"true".equals(System.getenv("CI")),
          "NDCL_PYTHON has no PyArrow, which scripts/setup --dev installs with micromamba");

      // The first batch has every row, and the second is a slice. Each array outlives its batch.
      List<Map<String, NdArray>> batches = read(theirs, allocator);
      assertThat(batches).hasSize(2);
      columns.forEach(
          (name, expected) -> {
            assertSame(name, batches.get(0).get(name), expected);
            assertSame(name, batches.get(1).get(name), expected.get("1:4"));
          });
      batches.forEach(batch -> batch.values().forEach(NdArray::release));
    }
  }

  /** The script makes the same with NumPy. */
  private static Map<String, NdArray> columns() {
    Map<String, NdArray> columns = new LinkedHashMap<>();
    NdArray cube = Nd.arange(ROWS * 24).reshape(ROWS, 2, 3, 4);
    for (DType dtype : DType.values()) {
      if (dtype != DType.COMPLEX64 && dtype != DType.COMPLEX128) {
        columns.put("flat " + dtype.name(), Nd.arange(ROWS).astype(dtype));
        columns.put("cube " + dtype.name(), cube.astype(dtype));
      }
    }
    columns.put("matrix", cube.reshape(ROWS, 24));
    for (String axes : List.of("0132", "0213", "0321", "0231", "0312")) {
      NdArray permuted = cube.permuteDims(axes.chars().map(digit -> digit - '0').toArray());
      columns.put("default " + axes, permuted);
      columns.put("shared " + axes, permuted);
    }
    return columns;
  }

  private static void write(Path path, Map<String, NdArray> columns, BufferAllocator allocator)
      throws IOException {
    List<FieldVector> vectors = new ArrayList<>();
    columns.forEach(
        (name, x) ->
            vectors.add(
                Arrow.toVector(
                    x, name, allocator, name.startsWith("shared") ? Copy.NEVER : Copy.IF_NEEDED)));
    try (VectorSchemaRoot root = new VectorSchemaRoot(vectors);
        ArrowFileWriter writer =
            new ArrowFileWriter(root, null, FileChannel.open(path, CREATE, WRITE))) {
      writer.writeBatch();
    }
  }

  private static List<Map<String, NdArray>> read(Path path, BufferAllocator allocator)
      throws IOException {
    List<Map<String, NdArray>> batches = new ArrayList<>();
    try (ArrowFileReader reader = new ArrowFileReader(FileChannel.open(path), allocator)) {
      while (reader.loadNextBatch()) {
        Map<String, NdArray> batch = new LinkedHashMap<>();
        for (FieldVector vector : reader.getVectorSchemaRoot().getFieldVectors()) {
          batch.put(vector.getName(), Arrow.from(vector));
        }
        batches.add(batch);
      }
    }
    return batches;
  }

  private static void assertSame(String name, NdArray actual, NdArray expected) {
    assertThat(actual.dtype()).as(name).isEqualTo(expected.dtype());
    assertThat(actual.shape()).as(name).isEqualTo(expected.shape());
    assertThat(actual.toLongArray()).as(name).isEqualTo(expected.toLongArray());
  }
}
