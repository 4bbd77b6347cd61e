package org.ndcl.internal.format.safetensors;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.internal.format.FileCalls;
import org.ndcl.internal.format.NamedArrays;
import org.ndcl.internal.format.safetensors.SafetensorsHeader.Entry;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.host.ByteOrders;
import org.ndcl.internal.ops.host.HostData;
import org.ndcl.internal.text.Quoted;

/** Writes a safetensors file. The constructor checks all that could be refused. */
public final class SafetensorsWriter {
  public static final String FUNCTION = "Safetensors.save";

  private final ByteBuffer header;
  private final List<Tensor> tensors = new ArrayList<>();

  public SafetensorsWriter(Map<String, NdArray> arrays, Map<String, String> metadata) {
    metadata.forEach(
        (key, value) -> {
          requireText(key, "a key of the metadata");
          requireText(value, "the metadata for " + Quoted.text(key));
        });
    arrays.forEach((name, x) -> NamedArrays.requireSavable(FUNCTION, name, x));
    // The widest elements come first, so that each is aligned for a reader that maps the file.
    List<Map.Entry<String, NdArray>> stored = new ArrayList<>(arrays.entrySet());
    stored.sort(Comparator.comparingInt(named -> -named.getValue().dtype().itemSize()));
    Map<String, Entry> entries = new LinkedHashMap<>();
    long end = 0;
    for (Map.Entry<String, NdArray> named : stored) {
      Entry entry = entry(named.getKey(), named.getValue(), end);
      entries.put(entry.name(), entry);
      tensors.add(ArrayAccess.get().tensorOf(named.getValue()));
      end = entry.end();
    }
    header =
        new SafetensorsHeader(arrays.keySet().stream().map(entries::get).toList(), metadata)
            .bytes();
    if (header.limit() - Long.BYTES > SafetensorsHeader.MAX_BYTES) {
      throw refusal(
          ("the header would take " + header.limit() + " bytes, more than the limit of ")
              + (SafetensorsHeader.MAX_BYTES + "; save fewer names or less metadata"));
    }
  }

  public void writeTo(WritableByteChannel file) throws IOException {
    FileCalls.drain(header.duplicate(), file);
    for (Tensor x : tensors) {
      HostData.emit(
          x, x.dtype(), Order.C, chunk -> FileCalls.drain(littleEndian(chunk, x.dtype()), file));
    }
  }

  /** A chunk may be the array's own memory, so only a copy can be swapped. */
  private static ByteBuffer littleEndian(ByteBuffer chunk, DType dtype) {
    if (ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN) {
      return chunk;
    }
    ByteBuffer copy = ByteBuffer.allocate(chunk.limit()).put(chunk).flip();
    ByteOrders.toNative(copy, dtype, ByteOrder.LITTLE_ENDIAN);
    return copy;
  }

  private static Entry entry(String name, NdArray x, long begin) {
    requireText(name, "the name " + Quoted.text(name));
    if (name.equals(SafetensorsHeader.METADATA)) {
      throw refusal("the format reserves the name " + name + "; choose another");
    }
    StoredType type = StoredType.of(x.dtype());
    if (type == null) {
      throw refusal(
          (Quoted.text(name) + " is " + x.dtype() + ", for which the format has no type")
              + "; convert it to COMPLEX64, or use Npz.save");
    }
    if (x.size() > (Long.MAX_VALUE - begin) / type.itemSize()) {
      throw refusal("the size in bytes overflows a long at " + Quoted.text(name) + "; save less");
    }
    return new Entry(name, type, x.shape(), begin, begin + x.size() * type.itemSize());
  }

  private static void requireText(@Nullable String text, String what) {
    if (text == null || !UTF_8.newEncoder().canEncode(text)) {
      throw refusal(what + (text == null ? " is null" : " is not valid Unicode") + "; change it");
    }
  }

  private static IllegalArgumentException refusal(String fault) {
    return new IllegalArgumentException(FUNCTION + ": " + fault);
  }
}
