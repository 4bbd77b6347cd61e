package org.ndcl.support;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.Band;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Peaks;
import org.ndcl.core.Shape;

/** Reads the values that {@code recorded_calls.py} writes: a letter, a colon and a payload. */
public final class RecordedArguments {
  private RecordedArguments() {}

  /** Arrays are made on the default device. */
  public static Object parse(String text) {
    String payload = text.substring(2);
    return switch (text.charAt(0)) {
      case 'a' -> array(payload, Device.defaultDevice());
      case 'A' -> Arrays.stream(payload.split(";")).map(RecordedArguments::parse).toList();
      case 'b' -> Boolean.parseBoolean(payload);
      case 'i' -> integer(new BigInteger(payload));
      case 'd' -> real(payload);
      case 'c' -> new Complex(real(payload.split(" ")[0]), real(payload.split(" ")[1]));
      case 's' -> payload;
      case 'l' -> Fixtures.longs(payload);
      case 'D' -> Arrays.stream(payload.split(" ")).mapToDouble(RecordedArguments::real).toArray();
      case 'L' -> Arrays.stream(payload.split(";")).map(Fixtures::longs).toArray(long[][]::new);
      case 'h' -> Shape.of(Fixtures.longs(payload));
      case 'x' -> axes(payload);
      case 't' -> DType.of(payload);
      case 'e' -> constant(payload.split("\\.")[0], payload.split("\\.")[1]);
      case 'B' -> band(payload.split(" "));
      case 'P' -> peaks(payload.split(" "));
      case 'n' -> null;
      default -> throw new AssertionError(text);
    };
  }

  /** The fields are dtype, shape, bytes, and for a view its index and whether it is transposed. */
  public static NdArray array(String payload, Device device) {
    String[] fields = payload.split("/", -1);
    ByteBuffer bytes =
        ByteBuffer.wrap(HexFormat.of().parseHex(fields[2])).order(ByteOrder.LITTLE_ENDIAN);
    NdArray whole =
        Nd.frombuffer(bytes, DType.of(fields[0]), Shape.of(Fixtures.longs(fields[1])), device);
    NdArray view = fields.length > 3 ? whole.get(fields[3]) : whole;
    return fields.length > 4 ? view.transpose() : view;
  }

  private static Object integer(BigInteger value) {
    if (value.bitLength() < Integer.SIZE) {
      return value.intValue();
    }
    return value.bitLength() < Long.SIZE ? (Object) value.longValue() : value;
  }

  private static double real(String text) {
    return Double.parseDouble(text.replace("inf", "Infinity").replace("nan", "NaN"));
  }

  private static Axes axes(String payload) {
    String named = payload.replace("keepdims", "").strip();
    Axes axes = named.equals("all") ? Axes.ALL : Axes.of(Fixtures.ints(named));
    return payload.endsWith("keepdims") ? axes.keepdims() : axes;
  }

  /** The name of the method that makes it, and its cut-offs. */
  private static Object band(String[] words) {
    List<Object> cutoffs = Arrays.stream(words).skip(1).<Object>map(Double::valueOf).toList();
    return Overloads.call(Band.class, words[0], null, cutoffs);
  }

  private static Peaks peaks(String[] words) {
    return new Peaks(real(words[0]), real(words[1]), real(words[2]));
  }

  private static Object constant(String type, String name) {
    try {
      return Class.forName("org.ndcl.core." + type).getField(name).get(null);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }
}
