import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;
import org.ndcl.core.Shape;
import org.ndcl.io.Plot;

/**
 * Solves Poisson's equation -∇²u = f on the unit square, whose edges stay at zero, by finite
 * differences and conjugate gradients. The matrix of a 300 × 300 grid has 8.1 billion elements, and
 * stores 448,800 of them. The first argument is the number of points along a side. The solution is
 * drawn to the PNG file that the second names, or else to {@code poisson.png}.
 */
public final class Poisson {
  private Poisson() {}

  public static void main(String[] args) throws IOException {
    int points = args.length > 0 ? Integer.parseInt(args[0]) : 300;
    Sparse.Solution solution = solve(source(points));
    System.out.printf(
        Locale.ROOT,
        "%d iterations left a relative residual of %.1e. The largest error is %.1e.%n",
        solution.iterations(),
        solution.residual(),
        solution.x().subtract(exact(points).ravel()).abs().max().getDouble());

    Path picture = Path.of(args.length > 1 ? args[1] : "poisson.png");
    draw(picture, solution.x().reshape(points, points));
    System.out.println("The solution: " + picture);
  }

  /** Draws u, which has a row for each x where a heatmap has a column. */
  private static void draw(Path picture, NdArray u) throws IOException {
    NdArray places = inner((int) u.shape(0));
    Plot.heatmap(places, places, u.transpose())
        .labels("x", "y")
        .title("The solution of Poisson's equation")
        .size(640, 540)
        .save(picture);
  }

  /** Solves for f at the inner points of a square grid. The solution has them row by row. */
  static Sparse.Solution solve(NdArray f) {
    long points = f.shape(0);
    double spacing = 1.0 / (points + 1);
    SparseArray line =
        Sparse.diags(List.of(-1, 2, -1), new long[] {-1, 0, 1}, Shape.of(points, points));
    SparseArray identity = Sparse.eye(points);
    SparseArray laplacian = Sparse.kron(line, identity).add(Sparse.kron(identity, line));
    return Sparse.cg(laplacian, f.ravel().multiply(spacing * spacing));
  }

  /** Returns u = x (1 - x) sin(πy). */
  static NdArray exact(int points) {
    NdArray x = inner(points).get(":, None");
    return x.subtract(x.square()).multiply(inner(points).multiply(Math.PI).sin());
  }

  /** Returns the f of {@link #exact}. */
  static NdArray source(int points) {
    NdArray sine = inner(points).multiply(Math.PI).sin();
    return exact(points).multiply(Math.PI * Math.PI).add(sine.multiply(2));
  }

  private static NdArray inner(int points) {
    return Nd.linspace(0, 1, points + 2).get("1:-1");
  }
}
