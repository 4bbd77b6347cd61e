import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Shape;
import org.ndcl.io.Figure;
import org.ndcl.io.Plot;

/**
 * Clusters points by Lloyd's algorithm. It broadcasts every point against every centroid, but each
 * such expression fuses into its sum, so no array of points × centroids × features is ever stored.
 * The clusters are drawn to the PNG file that the argument names, or else to {@code kmeans.png}.
 */
public final class KMeans {
  private static final int MAX_ROUNDS = 100;

  /** A row of features for each cluster, and the number of its cluster for each point. */
  record Clusters(NdArray centroids, NdArray labels) {}

  private KMeans() {}

  public static void main(String[] args) throws IOException {
    double[][] centres = {{0, 0}, {8, 1}, {-3, 9}, {7, 10}};
    NdArray points = blobs(centres, 100_000);
    Clusters clusters = cluster(points, centres.length);
    System.out.println("True centres:\n" + Nd.asarray(centres));
    System.out.println("Centroids found:\n" + clusters.centroids());

    Path picture = Path.of(args.length > 0 ? args[0] : "kmeans.png");
    draw(picture, points, clusters);
    System.out.println("The clusters: " + picture);
  }

  /** Draws the first two features of each cluster in a colour of its own, and the centroids. */
  static void draw(Path picture, NdArray points, Clusters clusters) throws IOException {
    NdArray centroids = clusters.centroids();
    NdArray members = points.get(clusters.labels().equal(0));
    Figure figure = Plot.scatter(members.get(":, 0"), members.get(":, 1")).named("cluster 0");
    for (int k = 1; k < centroids.shape(0); k++) {
      members = points.get(clusters.labels().equal(k));
      figure.scatter(members.get(":, 0"), members.get(":, 1")).named("cluster " + k);
    }
    figure.scatter(centroids.get(":, 0"), centroids.get(":, 1")).named("centroids");
    figure.title("k-means").save(picture);
  }

  /** Returns points with standard normal noise around each of the centres in turn. */
  static NdArray blobs(double[][] centres, int count) {
    Random random = new Random(1);
    double[][] points = new double[count][];
    for (int i = 0; i < count; i++) {
      points[i] = centres[i % centres.length].clone();
      for (int feature = 0; feature < points[i].length; feature++) {
        points[i][feature] += random.nextGaussian();
      }
    }
    return Nd.asarray(points);
  }

  /** Moves each centroid to the mean of its points, until no point changes cluster. */
  static Clusters cluster(NdArray points, int k) {
    NdArray centroids = farthestPoints(points, k);
    NdArray labels = squaredDistances(points, centroids).argmin(1);
    for (int round = 0; round < MAX_ROUNDS; round++) {
      try (Scope scope = Nd.scope()) {
        NdArray members = labels.get(":, None, None").equal(Nd.arange(k).get(":, None"));
        NdArray sizes = members.sum(0);
        NdArray totals = Nd.where(members, points.get(":, None"), 0).sum(0);
        // A centroid without points stays where it is.
        centroids.assign(Nd.where(sizes.greater(0), totals.divide(sizes), centroids));

        NdArray nearest = squaredDistances(points, centroids).argmin(1);
        if (Nd.arrayEqual(nearest, labels)) {
          break;
        }
        labels.assign(nearest);
      }
    }
    return new Clusters(centroids, labels);
  }

  /** Starts from the first point, and keeps adding the one farthest from those chosen. */
  private static NdArray farthestPoints(NdArray points, int k) {
    NdArray chosen = points.get(0).broadcastTo(Shape.of(k, points.shape(1))).copy();
    for (int i = 1; i < k; i++) {
      try (Scope scope = Nd.scope()) {
        long farthest = squaredDistances(points, chosen).min(1).argmax().getLong();
        chosen.at(i).set(points.get(farthest));
      }
    }
    return chosen;
  }

  private static NdArray squaredDistances(NdArray points, NdArray centroids) {
    return points.get(":, None").subtract(centroids).square().sum(2);
  }
}
