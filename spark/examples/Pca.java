import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;

import java.io.IOException;
import org.apache.spark.sql.SparkSession;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.Index;
import org.ndcl.core.Shape;
import org.ndcl.spark.BlockArray;
import org.ndcl.spark.NdSpark;

/**
 * Principal component analysis of a tall matrix. An executor holds one block at a time, and only
 * results as large as the covariance matrix reach the driver, so the matrix may be of any height.
 *
 * <p>The argument is a {@code .npy} file or a folder of shards. Without one, the program draws 4
 * GiB of samples whose components are known.
 */
public final class Pca {
  private static final int COMPONENTS = 4;
  private static final int FEATURES = 64;

  /** Those of the drawn samples along their first components. Along all others it is 1. */
  private static final double[] KNOWN_VARIANCES = {100, 50, 20, 10};

  /** The columns of {@code components} are in the order of their variances, the greatest first. */
  public record Model(NdArray mean, NdArray components, NdArray variances) {
    public BlockArray project(BlockArray samples) {
      return samples.subtract(mean).matmul(components);
    }
  }

  private Pca() {}

  public static void main(String[] args) throws IOException {
    try (SparkSession spark = SparkSession.builder().appName("PCA").getOrCreate()) {
      NdSpark nd = NdSpark.of(spark);
      BlockArray samples = args.length > 0 ? nd.load(args[0]) : draw(nd, 1 << 24);
      System.out.println("Samples: " + samples);
      Model model = fit(samples, COMPONENTS);
      if (args.length == 0) {
        System.out.println("Known variances: " + Nd.asarray(KNOWN_VARIANCES));
      }
      System.out.println("Variances found: " + model.variances());
      System.out.println("Variances of the scores: " + model.project(samples).var(Axes.of(0), 1));
    }
  }

  /** Centring before the product keeps a large mean from swamping the covariance. */
  public static Model fit(BlockArray samples, int count) {
    NdArray mean = samples.mean(0);
    NdArray covariance = samples.subtract(mean).gram().divide(samples.shape(0) - 1);
    var eigen = Linalg.eigh(covariance);
    return new Model(
        mean,
        eigen.eigenvectors().flip(1).get(":", Index.to(count)),
        eigen.eigenvalues().flip().get(Index.to(count)));
  }

  /** Stretches a normal cloud along some axes, turns it at random, and moves it far from zero. */
  public static BlockArray draw(NdSpark nd, long rows) {
    NdArray variances = Nd.ones(FEATURES, FLOAT64);
    variances.at(Index.to(KNOWN_VARIANCES.length)).set(KNOWN_VARIANCES);
    NdArray rotation = Linalg.qr(Generator.of(1).standardNormal(Shape.of(FEATURES, FEATURES))).Q();
    return nd.generate(
            2, Shape.of(rows, FEATURES), (rng, part) -> rng.standardNormal(part, FLOAT32))
        .matmul(variances.sqrt().expandDims(1).multiply(rotation).astype(FLOAT32))
        .add(1000);
  }
}
