package org.ndcl.internal.text;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

/**
 * Formats an array as NumPy's {@code str(array)} does with the default options.
 *
 * <p>Callers pass only the elements that are printed, in C order, so that a large array need not
 * leave its device. An elided axis contributes its first and its last {@link #EDGE_ITEMS}.
 */
public final class ArrayText {
  /** Items shown at each end of an elided axis. */
  public static final int EDGE_ITEMS = 3;

  private static final long MAX_ELEMENTS_IN_FULL = 1000;

  private ArrayText() {}

  /** {@return whether the middle of this axis is printed as {@code ...}} */
  public static boolean elides(Shape shape, int axis) {
    return shape.size() > MAX_ELEMENTS_IN_FULL && shape.get(axis) > 2 * EDGE_ITEMS;
  }

  /** {@return the text of a boolean or integer array} A {@code UINT64} is passed as its bits. */
  public static String format(DType dtype, Shape shape, long[] shown) {
    List<String> words = Arrays.stream(shown).mapToObj(value -> word(dtype, value)).toList();
    if (shape.ndim() == 0) {
      return words.get(0);
    }
    int width =
        dtype == DType.BOOL
            ? "False".length()
            : words.stream().mapToInt(String::length).max().orElse(0);
    return Brackets.arrange(shape, words.stream().map(word -> Pad.left(word, width)).toList());
  }

  /** {@return the text of a real or complex array} Real and imaginary parts are interleaved. */
  public static String format(DType dtype, Shape shape, double[] shown) {
    Precision precision = Precision.of(dtype);
    boolean complex = dtype == DType.COMPLEX64 || dtype == DType.COMPLEX128;
    if (shape.ndim() == 0) {
      return complex
          ? ScalarText.complex(precision, shown[0], shown[1])
          : ScalarText.real(precision, shown[0]);
    }
    return Brackets.arrange(
        shape, complex ? complexCells(precision, shown) : FloatCells.of(precision, shown));
  }

  private static String word(DType dtype, long value) {
    return switch (dtype) {
      case BOOL -> value == 0 ? "False" : "True";
      case UINT64 -> Long.toUnsignedString(value);
      default -> Long.toString(value);
    };
  }

  private static List<String> complexCells(Precision precision, double[] interleaved) {
    List<String> reals = FloatCells.of(precision, everyOther(interleaved, 0));
    List<String> imaginaries = FloatCells.signed(precision, everyOther(interleaved, 1));
    return IntStream.range(0, reals.size())
        .mapToObj(i -> reals.get(i) + withImaginaryUnit(imaginaries.get(i)))
        .toList();
  }

  private static String withImaginaryUnit(String cell) {
    return Pad.right(cell.stripTrailing() + "j", cell.length() + 1);
  }

  private static double[] everyOther(double[] values, int first) {
    return IntStream.range(0, values.length / 2).mapToDouble(i -> values[2 * i + first]).toArray();
  }
}
