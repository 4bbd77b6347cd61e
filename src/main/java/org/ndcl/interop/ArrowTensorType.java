package org.ndcl.interop;

import static org.apache.arrow.vector.types.pojo.ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA;
import static org.apache.arrow.vector.types.pojo.ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Field;
import org.ndcl.core.Shape;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.text.Quoted;

/**
 * The metadata of {@code arrow.fixed_shape_tensor}. Its {@code shape} is the physical one: each row
 * is stored in C order under it. Logical axis {@code i} is physical axis {@code permutation[i]}, so
 * a row is NumPy's {@code stored.reshape(shape).transpose(permutation)}. Neither counts the axis of
 * rows.
 */
final class ArrowTensorType {
  static final String NAME = "arrow.fixed_shape_tensor";

  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  private ArrowTensorType() {}

  /** A field's metadata for an array whose axes lie as listed, with the axis of rows first. */
  static Map<String, String> describe(Shape shape, int[] slowestFirst) {
    ObjectNode json = JSON.createObjectNode();
    ArrayNode lengths = json.putArray("shape");
    Arrays.stream(slowestFirst).skip(1).forEach(axis -> lengths.add(shape.get(axis)));
    if (!Arrays.equals(slowestFirst, AxisLists.identity(shape.ndim()))) {
      ArrayNode permutation = json.putArray("permutation");
      Arrays.stream(inverse(slowestFirst)).skip(1).forEach(place -> permutation.add(place - 1));
    }
    return Map.of(
        EXTENSION_METADATA_KEY_NAME, NAME, EXTENSION_METADATA_KEY_METADATA, json.toString());
  }

  /** Where the logical elements lie among the values of a field's lists. */
  static Layout layoutOf(Field field, int rows, int listSize, Options options) {
    String text = field.getMetadata().getOrDefault(EXTENSION_METADATA_KEY_METADATA, "");
    try {
      return layoutOf(JSON.readTree(text), rows, listSize);
    } catch (JsonProcessingException e) {
      throw refusal(field, text, "it is not valid JSON: " + e.getOriginalMessage(), options);
    } catch (IllegalArgumentException e) {
      throw refusal(field, text, String.valueOf(e.getMessage()), options);
    }
  }

  static int[] inverse(int[] permutation) {
    int[] inverse = new int[permutation.length];
    for (int i = 0; i < permutation.length; i++) {
      inverse[permutation[i]] = i;
    }
    return inverse;
  }

  private static Layout layoutOf(JsonNode json, int rows, int listSize) {
    Shape row = Shape.of(naturals(json, "shape"));
    if (row.size() != listSize) {
      throw new IllegalArgumentException(
          "shape " + row + " has " + row.size() + " elements, but each list has " + listSize);
    }
    JsonNode names = json.path("dim_names");
    if (json.hasNonNull("dim_names") && !(names.isArray() && names.size() == row.ndim())) {
      throw new IllegalArgumentException("\"dim_names\" must list " + row.ndim() + " names");
    }
    Shape physical = row.insert(0, rows);
    int[] axes = physicalAxes(json, row.ndim());
    Shape logical = Shape.of(Arrays.stream(axes).mapToLong(physical::get).toArray());
    return Layout.dense(logical, inverse(axes));
  }

  /** The physical axis of each logical one, counting the axis of rows. */
  private static int[] physicalAxes(JsonNode json, int rowAxes) {
    int[] axes = AxisLists.identity(rowAxes + 1);
    // Some releases of Arrow for Rust write the key in the plural.
    String key = json.hasNonNull("permutation") ? "permutation" : "permutations";
    if (json.hasNonNull(key)) {
      long[] permutation = naturals(json, key);
      if (permutation.length != rowAxes
          || Arrays.stream(permutation).filter(i -> i < rowAxes).distinct().count() != rowAxes) {
        throw new IllegalArgumentException(
            "\"" + key + "\" must list each of the " + rowAxes + " axes once");
      }
      for (int i = 0; i < rowAxes; i++) {
        axes[i + 1] = (int) permutation[i] + 1;
      }
    }
    return axes;
  }

  private static long[] naturals(JsonNode json, String key) {
    JsonNode list = json.path(key);
    if (!list.isArray()) {
      throw new IllegalArgumentException("it has no list \"" + key + "\"");
    }
    long[] values = new long[list.size()];
    for (int i = 0; i < values.length; i++) {
      JsonNode value = list.path(i);
      if (!value.isIntegralNumber() || !value.canConvertToLong() || value.longValue() < 0) {
        throw new IllegalArgumentException(
            "entry " + i + " of \"" + key + "\" is not an integer from 0 to 2^63 - 1");
      }
      values[i] = value.longValue();
    }
    return values;
  }

  private static IllegalArgumentException refusal(
      Field field, String text, String problem, Options options) {
    return options.error(
        "the %s metadata of \"%s\", '%s', is wrong: %s"
            .formatted(NAME, field.getName(), Quoted.source(text), problem));
  }
}
