package org.ndcl.elementwise;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.support.Fixtures;

/** The rows of one dtype in {@code complex.txt}: named lists of arguments and of true results. */
final class ComplexTable {
  private final Map<String, List<Entry>> rows = new HashMap<>();

  ComplexTable(DType dtype) {
    for (String[] row : Fixtures.rows("complex.txt")) {
      if (DType.of(row[1]) == dtype) {
        List<Part> parts =
            Arrays.stream(row[2].split(" "))
                .map(word -> Part.parse(word, dtype == DType.COMPLEX64))
                .toList();
        rows.put(
            row[0],
            IntStream.range(0, parts.size() / 2)
                .mapToObj(i -> new Entry(parts.get(2 * i), parts.get(2 * i + 1)))
                .toList());
      }
    }
  }

  List<Entry> row(String name) {
    return rows.get(name);
  }

  /** One number. An error is infinite if a NaN, an infinity or the sign of a zero is wrong. */
  record Entry(Part real, Part imag) {
    Complex value() {
      return new Complex(real.value(), imag.value());
    }

    /** The larger error of the two parts, each in its own ulps. */
    double errorByPart(Complex actual) {
      return Math.max(real.error(actual.real(), real.ulp()), imag.error(actual.imag(), imag.ulp()));
    }

    /** The larger error of the two parts, in ulps of the larger finite part. */
    double errorAsWhole(Complex actual) {
      double ulp = Math.max(real.ulp(), imag.ulp());
      return Math.max(real.error(actual.real(), ulp), imag.error(actual.imag(), ulp));
    }
  }

  record Part(double value, boolean eitherSign, boolean single) {
    static Part parse(String word, boolean single) {
      String number = word.replace("±", "").replace("inf", "Infinity").replace("nan", "NaN");
      double value = single ? Float.parseFloat(number) : Double.parseDouble(number);
      return new Part(value, word.startsWith("±"), single);
    }

    double ulp() {
      if (!Double.isFinite(value)) {
        return 0;
      }
      return single ? Math.ulp((float) value) : Math.ulp(value);
    }

    double error(double found, double ulp) {
      double actual = eitherSign ? Math.abs(found) : found;
      if (Double.compare(actual, value) == 0) {
        return 0;
      }
      boolean measurable = actual != value && Double.isFinite(actual) && Double.isFinite(value);
      return measurable ? Math.abs(actual - value) / ulp : Double.POSITIVE_INFINITY;
    }
  }
}
