package org.ndcl.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The JDK's parsers are the oracle. */
@Tag("host")
class PlainNumberTest {
  private static final int CASES = 10_000;

  private final PlainNumber number = new PlainNumber('.');
  private final Random random = new Random(1);

  @Test
  void nearlyAllUsualNumbersAreDecided() {
    int decided = 0;
    for (int i = 0; i < CASES; i++) {
      long digits = random.nextLong() >> random.nextInt(64);
      decided += check(BigDecimal.valueOf(digits, random.nextInt(100) - 40).toString()) ? 1 : 0;
    }
    assertThat(decided).isGreaterThan(CASES * 99 / 100);
    for (String text :
        List.of("-0", "+.5", "0e999", "0.00012345678901234567", "9999999999999999999")) {
      assertThat(check(text)).as(text).isTrue();
    }
  }

  @Test
  void numbersBesideATieRoundTheRightWay() {
    int decided = 0;
    for (int i = 0; i < CASES; i++) {
      float value = Math.scalb(1 + random.nextFloat(), random.nextInt(260) - 140);
      double step = random.nextBoolean() ? Math.ulp(value) : Math.ulp((double) value);
      BigDecimal tie = new BigDecimal(value).add(new BigDecimal(step / 2));
      RoundingMode side = random.nextBoolean() ? RoundingMode.UP : RoundingMode.DOWN;
      decided += check(tie.round(new MathContext(17 + random.nextInt(3), side)).toString()) ? 1 : 0;
    }
    assertThat(decided).isGreaterThan(CASES / 2);
    assertThat(check("9007199254740993")).isFalse();
  }

  @Test
  void anythingElseIsDeclined() {
    for (String text :
        "|-|.|1.|e5|1e|1e+|1e5x|1e1000|--1|1,5|1.2.3|1d|nan|18446744073709551616".split("\\|")) {
      assertThat(parse(text)).as(text).isFalse();
    }
  }

  private boolean parse(String text) {
    return number.parse(("7" + text + "7").getBytes(StandardCharsets.US_ASCII), 1, text.length());
  }

  /** Returns whether the double was decided, and fails if either result is wrong. */
  private boolean check(String text) {
    assertThat(parse(text)).as(text).isTrue();
    double wide = number.toDouble();
    float narrow = number.toFloat();
    if ((!Double.isNaN(wide) && Double.compare(wide, Double.parseDouble(text)) != 0)
        || (!Float.isNaN(narrow) && Float.compare(narrow, Float.parseFloat(text)) != 0)) {
      fail(text + " gave " + wide + " and " + narrow);
    }
    return !Double.isNaN(wide);
  }
}
