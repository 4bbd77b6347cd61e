package org.ndcl.spark;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.format.npy.NpyHeader;

/**
 * Makes an array of one {@code .npy} file or a folder of them. The driver reads only the headers.
 */
final class NpyLoader {
  private static final Pattern NUMBER = Pattern.compile("0*(\\d+)");

  /** The file that holds a block, and the row of that file at which the block starts. */
  private record Place(NpyFile file, long firstRow) implements Serializable {}

  private NpyLoader() {}

  static Node load(SparkSession spark, String name, BiFunction<DType, Shape, Long> blockRows)
      throws IOException {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    Configuration hadoop = context.hadoopConfiguration();
    List<NpyFile> files = list(new Path(name), hadoop);
    NpyHeader first = files.get(0).header(hadoop);
    DType dtype = first.type().dtype();
    List<Place> places = new ArrayList<>();
    LongStream.Builder lengths = LongStream.builder();
    for (NpyFile file : files) {
      NpyHeader header = file.header(hadoop);
      requireAlike(files.get(0), first, file, header);
      long firstRow = 0;
      Shape shape = header.shape();
      for (long rows : Split.cut("load", shape.get(0), blockRows.apply(dtype, shape))) {
        places.add(new Place(file, firstRow));
        lengths.add(rows);
        firstRow += rows;
      }
    }
    Split split = Split.of("load", dtype, first.shape(), lengths.build().toArray());
    if (places.isEmpty()) {
      return Node.source(spark, split, block -> split.zeros(0));
    }
    Broadcast<SerializableConfiguration> shared =
        context.broadcast(new SerializableConfiguration(hadoop));
    return Node.source(
        spark,
        split,
        block -> {
          Place place = places.get(block);
          return place.file().read(shared.value().value(), place.firstRow(), split.rows(block));
        });
  }

  /** Hadoop's tools take these for notes about the data, such as _SUCCESS and checksums. */
  private static boolean isSideFile(String name) {
    return name.startsWith("_") || name.startsWith(".");
  }

  private static List<NpyFile> list(Path path, Configuration hadoop) throws IOException {
    FileSystem files = HadoopFiles.of(path, hadoop);
    FileStatus status = files.getFileStatus(path);
    if (status.isFile()) {
      return List.of(NpyFile.of(status));
    }
    List<NpyFile> shards =
        Arrays.stream(files.listStatus(path, NpyLoader::isShard))
            .sorted(
                Comparator.comparing((FileStatus shard) -> sortKey(shard.getPath().getName()))
                    .thenComparing(FileStatus::getPath))
            .map(NpyFile::of)
            .toList();
    if (shards.isEmpty()) {
      throw new FileNotFoundException("load: the folder " + path + " holds no .npy file");
    }
    return shards;
  }

  private static boolean isShard(Path path) {
    return path.getName().endsWith(".npy") && !isSideFile(path.getName());
  }

  /** Marks each number with its length, which puts part-2 before part-10. */
  private static String sortKey(String name) {
    return NUMBER
        .matcher(name)
        .replaceAll(number -> "0" + (char) ('a' + number.group(1).length()) + "$1");
  }

  private static void requireAlike(NpyFile first, NpyHeader model, NpyFile file, NpyHeader header)
      throws IOException {
    Shape shape = header.shape();
    if (shape.ndim() == 0) {
      throw new IOException(
          "load: " + file.name() + " holds a 0-d array, which has no rows; read it with Npy.load");
    }
    DType dtype = header.type().dtype();
    if (dtype != model.type().dtype() || !shape.remove(0).equals(model.shape().remove(0))) {
      throw new IOException(
          "load: %s holds %s %s, but %s holds %s %s; shards may differ only in their number of rows"
              .formatted(
                  first.name(), model.type().dtype(), model.shape(), file.name(), dtype, shape));
    }
  }
}
