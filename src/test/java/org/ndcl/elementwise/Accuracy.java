package org.ndcl.elementwise;

import java.util.List;
import java.util.Map;
import org.ndcl.Nd;
import org.ndcl.core.DType;
import org.ndcl.core.FloatInfo;

/** The bounds that {@code docs/elementwise.md} and {@code docs/special.md} state. */
final class Accuracy {
  private static final Map<Integer, List<String>> FUNCTIONS_BY_ULPS =
      Map.of(
          2, List.of("cbrt", "log1p"),
          3, List.of("exp", "exp2", "expm1", "log", "log2", "log10", "expit", "logit", "xlogy"),
          4, List.of("sin", "cos", "asin", "acos", "sinh", "cosh", "asinh", "acosh", "hypot"),
          5, List.of("tan", "atan", "tanh", "atanh"),
          6, List.of("atan2", "logaddexp"),
          8, List.of("erfc", "erfinv", "ndtr", "ndtri", "gamma", "gammaln", "digamma", "i0"),
          16, List.of("pow", "erf"));

  private Accuracy() {}

  /** Zeros, infinities and NaN are always exact. */
  static boolean allows(String function, DType type, double actual, double expected) {
    return allows(function, type, actual, expected, Math.abs(expected));
  }

  /** For an error that is measured in ulps of another size than the result's. */
  static boolean allows(String function, DType type, double actual, double expected, double size) {
    if (expected == 0 || !Double.isFinite(expected)) {
      return Double.compare(actual, expected) == 0;
    }
    FloatInfo info = Nd.finfo(type);
    int exponent = Math.getExponent(Math.max(size, info.smallestNormal()));
    return Math.abs(actual - expected) <= ulps(function, type) * Math.scalb(info.eps(), exponent);
  }

  private static int ulps(String function, DType type) {
    for (Map.Entry<Integer, List<String>> entry : FUNCTIONS_BY_ULPS.entrySet()) {
      if (entry.getValue().contains(function)) {
        return type == DType.FLOAT16 ? 1 : entry.getKey();
      }
    }
    return 0;
  }
}
