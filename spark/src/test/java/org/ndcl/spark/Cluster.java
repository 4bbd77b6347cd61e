package org.ndcl.spark;

import static org.ndcl.testing.NdAssertions.assertThat;
import static org.ndcl.testing.NdAssertions.assertThatIllegalArgumentException;
import static org.ndcl.testing.NdAssertions.assertThatThrownBy;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import scala.Tuple2;

/**
 * The one cluster of all tests: two executor processes on loopback, each with one slot. The pom
 * sets the environment that it needs. Where Oclgrind is installed, it is each executor's GPU.
 */
public final class Cluster {
  private static final Path POCL = Path.of("/etc/OpenCL/vendors/pocl.icd");
  private static final Path OCLGRIND = Path.of("/usr/lib/oclgrind/liboclgrind-rt-icd.so");
  static final boolean HAS_GPU = Files.exists(OCLGRIND);
  private static SparkSession session;

  /** Something to find out inside an executor. */
  interface Question<T> extends Callable<T>, Serializable {}

  private Cluster() {}

  /** It starts on first use, since the executors load this class too. */
  static synchronized SparkSession spark() {
    if (session == null) {
      session = start();
    }
    return session;
  }

  public static NdSpark nd(long blockRows) {
    return NdSpark.of(spark()).withBlockRows(blockRows);
  }

  static JavaSparkContext context() {
    return JavaSparkContext.fromSparkContext(spark().sparkContext());
  }

  /** Asks until both executors have answered, since one may be starting or busy. */
  static <T> List<T> askBoth(Question<T> question) {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(5);
    Map<String, T> answers = new HashMap<>();
    while (answers.size() < 2) {
      assertThat(System.nanoTime() - deadline).as("two executors answer in time").isNegative();
      answers.putAll(
          context()
              .parallelize(List.of(0, 1), 2)
              .mapToPair(
                  task -> {
                    Thread.sleep(100);
                    return new Tuple2<>(SparkEnv.get().executorId(), question.call());
                  })
              .collectAsMap());
    }
    return List.copyOf(answers.values());
  }

  /** Small whole numbers, with repeats and zeros, that every dtype holds exactly. */
  static NdArray sample(DType dtype, long... shape) {
    Generator rng = Generator.of(7);
    NdArray real = rng.integers(0, 4, Shape.of(shape));
    NdArray imag = rng.integers(0, 4, Shape.of(shape));
    return real.add(imag.multiply(new Complex(0, 1))).astype(dtype);
  }

  static void assertSame(BlockArray actual, NdArray expected) {
    assertThat(actual.shape()).isEqualTo(expected.shape());
    assertThat(actual.dtype()).isEqualTo(expected.dtype());
    assertClose(actual.toNdArray(), expected, 0);
  }

  public static void assertClose(NdArray actual, NdArray expected, double relativeError) {
    assertThat(actual).hasDType(expected.dtype());
    assertThat(actual.shape()).isEqualTo(expected.shape());
    boolean agree =
        relativeError == 0
            ? Nd.arrayEqual(actual, expected, true)
            : Nd.allclose(actual, expected, relativeError, 0, true);
    assertThat(agree).as("%s%nagrees with%n%s", actual, expected).isTrue();
  }

  static void assertRefused(ThrowingCallable call, String... message) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(message);
  }

  static void assertJobFails(ThrowingCallable call, String... message) {
    assertThatThrownBy(call).isInstanceOf(SparkException.class).hasMessageContainingAll(message);
  }

  private static SparkSession start() {
    try {
      Path home = Path.of(System.getenv("SPARK_HOME"));
      Files.createDirectories(home.resolve("jars"));
      Files.writeString(
          home.resolve("gpus.json"),
          """
          [{"id": {"componentName": "spark.worker", "resourceName": "gpu"}, "addresses": ["0"]}]
          """);
      return SparkSession.builder()
          .master("local-cluster[2,1,640]")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.ui.enabled", false)
          .config("spark.master.rest.enabled", false)
          .config("spark.executor.memory", "640m")
          .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
          .config(
              "spark.executor.extraJavaOptions",
              "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dndcl.device=cpu,jvm")
          .config("spark.executorEnv.OCL_ICD_VENDORS", vendors(home).toString())
          // Only a task with a resource profile of its own is given the GPU.
          .config("spark.worker.resource.gpu.amount", 1)
          .config("spark.worker.resourcesFile", home.resolve("gpus.json").toString())
          .config("spark.executor.resource.gpu.amount", 1)
          // The stricter serializer: it refuses records and lambdas, which must not travel as data.
          .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
          .config("spark.driver.maxResultSize", "64m")
          .config("spark.network.timeout", "600s")
          .config("spark.worker.timeout", 600)
          .config("spark.shuffle.io.maxRetries", 0)
          .config("spark.locality.wait", "0s")
          // Or an executor could go on replicating to no one, or to one that was killed.
          .config("spark.storage.cachedPeersTtl", 0)
          .config("spark.sql.shuffle.partitions", 4)
          .config("spark.sql.warehouse.dir", home.resolve("warehouse").toString())
          .getOrCreate();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static Path vendors(Path home) throws IOException {
    Path vendors = Files.createDirectories(home.resolve("vendors"));
    if (Files.exists(POCL)) {
      Files.writeString(vendors.resolve("pocl.icd"), Files.readString(POCL));
    }
    if (HAS_GPU) {
      Files.writeString(vendors.resolve("oclgrind.icd"), OCLGRIND + "\n");
    }
    return vendors;
  }
}
