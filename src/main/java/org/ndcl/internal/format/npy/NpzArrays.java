package org.ndcl.internal.format.npy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.ndcl.NdArray;
import org.ndcl.internal.format.FileErrors;

/**
 * The arrays of an archive, by name. For an entry that is no supported array, {@code get} throws
 * with the reason instead of returning null.
 */
final class NpzArrays extends AbstractMap<String, NdArray> {
  private final String source;
  private final Map<String, NdArray> arrays;
  private final Map<String, String> refusals;

  NpzArrays(String source, Map<String, NdArray> arrays, Map<String, String> refusals) {
    this.source = source;
    this.arrays = Collections.unmodifiableMap(arrays);
    this.refusals = refusals;
  }

  /** The names of the entries that the map lacks. */
  List<String> unsupported() {
    return List.copyOf(refusals.keySet());
  }

  @Override
  public @Nullable NdArray get(@Nullable Object name) {
    String refusal = refusals.get(name);
    if (refusal != null) {
      IOException named = FileErrors.naming("Npz.load", source, new IOException(refusal));
      throw new UncheckedIOException(named.getMessage(), named);
    }
    return arrays.get(name);
  }

  @Override
  public boolean containsKey(@Nullable Object name) {
    return arrays.containsKey(name);
  }

  @Override
  public Set<Entry<String, NdArray>> entrySet() {
    return arrays.entrySet();
  }

  @Override
  public String toString() {
    return refusals.isEmpty() ? arrays.toString() : arrays + ", unsupported: " + refusals.keySet();
  }
}
