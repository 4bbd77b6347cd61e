package org.ndcl.internal.format.safetensors;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ndcl.NdArray;
import org.ndcl.core.Order;
import org.ndcl.internal.format.BoundedInput;
import org.ndcl.internal.format.Input;
import org.ndcl.internal.format.NamedArrays;
import org.ndcl.internal.format.safetensors.SafetensorsHeader.Entry;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.host.ByteOrders;
import org.ndcl.internal.ops.host.HostData;

/** Reads a safetensors file, once its ranges are known to cover its data exactly. */
public final class SafetensorsReader {
  private SafetensorsReader() {}

  public static Map<String, String> metadata(Input file, Options options) throws IOException {
    return SafetensorsHeader.read(new BoundedInput(file, options)).metadata();
  }

  public static Map<String, NdArray> read(Input file, Options options) throws IOException {
    BoundedInput input = new BoundedInput(file, options);
    SafetensorsHeader header = SafetensorsHeader.read(input);
    List<Entry> stored = header.inFileOrder();
    requireExactly(stored, input);
    Map<String, NdArray> arrays = new LinkedHashMap<>();
    try (NamedArrays loaded = new NamedArrays()) {
      for (Entry entry : stored) {
        loaded.add(entry.name(), read(entry, input, options));
      }
      Map<String, NdArray> byName = loaded.take();
      header.entries().forEach(entry -> arrays.put(entry.name(), byName.get(entry.name())));
    }
    return Collections.unmodifiableMap(arrays);
  }

  private static void requireExactly(List<Entry> stored, BoundedInput input) throws IOException {
    long end = 0;
    if (!stored.isEmpty()) {
      Entry last = stored.get(stored.size() - 1);
      end = last.end();
      input.require(end, "the data up to the range of " + last.range());
    }
    if (input.remainingUpTo(end + 1) > end) {
      throw SafetensorsHeader.damaged(
          "a range is missing: no array has the bytes from " + end + " up to the end of the data");
    }
  }

  private static NdArray read(Entry entry, BoundedInput input, Options options) throws IOException {
    StoredType type = entry.type();
    Tensor tensor =
        HostData.ingest(
            type.dtype,
            entry.shape(),
            Order.C,
            options,
            chunk -> {
              if (type == StoredType.BF16) {
                widen(input, chunk);
              } else {
                input.fill(chunk);
                ByteOrders.toNative(chunk, type.dtype, ByteOrder.LITTLE_ENDIAN);
              }
            });
    return ArrayAccess.get().wrap(tensor, NdArray.class);
  }

  /** Reads halves of floats into the chunk's front, and spreads them out from the back. */
  private static void widen(BoundedInput input, ByteBuffer chunk) throws IOException {
    ByteBuffer halves = chunk.slice(0, chunk.limit() / 2).order(ByteOrder.LITTLE_ENDIAN);
    input.fill(halves);
    for (int at = halves.limit() - Short.BYTES; at >= 0; at -= Short.BYTES) {
      chunk.putInt(2 * at, halves.getShort(at) << Short.SIZE);
    }
  }
}
