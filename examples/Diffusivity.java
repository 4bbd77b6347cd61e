import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Optimize;
import org.ndcl.io.Plot;

/**
 * Recovers a plate's diffusion coefficient from noisy temperatures, by differentiating through
 * {@link HeatEquation}'s loop as it stands, with its views and in-place writes. Compile the two
 * files together. The fit is drawn to the PNG file that the argument names, or else to {@code
 * diffusivity.png}.
 */
public final class Diffusivity {
  private static final double DURATION = 0.01;
  private static final double FIRST_GUESS = 0.1;

  private Diffusivity() {}

  public static void main(String[] args) throws IOException {
    double truth = 0.6;
    NdArray start = hotSquare(65);
    NdArray noise = Generator.of(1).normal(0, 0.02, start.shape());
    NdArray measured = simulate(start, Nd.asarray(truth)).add(noise);

    Optimize.Fit fit = fit(start, measured);
    System.out.printf(
        Locale.ROOT,
        "The coefficient is %.4f ± %.4f, and the true one %.4f.%n",
        fit.parameters().getDouble(),
        fit.covariance().sqrt().getDouble(),
        truth);

    Path picture = Path.of(args.length > 0 ? args[0] : "diffusivity.png");
    draw(picture, start, measured, fit.parameters());
    System.out.println("The fit: " + picture);
  }

  static Optimize.Fit fit(NdArray start, NdArray measured) {
    return Optimize.curveFit(Diffusivity::simulate, start, measured, Nd.asarray(FIRST_GUESS));
  }

  /** Returns the last temperatures. The steps are stable for a coefficient of up to 1. */
  static NdArray simulate(NdArray start, NdArray coefficient) {
    double time = DURATION * Math.pow((double) start.shape(0) - 1, 2);
    int steps = (int) Math.ceil(4 * time);
    return HeatEquation.advance(start, coefficient.multiply(time / steps), steps);
  }

  /** Returns 1 in the middle of the unit square, and 0 around it. */
  static NdArray hotSquare(int points) {
    NdArray band = Nd.where(Nd.linspace(-0.5, 0.5, points).abs().less(0.15), 1.0, 0.0);
    return band.get(":, None").multiply(band);
  }

  /** Draws the temperatures along the middle row. */
  static void draw(Path picture, NdArray start, NdArray measured, NdArray coefficient)
      throws IOException {
    long middle = start.shape(0) / 2;
    NdArray x = Nd.linspace(0, 1, start.shape(1));
    Plot.scatter(x, measured.get(middle))
        .line(x, simulate(start, Nd.asarray(FIRST_GUESS)).get(middle))
        .line(x, simulate(start, coefficient).get(middle))
        .named("measured", "first guess", "fit")
        .labels("position", "temperature")
        .title("Across the middle of the plate")
        .save(picture);
  }
}
