package org.ndcl.spark;

import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.core.DType.UINT64;
import static org.ndcl.spark.Cluster.assertJobFails;
import static org.ndcl.spark.Cluster.assertRefused;
import static org.ndcl.spark.Cluster.assertSame;
import static org.ndcl.spark.Cluster.nd;
import static org.ndcl.spark.Cluster.spark;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;

@Tag("full")
class DataFramesTest {
  private final NdSpark nd = NdSpark.of(spark());

  @Test
  void takesColumnsInTheirCommonType() {
    Dataset<Row> frame =
        spark()
            .range(0, 12, 1, 4)
            .where("id < 2 or id > 7")
            .selectExpr(
                "cast(id as short) `a.b`",
                "id % 2 = 1 odd",
                "cast(id / 2 as float) half",
                "'text' label");
    BlockArray x = nd.fromDataFrame(frame, "half", "a.b", "odd");
    NdArray id = Nd.asarray(new float[] {0, 1, 8, 9, 10, 11});
    assertThat(x.blockRows()).containsExactly(2, 1, 3);
    assertSame(x, Nd.stack(List.of(id.divide(2), id, id.remainder(2)), 1));
    assertSame(nd.fromDataFrame(frame.limit(0), "odd"), Nd.zeros(0, 1, BOOL));
    assertRefused(() -> nd.fromDataFrame(frame), "\"label\" is of type string");
    assertRefused(() -> nd.fromDataFrame(frame, "Odd"), "\"Odd\"", "[a.b, odd, half, label]");
    assertRefused(() -> nd.fromDataFrame(frame.selectExpr("1.5")), "decimal(2,1)");
    assertRefused(() -> nd.fromDataFrame(frame.select()), "no columns");
  }

  @Test
  void takesAPartitionOfSeveralPieces() {
    long first = Long.MAX_VALUE - 300_000;
    Dataset<Row> frame = spark().range(first, first + 300_000, 1, 1).toDF();
    NdArray expected = Nd.arange(300_000).add(first).expandDims(1);
    assertSame(nd.fromDataFrame(frame), expected);
    assertSame(nd(140_000).fromDataFrame(frame), expected);
  }

  @Test
  void dividesPartitionsThatAreLongerThanABlock() {
    BlockArray x =
        nd(2).fromDataFrame(spark().range(0, 20, 1, 4).where("id < 5 or id > 10").toDF());
    assertThat(x.blockRows()).containsExactly(2, 2, 1, 2, 2, 2, 2, 1);
    assertSame(x, Nd.concat(Nd.arange(5), Nd.arange(11, 20)).expandDims(1));
  }

  @Test
  void aPartitionThatHasGrownSpillsIntoNoOtherBlock(@TempDir Path folder) throws IOException {
    String grown = folder.resolve("grown").toString();
    JavaRDD<Row> rows =
        Cluster.context()
            .parallelize(List.of(0L, 4L), 2)
            .flatMap(
                first ->
                    LongStream.range(first, first + (Files.exists(Path.of(grown)) ? 6 : 4))
                        .mapToObj(RowFactory::create)
                        .iterator());
    BlockArray x = nd(2).fromDataFrame(spark().createDataFrame(rows, StructType.fromDDL("n long")));
    Files.createFile(Path.of(grown));
    Cluster.context().getPersistentRDDs().values().forEach(rdd -> rdd.unpersist(true));
    assertSame(x, Nd.arange(8).expandDims(1));
  }

  @Test
  void refusesNulls() {
    Dataset<Row> frame = spark().range(0, 3, 1, 1).selectExpr("id", "nullif(id, 2) gaps");
    int stored = Cluster.context().getPersistentRDDs().size();
    assertJobFails(() -> nd.fromDataFrame(frame), "\"gaps\" holds a null");
    assertThat(Cluster.context().getPersistentRDDs()).hasSizeLessThanOrEqualTo(stored);
  }

  @Test
  void keepsItsRowsOrFailsWhenSparkWouldChangeThem() {
    JavaRDD<Row> rows =
        Cluster.context()
            .parallelize(List.of(1, 2), 1)
            .map(i -> RowFactory.create(System.nanoTime()));
    BlockArray x = nd.fromDataFrame(spark().createDataFrame(rows, StructType.fromDDL("time long")));
    assertSame(x, x.toNdArray());
    Cluster.context().getPersistentRDDs().values().forEach(rdd -> rdd.unpersist(true));
    assertJobFails(x::toNdArray, "fromDataFrame: a partition was lost", "checkpoint");
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"UINT64", "COMPLEX64", "COMPLEX128"})
  void goesThereAndBack(DType dtype) {
    // The unsigned types make their greatest values of the negative ones.
    NdArray x = Nd.arange(-3, 3).reshape(3, 2).astype(dtype);
    BlockArray back = nd.fromDataFrame(nd(2).asarray(x).toDataFrame());
    assertThat(back.dtype())
        .isEqualTo(dtype == BOOL ? BOOL : Nd.resultType(dtype, dtype == FLOAT16 ? FLOAT32 : INT8));
    assertSame(back, x.astype(back.dtype()));
  }

  @Test
  void givesNamedColumns() {
    Dataset<Row> frame = nd(1).asarray(new long[] {-1, 5}).astype(UINT64).toDataFrame("n");
    assertThat(frame.schema().toDDL()).isEqualTo("n DECIMAL(20,0) NOT NULL");
    assertThat(frame.collectAsList())
        .extracting(row -> row.getDecimal(0).toString())
        .containsExactly("18446744073709551615", "5");
    BlockArray matrix = nd(1).asarray(Nd.ones(2, 2));
    assertThat(matrix.toDataFrame().columns()).containsExactly("_c0", "_c1");
    assertRefused(() -> matrix.toDataFrame("a"), "(2, 2)", "[a]");
    assertRefused(matrix.astype(COMPLEX64)::toDataFrame, "no type for COMPLEX64");
    assertRefused(nd(1).asarray(Nd.ones(2, 2, 2))::toDataFrame, "(2, 2, 2)");
  }
}
