package org.ndcl.benchmarks;

import org.ndcl.Nd;
import org.ndcl.NdArray;

/** The programs of {@code programs/statistics.py}, line by line. */
final class Statistics {
  private Statistics() {}

  private static NdArray normalCdf(NdArray d) {
    NdArray k = Nd.divide(1, d.abs().multiply(0.2316419).add(1));
    NdArray series =
        k.multiply(1.330274429)
            .add(-1.821255978)
            .multiply(k)
            .add(1.781477937)
            .multiply(k)
            .add(-0.356563782)
            .multiply(k)
            .add(0.31938153)
            .multiply(k);
    NdArray tail =
        d.multiply(-0.5).multiply(d).exp().divide(Math.sqrt(2 * Math.PI)).multiply(series);
    return Nd.where(d.greater(0), Nd.subtract(1, tail), tail);
  }

  static NdArray blackScholes(NdArray spot, NdArray strike, NdArray years) {
    double rate = 0.02;
    double volatility = 0.3;
    NdArray spread = years.sqrt().multiply(volatility);
    NdArray d1 =
        spot.divide(strike)
            .log()
            .add(years.multiply(rate + 0.5 * volatility * volatility))
            .divide(spread);
    NdArray d2 = d1.subtract(spread);
    NdArray discounted = strike.multiply(years.multiply(-rate).exp());
    NdArray call = spot.multiply(normalCdf(d1)).subtract(discounted.multiply(normalCdf(d2)));
    NdArray put = call.subtract(spot).add(discounted);
    return Nd.stack(call, put);
  }

  static NdArray bootstrap(NdArray data, NdArray draws) {
    NdArray estimates = Nd.zeros(draws.shape(0), 3);
    for (int i = 0; i < draws.shape(0); i++) {
      NdArray sample = data.get(draws.get(i));
      estimates.at(i, 0).set(sample.mean());
      estimates.at(i, 1).set(sample.std());
      estimates.at(i, 2).set(sample.median());
    }
    return estimates.quantile(new double[] {0.025, 0.975}, 0);
  }

  static NdArray correlation(NdArray table) {
    NdArray scores = table.subtract(table.mean(0)).divide(table.std(0));
    NdArray kept = table.get(scores.abs().less(3).all(1));
    scores = kept.subtract(kept.mean(0)).divide(kept.std(0));
    return scores.transpose().matmul(scores).divide(kept.shape(0));
  }
}
