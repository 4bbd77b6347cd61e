package org.ndcl.spark;

import static org.ndcl.spark.Cluster.spark;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.Generator;
import org.ndcl.core.Shape;
import org.ndcl.io.Npy;

/** Compiles the Java blocks of the manual's page as one program, and runs it on the cluster. */
@Tag("full")
class ManualTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```java\\n(.*?)^```");

  private static final String PROGRAM =
      """
      import static org.ndcl.core.DType.*;
      import java.util.*;
      import org.apache.spark.sql.*;
      import org.ndcl.*;
      import org.ndcl.core.*;
      import org.ndcl.spark.*;
      public class Manual {
        public static void run(SparkSession spark, Dataset<Row> frame) throws Exception {
      %s
        }
      }
      """;

  @Test
  void everySnippetCompilesAndRuns(@TempDir Path folder) throws Exception {
    List<String> blocks =
        BLOCK
            .matcher(Files.readString(Path.of("../docs/spark.md")))
            .results()
            .map(block -> block.group(1))
            .toList();
    assertThat(blocks).hasSizeGreaterThan(2);
    String code = String.join("", blocks).replace("hdfs:///data/", folder.toUri().toString());
    Path source = Files.writeString(folder.resolve("Manual.java"), PROGRAM.formatted(code));
    // The executors need the class too, and this folder is on their path.
    Path classes = Path.of(getClass().getProtectionDomain().getCodeSource().getLocation().toURI());
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                errors,
                "-proc:none",
                "-encoding",
                "UTF-8",
                "-d",
                classes.toString(),
                source.toString());
    assertThat(status).as("%s", errors).isZero();

    Npy.save(folder.resolve("samples.npy"), Generator.of(1).standardNormal(Shape.of(20, 3)));
    Dataset<Row> frame = spark().range(0, 5, 1, 2).selectExpr("id height", "id / 2 weight");
    Class.forName("Manual")
        .getMethod("run", SparkSession.class, Dataset.class)
        .invoke(null, spark(), frame);
    assertThat(Npy.load(folder.resolve("scores/part-00000.npy"))).hasShape(20);
  }
}
