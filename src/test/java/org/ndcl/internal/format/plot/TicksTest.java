package org.ndcl.internal.format.plot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.awt.geom.Rectangle2D;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.internal.chartpart.Axis;
import org.knowm.xchart.internal.chartpart.AxisPair;

@Tag("host")
class TicksTest {
  /** Each label that XChart paints must name the value that a series would draw at its tick. */
  @ParameterizedTest
  @CsvSource({
    "0, 1, false",
    "-7, 130, false",
    "5, 5, false",
    "1.7e9, 1700000030, false",
    "-1.7e308, 1.7e308, false",
    "1e-300, 3e-300, false",
    "4.9e-324, 2e-323, false",
    "1, 1.0000000000000004, false",
    "-1e15, -999999999999990, false",
    "1, 1e6, true",
    "3, 40, true",
    "2, 50, true",
    "2, 7, true",
    "100, 101, true",
    "4.9e-324, 1.7e308, true",
    "5, 5, true",
    "1e305, 1e307, true",
    "1e-9, 1e-5, true"
  })
  void labelsLieWhereTheirValuesDo(double lowest, double highest, boolean log) throws Exception {
    Range range = new Range(log);
    range.include(lowest);
    range.include(highest);
    Scale scale = Scale.around(range);
    List<Tick> ticks = ticksOf(scale, false);

    assertThat(ticks).hasSizeBetween(2, 15);
    for (Tick tick : ticks) {
      BigDecimal value = new BigDecimal(tick.label);
      BigDecimal low = new BigDecimal(scale.low());
      BigDecimal place =
          log
              ? BigDecimal.valueOf(Math.log10(value.unscaledValue().doubleValue()) - value.scale())
              : value;
      BigDecimal span = new BigDecimal(scale.high()).subtract(low);
      assertThat(place.subtract(low).divide(span, MathContext.DECIMAL64).doubleValue())
          .as(tick.label)
          .isCloseTo(tick.fraction, within(0.005));
    }
  }

  @Test
  void theRowsOfAMatrixGetWholeNumbersFromTheTopDown() throws Exception {
    assertThat(ticksOf(new Scale(-0.5, 2.5, false, true), true))
        .extracting(Tick::label)
        .containsExactly("2", "1", "0");
  }

  private record Tick(String label, double fraction) {}

  private static List<Tick> ticksOf(Scale scale, boolean whole) throws Exception {
    Frame frame = new Frame(800, 500);
    frame.setX(new Ticks(scale, whole, 800));
    frame.setY(new Ticks(new Scale(0, 1, false, false), false, 500));
    Rectangle2D area = frame.paintOn(new Canvas(1, 1));
    var axes = XYChart.class.getSuperclass().getDeclaredField("axisPair");
    var xAxis = AxisPair.class.getDeclaredMethod("getXAxis");
    axes.setAccessible(true);
    xAxis.setAccessible(true);
    var calculator = ((Axis<?, ?>) xAxis.invoke(axes.get(frame))).getAxisTickCalculator();
    List<Tick> ticks = new ArrayList<>();
    for (int i = 0; i < calculator.getTickLabels().size(); i++) {
      double fraction = calculator.getTickLocations().get(i) / area.getWidth();
      // XChart paints no label in the first pixel.
      if (calculator.getTickLabels().get(i) != null && fraction > 0 && fraction <= 1) {
        ticks.add(new Tick(calculator.getTickLabels().get(i), fraction));
      }
    }
    return ticks;
  }
}
