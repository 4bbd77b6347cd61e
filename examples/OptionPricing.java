import java.util.Locale;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Axes;
import org.ndcl.core.Shape;

/**
 * Prices a European call option by Monte Carlo simulation, and compares the price with the closed
 * form of Black and Scholes. The random numbers are made on the device, and never leave it.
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

  public static void main(String[] args) {
    Call call = new Call(100, 105, 0.05, 0.2, 1);
    Estimate estimate = simulate(call, 10_000_000, Generator.of(42));
    System.out.printf(
        Locale.ROOT,
        "Simulation gives %.4f with a standard error of %.4f. The closed form gives %.4f.%n",
        estimate.price(),
        estimate.standardError(),
        blackScholes(call));
  }

  /** Returns the mean discounted payoff over some random final prices. */
  static Estimate simulate(Call call, long paths, Generator rng) {
    try (Scope scope = Nd.scope()) {
      NdArray prices = rng.normal(call.centre(), call.spread(), Shape.of(paths)).exp();
      NdArray payoffs = prices.subtract(call.strike()).maximum(0).multiply(call.discount()).eval();
      return new Estimate(
          payoffs.mean().getDouble(),
          payoffs.std(Axes.ALL, 1).getDouble() / Math.sqrt((double) paths));
    }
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
