import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.io.Plot;

/**
 * Solves the heat equation ∂u/∂t = ∇²u on the unit square, whose edges stay at zero, by explicit
 * finite differences. The whole right-hand side of a step runs as one kernel. The result is drawn
 * to the PNG file that the argument names, or else to {@code heat.png}.
 */
public final class HeatEquation {
  private HeatEquation() {}

  public static void main(String[] args) throws IOException {
    int points = 129;
    double duration = 0.01;
    NdArray start = ripple(points);
    NdArray end = diffuse(start, duration);

    // This ripple keeps its shape, and fades at a known rate.
    NdArray exact = start.multiply(Math.exp(-5 * Math.PI * Math.PI * duration));
    System.out.printf(
        Locale.ROOT,
        "The peak fell from %.4f to %.4f. The largest error is %.1e.%n",
        start.max().getDouble(),
        end.max().getDouble(),
        end.subtract(exact).abs().max().getDouble());

    Path picture = Path.of(args.length > 0 ? args[0] : "heat.png");
    draw(picture, start, end);
    System.out.println("Before and after: " + picture);
  }

  /** Draws two states side by side, so that they share one scale of colours. */
  static void draw(Path picture, NdArray start, NdArray end) throws IOException {
    Plot.heatmap(Nd.concat(List.of(start, end), 1))
        .title("Temperature before (left) and after (right)")
        .size(900, 480)
        .save(picture);
  }

  /** Returns sin(πx) sin(2πy) on a square grid. */
  static NdArray ripple(int points) {
    NdArray angle = Nd.linspace(0, Math.PI, points);
    return angle.sin().get(":, None").multiply(angle.multiply(2).sin());
  }

  /** Returns the temperatures after some time. */
  static NdArray diffuse(NdArray start, double duration) {
    double spacing = 1.0 / (start.shape(0) - 1);
    // The method is stable while a step lasts at most a quarter of the squared spacing.
    int steps = (int) Math.ceil(duration / (0.25 * spacing * spacing));
    return advance(start, duration / steps / (spacing * spacing), steps);
  }

  /** The rate is a number or an array: the diffusivity times a step, over the squared spacing. */
  static NdArray advance(NdArray start, Object rate, int steps) {
    NdArray u = start.copy();
    NdArray inside = u.get("1:-1, 1:-1");
    NdArray north = u.get(":-2, 1:-1");
    NdArray south = u.get("2:, 1:-1");
    NdArray west = u.get("1:-1, :-2");
    NdArray east = u.get("1:-1, 2:");
    for (int step = 0; step < steps; step++) {
      try (Scope scope = Nd.scope()) {
        NdArray laplacian = north.add(south).add(west).add(east).subtract(inside.multiply(4));
        // As in NumPy, every neighbour is read before any element is written.
        inside.addInPlace(laplacian.multiply(rate));
      }
    }
    return u;
  }
}
