package org.ndcl.internal.format.safetensors;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import com.eclipsesource.json.ParseException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ndcl.core.Shape;
import org.ndcl.internal.format.BoundedInput;
import org.ndcl.internal.format.EmptyInputException;
import org.ndcl.internal.format.HeapBudget;
import org.ndcl.internal.text.Quoted;

/**
 * What a safetensors file says about its contents.
 *
 * @param entries the arrays, in the header's order
 * @param metadata the texts under {@code __metadata__}
 */
record SafetensorsHeader(List<Entry> entries, Map<String, String> metadata) {
  static final String METADATA = "__metadata__";

  /** The format's own limit. */
  static final int MAX_BYTES = 100_000_000;

  private static final int DATA_ALIGNMENT = 8;

  /** One array, whose bytes run from {@code begin} up to {@code end} of the data. */
  record Entry(String name, StoredType type, Shape shape, long begin, long end) {
    String range() {
      return Quoted.text(name) + " [" + begin + ", " + end + "]";
    }
  }

  /** Leaves the input at the first byte of the data. */
  static SafetensorsHeader read(BoundedInput input) throws IOException {
    List<Entry> entries = new ArrayList<>();
    Map<String, String> metadata = new LinkedHashMap<>();
    for (var member : members(readJson(input), "it").entrySet()) {
      if (!member.getKey().equals(METADATA)) {
        entries.add(entry(member.getKey(), member.getValue()));
      } else if (!member.getValue().isNull()) {
        for (var item : members(member.getValue(), METADATA).entrySet()) {
          metadata.put(
              item.getKey(), text(item.getValue(), METADATA + " " + Quoted.text(item.getKey())));
        }
      }
    }
    return new SafetensorsHeader(entries, Collections.unmodifiableMap(metadata));
  }

  /** The entries in the order of their bytes, which must follow each other with no gap. */
  List<Entry> inFileOrder() throws IOException {
    List<Entry> sorted = new ArrayList<>(entries);
    sorted.sort(Comparator.comparingLong(Entry::begin).thenComparingLong(Entry::end));
    long end = 0;
    for (int i = 0; i < sorted.size(); i++) {
      Entry entry = sorted.get(i);
      if (entry.begin < end) {
        throw damaged(
            "the ranges of " + sorted.get(i - 1).range() + " and " + entry.range() + " overlap");
      }
      if (entry.begin > end) {
        throw damaged(
            "a range is missing: no array has the bytes from " + end + " up to " + entry.range());
      }
      end = entry.end;
    }
    return sorted;
  }

  /** Everything before the data. */
  ByteBuffer bytes() {
    JsonObject header = Json.object();
    if (!metadata.isEmpty()) {
      JsonObject texts = Json.object();
      metadata.forEach(texts::add);
      header.add(METADATA, texts);
    }
    for (Entry entry : entries) {
      header.add(
          entry.name,
          Json.object()
              .add("dtype", entry.type.name())
              .add("shape", Json.array(entry.shape.toArray()))
              .add("data_offsets", Json.array(entry.begin, entry.end)));
    }
    byte[] json = header.toString().getBytes(UTF_8);
    byte[] padding = " ".repeat(Math.floorMod(-json.length, DATA_ALIGNMENT)).getBytes(UTF_8);
    return ByteBuffer.allocate(Long.BYTES + json.length + padding.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(json.length + padding.length)
        .put(json)
        .put(padding)
        .flip();
  }

  private static JsonValue readJson(BoundedInput input) throws IOException {
    if (input.remainingUpTo(1) == 0) {
      throw new EmptyInputException();
    }
    ByteBuffer start = input.next(Long.BYTES, "the header's length");
    long length = start.getLong();
    if (length < 0 || length > MAX_BYTES) {
      throw new IOException(
          ("it is not a safetensors file: its header would take " + Long.toUnsignedString(length))
              + (" bytes, more than the limit of " + MAX_BYTES + "; ")
              + wayOut(ISO_8859_1.decode(start.rewind()).toString()));
    }
    input.require(length, "the header");
    HeapBudget.JSON_HEADER.require(length, "its header");
    try {
      return Json.parse(
          UTF_8.newDecoder().decode(input.next((int) length, "the header")).toString());
    } catch (CharacterCodingException malformed) {
      throw damaged("it is not UTF-8");
    } catch (ParseException malformed) {
      throw damaged("it is not valid JSON (" + malformed.getMessage() + ")");
    }
  }

  /** Names the files that are often mistaken for this format. */
  private static String wayOut(String start) {
    if (start.startsWith("version ")) {
      return "if it is a Git LFS pointer, fetch the file with git lfs pull";
    }
    if (start.startsWith("PK\3\4")) {
      return "it is a zip archive: load an .npz with Npz.load, and convert a PyTorch checkpoint";
    }
    return "copy it again, or convert it with the safetensors package";
  }

  private static Entry entry(String name, JsonValue json) throws IOException {
    String array = "the array " + Quoted.text(name);
    Map<String, JsonValue> fields = members(json, array);
    String typeName = text(field(fields, "dtype", array), "the dtype of " + array);
    StoredType type = StoredType.named(typeName);
    if (type == null) {
      throw new IOException(
          (array + " has the dtype " + Quoted.text(typeName) + ", for which ndcl has no type")
              + ("; convert it to one of " + Arrays.toString(StoredType.values())));
    }
    long[] lengths = counts(field(fields, "shape", array), "the shape of " + array);
    long[] offsets = counts(field(fields, "data_offsets", array), "data_offsets of " + array);
    if (offsets.length != 2 || offsets[0] > offsets[1]) {
      throw damaged(
          ("data_offsets of " + array + " is " + Quoted.source(Arrays.toString(offsets)))
              + ", not a range [begin, end]");
    }
    Shape shape;
    try {
      shape = Shape.of(lengths);
    } catch (IllegalArgumentException impossible) {
      throw damaged("in " + array + ", " + Quoted.source(String.valueOf(impossible.getMessage())));
    }
    Entry entry = new Entry(name, type, shape, offsets[0], offsets[1]);
    long bytes = entry.end - entry.begin;
    if (bytes % type.itemSize() != 0 || bytes / type.itemSize() != shape.size()) {
      throw damaged(
          ("the range of " + entry.range() + " has " + bytes + " bytes, but " + type + " " + shape)
              + (" takes " + shape.size() + " x " + type.itemSize()));
    }
    return entry;
  }

  /** Refuses a repeated name, for which other readers might choose another value. */
  private static Map<String, JsonValue> members(JsonValue json, String what) throws IOException {
    if (!json.isObject()) {
      throw unexpected(json, what, "a JSON object");
    }
    Map<String, JsonValue> members = new LinkedHashMap<>();
    for (JsonObject.Member member : json.asObject()) {
      requireUnicode(member.getName());
      if (members.put(member.getName(), member.getValue()) != null) {
        throw damaged(what + " has the duplicate name " + Quoted.text(member.getName()));
      }
    }
    return members;
  }

  private static JsonValue field(Map<String, JsonValue> fields, String name, String array)
      throws IOException {
    JsonValue value = fields.get(name);
    if (value == null) {
      throw damaged(name + " is missing from " + array);
    }
    return value;
  }

  private static String text(JsonValue json, String what) throws IOException {
    if (!json.isString()) {
      throw unexpected(json, what, "a string");
    }
    return requireUnicode(json.asString());
  }

  /** JSON's escapes can spell half of a surrogate pair, which no save could write again. */
  private static String requireUnicode(String text) throws IOException {
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw damaged(Quoted.text(text) + " is not valid Unicode");
    }
    return text;
  }

  private static long[] counts(JsonValue json, String what) throws IOException {
    try {
      JsonArray items = json.asArray();
      long[] counts = items.values().stream().mapToLong(JsonValue::asLong).toArray();
      if (Arrays.stream(counts).allMatch(count -> count >= 0)) {
        return counts;
      }
    } catch (UnsupportedOperationException | NumberFormatException otherType) {
      // Reported below, as a negative number is.
    }
    throw unexpected(json, what, "a list of whole numbers from 0 to 2^63 - 1");
  }

  private static IOException unexpected(JsonValue json, String what, String expected) {
    return damaged(what + " is " + Quoted.source(json.toString()) + ", not " + expected);
  }

  static IOException damaged(String fault) {
    return new IOException("the header is damaged: " + fault + "; copy or save the file again");
  }
}
