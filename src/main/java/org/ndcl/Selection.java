package org.ndcl;

import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.ops.Indexing;

/** The elements that {@link NdArray#at} picked, ready to be written. */
public final class Selection {
  private final NdArray array;
  private final Layout selected;

  Selection(NdArray array, Object[] indices) {
    this.array = array;
    this.selected = Indexing.select(array.tensor(), indices);
  }

  /**
   * Writes the selected elements in place, as {@code x[index] = value} does. The rules are those of
   * {@link NdArray#assign}.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return the whole array
   */
  public NdArray set(Object value) {
    Indexing.set(array.tensor(), selected, value);
    return array;
  }
}
