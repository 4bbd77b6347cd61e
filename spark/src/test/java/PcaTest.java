import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Variables;
import org.ndcl.spark.BlockArray;
import org.ndcl.spark.Cluster;

/** In the unnamed package, as the examples are. */
@Tag("full")
class PcaTest {
  @Test
  void findsWhatOneProcessFinds() {
    BlockArray samples = Pca.draw(Cluster.nd(400), 1000).astype(DType.FLOAT64).cache();
    Pca.Model model = Pca.fit(samples, 4);

    NdArray local = samples.toNdArray();
    var expected = Linalg.eigh(Nd.cov(local, Variables.COLUMNS));
    NdArray variances = expected.eigenvalues().get(":-5:-1");
    NdArray cosines = Nd.vecdot(model.components(), expected.eigenvectors().get(":, :-5:-1"), 0);
    Cluster.assertClose(model.variances(), variances, 1e-10);
    Cluster.assertClose(cosines.abs(), Nd.ones(4), 1e-10);
    Cluster.assertClose(model.project(samples).var(Axes.of(0), 1), variances, 1e-10);
    // Three standard errors of a variance from 1,000 samples.
    Cluster.assertClose(variances, Nd.asarray(new double[] {100, 50, 20, 10}), 0.135);
  }
}
