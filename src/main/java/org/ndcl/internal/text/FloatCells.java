package org.ndcl.internal.text;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleFunction;

/** Formats floating-point elements in one notation and to one width, so their points line up. */
final class FloatCells {
  private static final int MAX_FRACTION_DIGITS = 8;
  private static final double MAX_POSITIONAL_RATIO = 1000;

  private final Precision precision;
  private final String positiveSign;
  private final boolean scientific;
  private final int fractionWidth;
  private final int exponentWidth;

  private FloatCells(Precision precision, double[] values, String positiveSign) {
    double[] finite = Arrays.stream(values).filter(Double::isFinite).toArray();
    this.precision = precision;
    this.positiveSign = positiveSign;
    scientific = needsExponents(precision, finite);
    DoubleFunction<Numeral> shortest =
        value -> scientific ? scientific(precision, value, 0) : positional(precision, value);
    List<Numeral> numerals = Arrays.stream(finite).mapToObj(shortest).toList();
    fractionWidth = widest(numerals.stream().map(Numeral::fraction).toList());
    exponentWidth = widest(numerals.stream().map(Numeral::exponentDigits).toList());
  }

  static List<String> of(Precision precision, double[] values) {
    return new FloatCells(precision, values, "").cells(values);
  }

  /** Gives every value a sign, as imaginary parts need. */
  static List<String> signed(Precision precision, double[] values) {
    return new FloatCells(precision, values, "+").cells(values);
  }

  /** Pads the values to one width. Their fractions are equally wide, so that aligns the points. */
  private List<String> cells(double[] values) {
    List<String> words = Arrays.stream(values).mapToObj(this::word).toList();
    int width = widest(words);
    return words.stream().map(word -> Pad.left(word, width)).toList();
  }

  private String word(double value) {
    return Numeral.sign(value, positiveSign) + magnitude(value);
  }

  private String magnitude(double value) {
    if (!Double.isFinite(value)) {
      return Numeral.nonFinite(value);
    }
    if (!scientific) {
      Numeral numeral = positional(precision, value);
      return numeral.whole() + "." + Pad.right(numeral.fraction(), fractionWidth);
    }
    // A short value is widened with its true digits: the float 0.3 may become 3.0000001e-01.
    Numeral numeral = scientific(precision, value, fractionWidth);
    String fraction = Pad.trailingZeros(numeral.fraction(), fractionWidth);
    return numeral.whole() + "." + fraction + numeral.exponentSuffix(exponentWidth);
  }

  /**
   * Whether to use scientific notation. NumPy makes these comparisons in the array's own precision,
   * which decides close cases.
   */
  private static boolean needsExponents(Precision precision, double[] finite) {
    DoubleSummaryStatistics magnitudes =
        Arrays.stream(finite).filter(value -> value != 0).map(Math::abs).summaryStatistics();
    return magnitudes.getCount() > 0
        && (magnitudes.getMax() >= precision.arrayPositionalLimit
            || magnitudes.getMin() < precision.round(Precision.MIN_POSITIONAL)
            || precision.round(magnitudes.getMax() / magnitudes.getMin()) > MAX_POSITIONAL_RATIO);
  }

  private static Numeral positional(Precision precision, double value) {
    int wholeDigits = Numeral.leadingExponent(new BigDecimal(value)) + 1;
    return Numeral.positional(precision.decimal(value, 1, wholeDigits + MAX_FRACTION_DIGITS));
  }

  private static Numeral scientific(Precision precision, double value, int fewestFractionDigits) {
    return Numeral.scientific(
        precision.decimal(value, 1 + fewestFractionDigits, 1 + MAX_FRACTION_DIGITS));
  }

  private static int widest(List<String> words) {
    return words.stream().mapToInt(String::length).max().orElse(0);
  }
}
