import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.within;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Ndimage;
import org.ndcl.Optimize;
import org.ndcl.Signal;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.io.Images;
import org.ndcl.io.MatrixMarket;
import org.ndcl.io.Npz;
import org.ndcl.io.Plot;

/** In the unnamed package, as the examples are. */
@Tag("full-opencl")
class ExamplesTest {
  private static final double DURATION = 1.0 / 64;

  @Test
  void heatConvergesOnTheAnalyticSolutionAtSecondOrder() {
    double coarse = heatError(9);
    double fine = heatError(17);
    assertThat(fine).isLessThan(0.005);
    assertThat(coarse / fine).isCloseTo(4, within(0.25));
  }

  @Test
  @Tag("host")
  void heatDrawsBothStatesOnOneScale(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("heat.png");
    NdArray start = HeatEquation.ripple(9);
    HeatEquation.draw(file, start, start.multiply(0.5));
    NdArray picture = Images.load(file);
    HeatEquation.draw(file, start, start);
    assertThat(picture).hasShape(480, 900, 3);
    assertThat(picture.get(":, :400")).isEqualTo(Images.load(file).get(":, :400"));
    assertThat(picture.get(":, 450:")).isNotEqualTo(Images.load(file).get(":, 450:"));
  }

  @Test
  @Tag("host")
  void theDiffusivityIsRecoveredFromTheLastState(@TempDir Path folder) throws IOException {
    NdArray start = Diffusivity.hotSquare(17);
    NdArray end = Diffusivity.simulate(start, Nd.asarray(0.6));
    assertThat(Diffusivity.fit(start, end).parameters()).isCloseTo(0.6, 1e-12, 0);

    NdArray measured = end.add(Generator.of(3).normal(0, 0.02, end.shape()));
    Optimize.Fit fit = Diffusivity.fit(start, measured);
    double error = fit.covariance().sqrt().getDouble();
    assertThat(error).isBetween(0.002, 0.03);
    assertThat(fit.parameters()).isCloseTo(0.6, 0, 3 * error);
    Diffusivity.draw(folder.resolve("diffusivity.png"), start, measured, fit.parameters());
    assertThat(Images.load(folder.resolve("diffusivity.png"))).hasShape(500, 800, 3);
  }

  @Test
  @Tag("host")
  void theNetworkClassifies98PercentOfNewPoints(@TempDir Path folder) throws IOException {
    Generator random = Generator.of(1);
    List<Spirals.Layer> network = Spirals.train(random);
    assertThat(Spirals.accuracy(network, Spirals.sample(3000, random))).isGreaterThan(0.98);
    Spirals.draw(folder.resolve("spirals.png"), network, Spirals.sample(300, random));
    assertThat(Images.load(folder.resolve("spirals.png"))).hasShape(640, 720, 3);
  }

  @Test
  @Tag("host")
  void demoDrawsArraysOfAnyRank(@TempDir Path folder) throws IOException {
    checkDemo(folder, Nd.asarray(new Complex(3, 4)), Nd.full(Shape.of(1, 1), 5));
    checkDemo(folder, Nd.arange(1025), Nd.arange(1025).reshape(1, -1));
    checkDemo(folder, Nd.arange(120).reshape(2, 3, 4, 5), Nd.arange(20).reshape(4, 5));
  }

  @Test
  @Tag("host")
  void kMeansAndOptionPricingSaveAPicture(@TempDir Path folder) throws IOException {
    NdArray points = KMeans.blobs(new double[][] {{0, 0}, {20, 3}}, 60);
    KMeans.draw(folder.resolve("kmeans.png"), points, KMeans.cluster(points, 2));
    OptionPricing.Call call = new OptionPricing.Call(100, 100, 0.05, 0.2, 1);
    OptionPricing.draw(folder.resolve("option.png"), call, 1000, Generator.of(1));
    assertThat(Images.load(folder.resolve("kmeans.png"))).hasShape(500, 800, 3);
    assertThat(Images.load(folder.resolve("option.png"))).hasShape(500, 800, 3);
  }

  @Test
  @Tag("host")
  void poissonAndPageRankSaveAPicture(@TempDir Path folder) throws IOException {
    Path picture = folder.resolve("picture.png");
    Poisson.main(new String[] {"7", picture.toString()});
    assertThat(Images.load(picture)).hasShape(540, 640, 3);

    Path graph = folder.resolve("graph.mtx");
    MatrixMarket.save(graph, Sparse.eye(5, 5, 1));
    PageRank.main(new String[] {graph.toString(), picture.toString()});
    assertThat(Images.load(picture)).hasShape(500, 800, 3);
  }

  @Test
  @Tag("large")
  void poissonConvergesOnTheAnalyticSolutionAtSecondOrder() {
    double[] errors = new double[2];
    for (int points : new int[] {7, 15}) {
      NdArray u = Poisson.solve(Poisson.source(points)).x().reshape(points, points);
      errors[points / 8] = u.subtract(Poisson.exact(points)).abs().max().getDouble();
    }
    assertThat(errors[1]).isLessThan(5e-4);
    assertThat(errors[0] / errors[1]).isCloseTo(4, within(0.1));
  }

  @Test
  @Tag("large")
  void ecgFindsEachSimulatedBeatAndTheHum() {
    NdArray ecg = Ecg.simulate(20, 72);
    NdArray beats = Ecg.beats(ecg);
    assertThat(beats).isCloseTo(Nd.arange(90, 7200, 300), within(1));
    assertThat(Ecg.summary(ecg, beats, Signal.welch(ecg, 360, 1440)))
        .isEqualTo(
            "24 beats in 20 s, or 72.0 a minute. Above 45 Hz, the spectrum peaks at 50.00 Hz.");
  }

  @Test
  @Tag("host")
  void ecgTakesAFileAndSavesAPicture(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("ecg.npz");
    Path picture = folder.resolve("ecg.png");
    NdArray counts = Ecg.simulate(5, 60).multiply(200).add(1024).astype(DType.UINT16);
    Npz.save(file, Map.of("ecg", counts));
    Ecg.main(new String[] {file.toString(), picture.toString()});
    assertThat(Images.load(picture)).hasShape(700, 900, 3);
  }

  @Test
  @Tag("host")
  void ecgRefusesASignalThatIsEmptyFlatOrNotFinite(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("ecg.npz");
    String[] args = {file.toString(), folder.resolve("ecg.png").toString()};
    for (NdArray signal : List.of(Nd.zeros(0), Nd.ones(400), Nd.arange(400).log())) {
      Npz.save(file, Map.of("ecg", signal));
      assertThatIOException().isThrownBy(() -> Ecg.main(args)).withMessageContaining("that vary");
    }
  }

  @Test
  @Tag("host")
  void regionsFindsEachBrightShapeAndColoursIt(@TempDir Path folder) throws IOException {
    Path photo = folder.resolve("photo.png");
    Path picture = folder.resolve("regions.png");
    Images.save(photo, Regions.discs().divide(255));
    NdArray grey = Regions.toGrey(Images.load(photo));
    Ndimage.Labels regions = Regions.find(Ndimage.gaussianFilter(grey, 3));
    assertThat(regions.count()).isEqualTo(12);
    // The largest disc has a radius of 56 around this pixel.
    NdArray largest = regions.labels().equal(regions.labels().getLong(400, 560));
    assertThat(largest.sum().getDouble()).isBetween(Math.PI * 55 * 55, Math.PI * 57 * 57);

    Regions.main(new String[] {photo.toString(), picture.toString()});
    NdArray colours = Images.load(picture);
    assertThat(colours).hasShape(480, 640, 3);
    assertThat(colours.max(2).notEqual(colours.min(2))).isEqualTo(regions.labels().greater(0));
  }

  @Test
  @Tag("host")
  void regionsFindsNothingInAFlatPicture() {
    assertThat(Regions.find(Regions.toGrey(Nd.full(Shape.of(9, 9, 4), 200, DType.UINT8))).count())
        .isZero();
  }

  @Test
  void pageRankSpreadsTheRankOfADeadEnd() {
    // Node 0 has an edge to node 1, which has none. So r0 = (0.15 r0 + r1) / 2.
    SparseArray graph = Sparse.eye(2, 2, 1).multiply(7);
    assertThat(PageRank.rank(graph).toDoubleArray())
        .containsExactly(new double[] {1 / 2.85, 1.85 / 2.85}, within(1e-9));
  }

  @Test
  void kMeansRecoversKnownClusters() {
    double[][] centres = {{0, 0}, {20, 3}, {-8, 25}};
    checkClusters(centres, 60);
  }

  @Test
  @Tag("large")
  void kMeansRecoversKnownClustersAmongManyPoints() {
    double[][] centres = {{0, 0, 5}, {20, 3, -9}, {-8, 25, 1}, {30, 30, 30}, {0, -20, -20}};
    checkClusters(centres, 50_000);
  }

  @Test
  void kMeansMovesPointsBetweenClusters() {
    // From the seeds 0 and 20, the point 9 joins the left cluster, and then crosses over.
    double[][] points = {{0}, {1}, {2}, {9}, {11}, {11}, {12}, {12}, {12}, {20}};
    KMeans.Clusters clusters = KMeans.cluster(Nd.asarray(points), 2);
    assertThat(clusters.labels().toIntArray()).containsExactly(0, 0, 0, 1, 1, 1, 1, 1, 1, 1);
    assertThat(clusters.centroids().toDoubleArray()).containsExactly(1, 87.0 / 7);
  }

  @Test
  void kMeansKeepsACentroidThatHasNoPoints() {
    KMeans.Clusters clusters = KMeans.cluster(Nd.asarray(new double[][] {{4, 5}, {4, 5}}), 2);
    assertThat(clusters.centroids().toDoubleArray()).containsExactly(4, 5, 4, 5);
  }

  @Test
  @Tag("host")
  void simulatedOptionPriceIsWithinItsErrorOfBlackScholes() {
    OptionPricing.Call call = new OptionPricing.Call(100, 100, 0.05, 0.2, 1);
    double exact = OptionPricing.blackScholes(call);
    assertThat(exact).isCloseTo(10.450584, within(1e-6));

    int paths = 400_000;
    OptionPricing.Estimate estimate = OptionPricing.simulate(call, paths, Generator.of(42));
    assertThat(estimate.price()).isCloseTo(exact, within(3 * estimate.standardError()));
    // The payoff's standard deviation has a closed form too.
    assertThat(estimate.standardError() * Math.sqrt(paths)).isCloseTo(14.72, within(0.1));
  }

  @Test
  void demoLeavesNanOutOfItsStatistics() {
    assertThat(Demo.statistics(Nd.asarray(new double[] {1, Double.NaN, 4})))
        .isEqualTo("min 1.0, max 4.0, mean 2.50000, standard deviation 1.50000, NaN count 1");
    assertThat(Demo.statistics(Nd.asarray(new double[] {Double.NaN, Double.NaN})))
        .isEqualTo("every element is NaN");
  }

  @Test
  @Tag("host")
  void demoSummarisesEveryKindOfInput() {
    assertThat(Demo.statistics(Nd.zeros(0, 3))).isEqualTo("no elements, so no statistics");
    assertThat(Demo.statistics(Nd.asarray(new boolean[] {true, false})))
        .isEqualTo("min False, max True, mean 0.500000, standard deviation 0.500000, NaN count 0");
    assertThat(Demo.statistics(Nd.asarray(new long[] {Long.MAX_VALUE, -1})))
        .startsWith("min -1, max 9223372036854775807, mean 4.61169e+18");
    assertThat(Demo.statistics(Nd.asarray(new int[] {-1000, 1000}, DType.FLOAT16)))
        .contains("standard deviation 1000.00");
    Complex[] numbers = {
      new Complex(3, 4), new Complex(0, -1), new Complex(Double.POSITIVE_INFINITY, Double.NaN)
    };
    assertThat(Demo.statistics(Nd.asarray(numbers)))
        .isEqualTo(
            "magnitudes: min 1.0, max 5.0, mean 3.00000, standard deviation 2.00000, NaN count 1");
  }

  private static void checkDemo(Path folder, NdArray x, NdArray matrix) throws IOException {
    Demo.draw(folder.resolve("demo.png"), x);
    assertThat(Images.load(folder.resolve("demo.png")))
        .isEqualTo(Images.from(Plot.heatmap(matrix).labels("column", "row").toBufferedImage()));
  }

  /** The largest difference from exp(-5π²t) sin(πx) sin(2πy). */
  private static double heatError(int points) {
    double[][] u = HeatEquation.diffuse(HeatEquation.ripple(points), DURATION).to(double[][].class);
    double amplitude = Math.exp(-5 * Math.PI * Math.PI * DURATION);
    double step = Math.PI / (points - 1);
    double error = 0;
    for (int i = 0; i < points; i++) {
      for (int j = 0; j < points; j++) {
        double exact = amplitude * Math.sin(i * step) * Math.sin(2 * j * step);
        error = Math.max(error, Math.abs(u[i][j] - exact));
      }
    }
    return error;
  }

  /** The centres are so far apart that each point belongs with those made from its own. */
  private static void checkClusters(double[][] centres, int count) {
    int k = centres.length;
    double[][] points = KMeans.blobs(centres, count).to(double[][].class);
    KMeans.Clusters clusters = KMeans.cluster(Nd.asarray(points), k);
    int[] labels = clusters.labels().toIntArray();
    double[][] centroids = clusters.centroids().to(double[][].class);

    assertThat(Arrays.copyOf(labels, k)).doesNotHaveDuplicates();
    double[][] means = new double[k][centres[0].length];
    for (int i = 0; i < count; i++) {
      assertThat(labels[i]).isEqualTo(labels[i % k]);
      for (int feature = 0; feature < points[i].length; feature++) {
        means[i % k][feature] += points[i][feature] * k / count;
      }
    }
    for (int blob = 0; blob < k; blob++) {
      assertThat(centroids[labels[blob]]).containsExactly(means[blob], within(1e-9));
    }
  }
}
