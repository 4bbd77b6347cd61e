package org.ndcl.internal.format.plot;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.Function;

/**
 * An axis as XChart sees it, and the labels of its ticks. XChart finds no ticks for a range that is
 * huge, tiny or far from 0, so it gets one that decimal shifts have brought between 0 and 110. It
 * takes wider steps until the labels differ, so rounded labels keep the ticks to whole numbers.
 */
final class Ticks implements Function<Double, String> {
  /** XChart leaves out a tick that lies exactly at an end. */
  private static final double SLACK = 1e-6;

  private static final double MIN_DECADES_WITH_MINOR_TICKS = 0.35;
  private static final int MIN_PIXELS_PER_DECADE = 50;
  private static final int MAX_EXPONENT = 300;

  /** Whether XChart's own logarithmic ticks serve. They ignore the labels of this class. */
  final boolean logarithmic;

  final boolean decadesOnly;
  final double min;
  final double max;

  private final Scale scale;
  private final boolean whole;
  private final BigDecimal offset;
  private final int exponent;
  private final boolean scientific;

  Ticks(Scale scale, boolean whole, int pixels) {
    BigDecimal low = new BigDecimal(scale.reversed() ? -scale.high() : scale.low());
    BigDecimal high = new BigDecimal(scale.reversed() ? -scale.low() : scale.high());
    double span = scale.high() - scale.low();
    int magnitude = exponentOf(low.abs().max(high.abs()));
    this.scale = scale;
    this.whole = scale.log() ? span > 2 : whole;
    exponent = exponentOf(high.subtract(low));
    offset = low.setScale(-exponent - 2, RoundingMode.FLOOR);
    scientific = magnitude < -3 || (magnitude >= 6 && exponent >= 4);
    decadesOnly = span > Scale.MAX_DECADES_WITH_ALL_LABELS;
    logarithmic =
        scale.log()
            && !scale.reversed()
            && span >= MIN_DECADES_WITH_MINOR_TICKS
            && span * MIN_PIXELS_PER_DECADE <= pixels
            && Math.max(-scale.low(), scale.high()) < MAX_EXPONENT;
    min = logarithmic ? Math.pow(10, scale.low() - SLACK) : shifted(low) - SLACK;
    max = logarithmic ? Math.pow(10, scale.high() + SLACK) : shifted(high) + SLACK;
  }

  @Override
  public String apply(Double tick) {
    BigDecimal value =
        BigDecimal.valueOf(Math.round(tick * 1e6), 6).scaleByPowerOfTen(exponent).add(offset);
    value = whole ? value.setScale(0, RoundingMode.HALF_UP) : value;
    value = scale.reversed() ? value.negate() : value;
    if (!scale.log()) {
      return text(value, scientific);
    }
    BigDecimal decade = value.setScale(0, RoundingMode.FLOOR);
    BigDecimal power =
        new BigDecimal(Math.pow(10, value.subtract(decade).doubleValue()))
            .round(new MathContext(3 - Math.min(0, exponent)))
            .scaleByPowerOfTen(decade.intValue());
    return text(power, Math.abs(decade.intValue()) > 3);
  }

  private double shifted(BigDecimal value) {
    return value.subtract(offset).scaleByPowerOfTen(-exponent).doubleValue();
  }

  private static String text(BigDecimal value, boolean scientific) {
    if (!scientific || value.signum() == 0) {
      return value.stripTrailingZeros().toPlainString();
    }
    int power = exponentOf(value);
    return text(value.scaleByPowerOfTen(-power), false) + "E" + power;
  }

  private static int exponentOf(BigDecimal value) {
    return value.precision() - value.scale() - 1;
  }
}
