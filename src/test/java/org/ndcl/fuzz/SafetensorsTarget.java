package org.ndcl.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.io.SafetensorsFiles.entry;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.ndcl.NdArray;
import org.ndcl.io.Safetensors;
import org.ndcl.io.SafetensorsFiles;

/**
 * A header's text above eight bytes of data, or a whole file, read as a stream. What loads survives
 * a save, and two vectors of bytes load exactly if their ranges divide the data.
 */
final class SafetensorsTarget extends FuzzTarget {
  private static final byte[] DATA = {0, 1, 2, 3, 4, 5, 6, 7};
  private static final String VECTOR =
      "\":\\{\"dtype\":\"U8\",\"shape\":\\[(\\d)],\"data_offsets\":\\[(\\d),(\\d)]}";
  private static final Pattern TWO_VECTORS =
      Pattern.compile("\\{\"a" + VECTOR + ",\"b" + VECTOR + "} *");

  @Override
  List<byte[]> seeds() {
    String plain = "{" + entry("a", "U8", "3", "5,8") + "," + entry("b", "U8", "5", "0,5") + "}";
    return bytesOf(
        plain + " ".repeat(100),
        "{" + entry("a", "U8", "3", "4,7") + "," + entry("b", "U8", "5", "0,5") + "}",
        "{" + entry("\\u00e9\\n weights of a layer", "BF16", "2,2", "0,8") + "}",
        "{\"__metadata__\":{\"k\":\"a long text, which may change freely\"},"
            + entry("", "C64", "", "0,8")
            + "}",
        "{" + entry("x", "BOOL", "8", "0,8") + "," + entry("y", "I64", "0,3037000499", "8,8") + "}",
        new String(SafetensorsFiles.of(plain.getBytes(ISO_8859_1), DATA), ISO_8859_1));
  }

  @Override
  List<String> words() {
    return List.of(
        "0 1 4 8 -1 1e0 9223372036854775807 , : [ ] { } \" \\ null F16 __metadata__".split(" "));
  }

  @Override
  boolean read(byte[] input) throws IOException {
    String text = new String(input, ISO_8859_1);
    Matcher plain = TWO_VECTORS.matcher(text);
    byte[] file = text.startsWith("{") ? SafetensorsFiles.of(input, DATA) : input;
    Map<String, NdArray> arrays;
    try {
      arrays = Safetensors.load(new ByteArrayInputStream(file));
    } catch (IOException refusal) {
      assertThat(plain.matches() && dividesData(plain)).as(refusal.getMessage()).isFalse();
      return refused(refusal, "Safetensors.load: ");
    }
    if (plain.matches()) {
      assertThat(dividesData(plain)).isTrue();
      assertThat(arrays.get("a").toLongArray()).isEqualTo(places(plain, 1));
      assertThat(arrays.get("b").toLongArray()).isEqualTo(places(plain, 4));
    }
    ByteArrayOutputStream copy = new ByteArrayOutputStream();
    Safetensors.save(copy, arrays, Safetensors.metadata(new ByteArrayInputStream(file)));
    Map<String, NdArray> again = Safetensors.load(new ByteArrayInputStream(copy.toByteArray()));
    assertThat(again.keySet()).containsExactlyElementsOf(arrays.keySet());
    arrays.forEach((name, x) -> NpyTarget.assertSameArray(again.get(name), x));
    return true;
  }

  private static boolean dividesData(Matcher plain) {
    long[] all =
        LongStream.concat(Arrays.stream(places(plain, 1)), Arrays.stream(places(plain, 4)))
            .sorted()
            .toArray();
    return Arrays.equals(all, LongStream.range(0, DATA.length).toArray())
        && number(plain, 1) == number(plain, 3) - number(plain, 2)
        && number(plain, 4) == number(plain, 6) - number(plain, 5)
        && (number(plain, 3) == number(plain, 5) || number(plain, 6) == number(plain, 2));
  }

  /** The places of a vector's bytes, which are also their values. */
  private static long[] places(Matcher plain, int firstGroup) {
    return LongStream.range(number(plain, firstGroup + 1), number(plain, firstGroup + 2)).toArray();
  }

  private static int number(Matcher plain, int group) {
    return Integer.parseInt(plain.group(group));
  }
}
