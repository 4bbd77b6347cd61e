import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Axes;
import org.ndcl.core.Shape;
import org.ndcl.io.Plot;

/**
 * Prices a European call option by Monte Carlo simulation, and compares the price with the closed
 * form of Black and Scholes. The random numbers are made on the device, and never leave it. The
 * convergence is drawn to the PNG file that the argument names, or else to {@code option.png}.
 */
public final class OptionPricing {
  /** The right to buy, after some years, a share that now costs {@code spot}. Rates are yearly. */
  record Call(double spot, double strike, double rate, double volatility, double years) {
    double discount() {
      return Math.exp(-rate * years);
    }

    /** The standard deviation of the logarithm of the final price. */
    double spread() {
      return volatility * Math.sqrt(years);
    }

    /** The mean of the logarithm of the final price, at the risk-free rate. */
    double centre() {
      return Math.log(spot) + (rate - volatility * volatility / 2) * years;
    }
  }

  record Estimate(double price, double standardError) {}

  private OptionPricing() {}

  public static void main(String[] args) throws IOException {
    Call call = new Call(100, 105, 0.05, 0.2, 1);
    Estimate estimate = simulate(call, 10_000_000, Generator.of(42));
    System.out.printf(
        Locale.ROOT,
        "Simulation gives %.4f with a standard error of %.4f. The closed form gives %.4f.%n",
        estimate.price(),
        estimate.standardError(),
        blackScholes(call));

    Path picture = Path.of(args.length > 0 ? args[0] : "option.png");
    draw(picture, call, 50_000, Generator.of(42));
    System.out.println("How the estimate converges: " + picture);
  }

  /** Draws the estimate after each number of paths from 100 up, beside the closed form. */
  static void draw(Path picture, Call call, long paths, Generator rng) throws IOException {
    NdArray counts = Nd.arange(1, paths + 1);
    NdArray estimates = Nd.cumulativeSum(payoffs(call, paths, rng)).divide(counts).get("99:");
    Plot.line(counts.get("99:"), estimates)
        .named("simulation")
        .line(counts.get("99:"), Nd.fullLike(estimates, blackScholes(call)))
        .named("closed form")
        .logX()
        .labels("paths", "price")
        .title("A European call by Monte Carlo")
        .save(picture);
  }

  /** Returns the mean discounted payoff over some random final prices. */
  static Estimate simulate(Call call, long paths, Generator rng) {
    try (Scope scope = Nd.scope()) {
      NdArray payoffs = payoffs(call, paths, rng).eval();
      return new Estimate(
          payoffs.mean().getDouble(),
          payoffs.std(Axes.ALL, 1).getDouble() / Math.sqrt((double) paths));
    }
  }

  private static NdArray payoffs(Call call, long paths, Generator rng) {
    NdArray prices = rng.normal(call.centre(), call.spread(), Shape.of(paths)).exp();
    return prices.subtract(call.strike()).maximum(0).multiply(call.discount());
  }

  static double blackScholes(Call call) {
    double d2 = (call.centre() - Math.log(call.strike())) / call.spread();
    return call.spot() * normalCdf(d2 + call.spread())
        - call.strike() * call.discount() * normalCdf(d2);
  }

  private static double normalCdf(double x) {
    return (1 + Nd.asarray(x / Math.sqrt(2), "jvm").erf().getDouble()) / 2;
  }
}
